"""Cells as people type them: several values, codes for none, and numbers from any country."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlda_core import InputError, compare_groups
from mixlda_core.analysis.groups.columns import grouping
from mixlda_core.analysis.groups.cut_points import parse_edges
from mixlda_core.reading.metadata.numbers import column_numbers, read_number
from tests.plays import plays
from tests.support import with_columns


def with_cells(*cells):
    return with_columns(plays(), tags=lambda number: cells[number % len(cells)])


@pytest.mark.parametrize("both", ["trade; travel", "Travel|trade", "trade, travel", "['trade', 'travel']"])
def test_a_document_with_several_values_is_in_each_group(both):
    table = compare_groups(with_cells("trade", "travel", both, "war"), "tags", unit="document")
    assert dict(zip(table["group"], table["units"], strict=True)) == {"trade": 72, "travel": 72, "war": 36}


def test_a_comma_in_a_name_or_a_place_parts_nothing():
    cells = ("Eliot, George", "Paris, France", "Sand, George")
    assert grouping(with_cells(*cells), "tags").labels == cells


@pytest.mark.parametrize("code", ["NA", "#N/A", "NULL", "n/a", "-", "nan"])
def test_a_code_for_a_missing_value_is_like_an_empty_cell(code):
    assert compare_groups(with_cells("Tory", "Whig", code), "tags").equals(
        compare_groups(with_cells("Tory", "Whig", ""), "tags")
    )


def test_na_among_codes_of_places_is_a_place():
    assert grouping(with_cells("EU", "NA", "APAC"), "tags").labels == ("APAC", "EU", "NA")


@pytest.mark.parametrize(
    "written, edges",
    [
        ("1.200,25", (1200.25,)),
        ("1,200.25", (1200.25,)),
        ("1 200", (1200,)),
        ("1\u202f200", (1200,)),
        ("1800,1850", (1800, 1850)),
        ("1800 1850", (1800, 1850)),
        ("1 200; 1 500,5", (1200, 1500.5)),
    ],
)
def test_cut_points_are_read_as_they_are_meant(written, edges):
    assert parse_edges(written, column_numbers(["100", "2500"])) == edges


def test_cut_points_with_two_fitting_readings_are_refused():
    with pytest.raises(InputError, match="more than one way"):
        parse_edges("1 200", column_numbers(["0", "2500"]))


@pytest.mark.parametrize("cells", [("1.200,25", "800,5"), ("1 200", "800"), ("1,200.25", "800"), ("1'200", "800")])
def test_a_column_of_numbers_is_cut_whatever_its_country(cells):
    assert grouping(with_cells(*cells), "tags").labels == cells[::-1]
    table = compare_groups(with_cells(*cells), "tags", unit="document", cut="1000")
    assert table.groupby("group")["units"].first().tolist() == [72, 72]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(-(10**11), 10**11), st.sampled_from([",.", ".,", " ,", "'.", "\u00a0,"]))
def test_a_written_number_reads_back(cents, marks):
    written = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert read_number(written, marks[1]) == cents / 100
