"""Seed, merge, split, restart, undo, and repeat it all with the exported commands."""

import shlex
import subprocess
import sys

from playwright.sync_api import expect

from tests.browser.driving import ROOT, Server
from tests.fitting.library import library


def texts():
    """The planted library as a table, in words that the default cleaning keeps."""
    letters = str.maketrans("0123456789_", "abcdefghijx")
    rows = (f"{each.id},{each.metadata['book']},{each.texts[0].translate(letters)}" for each in library().documents)
    return "\n".join(["id,work,text", *rows]).encode()


def test_steering_from_seeds_to_replayed_commands(visit, tmp_path):
    (tmp_path / "my texts.csv").write_bytes(texts())
    with Server(tmp_path / "server") as server:
        user = visit(server)
        user.open()
        user.upload("my texts.csv", texts())
        user.sees("Or choose a model and watch it")
        user.go("Train")
        user.type("Topics", 4)
        user.choose("Embeddings", "Learned from my corpus")
        user.unfold("Seed a theme")
        user.type("New theme", "Kin & “law”")
        user.type("Its words", "ENDXA\nrocket")
        user.sees("“rocket” is not among the words of this corpus")
        user.page.locator(".chip").first.click()
        # The old field and its replacement are both in the page for a moment.
        expect(user.page.locator('input[aria-label="Words of theme 1"][value^="ENDXA, rocket, "]')).to_be_visible()
        user.click("Start")
        user.sees("Read the topics")
        user.go("Topics")
        cards = user.page.locator(".st-key-topic-cards .card")
        expect(cards).to_have_count(5)
        expect(cards.first).to_contain_text("1 · Kin & “law”")
        expect(cards.first).to_contain_text("Seeded with ENDXA, endx")

        user.tab("Merge and split")
        user.choose("Merge", "2 ·")
        user.choose("with", "3 ·")
        user.click("Merge them")
        user.sees("Topic 4 has taken the free number 3")
        expect(cards).to_have_count(4)
        user.tab("Merge and split")
        user.click("Split 2")
        user.sees("Split topic 2")
        expect(cards).to_have_count(5)
        cards.nth(2).click()
        user.type("Your label", "It’s $5")
        user.go("Export")
        user.sees("merged topics 2")
        script = user.download("commands.txt").decode()
        tables = {name: user.download(name) for name in ("topics.csv", "document_topics.csv", "topic_words.csv")}
        user.context.close()

    for line in script.splitlines()[1:]:
        command = [
            sys.executable,
            "-c",
            f"import sys; sys.path[0] = {str(ROOT)!r}; import mixlda_ui.cli as c; c.main()",
        ]
        subprocess.run([*command, *shlex.split(line)[1:]], cwd=tmp_path, check=True, capture_output=True)
    assert {name: (tmp_path / "results" / name).read_bytes() for name in tables} == tables
    assert "It’s $5" in tables["topics.csv"].decode()

    with Server(tmp_path / "server") as server:
        user = visit(server)
        user.open("projects")
        user.click("Open")
        user.go("Topics")
        cards = user.page.locator(".st-key-topic-cards .card")
        expect(cards).to_have_count(5)
        user.click("Undo")
        expect(cards).to_have_count(4)
        user.click("Undo")
        user.sees("Undone: Merged topics 2")
        expect(cards).to_have_count(5)
