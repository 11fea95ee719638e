"""The grammar of dates, the form in which they are kept, and the columns, names and editions that give them."""

import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mixlda_core.reading.metadata.dates import parse_date
from mixlda_core.reading.metadata.iso_dates import (
    MONTHS_IN_ENGLISH,
    date_parts,
    is_between,
    iso_date,
    shown_date,
    shown_years,
)
from tests.reading.files import SEEDED, notices, read, tei
from tests.reading.test_metadata import dated, dates_of

WRITTEN = {
    "1848-06-12": [
        *("12 June 1848 to Gen. Scott", "12 June 1848 (received 3 July)", "Letter to Jan, 12 June 1848", "12JUN1848"),
        *("London, June the 12th, 1848", "mar. 12 juin 1848", "12 de junio de 1848", "1848 Jun 12", "1848, June 12"),
        *("[12] June 1848", "12 [June] 18[48]", "Mon, 12 Jun 1848 10:00:00 +0100 (CET)", "1848/06/12 3:14 PM GMT+1"),
        *("12 июня 1848 г.", "1848年6月12日", "1848년 6월 12일", "1848. június 12.", "12-Jun-1848", "1848/06/12/"),
        *("12. kesäkuuta 1848", "12 Ιουνίου 1848", "١٨٤٨-٠٦-١٢", "12 June 1848 10.30", "den 12ten Juni 1848"),
    ],
    "1848-06": [
        *("12-14 June 1848", "June 12–14, 1848", "1848-06-12/1848-06-20", "Boston June 1848", "June, 1848"),
        *("Letter 3, June 1848", "1848/06//", "late Jun. 1848", "00.06.1848"),
    ],
    "1848": [
        *("1848 to Gen. Scott", "1848 (sent out)", "1848, Gen. Scott", "Theresa May, 1848", "Jan/Feb 1848", "©1848"),
        *("1848 Jan-Feb", "30 Dec 1848 - 2 Jan 1849", "between 1848 and 1850", "1848-06-12/1850-01-01", "1848/9"),
        *("before 3 May 1848", "Winter 1848/49", "[London] 1848", "1848 or 1849", "1848.0", "1848///", "A.D. 1848"),
        *("London - 1848", "letter of 1848", "1848-XX-XX", "1848a", "1848 - first draft"),
    ],
    "1840": ["1840s", "1840er Jahre"],
    "0055": ["AD 55", "A.D. 55", "55 CE", "55 n. Chr.", "0055", "c. AD 55-60", "55 d.C.", "55 apr. J.-C."],
    "-0350": [
        *("350 BC", "c. 350 B.C.E.", "-350", "c. −350", "-0350", "350 v. u. Z.", "350 av. J.-C.", "350 a.C.", "350BC"),
        *("350 г. до н. э.", "公元前350年", "350-340 BC", "350/49 BC", "-0350/-0340", "350 BC – AD 14", "350 (BC)"),
        *("Athens, 350 v. Chr.", "-350.0", "-350 to -340", "not before -0350"),
    ],
    "-0044-03-15": ["15 March 44 BC", "March 15, 44 B.C.", "-0044-03-15"],
    "": [
        *("sent out 1848", "Box 1234", "1277 AH", "1277 (A.H.)", "12 Ramadan 1277", "12 Brumaire, 1848", "350 aC?x"),
        *("350 (old reckoning)", "民國101年3月4日", "1850-1848", "1848 (reprinted 1902)", "12 June", "55", "Mar-48"),
        *("0001-01-01T00:00:00", "0000", "5th century BC", "1848-13", "31 June 1848", "1200 words"),
    ],
}
DATES = st.builds(iso_date, st.integers(-3000, 2100), st.integers(0, 12), st.integers(0, 31)).filter(
    lambda date: date not in ("", "0001-01-01")
)
REMARKS = st.lists(
    st.sampled_from(
        ["Gen.", "Scott", "sent", "out", "to", "Jan", "May", "ago", "set", "Marc", "Augustus", "dec", "mai"]
    ),
    max_size=3,
)


@pytest.mark.parametrize("date", WRITTEN)
def test_each_spelling_gives_its_date_or_none(date):
    assert {written: parse_date(written) for written in WRITTEN[date]} == dict.fromkeys(WRITTEN[date], date)


@SEEDED
@given(DATES)
def test_a_date_is_read_back_as_kept_and_as_shown(date):
    assert parse_date(date) == parse_date(shown_date(date)) == date
    assert not shown_date(date).startswith(("0", "-"))


@SEEDED
@given(DATES, DATES)
def test_dates_sort_as_the_calendar_has_them(one, other):
    if date_parts(one) < date_parts(other):
        assert np.datetime64(one, "D") <= np.datetime64(other, "D")
        assert not is_between(other, "", one) or other.startswith(one)
    assert is_between(one, one, one)


