"""Metadata sheets, file names and dates."""

import datetime
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mixlda_core.reading.metadata.dates import parse_date
from mixlda_core.support.errors import InputError
from tests.reading.files import SEEDED, lines, notices, read, upload, workbook


def dated(*dates, **options):
    rows = "".join(f"{date};ship {number}\n" for number, date in enumerate(dates))
    return read({"a.csv": f"date;text\n{rows}"}, **options)


def dates_of(collection):
    return [document.date for document in collection.documents]


def test_a_sheet_is_joined_by_key_whatever_its_spelling():
    key = unicodedata.normalize("NFD", "C:\\texts\\ÉTÉ.TXT")
    sheet = upload("sheet.csv", f"who,name\nBob,B.txt\nAnn,a\nZoe,z\nEve,{key}\nOtto,a")
    collection = read({"a.txt": "ship", "b.txt": "sea", "c.txt": "farm", "été.txt": "sun"}, metadata=sheet)
    assert [each.metadata.get("who") for each in collection.documents] == ["Ann", "Bob", None, "Eve"]
    assert lines(collection, "skipped") == {
        "z": "Row 4 of sheet.csv matches no document.",
        "a": "Row 6 of sheet.csv repeats an earlier row's key.",
    }
    assert lines(collection, "notice") == {"c": "It has no row in sheet.csv."}


def test_a_sheet_among_the_files_is_recognised():
    sheet = workbook(a=[["file", "year"], [7, 1848], [8, 1850]])
    assert dates_of(read({"007.txt": "ship", "008.txt": "sea", "about.xlsx": sheet})) == ["1848", "1850"]


def test_a_sheet_that_matches_nothing_is_refused():
    with pytest.raises(InputError, match=r"No row of s\.csv matches"):
        read({"a.txt": "ship"}, metadata=upload("s.csv", "file,who\nz,Zoe"))


def test_file_names_give_fields_and_dates():
    files = {"Lee_1848_The_Mill.txt": "ship", "Roe_1850-03-02_Sea.txt": "sea"}
    assert dates_of(read(files)) == ["1848", "1850-03-02"]
    metadata = read(files, name_fields="author,,title").documents[0].metadata
    assert metadata == {"author": "Lee", "title": "The_Mill", "date": "1848"}


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("1848-12", "1848-12"),
        ("1650", "1650"),
        ("800", "0800"),
        ("12 March 1701", "1701-03-12"),
        ("Sept. 3rd, 1701", "1701-09-03"),
        ("12 February 1701/2", "1701-02-12"),
        ("3. März 1848", "1848-03-03"),
        ("mardi 1er août 1848", "1848-08-01"),
        ("3 мая 1848", "1848-05-03"),
        ("3.IV.1848", "1848-04-03"),
        ("25/12/1848", "1848-12-25"),
        ("18481225", "1848-12-25"),
        ("1848-12-25T23:30:00+01:00", "1848-12-25"),
        ("1848-00-00", "1848"),
        ("[c. 1650?]", "1650"),
        ("1848-1850", "1848"),
        ("1848-49", "1848"),
        ("Augsburg, 1530", "1530"),
        ("1848-Q3", "1848"),
        ("1848W053", "1848"),
        ("Q3 1848", "1848"),
        ("2nd quarter 1848", "1848"),
        ("Vol. 12, No. 3 (1848)", "1848"),
        ("Heft 3, März 1848", "1848-03"),
        ("1848 (3)", "1848"),
        ("3 Spring 1848", "1848"),
        ("3/1848", "1848-03"),
        ("1848年3月", "1848-03"),
        ("Wed Oct 10 20:19:24 +0000 2018", "2018-10-10"),
        ("1848-02-30", ""),
        ("3/4/48", ""),
        ("300 BC", "-0300"),
        ("n.d.", ""),
    ],
)
def test_dates_keep_the_precision_given(written, date):
    assert parse_date(written) == date


@SEEDED
@given(st.dates(datetime.date(1000, 1, 1), datetime.date(2100, 1, 1)), st.sampled_from("./-"))
def test_a_day_is_read_back_in_either_order(day, sign):
    assert parse_date(day.strftime(f"%d{sign}%m{sign}%Y"), "day-first") == day.isoformat()
    assert parse_date(day.strftime(f"%m{sign}%d{sign}%Y"), "month-first") == day.isoformat()
    assert parse_date(day.strftime(f"%Y{sign}%m{sign}%d"), "day-first") == day.isoformat()


def test_an_ambiguous_order_is_asked_for():
    dates = ("03.04.1848", "1848-12", "1650", "12 March 1701", "")
    unsure = dated(*dates)
    assert unsure.ambiguous_date == "03.04.1848"
    assert dates_of(unsure) == ["1848", "1848-12", "1650", "1701-03-12", ""]
    assert "1 of 5 documents have no date" in notices(unsure)
    told = dated(*dates, date_order="month-first")
    assert (told.documents[0].date, told.ambiguous_date) == ("1848-03-04", "")


def test_other_dates_can_settle_the_order():
    assert dates_of(dated("03.04.1848", "25.12.1848")) == ["1848-04-03", "1848-12-25"]


def test_a_spreadsheets_day_numbers_are_dates():
    collection = dated("18358", "703", "1848")
    assert dates_of(collection) == ["1950-04-05", "1901-12-03", "1848"]
    assert "18358 is 1950-04-05" in notices(collection)


def test_what_is_no_date_is_reported():
    assert "Not understood as dates: Easter." in notices(dated("Easter", "1848"))
    with pytest.raises(InputError, match="no date column 'when'"):
        dated("1848", date_column="when")
