"""Release 1's commands, with their flags, files and columns. Later releases add columns only at the end."""

import gzip
import json
from collections import Counter
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from mixlda_core import __version__, load_corpus, open_project

TOWN = "sample:teaching --topics 3 --sweeps 6 --dimensions 4"
SHARES = "topic_1 topic_2 topic_3"
MEASURES = "exclusivity embedding_weight main_document main_document_share warning note hidden"
INFERRED = {
    "document_topics": f"id date theme {SHARES}",
    "passage_topics": f"id document_id position start end date theme {SHARES}",
    "receipt": "name status detail",
}
MODEL = INFERRED | {
    "topics": f"topic label share npmi top_words {MEASURES}",
    "topic_words": "topic language rank word probability tokens pi label",
}
FITTED = MODEL | {"trace": "sweep npmi mean_pi mean_alpha mean_beta size_1 size_2 size_3"}
ANSWER = """model topics embeddings dimensions size passages measure seeds mean sd lowest highest pairs difference
    difference_low difference_high p_value p_corrected verdict"""
COMPARED = {
    "comparison": """model topics seed npmi diversity seconds embeddings dimensions size window_npmi c_v retrieval
        mixture_overlap similar_word_topics mean_pi mean_alpha mean_beta words_in_reference dimensions_kept passages
        tokens stability sound_topics reference""",
    **dict.fromkeys(("differences", "embeddings", "learning_curve"), ANSWER),
    "failures": "model topics seed embeddings dimensions size error",
    "side_by_side": "row model topic language share similarity top_words shared_words",
    "topic_sweep": """model topics embeddings dimensions size seeds npmi npmi_sd diversity diversity_sd stability
        stability_sd sound_topics sound_topics_sd mean_alpha mean_beta mean_pi suggested""",
}
RECORD = """version settings seed tokens sweeps sampling_seconds documents passages vocabulary languages min_count
    corpus_options embeddings npmi npmi_reference"""


def tables(folder, columns, **reading):
    found = {}
    for name, names in columns.items():
        path = Path(folder, f"{name}.csv")
        assert path.read_bytes().startswith(b"\xef\xbb\xbf")
        found[name] = pd.read_csv(path, **reading)
        assert list(found[name])[: len(names.split())] == names.split(), name
    return found


def record(folder):
    found = json.loads(Path(folder, "run.json").read_text(encoding="utf-8"))
    assert set(RECORD.split()) <= found.keys() and "MixLDA" in Path(folder, "methods.txt").read_text(encoding="utf-8")
    return found


@pytest.mark.parametrize("preset", ["", "--preset guided"])
def test_fit_writes_files_that_agree_with_one_another(mixlda, preset):
    mixlda(f"fit {TOWN} {preset} --out o --export xlsx,mallet,report")
    found, run, result = tables("o", FITTED), record("o"), open_project("o/project.mixlda")
    assert found["topics"]["topic"].tolist() == [1, 2, 3] and found["topic_words"]["rank"].max() == 100
    assert [words.split()[:10] for words in found["topics"]["top_words"]] == result.top_words()
    np.testing.assert_allclose(found["document_topics"][SHARES.split()], result.document_shares, atol=1e-4)
    np.testing.assert_allclose(found["passage_topics"][SHARES.split()].sum(axis=1), 1, atol=1e-3)
    assert (run["version"], run["seed"], run["sweeps"], found["trace"]["sweep"].max()) == (__version__, 0, 6, 6)
    assert run["tokens"] == result.corpus.token_count and run["embeddings"]["coverage"]["tokens"] > 0.9
    assert {*FITTED, "methods"} <= set(openpyxl.load_workbook("o/results.xlsx").sheetnames)
    assert result.top_words()[0][0] in Path("o/report.html").read_text(encoding="utf-8")

    header, alpha, _, *lines = gzip.decompress(Path("o/state.mallet.gz").read_bytes()).decode().splitlines()
    assert header == "#doc source pos typeindex type topic" and len(alpha.split()) == 2 + 3
    drawn = [(word, int(topic)) for *_, word, topic in map(str.split, lines)]
    assert [topic for _, topic in drawn] == (
        result.assignments[result.marks == 0] if len(result.marks) else result.assignments
    ).tolist()
    keys, shares, weights = (
        pd.read_csv(f"o/{name}.mallet.txt", sep="\t", header=None, keep_default_na=False)
        for name in ("topic_keys", "doc_topics", "word_weights")
    )
    assert (keys.shape, shares.shape, len(weights)) == ((3, 3), (40, 5), 3 * len(dict(drawn)))
    assert {(word, topic): round(weight) for topic, word, weight in weights.to_numpy() if weight > 0.9} == Counter(
        drawn
    )


