"""What shows only among many files: boilerplate, serial numbers, and a sheet in each folder."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mixlda_core.support.errors import InputError
from tests.reading.files import SEEDED, epub, lines, notices, read, tei, texts, upload

STORIES = {f"s{number}": f"Dear old friend,\nship {number}\nThe End" for number in range(6)}


def test_boilerplate_is_left_out_quoted_and_can_be_put_back():
    files = {
        f"{name}.txt": f"Home\nTales of the Sea | Index\n\n{text}\n\n© Sea Press\n" for name, text in STORIES.items()
    }
    collection = read(files | {"z.txt": "farm\nmill"})
    assert texts(collection) == STORIES | {"z": "farm\nmill"}
    assert "“© Sea Press”" in notices(collection)
    assert list(texts(read(files, put_back="boilerplate")).values()) == list(files.values())


@SEEDED
@given(st.lists(st.lists(st.sampled_from(["a b c", "d e f", "g", "", " "]), max_size=5), min_size=5, max_size=9))
def test_boilerplate_is_only_cut_from_the_ends_and_empties_no_text(files):
    written = {str(number): "\n".join(rows) for number, rows in enumerate(files)}
    for name, text in texts(read(written)).items():
        assert text in written[name] and bool(text.strip()) == bool(written[name].strip())


@pytest.mark.parametrize(
    ("names", "dates"),
    [
        ("letter_1848 letter_1849 letter_1850", ["", "", ""]),
        ("scan1620 scan1733", ["", ""]),
        ("x1101 x1102 x1103", ["", "", ""]),
        ("letter_1848 letter_1861", ["1848", "1861"]),
        ("report_1901 report_1902 report_1903", ["1901", "1902", "1903"]),
        ("no1620_1848 no1621_1850-03-02", ["1848", "1850-03-02"]),
    ],
)
def test_serial_numbers_are_no_years(names, dates):
    documents = read({f"{name}.txt": name for name in names.split()}).documents
    assert [each.date for each in documents] == dates
    assert [each.date_source for each in documents] == ["the file name" * bool(date) for date in dates]


def test_numbers_that_count_up_can_be_declared_years():
    files = {"letter_1848.txt": "ship", "letter_1849.txt": "sea"}
    assert "serial numbers" in notices(read(files))
    assert [each.date for each in read(files, name_fields="kind,year").documents] == ["1848", "1849"]


@pytest.mark.parametrize(
    ("name", "dates", "date"),
    [
        ("mill_1830", "<date>2015-06-01</date>", "1830"),
        ("mill_1830", "<date opf:event='publication'>1829</date>", "1829"),
        ("mill", "<date opf:event='conversion'>2015</date><date opf:event='original-publication'>1829</date>", "1829"),
        ("mill", "<date>0101-01-01T00:00:00+00:00</date>", ""),
    ],
)
def test_an_ebooks_own_date_comes_last(name, dates, date):
    assert read({f"{name}.epub": epub({"a": "ship"}, dates)}).documents[0].date == date


def test_each_sheet_describes_its_own_folder():
    files = {f"{who}/{number}.txt": f"ship {who}{number}" for who in "ab" for number in (1, 2)}
    files |= {"a/about.csv": "file,year\n1,1801\n2,1802", "b/about.csv": "File,Year\n1,1901\n2,1902"}
    collection = read(files)
    assert [each.metadata["year"] for each in collection.documents] == ["1801", "1802", "1901", "1902"]
    assert {line.status for line in collection.receipt} == {"read"}


def test_many_like_notices_fold_into_one():
    collection = read(
        {f"{number}.txt": f"ship {number}" for number in range(30)}, metadata=upload("s.csv", "file,who\n0,Ann")
    )
    ((name, detail),) = lines(collection, "notice").items()
    assert name == "29 documents" and "no row in s.csv" in detail and "28, 29." in detail


def test_a_sheets_column_overrides_one_in_another_case_for_each_part_of_a_file():
    play = tei("<sp who='a'>ship</sp><sp who='b'>sea</sp>", "<creation><date when='1849'/></creation>")
    sheet = upload("s.csv", "File,TITLE,Date\na.xml,The Barn,1901")
    for document in read({"a.xml": play}, metadata=sheet, tei_unit="speaker").documents:
        assert (document.metadata["title"], document.date, document.date_source) == ("The Barn", "1901", "s.csv")
        assert set(document.metadata) == {"work", "title", "date", "speaker"}


def test_files_and_documents_can_be_left_out():
    files = {"a.txt": "ship", "b.txt": "sea", "c.csv": "id,text\nx,farm\ny,mill"}
    collection = read(files, leave_out=["a.txt", "y", "z"])
    assert list(texts(collection)) == ["b", "x"]
    assert set(lines(collection, "skipped")) == {"a.txt", "y"} and set(lines(collection, "notice")) == {"z"}
    with pytest.raises(InputError, match="Every document is left out"):
        read(files, leave_out="a,b,x,y")
