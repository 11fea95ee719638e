"""`mixlda compare`."""

import sys

import pandas as pd
import pytest

from mixlda_ui.cli import main
from tests.support import planted

QUICK = ["--pretokenized", "--language", "en", "--embeddings", "corpus", "--sweeps", "10", "--topics", "4"]


def write_table(path, corpus, column="text"):
    pd.DataFrame({column: [document.texts[0] for document in corpus.documents]}).to_csv(path, index=False)
    return path


@pytest.fixture
def compare(tmp_path, monkeypatch, capsys):
    texts = write_table(tmp_path / "texts.csv", planted(documents=60))
    monkeypatch.chdir(tmp_path)

    def run(*options):
        monkeypatch.setattr(sys, "argv", ["mixlda", "compare", str(texts), "--out", "out", *QUICK, *options])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code or 0, *capsys.readouterr()

    return run


def test_every_view_is_written_and_a_second_call_reuses_the_runs(compare, tmp_path):
    options = ["--models", "ADAP, disc", "--topics", "3,4,300", "--seeds", "3", "--sizes", "50%,1"]
    status, printed, _ = compare(*options)
    assert status == 0
    assert printed.startswith("By NPMI over 3 seeds") and "12 of 36 runs failed" in printed
    assert printed.startswith((tmp_path / "out/verdict.txt").read_text("utf-8"))
    tables = {path.stem: pd.read_csv(path) for path in (tmp_path / "out").glob("*.csv")}
    assert {name: len(table) for name, table in tables.items()} == {
        "comparison": 24,
        "differences": 8,
        "embeddings": 4,
        "failures": 12,
        "learning_curve": 8,
        "side_by_side": 6,
        "topic_sweep": 8,
    }
    assert list(tables["comparison"])[:6] == ["model", "topics", "seed", "npmi", "diversity", "seconds"]
    before = (tmp_path / "out/comparison.csv").read_bytes()
    assert "(24 were finished before)" in compare(*options, "--jobs", "1")[1]
    assert (tmp_path / "out/comparison.csv").read_bytes() == before


def test_a_reference_corpus_is_read_like_the_corpus(compare, tmp_path):
    write_table(tmp_path / "more.csv", planted(documents=90, seed=3), "body")
    printed = compare("--seeds", "1", "--reference", "more.csv", "--reference-column", "body")[1]
    assert "Too few seeds" in printed and "the 90 passages of the reference corpus" in printed
    assert set(pd.read_csv(tmp_path / "out/comparison.csv")["passages"]) == {60}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--topics", "ten"], "--topics a list such as 10,20"),
        (["--models", "adap,lda"], "no model 'lda'"),
        (["--seeds", "501"], "limit is 2,000"),
        (["--jobs", "0"], "jobs"),
        (["--measure", "beauty"], "no measure"),
        (["--embeddings", "missing.vec"], "no vector file"),
        (["--reference", "missing.csv"], "In the reference corpus"),
        (["--out", "texts.csv"], "Choose another folder"),
    ],
)
def test_bad_input_is_one_line(compare, options, cause):
    status, printed, errors = compare(*options)
    assert (status, printed) == (2, "")
    assert cause in errors and errors.count("\n") == 1
