"""Tables that only their shape tells from prose, and tagged text that was saved as a table."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reading.files import SEEDED, lines, read, texts

SAID = ["The ship sailed at dawn", "The farm was sold", "A mill burned down"]


def table(row):
    return "".join(row.format(n=n, year=1848 + n, text=text) + "\n" for n, text in enumerate(SAID))


def remarks(collection):
    return " ".join(lines(collection, "notice").values())


@pytest.mark.parametrize("above", ["", "Letters from home\n\n", "Sheet one\nid year text\n"])
@pytest.mark.parametrize(
    "row",
    [
        "d{n} {year} {text}",
        "d{n}  {year}  {text}",
        "d{n},{year},{text}",
        'd{n};{year};"{text}"',
        "d{n}\t{year}\t{text}",
    ],
)
def test_rows_of_name_year_and_text(row, above):
    separator = row[4]
    collection = read({"a.txt": above.replace("id year text", separator.join(("id", "year", "text"))) + table(row)})
    assert texts(collection) == {f"d{n}": text for n, text in enumerate(SAID)}
    assert [each.date for each in collection.documents] == ["1848", "1849", "1850"]


@pytest.mark.parametrize(
    "row", ["{n} X {text}", "file_{n}.txt en {text}", "{n},{text}", "d{n}; {text}", '"{text}",{year}']
)
def test_other_labels_and_columns(row):
    assert list(texts(read({"a.txt": table(row)})).values()) == SAID


@pytest.mark.parametrize("row", ["d{n} Lincoln {text}", "{n} en {text}"])
def test_what_may_be_a_table_is_one_text_with_a_way_out(row):
    collection = read({"a.txt": table(row)})
    assert len(collection.documents) == 1 and "choose the format csv" in remarks(collection)
    assert list(texts(read({"a.csv": table(row)})).values()) == SAID


@pytest.mark.parametrize(
    "prose",
    [
        *map(table, ("{n} And {text}", "{n} and {text}", "{n}. {text}", "Gen1:{n} {text}", "{year} {text}")),
        *map(table, ("1{n} March {text}", "{n},000 men saw {text}", "In {year}, {text}", "P{n}: {text}")),
        *map(table, ("{year}, and {text}", "{n}\t{text}")),
        "Well, the ship sailed\nYes, the farm was sold\nNo, the mill burned\n",
        '"Come in," she said\n"Not now," he said\n"Why not," she said\n',
    ],
)
def test_prose_is_no_table(prose):
    collection = read({"a.txt": prose})
    assert texts(collection) == {"a": prose} and not remarks(collection)


@SEEDED
@given(st.lists(st.text('ab ,;."', max_size=30).map(lambda text: f"the old {text}".strip()), min_size=2, max_size=6))
def test_a_text_runs_to_the_end_of_its_line(said):
    assert list(texts(read({"a.txt": "\n".join(f"d{n} X {each}" for n, each in enumerate(said))})).values()) == said


@pytest.mark.parametrize("year", ["1,849", "1.849", "1\xa0849", "1849.0", "1.849E+03"])
@pytest.mark.parametrize(("above", "between"), [("", ""), ("Details\tValues\t\n", ""), ("", "\t-\t\n")])
def test_years_as_amounts_and_further_rows_of_headings(year, above, between):
    collection = read({"a.txt": f"{above}d0\t1848\t{SAID[0]}\n{between}d1\t{year}\t{SAID[1]}\n"})
    assert [(each.id, each.date) for each in collection.documents] == [("d0", "1848"), ("d1", "1849")]


def test_day_numbers_come_before_a_column_of_years():
    assert read({"a.csv": "Publication Year,Date,text\n2015,42067,ship"}).documents[0].date == "2015-03-04"


def test_commas_come_before_spaces():
    assert list(texts(read({"a.csv": table("A{n} Lee,{text}")})).values()) == SAID


def test_a_quoted_line_break_between_tabs():
    assert texts(read({"a.txt": 'd1\tX\tthe ship\nd2\tX\t"the\nold farm"\n'})) == {
        "d1": "the ship",
        "d2": "the\nold farm",
    }


def test_a_first_row_in_capitals_is_a_document():
    assert list(texts(read({"a.csv": "D1,SHIP SEA\nd2,old farm\nd3,new mill"}))) == ["D1", "d2", "d3"]
    assert "add a row of names" in remarks(read({"a.csv": "ANN,SHIP SEA\nbob,old farm\ncy,new mill"}))
    assert not remarks(read({"a.csv": "WHO,WHAT WAS SAID\nbob,the old farm was sold to a man from town"}))


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.conll"])
@pytest.mark.parametrize(("separator", "quoting"), [(",", 0), (";", 0), (",", csv.QUOTE_ALL), ("\t", csv.QUOTE_ALL)])
def test_tagged_text_from_a_spreadsheet(name, separator, quoting):
    rows = [
        ("Ships", "NNS", "ship"),
        (",", ",", ","),
        ("boats", "NNS", "boat"),
        ("sank", "VVD", "sink"),
        (".", "SENT", "."),
    ]
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator, quoting=quoting).writerows(rows)
    assert texts(read({name: saved.getvalue()})) == {"a": "Ships , boats sank ."}


def test_a_table_with_a_row_for_each_word():
    saved = (
        "doc_id,sentence,token,lemma,upos\nx,Ships sank,Ships,ship,NOUN\nx,Ships sank,sank,sink,VERB\ny,Go,Go,go,VERB"
    )
    assert texts(read({"a.csv": saved})) == {"a#x": "Ships sank", "a#y": "Go"}
    assert list(texts(read({"a.csv": saved}, text_column="lemma")).values()) == ["ship", "sink", "go"]
