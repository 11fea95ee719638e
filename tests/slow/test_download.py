"""The multilingual download as the Train page shows it, from a server of our own."""

import json
import os

import pytest
from playwright.sync_api import expect

from mixlda_core import load_corpus
from tests.browser.driving import Server
from tests.embeddings.mock_hub import Hub, serving
from tests.embeddings.tiny_encoder import FILES, PIECES


@pytest.fixture
def hub(tmp_path, monkeypatch):
    tokenizer = json.loads(FILES["tokenizer.json"])
    pieces = dict.fromkeys([*PIECES, *load_corpus("sample:bilingual").vocabulary])
    tokenizer["model"]["vocab"] = [[piece, -1.0] for piece in pieces]
    monkeypatch.setitem(FILES, "tokenizer.json", json.dumps(tokenizer).encode())
    for name in [name for name in os.environ if name.lower().endswith("_proxy") or name.startswith("HF_")]:
        monkeypatch.delenv(name)
    with serving(Hub, manner="whole") as server:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "5")
        yield server


@pytest.fixture
def user(hub, tmp_path, visit):
    with Server(tmp_path / "server") as server:
        visitor = visit(server)
        visitor.open("train?sample=bilingual&sweeps=20")
        visitor.choose("Embeddings", "Multilingual")
        assert hub.requests == []
        yield visitor


def trains(user):
    user.click("Start")
    user.sees("Read the topics")
    expect(user.page.get_by_role("alert")).to_have_count(0)
    user.go("Export")
    assert "MiniLM" in user.download("Methods paragraph").decode()


def test_the_vectors_come_once(user, hub):
    trains(user)
    hub.requests.clear()
    user.open("train?sample=teaching&sweeps=20&embeddings=multilingual")
    user.click("Start")
    expect(user.page.get_by_text("The corpus has changed")).to_have_count(0)
    user.sees("Read the topics")
    assert hub.requests == []


@pytest.mark.parametrize("manner", ["missing", "cut", "stalled"])
def test_a_failure_names_a_remedy_and_another_try_succeeds(user, hub, manner):
    hub.manner = manner
    user.click("Start")
    expect(user.page.get_by_role("alert")).to_contain_text("choose the corpus embeddings")
    hub.manner = "whole"
    trains(user)


@pytest.mark.parametrize("manner", ["slow", "stalled"])
def test_cancelling_frees_the_page_and_another_try_succeeds(user, hub, manner):
    hub.manner = manner
    user.click("Start")
    user.sees("Downloading the sentence encoder")
    user.click("Cancel")
    user.sees("Click Start")
    expect(user.page.get_by_role("alert")).to_have_count(0)
    hub.manner = "whole"
    trains(user)
