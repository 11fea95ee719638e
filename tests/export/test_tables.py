import csv
import io
import json
from dataclasses import asdict, replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlda_core import Settings, export_result, fit, result_table
from mixlda_core.export.methods import methods_paragraph
from mixlda_core.export.sheets import csv_bytes, file_stem
from tests.support import corpus_of, with_documents

TOPICS = ["topic_1", "topic_2", "topic_3", "topic_4"]


@pytest.fixture(scope="module")
def folder(town, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    export_result(town, folder, extras="xlsx, MALLET,report")
    return folder


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("topics", ["topic", "label", "share", "npmi", "top_words"]),
        ("topic_words", ["topic", "language", "rank", "word", "probability"]),
        ("document_topics", ["id", "date", "theme", *TOPICS]),
        ("passage_topics", ["id", "document_id", "position", "start", "end", "date", "theme", *TOPICS]),
        ("trace", ["sweep", "npmi", "mean_pi", "mean_alpha", "mean_beta", "size_1", "size_2", "size_3", "size_4"]),
    ],
)
def test_the_columns_that_scripts_depend_on(folder, name, columns):
    assert (folder / f"{name}.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    table = pd.read_csv(folder / f"{name}.csv")
    assert list(table)[: len(columns)] == columns
    sheet = pd.read_excel(folder / "results.xlsx", name, engine="openpyxl")
    pd.testing.assert_frame_equal(sheet, table, check_dtype=False, rtol=1e-6)


def test_the_tables_agree_with_the_model(town, folder):
    topics, words = pd.read_csv(folder / "topics.csv"), pd.read_csv(folder / "topic_words.csv")
    assert topics["topic"].tolist() == [1, 2, 3, 4] and topics["share"].sum() == pytest.approx(1)
    assert words[words["rank"] <= 10].groupby("topic")["word"].agg(" ".join).tolist() == topics["top_words"].tolist()
    assert words.groupby("topic").size().min() >= 50
    assert pd.read_csv(folder / "trace.csv")["sweep"].tolist() == list(range(1, 46))
    run = json.loads((folder / "run.json").read_text())
    assert (run["tokens"], run["sweeps"], run["seed"]) == (town.corpus.token_count, 45, 0)
    assert run["sampling_seconds"] > 0 and run["settings"]["model"] == "adap" and run["version"]


def test_a_document_without_tokens_keeps_its_row_and_metadata_hides_no_column():
    result = fit(corpus_of("ship sea sea", "", "farm cow"), Settings(model="disc", preset="random", topics=2))
    result = with_documents(result, lambda n, each: replace(each, metadata={"id": "x", "topic_1": "y"}, date=f"180{n}"))
    table = result_table(result, "document_topics")
    assert list(table) == ["id", "metadata_id", "metadata_topic_1", "iso_date", "topic_1", "topic_2"]
    assert table["id"].tolist() == ["d0", "d1", "d2"]
    np.testing.assert_allclose(table["topic_1"] + table["topic_2"], [1, np.nan, 1])


def test_paired_tables_have_every_language(bilingual):
    topics = result_table(bilingual)
    sea = topics[topics["top_words_en"].str.contains("ship")].iloc[0]
    assert "barco" in sea["top_words_es"].split() and sea["top_words"] == f"{sea['top_words_en']} {sea['top_words_es']}"
    assert set(result_table(bilingual, "topic_words")["language"]) == {"en", "es"}
    assert result_table(bilingual, "languages")["tokens"].sum() == bilingual.corpus.token_count


def test_decimal_commas_leave_text_alone():
    table = pd.DataFrame({"id": ["1.5; two", "-3"], "share": [0.25, -0.5]})
    assert csv_bytes(table, True).decode("utf-8-sig") == 'id;share\r\n"1.5; two";0,25\r\n-3;-0,5\r\n'


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("=+-@\t\r\n\"',; a1é/\\.:"))
def test_any_text_survives_in_csv_and_none_starts_a_formula(text):
    data = csv_bytes(pd.DataFrame({text: [text], "n": [1]})).decode("utf-8-sig")
    for cell, _ in csv.reader(io.StringIO(data, newline="")):
        assert cell in (text, f"'{text}")
        if cell.lstrip().startswith(tuple("=+-@")):
            float(cell.replace(",", "."))
    assert file_stem(text) and not set(file_stem(text)) & set('/\\:." \n')


def test_the_methods_paragraph_has_every_setting(town, folder):
    text = methods_paragraph(town)
    spelled = {"model": "ADAP", "topics": "4 topics", "sweeps": "45 Gibbs", "embeddings": "WordLlama"}
    for name in asdict(town.settings):
        assert spelled.get(name, name.replace("_", " ")) in text
    assert all(
        part in text for part in (town.fitted.version, "seed 0", "Sia and Duh", "Model-written", "training text")
    )
    assert openpyxl.load_workbook(folder / "results.xlsx")["methods"]["A2"].value == text
