"""Tables as survey programs and citation databases export them, and tables with several columns of prose."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reading.files import SEEDED, lines, notices, read, texts, workbook

MILL = ["The mill is too loud at night.", "Flour costs more than it did.", "Nobody mends the wheel, sadly."]
QUAY = ["Boats block the quay in summer.", "Gulls raid our bins every morning.", "We want a later ferry home."]
DAYS = ["2023-05-13", "2023-05-14", "2023-05-15"]
WHERE = ["North", "South", "East"]
ASKED = "What would you most like us to change about the mill, and why would you?"


def as_csv(*rows, separator=","):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(rows)
    return stream.getvalue()


def table(**columns):
    return {"a.csv": as_csv(columns, *zip(*columns.values(), strict=True))}


def said(files, **options):
    return list(texts(read(files, **options)).values())


def both(one, other):
    return [f"{first}\n\n{second}" for first, second in zip(one, other, strict=True)]


ANSWERS = [[f"{day} 10:00:00", 100, f"R_{day[-2:]}x", *rest] for day, *rest in zip(DAYS, WHERE, MILL, strict=True)]
CODES = ["StartDate", "Progress", "ResponseId", "Q1", "Q2"]
WORDED = ["Start Date", "Progress", "Response ID", "Where do you live?", ASKED]
SURVEYS = {
    "qualtrics": [CODES, WORDED, [f'{{"ImportId":"{code}"}}' for code in CODES], *ANSWERS],
    "qualtrics for excel": [CODES, WORDED, *ANSWERS],
    "older qualtrics": [["V1", "V2", "V3", "Q1", "Q2"], WORDED, *ANSWERS],
    "surveymonkey": [
        ["Respondent ID", "Start Date", "Where do you live?", "What do you buy?", "", "", ASKED],
        ["", "", "Response", "Flour", "Bran", "Oats", "Open-Ended Response"],
        *([11 + at, f"05/{13 + at}/2023 10:00:00 AM", WHERE[at], "Flour", "Bran", "Oats", MILL[at]] for at in range(3)),
    ],
    "google": [
        ["Timestamp", "Where do you live?", ASKED],
        *([f"2023/05/{13 + at} 3:14:07 PM GMT+1", WHERE[at], MILL[at]] for at in range(3)),
    ],
    "microsoft": [
        ["ID", "Start time", "Completion time", "Email", "Where do you live?", ASKED],
        *([at, f"{DAYS[at]} 23:59", "2023-06-01 10:00", "anonymous", WHERE[at], MILL[at]] for at in range(3)),
    ],
    "by hand": [["Person", "Date of visit", "Place", ASKED], *zip(range(3), DAYS, WHERE, MILL, strict=True)],
}


@pytest.mark.parametrize("above", [[], [["Village survey"], []]])
@pytest.mark.parametrize("survey", SURVEYS)
def test_a_survey_has_a_dated_document_for_each_response(survey, above):
    rows = [*above, *SURVEYS[survey]]
    for files in ({"a.csv": as_csv(*rows)}, {"a.csv": as_csv(*rows, separator=";")}, {"a.xlsx": workbook(a=rows)}):
        documents = read(files).documents
        assert [(each.text, each.date) for each in documents] == list(zip(MILL, DAYS, strict=True))
        assert all(place in each.metadata.values() for place, each in zip(WHERE, documents, strict=True))


def test_a_coded_column_is_named_by_its_code_or_its_question():
    files = {"a.csv": as_csv(*SURVEYS["qualtrics"])}
    assert said(files, text_column="q1") == said(files, text_column="Where do you live") == WHERE


def test_the_parts_of_a_question_are_named_for_it():
    assert read({"a.csv": as_csv(*SURVEYS["surveymonkey"])}).documents[0].metadata["What do you buy? - Oats"] == "Oats"


@pytest.mark.parametrize(
    "rows",
    [
        [["id", "year", "text"], ["a", "unknown", "Is the mill open?"], ["b", 1848, MILL[1]], ["c", 1849, MILL[2]]],
        [["id", "year", "text"], ["", "", "Is the mill open?"], ["b", 1848, MILL[1]], ["c", 1849, MILL[2]]],
        [[1, "North", "Is the mill open?"], [2, "South", MILL[1]], [3, "East", MILL[2]]],
        [["Is the mill open?"], ["Is the quay open on Sundays too?"], [MILL[2]]],
    ],
)
def test_a_first_answer_is_no_header(rows):
    assert said({"a.csv": as_csv(*rows)})[0] == "Is the mill open?"


@pytest.mark.parametrize(
    "header", [[["Q1", "Q2"], ["Who are you?", ASKED]], [["Name", "Thoughts on the mill and on its new owners"]]]
)
def test_a_header_needs_no_column_of_figures(header):
    assert said({"a.csv": as_csv(*header, *zip(["Ann", "Tom", "Bo"], MILL, strict=True))}) == MILL


def test_a_markdown_tables_rule_is_no_row():
    assert said({"a.csv": "| id | text |\n|---|:--|\n| 1 | ship |\n| 2 | farm |"}) == ["ship", "farm"]


def test_a_question_alone_is_a_header_and_the_receipt_doubts_it():
    collection = read({"a.csv": as_csv([ASKED], *zip(MILL))})
    assert list(texts(collection).values()) == MILL and "taken for the names" in notices(collection)


@SEEDED
@given(st.lists(st.text("ab ,;?", max_size=80).map("What is {}?".format), min_size=1, max_size=3), st.integers(2, 6))
def test_no_question_is_a_document_and_no_answer_is_lost(questions, count):
    rows = [[number, *(f"{MILL[0]} {'xyz'[at] * number}q" for at in range(len(questions)))] for number in range(count)]
    found = said({"a.csv": as_csv(["Person", *questions], *rows)})
    assert len(found) == count and all(MILL[0] in each and "What" not in each for each in found)


def test_all_open_answers_are_the_text_unless_some_are_named():
    agree = ["Neither agree nor disagree with that"] * 3
    files = table(
        n=[1, 2, 3], mill=MILL, agree=agree, who=["Ann Mary Lee Roe", "Tom van Dyke Senior", "Bo Li"], quay=QUAY
    )
    assert said(files) == both(MILL, QUAY)
    assert said(files, text_column="quay") == QUAY
    assert said(files, text_column=["quay", "mill"]) == said(files, text_column="quay,mill") == both(QUAY, MILL)


@pytest.mark.parametrize("name", ["address", "journal entry", "source", "DE"])
def test_sentences_are_the_text_whatever_their_column_is_called(name):
    assert said(table(author=WHERE, title=["On the old mill"] * 3, **{name: MILL})) == MILL


def test_a_posts_title_is_text_and_a_works_title_is_not():
    collection = read(table(title=QUAY, selftext=MILL))
    assert list(texts(collection).values()) == both(QUAY, MILL) and collection.documents[0].metadata["title"] == QUAY[0]
    assert said(table(title=QUAY, text=MILL)) == MILL


def test_prose_that_is_not_modelled_is_named_and_can_be_put_back():
    files = table(text=MILL, remark=QUAY, references=CITED)
    collection = read(files)
    assert "(not from 'remark', 'references')" in lines(collection, "read")["a.csv"]
    assert f"Other columns left out: 18 words, such as “remark: {QUAY[0]}”" in notices(collection)
    assert said(files, put_back="other-columns") == both(MILL, QUAY)
    assert "Other columns" not in notices(read(table(text=MILL, place=WHERE)))


@pytest.mark.parametrize("other", [{"cleaned": [each.lower()[4:] for each in QUAY]}, {"translation": MILL}])
def test_another_version_of_the_text_is_not_added_to_it(other):
    assert said(table(letter=QUAY, **other)) == QUAY


def test_columns_in_two_languages_are_not_joined():
    assert (
        said(table(en=QUAY, de=["Die Boote sperren den Kai.", "Es gibt hier viele Vögel.", "Wir wollen es so."]))
        == QUAY
    )


CITED = [f"Lee A., On the history of mills and of their {'many ' * 20}owners, 3 (1980), {page}-20" for page in range(3)]
YEARS = ["2015", "2016", "2017"]
RECORDS = list(zip(QUAY, MILL, YEARS, CITED, strict=True))
DATABASES = {
    "scopus.csv": as_csv(["Title", "Abstract", "Year", "References"], *RECORDS),
    "dimensions.csv": as_csv(["About the data: Exported"], ["Title", "Abstract", "PubYear", "Funding"], *RECORDS),
    "zotero.csv": as_csv(["Title", "Abstract Note", "Publication Year", "Notes"], *RECORDS),
    "science.xlsx": workbook(a=[["Article Title", "Abstract", "Publication Year", "Cited References"], *RECORDS]),
    "savedrecs.txt": "PT\tAU\tTI\tAB\tPY\tCR\tID\tDA\n"
    + "".join('J\tLee\t"{}\t{}\t{}\t{}\tMILLS\t2024-01-01\t\n'.format(*each) for each in RECORDS),
    "pubmed.csv": as_csv(
        ["PMID", "Title", "Citation", "Publication Year", "Create Date"],
        *([at, MILL[at], CITED[at], YEARS[at], "2024/01/01"] for at in range(3)),
    ),
}


@pytest.mark.parametrize("name", DATABASES)
def test_a_citation_database_gives_abstracts_and_years(name):
    collection = read({name: DATABASES[name]})
    assert [(each.text, each.date[:4]) for each in collection.documents] == list(zip(MILL, YEARS, strict=True))
    assert "Renamed" not in notices(collection) and not lines(collection, "skipped")