@SEEDED
@given(st.dates(datetime.date(1000, 1, 1), datetime.date(2100, 1, 1)), REMARKS)
def test_no_word_of_a_remark_is_a_month(day, words):
    written = f"{day.day} {MONTHS_IN_ENGLISH[day.month - 1]} {day.year}"
    remark = " ".join(["Ann", *words])
    assert parse_date(f"{written} {remark}") == parse_date(f"{remark}, {written}") == day.isoformat()
    assert parse_date(f"{day.year} ({remark})") == str(day.year)


@SEEDED
@given(
    st.lists(
        st.sampled_from(
            [*"-/., [(", *["1848", "12", "3", "350", "May", "mar", "BC", "AD", "to", "IV", "x", "⊖", "年", "月"]]
        ),
        max_size=9,
    )
)
def test_any_text_gives_a_real_date_or_none(pieces):
    date = parse_date("".join(pieces))
    assert not date or (iso_date(*date_parts(date)) == date and not np.isnat(np.datetime64(date)))


def test_spans_of_years_are_shown_with_their_era():
    spans = [(1840, 1849), (0, 99), (-400, -301), (-50, 49), (111, 111)]
    assert [shown_years(*each) for each in spans] == ["1840–1849", "AD 1–99", "400–301 BC", "50 BC–AD 49", "AD 111"]


def test_the_column_decides_what_a_cell_cannot():
    assert dates_of(dated("-427", "55", "121")) == ["-0427", "0055", "0121"]
    assert dates_of(dated("1948", "55", "-99")) == ["1948", "", ""]
    assert dates_of(dated("1901-02", "1913-14")) == ["1901", "1913"]
    assert dates_of(dated("1901-02", "1913-04")) == ["1901-02", "1913-04"]


def test_the_receipt_says_how_spans_and_negative_years_were_read():
    said = notices(dated("1650-1655", "-427", "1277 AH"))
    assert "1650-1655 is 1650" in said and "-427 is 427 BC" in said and "Not understood as dates: 1277 AH." in said
    assert "span" not in notices(dated("1650", "12-14 June 1848"))


@pytest.mark.parametrize("names", ["year,month,day", "Jahr,Monat,Tag", "pub_year,pub_month,pub_day"])
def test_three_columns_are_one_date(names):
    rows = ["1851,3,4", "1851,Nov.,20.0", "1852,2,", "1853,NA,NA", "44 BC,March,15", "1854,2,30", ",3,4"]
    collection = read({"a.csv": f"{names},text\n" + "".join(f"{row},ship\n" for row in rows)})
    assert dates_of(collection) == ["1851-03-04", "1851-11-20", "1852-02", "1853", "-0044-03-15", "1854", ""]
    assert "only the year is used: 1854 2 30." in notices(collection)


def test_the_three_columns_can_be_named():
    files = {"a.csv": "y,m,d,text\n1851,3,4,ship"}
    assert dates_of(read(files, date_column="y,m,d")) == ["1851-03-04"]
    assert dates_of(read(files, date_column="y")) == ["1851"]


@pytest.mark.parametrize(
    "names",
    [
        {"Ann 3 May 1848": "1848-05-03", "b_1849-Jun-04": "1849-06-04", "Sept 5, 1850": "1850-09-05"},
        {"a_03.04.1848": "1848-04-03", "b_25.12.1848": "1848-12-25"},
        {"diary_Jan_1848": "1848-01", "diary_February_1848": "1848-02"},
        {"May_1848_Mill": "1848", "Lee_1850_Sea": "1850", "01_Marc_1851": "1851"},
        {"Plato_380BC": "-0380", "Tacitus_AD98": "0098"},
        {"a_1848-02-30": "1848-02"},
    ],
)
def test_dates_in_file_names(names):
    assert {each.id: each.date for each in read({f"{name}.txt": name for name in names}).documents} == names


@pytest.mark.parametrize(
    ("header", "date"),
    [
        ("<creation><date notBefore='-0430' notAfter='-0420'/></creation>", "-0430"),
        ("<creation><date when-iso='-0349'/></creation>", "-0350"),
        ("<creation><date when-custom='1620-10-30' datingMethod='#julian'/></creation>", "1620-10-30"),
        ("<creation><date when-custom='1277' datingMethod='#islamic'/></creation>", ""),
        ("<creation><date calendar='#persian'>1390</date></creation>", ""),
        ("<creation><date>unknown</date></creation><sourceDesc><date>1861</date></sourceDesc>", "1861"),
        ("<sourceDesc><bibl><author>Lee <date>1790-1870</date></author><date>1861</date></bibl></sourceDesc>", "1861"),
    ],
)
def test_a_tei_work_has_its_own_date_in_our_calendar(header, date):
    collection = read({"a.xml": tei("<p>ship</p>", header)})
    assert dates_of(collection) == [date]
    assert ("Not understood" in notices(collection)) == (not date)
