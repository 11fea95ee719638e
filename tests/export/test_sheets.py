import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from mixlda_core.export import sheets
from mixlda_core.export.sheets import csv_bytes, xlsx_bytes


def read_back(**tables):
    book = openpyxl.load_workbook(io.BytesIO(xlsx_bytes(tables)), read_only=True)
    return {sheet.title: [list(row) for row in sheet.values] for sheet in book}


@pytest.mark.parametrize("letter", ["a", "𐌰"])
def test_a_text_too_long_for_a_cell_is_cut_and_its_row_keeps_its_shares(letter):
    most = 32_767 // (len(letter.encode("utf-16-le")) // 2)
    book = read_back(shares=pd.DataFrame({"abstract": [letter * (most + 1), letter * most], "topic_1": [0.25, 0.5]}))
    _, (cut, share), whole = book["shares"]
    assert share == 0.25 and whole == [letter * most, 0.5]
    assert cut.startswith(letter * 16_000) and "cut here" in cut and len(cut.encode("utf-16-le")) <= 2 * 32_767
    _, (worksheet, note) = book["cut or continued"]
    assert worksheet == "shares" and "1, in the column abstract" in note


def test_rows_past_a_worksheets_last_are_continued():
    data = xlsx_bytes({"passages": pd.DataFrame({"number": np.arange(1_048_578)})})
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    assert book.get_sheet_by_name("passages").height == 1_048_576
    assert book.get_sheet_by_name("passages (2)").to_python() == [["number"], [1_048_575], [1_048_576], [1_048_577]]
    assert "rows 1,048,576 to 1,048,578" in book.get_sheet_by_name("cut or continued").to_python()[1][1]


def test_columns_past_the_last_are_continued(monkeypatch):
    monkeypatch.setattr(sheets, "MOST_COLUMNS", 2)
    book = read_back(wide=pd.DataFrame({"a": [1], "b": [2], "c": [3]}))
    assert (book["wide"], book["wide (2)"]) == ([["a", "b"], [1, 2]], [["c"], [3]])


def test_each_kind_of_cell_keeps_its_kind():
    table = pd.DataFrame({"text": ["007", ""], "whole": [1, -2], "share": [np.nan, 1e-20], "hidden": [True, False]})
    assert read_back(kinds=table, empty=table[:0]) == {
        "kinds": [list(table), ["007", 1, None, True], [None, -2, 1e-20, False]],
        "empty": [list(table)],
    }


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(st.lists(st.sampled_from([*"=<>&\"' \n\r\t\x01%é河", "_x0041_", "]]>", "<r>", "%s"]), min_size=1).map("".join))
def test_any_text_survives_in_a_worksheet(text):
    book = CalamineWorkbook.from_filelike(io.BytesIO(xlsx_bytes({"a": pd.DataFrame({"text": [text], "n": [1]})})))
    assert book.get_sheet_by_name("a").to_python()[1] == [text, 1]


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(
    st.lists(st.tuples(st.floats(), st.integers(-(2**62), 2**62), st.none() | st.text('a.,;" \né'), st.booleans())),
    st.permutations(range(4)),
    st.integers(1, 4),
    st.booleans(),
)
def test_csv_is_what_pandas_would_write(rows, order, width, decimal_comma):
    table = pd.DataFrame(rows, columns=["share", "whole", "text", "hidden"]).iloc[:, order[:width]]
    marks = {"sep": ";", "decimal": ","} if decimal_comma else {}
    expected = table.to_csv(index=False, float_format="%.8g", lineterminator="\r\n", **marks)
    assert csv_bytes(table, decimal_comma) == expected.encode("utf-8-sig")