@pytest.mark.parametrize(
    "flags",
    [
        "--model smix --count-weight 0.7 --seed 4 --passage-prior 0.3 --word-prior 0.02 --embeddings corpus",
        "--model gaus --preset paper --refresh-every 2 --embeddings english",
        "--model disc --preset random --engine exact",
        "--model adap --consensus-runs 2 --embeddings auto",
    ],
)
def test_fits_options_are_its_settings(mixlda, flags):
    mixlda(f"fit {TOWN} {flags} --no-bounded-degrees --out o")
    settings, given = record("o")["settings"], flags.split()
    assert [str(settings[flag[2:].replace("-", "_")]) for flag in given[::2]] == given[1::2]
    assert (settings["topics"], settings["dimensions"], settings["bounded_degrees"]) == (3, 4, False)


def test_paired_texts_with_a_vector_file_for_each_language(mixlda):
    words = dict.fromkeys(load_corpus("sample:bilingual").vocabulary)
    rows = np.random.default_rng(0).normal(size=(len(words), 5))
    lines = [" ".join(map(str, [word, *row])) for word, row in zip(words, rows, strict=True)]
    for name in ("a.vec", "b.vec"):
        Path(name).write_text("\n".join(lines), "utf-8")
    mixlda("fit sample:bilingual --topics 3 --sweeps 4 --dimensions 4 --embeddings en=a.vec,es=b.vec --out o")
    topics = f"topic label share npmi top_words top_words_en npmi_en top_words_es npmi_es {MEASURES}"
    found = tables("o", FITTED | {"topics": topics, "languages": "language words tokens npmi mean_pi"})
    assert found["languages"]["language"].tolist() == ["en", "es"] and "b.vec" in record("o")["embeddings"]["source"]


def test_resume_and_infer(mixlda):
    comma = {"sep": ";", "decimal": ","}
    mixlda(f"fit {TOWN} --bounded-degrees --decimal-comma --out o")
    assert tables("o", FITTED, **comma)["topics"]["share"].sum() == pytest.approx(1, abs=1e-3)
    mixlda("resume o/project.mixlda --sweeps 3 --out longer --export report --decimal-comma")
    assert tables("longer", FITTED, **comma)["trace"]["sweep"].max() == 9 and Path("longer/report.html").exists()
    mixlda("infer o/project.mixlda sample:teaching --out new --decimal-comma")
    shares = tables("new", INFERRED, **comma)["document_topics"][SHARES.split()]
    np.testing.assert_allclose(shares.sum(axis=1), [1] * 40, atol=1e-3)


def test_compare(mixlda):
    grid = "--models adap,disc --topics 2,3 --seeds 2 --seed 7 --dimensions 3 --sizes 0.5,1 --embeddings corpus"
    mixlda(f"compare sample:teaching {grid} --sweeps 2 --preset paper --engine fast --held-out 0.3 --jobs 1 --out o")
    runs = tables("o", COMPARED)["comparison"]
    assert len(runs) == 16 and [sorted(set(runs[name])) for name in ("model", "topics", "seed", "size")] == [
        ["adap", "disc"], [2, 3], [7, 8], [0.5, 1]
    ]  # fmt: skip
    assert Path("o/verdict.txt").read_text(encoding="utf-8").strip() and any(Path("o/runs").iterdir())

    notes = pd.read_csv(Path(__file__).parents[2] / "sample_data" / "teaching.csv")
    pd.DataFrame({"text": "x", "other": notes["text"]}).to_csv("r.csv", index=False)
    scoring = "--measure diversity --reference r.csv --reference-column other"
    mixlda(f"compare {TOWN} --models disc --seeds 1 --jobs 1 {scoring} --out r")
    found = tables("r", {name: COMPARED[name] for name in ("comparison", "differences")})
    assert found["comparison"]["passages"].tolist() == [40] and set(found["differences"]["measure"]) == {"diversity"}


def test_stream(mixlda):
    Path("words.txt").write_text("river\nbank\njudge\nsong\n")
    flags = "--topics 3 --seed 2 --batch-size 8 --order file --scale 100.0 --truncation 200 --reorder-every 2"
    flags += " --learning-decay 0.7 --base-distribution dictionary --vocabulary infinite"
    mixlda(f"stream sample:teaching {flags} --dictionary words.txt --export xlsx --out o")
    columns, settings, given = (
        MODEL | {"stream_words": "batch date topic rank word"},
        record("o")["settings"],
        flags.split(),
    )
    assert [str(settings[flag[2:].replace("-", "_")]) for flag in given[::2]] == given[1::2]
    assert tables("o", columns)["stream_words"]["batch"].max() == 5 and Path("o/results.xlsx").exists()
    Path("later.txt").write_text("The railway engine steams.")
    mixlda("stream later.txt --continue o/project.mixlda --decimal-comma --out later")
    assert len(tables("later", columns, sep=";")["document_topics"]) == 41


def test_the_flags_that_start_a_server_or_reach_a_cluster_are_known(mixlda):
    assert __version__ in mixlda("--version")
    assert "Usage" in mixlda("--port 0 --no-browser --classroom --corpus sample:teaching --address 127.0.0.1 --help")
    assert "Usage" in mixlda("compare --scheduler x --help")


def test_bad_input_ends_in_status_2_and_one_line(mixlda):
    (line,) = mixlda("fit missing.txt --out o", status=2).splitlines()
    assert "missing.txt" in line
