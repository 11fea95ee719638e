"""The Train page gives what the Python API gives, however the run is steered."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from mixlda_core import Settings, fit, load_corpus, result_table
from mixlda_core.gibbs.settings import MODEL_TITLES
from tests.browser.driving import ROOT

PAIRS = ROOT / "sample_data" / "bilingual.csv"


def assert_exports(user, result, columns=("top_words",)):
    user.go("Export")
    rows, expected = user.table("topics.csv"), result_table(result)
    for column in columns:
        assert [row[column] for row in rows] == expected[column].tolist()
    assert [float(row["share"]) for row in rows] == pytest.approx(expected["share"].tolist(), abs=1e-6)


def vector_file(words):
    rows = np.random.default_rng(0).normal(size=(len(words), 12))
    lines = [f"{word} {' '.join(f'{value:.4f}' for value in row)}" for word, row in zip(words, rows, strict=True)]
    return "\n".join([f"{len(words)} 12", *lines]).encode()


@pytest.mark.parametrize("model", MODEL_TITLES)
def test_stepping_reloading_stopping_and_going_on_give_the_unbroken_run(user, model):
    user.open("train?sample=teaching")
    user.choose("Model", MODEL_TITLES[model])
    user.type("Sweeps", 60)
    user.type("Seed", 5)
    paused = user.page.get_by_text(re.compile(r"Paused\. Sweep"))
    user.click("One sweep")
    expect(paused).to_contain_text("Sweep 1 of 60")
    user.click("Cancel")
    user.sees("Click Start")

    for sweep in (1, 2):
        user.click("One sweep")
        expect(paused).to_contain_text(f"Sweep {sweep} of 60")
    user.click("Stop and keep")
    user.sees("words after sweep 2")
    user.type("More sweeps", 8)
    user.click("Run more sweeps")
    user.sees("words after sweep 10")

    user.choose("Pace", "1 a second")
    user.click("Start")
    user.click("Pause")
    at = paused.inner_text()
    user.page.reload()
    expect(paused).to_have_text(at)
    expect(user.page.get_by_label("Seed", exact=True)).to_have_value("5")
    user.choose("Pace", "Full speed")
    user.click("Continue")
    user.sees("words after sweep 60")
    user.sees("Read the topics")
    assert_exports(user, fit(load_corpus("sample:teaching"), Settings(model=model, topics=4, sweeps=60, seed=5)))


def test_a_vector_file_of_ones_own_is_used_and_survives_a_reload(user, tmp_path):
    corpus, path = load_corpus("sample:teaching"), tmp_path / "own.vec"
    path.write_bytes(vector_file(corpus.vocabulary[::2]))
    user.open("train?sample=teaching&sweeps=30")
    user.unfold("your own vectors")
    user.tab("Your own vectors")
    user.upload("notes.vec", b"These are not vectors.")
    user.click("Use these vectors")
    user.click("Start")
    expect(user.page.get_by_role("alert").first).to_contain_text("notes.vec")
    user.upload(path.name, path.read_bytes())
    user.click("Use these vectors")
    user.page.reload()
    user.click("Start")
    user.sees("Read the topics")
    user.sees("own.vec")
    assert_exports(user, fit(corpus, Settings(topics=4, sweeps=30, embeddings=str(path))))


def test_two_languages_are_paired_by_choosing_columns_of_one_table(user, tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_bytes(PAIRS.read_bytes().replace(b",en,es", b",translation,original", 1))
    user.upload(path.name, path.read_bytes())
    user.tab("Columns and reading")
    columns = user.page.get_by_role("combobox", name="a column for each language")
    for entry in ("translation=en", "original=es"):
        columns.fill(entry)
        user.page.get_by_role("option", name=entry).click()
        user.rest()
    user.page.keyboard.press("Escape")
    user.sees("Spanish")
    user.open("train?topics=5&sweeps=60")
    user.click("Start")
    user.sees("Read the topics")
    corpus = load_corpus(path, paired_columns="translation=en,original=es")
    assert_exports(user, fit(corpus, Settings(topics=5, sweeps=60)), ("top_words_en", "top_words_es"))
    assert [row["language"] for row in user.table("languages.csv")] == ["en", "es"]
