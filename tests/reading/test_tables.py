"""Tables, however they were saved."""

import csv
import datetime
import gzip
import io
import json

import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from mixlda_core.reading.inputs import survey_inputs
from mixlda_core.support.errors import InputError
from tests.reading.files import SEEDED, lines, open_document, read, texts, upload, workbook

CLEAN = 'id,date,text\n007,1848,"Café, ship"\nNA,1850,null\n'
ROWS = [["id", "date", "text"], ["007", 1848, "Café, ship"], ["NA", 1850, "null"]]
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
JSON_LINES = "\n".join(map(json.dumps, RECORDS))
TABS = "\n".join("\t".join(map(str, row)) for row in ROWS)
XML_ROWS = "".join("<row id='{id}'><date>{date}</date><text>{text}</text></row>".format(**r) for r in RECORDS)
ODS_CELL = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
ODS_ROWS = "".join(f"<table:table-row>{''.join(map(ODS_CELL.format, row))}</table:table-row>" for row in ROWS)


def old_excel(rows):
    book, stream = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Letters")
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(stream)
    return stream.getvalue()


SAVED = {
    "old.xls": old_excel(ROWS),
    "clean.csv": CLEAN,
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old-mac.csv": CLEAN.replace("\n", "\r"),
    "semicolons.csv": "\ufeffID;Date;Text\n007;1848;Café, ship\nNA;1850;null",
    "hint.csv": "sep=;\nid;date;text\n007;1848;Café, ship\nNA;1850;null",
    "title.csv": "My letters,,\nExported in May\n\n" + CLEAN.replace("\nNA", "\n,,\n\nNA"),
    "spaced.csv": 'id , date , text\n007, 1848, "Café, ship"\nNA, 1850, null',
    "repeated-header.csv": CLEAN.replace("\nNA", "\nid,date,text\nNA"),
    "units-and-total.csv": CLEAN.replace("\n007", "\n,(year),\n007") + "Total,2,\n",
    "fenced.csv": f"```csv\n{CLEAN}```\n",
    "tabs.tsv": TABS,
    "excel-unicode.txt": TABS.encode("utf-16"),
    "PACKED.CSV.GZ": gzip.compress(CLEAN.encode(), mtime=0),
    "book.xlsx": workbook(Notes=[["Read me"]], Letters=[["My letters"], [], *ROWS]),
    "book.ods": open_document("spreadsheet", f'<table:table table:name="a">{ODS_ROWS}</table:table>'),
    "lines.jsonl": JSON_LINES,
    "commented.jsonl": f"# exported\n\n{JSON_LINES}\n",
    "list.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"count": 2, "items": RECORDS}),
    "records.xml": f"<rows>{XML_ROWS}</rows>",
    "wrapped.xml": f"<export><about>Mine</about><rows>{XML_ROWS}</rows></export>",
    "fields.xml": "<a><r id='007' date='1848' text='Café, ship'/><r id='NA' date='1850' text='null'/></a>",
    "bare.xml": "<a><doc id='007' date='1848'>Café, ship</doc><doc id='NA' date='1850'>null</doc></a>",
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_documents(name):
    documents = read({name: SAVED[name]}).documents
    assert [(each.id, each.date, *each.texts) for each in documents] == [
        ("007", "1848", "Café, ship"),
        ("NA", "1850", "null"),
    ]


def test_a_quoted_cell_may_hold_the_separator_and_a_line_break():
    assert texts(read({"a.csv": '\ufeffid;text\n007;"eins; zwei\ndrei"'})) == {"007": "eins; zwei\ndrei"}


def test_a_cell_may_hold_a_novel():
    novel = "The ship sailed, and sank.\n" * 60_000 + "End"
    assert texts(read({"a.csv": f'id,text\na,"{novel}"\nb,sea'})) == {"a": novel, "b": "sea"}


def test_one_column_is_not_split_at_its_commas():
    assert texts(read({"a.csv": "text\nship, sea\nfarm, mill"})) == {"1": "ship, sea", "2": "farm, mill"}


def test_a_table_without_a_header_loses_no_row():
    assert list(texts(read({"a.csv": "1,ship sea\n2,farm mill"})).values()) == ["ship sea", "farm mill"]


def test_plain_tsv_may_start_a_cell_with_a_quotation():
    assert texts(read({"a.tsv": 'id\ttext\na\t"Ahoy," he cried'})) == {"a": '"Ahoy," he cried'}


def test_a_record_without_text_is_reported():
    collection = read({"a.xml": f"<rows>{XML_ROWS}<row id='c'><date>1851</date></row></rows>"})
    assert list(lines(collection, "empty")) == ["c"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", 'id,text\na,ship\nb,"sea\nc,farm', "line 3 has a broken quote"),
        ("a.csv", "id,text\na,ship\nb,sea, farm\nc,mill", "Line 3 has 3 cells"),
        ("a.csv", "id,text\n", "no rows"),
        ("a.xlsx", "", "is empty"),
        ("a.xlsx", "PK broken", "damaged"),
        ("a.jsonl", '{"text": "a"}\n{"text": }', "Line 2 is not valid JSON"),
        ("a.xml", "<a>\n<b></a>", "line 2"),
    ],
)
def test_a_broken_table_is_refused_with_its_cause(name, content, cause):
    with pytest.raises(InputError, match=cause):
        read({name: content})


def test_columns_are_chosen_by_name_or_by_their_words():
    files = {"a.csv": "Nr,Who,Letter Body\nx,Ann,the ship sailed\ny,Bob,the farm burned"}
    assert texts(read(files)) == {"1": "the ship sailed", "2": "the farm burned"}
    assert texts(read(files, text_column="who", id_column="NR")) == {"x": "Ann", "y": "Bob"}
    with pytest.raises(InputError, match=r"no column 'prose'.*Nr, Who, Letter Body"):
        read(files, text_column="prose")


def test_worksheets_and_their_dates():
    files = {"a.xlsx": workbook(a=ROWS, b=[["text", "date"], ["farm", datetime.datetime(1950, 4, 5)]])}
    assert "not read: b" in lines(read(files), "read")["a.xlsx"]
    assert [each.date for each in read(files, sheet="B").documents] == ["1950-04-05"]
    with pytest.raises(InputError, match="no worksheet 'c'"):
        read(files, sheet="c")


def test_repeated_ids_and_texts_are_kept_and_reported():
    collection = read({"a.csv": "id,text\na,ship\na,ship"})
    assert list(texts(collection)) == ["a", "a (2)"]
    assert list(lines(collection, "duplicate")) == list(lines(collection, "notice")) == ["a (2)"]


def test_the_survey_offers_columns_and_languages():
    (table,) = survey_inputs([upload("a.csv", "id,year,English,text_es\na,1848,ship,el barco")]).tables
    assert (table.id_column, table.date_column, table.row_count) == ("id", "year", 1)
    assert table.language_columns == ("English", "text_es")


@SEEDED
@given(
    st.lists(st.text("ab é,;|\t\n\"'", max_size=12).map(lambda text: f"w{text}w"), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_wrote_is_read_back(cells, separator, quoting):
    stream = io.StringIO()
    expected = {f"d{number}": cell for number, cell in enumerate(cells)}
    csv.writer(stream, delimiter=separator, quoting=quoting).writerows([("id", "text"), *expected.items()])
    assert texts(read({"a.csv": stream.getvalue()})) == expected
