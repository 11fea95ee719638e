"""Release 1's Python API."""

import re

import numpy as np
import pandas as pd
import pytest

import mixlda_core
from mixlda_core import (
    Corpus,
    InputError,
    Result,
    Settings,
    StreamModel,
    StreamSettings,
    export_result,
    fit,
    infer,
    load_corpus,
    open_project,
    result_table,
    resume,
    save_project,
)

NAMES = """Corpus InputError Result Settings StreamModel StreamSettings __version__ export_result fit infer load_corpus
    open_project result_table resume save_project"""
SETTINGS = {
    "model": "smix", "topics": 3, "sweeps": 4, "seed": 5, "preset": "random", "engine": "fast", "embeddings": "corpus",
    "dimensions": 4, "passage_prior": 0.3, "word_prior": 0.02, "count_weight": 0.7, "bounded_degrees": False,
    "refresh_every": 2, "consensus_runs": 1,
}  # fmt: skip
STREAM_DEFAULTS = {
    "topics": 10, "seed": 0, "batch_size": 64, "scale": 3000, "truncation": 5000, "reorder_every": 10,
    "learning_offset": 4, "learning_decay": 0.6, "learning_floor": 0.02, "topic_mass": 50_000, "document_prior": 0.05,
    "sweeps": 10, "base_distribution": "flat", "vocabulary": "infinite", "dictionary": (), "hash_buckets": 30_000,
    "order": "date",
}  # fmt: skip


@pytest.fixture(scope="module")
def corpus():
    return load_corpus("sample:teaching")


@pytest.fixture(scope="module", params=["default", "guided"])
def result(corpus, request):
    preset = {"preset": "guided"} if request.param == "guided" else {}
    return fit(corpus, Settings(topics=4, sweeps=30, dimensions=6, seed=1, **preset))


def test_every_name_is_there():
    assert set(NAMES.split()) <= set(mixlda_core.__all__)
    assert re.match(r"\d+\.\d+\.\d+", mixlda_core.__version__)


def test_a_corpus(corpus):
    assert isinstance(corpus, Corpus) and tuple(corpus.languages) == ("en",)
    first = corpus.documents[0]
    assert (first.id, first.date, first.metadata["theme"]) == ("note-01", "1880-01-01", "river")
    assert first.texts[0].startswith("The river rose") and corpus.passage_text(0) == first.texts[0]
    assert corpus.passage_count == len(corpus.documents) == 40 and corpus.token_count > len(corpus.vocabulary)
    assert "river" in corpus.vocabulary and "the" not in corpus.vocabulary
    assert load_corpus("sample:bilingual").passage_text(0, language=1).startswith("El barco")


def test_the_example_on_dropped_words():
    from mixlda_core.corpus import load_corpus, preview_passage

    the, river, *_ = preview_passage(load_corpus("sample:teaching", min_count=2), 0)
    assert (the.original, bool(the.reason), river.word, bool(river.reason)) == ("The", True, "river", False)


def test_a_result(result, corpus):
    assert isinstance(result, Result) and result.topic_count == len(result.labels) == 4
    assert list(result.corpus.vocabulary) == list(corpus.vocabulary) and result.settings.seed == 1
    words, tokens = len(result.corpus.vocabulary), result.corpus.token_count
    assert result.word_probabilities.shape == (words, 4) and result.assignments.shape == (tokens,)
    assert result.document_shares.shape == result.passage_shares.shape == (40, 4)
    assert set(result.assignments.tolist()) == {0, 1, 2, 3} and result.topic_shares.shape == (4,)
    for shares in (result.topic_shares, result.word_probabilities.T, result.document_shares, result.passage_shares):
        np.testing.assert_allclose(shares.sum(axis=-1), 1, atol=1e-5)
    assert [len(top) for top in result.top_words()] == [10] * 4
    for topic, top in enumerate(result.top_words(count=5, language=0)):
        column = result.word_probabilities[:, topic]
        np.testing.assert_allclose(
            [column[result.corpus.vocabulary.index(word)] for word in top], -np.sort(-column)[:5]
        )


