"""Kinds of file that are read already, as other programs lay them out. All samples are model-written."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mixlda_core.reading.metadata.date_cells import read_dates
from tests.reading.files import BRIEFLY, notices, read, texts, words

TAGGED = [("The", "DT", "the"), ("barley", "NN", "barley"), ("grows", "VBZ", "grow"), (".", "SENT", ".")] * 3
ABSTRACTS = {"2015": "Wool was sold at the fair.", "2016": "Sheep grazed on the pasture."}


def only_text(file, **options):
    (document,) = read(file, **options).documents
    return " ".join(document.text.split())


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["5/13/23 9:05:11", "5/2/99 9:05 PM"], ["2023-05-13", "1999-05-02"]),
        (["13.05.48", "14.05.1848", "1851"], ["1848-05-13", "1848-05-14", "1851"]),
        (["13-May-02", "1899", "1898"], ["1902-05-13", "1899", "1898"]),
        (["13/05/2023 9.05.11"], ["2023-05-13"]),
    ],
)
def test_a_year_of_two_digits_gets_the_century_that_its_column_shows(cells, expected):
    found = read_dates(cells, None)
    assert list(found.of_cell.values()) == expected
    assert any("given a century" in notice for notice in found.notices) == (len(cells) > 1)


@pytest.mark.parametrize("others", [[], ["5/14/23 9:05"], ["1820", "1925"], ["1770", "1775"], ["1823"]])
def test_a_century_that_nothing_shows_is_named_as_the_cause(others):
    found = read_dates(["5/13/23", *others], None)
    assert found.of_cell["5/13/23"] == ""
    assert ["century is not known: 5/13/23" in notice for notice in found.notices] == [True]


def test_time_stamps_date_a_survey_in_any_language_unless_they_are_the_records_own():
    table = "{},text\n13.05.2023 9:05:11,The printer never works.\n"
    collection = read({"a.csv": table.format("Отметка времени")})
    assert collection.documents[0].date == "2023-05-13" and "“Отметка времени”" in notices(collection)
    assert read({"a.csv": table.format("last_modified")}).documents[0].date == ""


@BRIEFLY
@given(
    st.permutations(range(3)),
    st.sampled_from(["", "Field notes\n", "Field notes\t\t\n\n"]),
    st.booleans(),
)
def test_tagged_text_has_the_same_words_in_any_order_of_columns_and_under_a_title(order, title, has_header):
    rows = [("word", "pos", "lemma")] * has_header + TAGGED
    file = {"a.txt": title + "".join("\t".join(row[place] for place in order) + "\n" for row in rows)}
    assert only_text(file) == " ".join(word for word, _, _ in TAGGED)
    assert ("Field notes" in notices(read(file))) == bool(title)


def test_factors_joined_by_bars_are_tags():
    assert only_text({"a.txt": " ".join(map("|".join, TAGGED))}) == " ".join(word for word, _, _ in TAGGED)


@pytest.mark.parametrize(
    ("name", "whole", "record"),
    [
        (
            "scopus.txt",
            "Scopus\nEXPORT DATE: 12 May 2023\n\n{}",
            "Lee A.\nAUTHOR FULL NAMES: Lee, Ann (12)\n12\nFARMS: A REVIEW\n({year}) Things, 3, pp. 1 - 20\n"
            "https://www.scopus.com/inward/x\n\nABSTRACT: {abstract} © {year} Quill Ltd.\nSOURCE: Scopus\n\n",
        ),
        ("refworks.txt", "{}", "RT Journal Article\nA1 Lee, Ann\nT1 FARMS: A REVIEW\nYR {year}\nAB {abstract}\n\n"),
        (
            "pubmed.xml",
            "<PubmedArticleSet>{}</PubmedArticleSet>",
            "<PubmedArticle><MedlineCitation><PMID>{year}</PMID><DateRevised><Year>2022</Year></DateRevised>"
            "<Article><PubDate><Year>{year}</Year></PubDate><ArticleTitle>FARMS: A REVIEW</ArticleTitle><Abstract>"
            "<AbstractText>{abstract}</AbstractText><CopyrightInformation>Quill</CopyrightInformation></Abstract>"
            "</Article></MedlineCitation></PubmedArticle>",
        ),
        (
            "endnote.xml",
            "<xml><records>{}</records></xml>",
            "<record><titles><title><style>FARMS: A REVIEW</style></title></titles><dates><year>{year}</year></dates>"
            "<abstract><style>{abstract}</style></abstract></record>",
        ),
        ("crossref.csv", "title,year,abstract\n{}", "FARMS: A REVIEW,{year},<jats:p>{abstract}</jats:p>\n"),
    ],
)
@BRIEFLY
@given(st.lists(st.sampled_from(list(ABSTRACTS)), min_size=1, max_size=3))
def test_each_record_of_a_citation_database_is_its_abstract(name, whole, record, years):
    file = {name: whole.format("".join(record.format(year=year, abstract=ABSTRACTS[year]) for year in years))}
    found = [(each.text, each.date, each.metadata["title"]) for each in read(file).documents]
    assert found == [(ABSTRACTS[year], year, "FARMS: A REVIEW") for year in years]


@pytest.mark.parametrize(
    "cell",
    [
        "The caf&eacute; shut",
        "The caf&amp;#233; shut",
        "The caf<U+00E9> shut",
        "The café_x000D_shut",
        "[SPEAKER_00]: The café shut",
    ],
)
def test_a_programs_codes_in_a_cell_are_no_words(cell):
    assert only_text({"a.csv": f"text\n{cell}\n"}) == "The café shut"


def test_a_styled_telegram_message_is_one_text():
    message = {"text": ["The ", {"type": "bold", "text": "mill"}, " shut"], "text_entities": [{"text": "The mill"}]}
    assert only_text({"result.json": json.dumps({"messages": [message]})}) == "The mill shut"


def test_a_byte_order_mark_holds_despite_a_damaged_byte():
    assert only_text({"a.txt": "\ufeffDie Mühle ".encode() + b"\xff"}) == "Die Mühle \ufffd"


@pytest.mark.parametrize("line", ["Ann <a@example.org> 于2023年5月13日写道：", "W dniu 13.05.2023 o 09:00, Ann pisze:"])
def test_who_is_quoted_goes_with_the_quotation_in_any_language(line):
    assert only_text({"a.eml": f"From: t@example.org\n\nIt is mended.\n\n{line}\n> barley\n"}) == "It is mended."


@pytest.mark.parametrize(
    "credit", ["Produit par Ann Lee", "Anmerkungen zur Transkription\n\nFehler wurden berichtigt.", "[Abbildung: Rad]"]
)
def test_gutenbergs_volunteers_write_in_several_languages(credit):
    book = "The mil[Pg 12]ler slept.\n\n" * 20
    file = {"a.txt": f"*** START OF THE PROJECT GUTENBERG EBOOK ***\n\n{credit}\n\n{book}"}
    assert only_text(file) == " ".join(["The miller slept."] * 20)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Pädagog＊innen KUND*INNEN Ärzt(-innen)", ["pädagoginnen", "kundinnen", "ärztinnen"]),
        ("fr", "acteurs/trices lecteur*rices ÉLU·E·S travailleur:euses", ["acteurs", "lecteur", "élu", "travailleur"]),
    ],
)
def test_other_inclusive_signs_leave_no_stump(language, text, expected):
    assert words(text, language=language) == expected


def test_a_monologue_with_sounds_has_other_remarks_too():
    assert only_text({"a.txt": "We [laughs] went [phone rings] down [inaudible] there [sighs]"}) == "We went down there"
    assert only_text({"a.txt": "We went [to the mill] there"}) == "We went [to the mill] there"


@pytest.mark.parametrize(
    "text",
    [
        "Spring\nThe barley rose.\n\nSummer\nIt ripened.\n\nAutumn\nIt fell.\n\nWinter\nWe ate it.\n",
        "Monday - rain\nTuesday - rain\nMonday - sun\nTuesday - fog\n" + "The mill stood still all week.\n" * 4,
    ],
)
def test_headings_and_a_few_like_lines_are_no_speakers(text):
    assert texts(read({"a.txt": text})) == {"a": text}


def test_prose_around_a_bibtex_entry_is_kept_or_named():
    entry = "@article{lee,\n title = {Farms},\n abstract = {Wool was sold.}\n}\n"
    prose = "Here is the paper on the wool trade that you asked me about last week at the fair.\n"
    assert texts(read({"a.txt": prose + entry})) == {"a": prose + entry}
    assert "Here is the paper" in notices(read({"a.txt": entry + prose}))
    assert "outside" not in notices(read({"a.txt": f"% {prose}{entry}"}))


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("a.xml", "<c><intro>oats</intro><doc text='barley'/><doc text='rye'/></c>", "“oats”"),
        ("a.xml", f"<!DOCTYPE a [<!ENTITY long '{'barley ' * 40}oats'>]><a>&long;</a>", "&long;"),
        ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nbarley\n\noats\n\nid\n00:03.000 --> 00:04.000\nrye\n", "“oats”"),
        ("a.html", "<p>barley<object data='oats.html'></object>", "oats.html"),
    ],
)
def test_what_cannot_be_read_is_named(name, content, named):
    collection = read({name: content})
    assert "oats" not in " ".join(texts(collection).values()) and named in notices(collection)


def test_vertical_text_may_be_in_capitals_and_its_attributes_unquoted():
    rows = "".join(f"{word.upper()}\t{tag}\t{lemma}\n" for word, tag, lemma in TAGGED[:4])
    (document,) = read({"a.vrt": f"<TEXT year=1850 pub-place = 'York'>\n{rows}</TEXT>\n"}).documents
    assert (document.text, document.date, document.metadata["pub-place"]) == ("THE BARLEY GROWS .", "1850", "York")


def test_an_inverted_abstract_is_put_in_order():
    record = {"title": "Farms", "abstract_inverted_index": {"the": [0, 10], "wool": [2], "fair": [11]}}
    assert only_text({"a.jsonl": json.dumps(record)}) == "the wool the fair"


def test_text_that_was_moved_in_rtf_counts_once():
    assert only_text({"a.rtf": r"{\rtf1 {\mvf\mvauth1 oats }barley {\mvt\mvauth1 oats}}"}) == "barley oats"
