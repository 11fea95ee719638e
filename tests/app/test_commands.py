import json
import re
from pathlib import Path

import pandas as pd
import pytest

import mixlda_core

ROOT = Path(__file__).resolve().parents[2]
TOWN = ["sample:teaching", "--topics", "4", "--dimensions", "6"]


def test_fit_and_resume_give_the_apis_numbers(mixlda, town):
    assert mixlda("fit", *TOWN, "--sweeps", 30, "--out", "a", "--export", "xlsx,mallet,report") == (0, "")
    assert all(Path("a", name).stat().st_size for name in ("results.xlsx", "state.mallet.gz", "report.html"))
    assert mixlda("resume", "a/project.mixlda", "--sweeps", 15, "--out", "b") == (0, "")
    mixlda_core.export_result(town, "c")
    for name in ("topics", "topic_words", "document_topics", "passage_topics", "trace"):
        assert Path(f"b/{name}.csv").read_bytes() == Path(f"c/{name}.csv").read_bytes()
    assert json.loads(Path("b/run.json").read_text())["sweeps"] == 45


def test_infer(mixlda, town):
    mixlda_core.save_project(town, "town.mixlda")
    Path("new.csv").write_text("name;words\n007;The choir sang a song.\n008;The bank made a loan in gold.\n")
    assert mixlda("infer", "town.mixlda", "new.csv", "--id-column", "name", "--language", "en", "--out", "o")[0] == 0
    table = pd.read_csv("o/document_topics.csv", dtype={"id": str}, index_col="id").filter(like="topic_")
    assert (
        "song" in town.top_words()[table.loc["007"].argmax()] and "loan" in town.top_words()[table.loc["008"].argmax()]
    )
    assert "leave out 'lemmas'" in mixlda("infer", "town.mixlda", "new.csv", "--lemmas", "--out", "o")[1]


def test_a_continued_stream_equals_an_unbroken_one(mixlda):
    header, *rows = (ROOT / "sample_data/teaching.csv").read_text().splitlines(keepends=True)
    for name, part in {"all": rows, "early": rows[:23], "late": rows[23:]}.items():
        Path(f"{name}.csv").write_text(header + "".join(part))
    for name in ("all", "early"):
        assert mixlda("stream", f"{name}.csv", "--topics", 3, "--batch-size", 5, "--out", name) == (0, "")
    assert mixlda("stream", "late.csv", "--continue", "early/project.mixlda", "--out", "late") == (0, "")
    assert list(pd.read_csv("all/stream_words.csv")) == ["batch", "date", "topic", "rank", "word"]
    for name in ("stream_words", "topics", "document_topics"):
        assert Path(f"all/{name}.csv").read_bytes() == Path(f"late/{name}.csv").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["fit", "missing.txt"], "missing.txt"),
        (["fit", "empty.txt"], "empty"),
        (["fit", "stopped.txt"], "stop"),
        (["fit", "sample:teaching", "--topics", "400"], "more than this corpus can bear"),
        (["fit", "sample:teaching", "--topics", "1000000000"], "from 2 to 500"),
        (["fit", "sample:teaching", "--topics", "many"], "--topics"),
        (["fit", *TOWN, "--model", "lsa"], "adap"),
        (["fit", *TOWN, "--export", "pdf"], "xlsx"),
        (["fit", *TOWN, "--embeddings", "stopped.txt"], "Line 1"),
        (["fit", *TOWN, "--embeddings", "foreign.vec"], "No word"),
        (["fit", *TOWN, "--colour"], "--colour"),
        (["resume", "stopped.txt", "--sweeps", "5"], "not a MixLDA project"),
    ],
)
def test_bad_input_ends_in_status_2_and_one_line(mixlda, arguments, cause):
    for name, text in {"empty.txt": "", "stopped.txt": "the of and", "foreign.vec": "zzz 1 2\nqqq 3 4\n"}.items():
        Path(name).write_text(text)
    status, error = mixlda(*arguments, "--out", "o")
    assert status == 2 and cause in error and error.count("\n") == 1 and not Path("o").exists()


def test_the_app_leaves_loopback_only_behind_an_access_code(mixlda):
    status, error = mixlda("--address", "127.0.0.2")
    assert status == 2 and "--classroom" in error


def test_the_python_example_in_the_docs_runs_and_every_public_name_is_described(mixlda):
    page = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert len(pd.read_csv("results/topics.csv")) == 15
    assert all(f"`{name}" in page and getattr(mixlda_core, name) for name in mixlda_core.__all__)