def test_a_document_with_no_token_has_blank_shares(tmp_path):
    (tmp_path / "a.csv").write_text("text\n" + "ship sea sail\nwheat plough field\n" * 10 + "the of and\n")
    result = fit(
        load_corpus(tmp_path / "a.csv", language="en"), Settings(model="disc", topics=2, sweeps=3, dimensions=2)
    )
    assert np.isnan(result.document_shares).any(axis=1).tolist() == [False] * 20 + [True]


def test_settings_by_keyword_and_by_default(corpus):
    used = fit(corpus, settings=Settings(**SETTINGS)).settings
    assert {name: getattr(used, name) for name in SETTINGS} == SETTINGS
    defaults = {"model": "adap", "topics": 20, "seed": 0, "engine": "fast", "embeddings": "auto", "dimensions": 24}
    defaults |= {"count_weight": 0.5, "bounded_degrees": True, "consensus_runs": 1}
    assert {name: getattr(Settings(), name) for name in defaults} == defaults


def test_fit_needs_no_settings_and_reports_progress(corpus):
    reports = []
    assert fit(corpus, progress=lambda share, phrase: reports.append((share, phrase))).topic_count == 20
    assert reports[-1][0] == 1 and all(0 <= share <= 1 and isinstance(phrase, str) for share, phrase in reports)


def test_a_saved_model_resumes_as_an_unbroken_run(result, corpus, tmp_path):
    save_project(result, path=tmp_path / "a.mixlda", name="Mine")
    shares = []
    longer = resume(open_project(str(tmp_path / "a.mixlda")), sweeps=7, progress=lambda share, _: shares.append(share))
    whole = fit(corpus, Settings(topics=4, sweeps=37, dimensions=6, seed=1, preset=result.settings.preset))
    np.testing.assert_array_equal(longer.assignments, whole.assignments)
    assert shares[-1] == 1


def test_infer(result, tmp_path):
    (tmp_path / "new.csv").write_text("name,words\n007,The judge and the jury heard the witness in court.\n")
    table = infer(result, tmp_path / "new.csv", text_column="words", id_column="name")
    assert list(table)[:5] == ["id", "topic_1", "topic_2", "topic_3", "topic_4"] and table["id"].tolist() == ["007"]
    assert "judge" in result.top_words()[table.iloc[0, 1:5].astype(float).argmax()]


def test_tables_and_exports(result, tmp_path):
    export_result(result, folder=str(tmp_path), extras=("xlsx", "mallet", "report"), decimal_comma=True)
    assert {"results.xlsx", "state.mallet.gz", "report.html"} < {path.name for path in tmp_path.iterdir()}
    assert result_table(result)["label"].tolist() == result.labels
    for name in ("topics", "topic_words", "document_topics", "passage_topics", "trace", "receipt"):
        table, written = result_table(result, name=name), pd.read_csv(tmp_path / f"{name}.csv", sep=";", decimal=",")
        assert (list(table), len(table)) == (list(written), len(written))
    np.testing.assert_allclose(result_table(result, "topics")["share"], result.topic_shares, atol=1e-4)
    ranked = result_table(result, "topic_words").sort_values(["topic", "rank"]).groupby("topic")
    assert ranked["probability"].is_monotonic_decreasing.all()
    assert [words.tolist()[:10] for _, words in ranked["word"]] == result.top_words()


def test_bad_input_raises_input_error(result, tmp_path):
    for attempt in (
        lambda: load_corpus(tmp_path / "missing.txt"),
        lambda: Settings(topics=0),
        lambda: open_project(__file__),
        lambda: result_table(result, "nothing"),
        lambda: export_result(result, tmp_path, extras=["pdf"]),
    ):
        with pytest.raises(InputError):
            attempt()


def test_a_stream_model():
    assert StreamSettings() == StreamSettings(**STREAM_DEFAULTS)
    model = StreamModel(settings := StreamSettings(topics=2))
    assert model.partial_fit([["ship", "sail", "port"], ["wheat", "plough", "field"]] * 200) is model
    model.partial_fit([["ship", "steam", "port"], ["wheat", "tractor", "field"]] * 200)
    (shares,) = model.transform([["steam", "ship"]])
    assert "port" in model.top_words(3)[shares.argmax()] and shares.sum() == pytest.approx(1)
    restored = StreamModel.from_arrays(settings, model.to_arrays())
    assert (restored.top_words(count=3), restored.vocabulary_size) == (model.top_words(3), 8)
