"""RIS, BibTeX and the other tagged exports, and what publishers add to abstracts."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mixlda_core.reading.tables.abstracts import publishers_notices
from mixlda_core.support.errors import InputError
from tests.reading.files import BRIEFLY, SEEDED, lines, notices, read, texts

#: What comes before the records; a record; what goes before a further line of its abstract; the extension.
DIALECTS = {
    "ris": (
        "Provider: A library\nContent: text/plain\n\n",
        "TY  - JOUR\nAU  - Lee, A\nAU  - Roe, T\nTI  - Mills\nAB  - {}\nPY  - 2015/03//\nY2  - 2024/01/01\nER  - \n\n",
        "",
        ".ris",
    ),
    "ris without ends": ("", "TY  - JOUR\nA1  - Lee, A\nA1  - Roe, T\nY1  - 2015/03\nN2  - {}\n", "N2  - ", ".ris"),
    "medline": (
        "\n",
        "PMID- 11\nDCOM- 20240101\nDP  - 2015 Mar\nTI  - Mills\nAB  - {}\nFAU - Lee, A\nAU  - Lee A\nFAU - Roe, T\n\n",
        "      ",
        ".nbib",
    ),
    "web of science": (
        "FN An index\nVR 1.0\n",
        "PT J\nAU Lee, A\n   Roe, T\nTI Mills\nID FLOUR\nAB {}\nCR Ash B, 1980\nPD MAR\nPY 2015\nDA 2024-01-01\nER\n\n",
        "   ",
        ".ciw",
    ),
    "endnote": ("", "%0 Journal Article\n%A Lee, A\n%A Roe, T\n%T Mills\n%D 2015\n%8 March\n%X {}\n\n", "", ".enw"),
    "bibtex": (
        "% My library\n",
        "@article{{lee,\n author = {{Lee, A and Roe, T}},\n year = 2015, month = mar,\n abstract = {{{}}},\n}}\n\n",
        "  ",
        ".bib",
    ),
}
ABSTRACTS = st.lists(st.sampled_from(["mill", "flour,", "5%", "R&D", "ER", "café", "(oats)"]), min_size=1, max_size=30)


@pytest.mark.parametrize("dialect", DIALECTS)
@BRIEFLY
@given(st.lists(ABSTRACTS.map(" x".join).map("We {}".format), min_size=1, max_size=3), st.booleans())
def test_each_record_gives_its_whole_abstract(dialect, abstracts, is_renamed):
    before, record, indent, suffix = DIALECTS[dialect]
    text = before + "".join(record.format(f"\n{indent}".join(textwrap.wrap(each, 30))) for each in abstracts)
    documents = read({"a.txt" if is_renamed else f"a{suffix}": text}).documents
    assert [each.text for each in documents] == abstracts
    assert {(each.date, each.metadata["author"]) for each in documents} == {("2015-03", "Lee, A; Roe, T")}


def test_bibtex_is_read_as_it_would_print():
    entry = r"@book{a, title={The {M}ill}, abstract={M{\"u}ller's \emph{own} 5\% of 10% \& more}}"
    assert texts(read({"a.bib": entry})) == {"a": "Müller's own 5% of 10% & more"}
    with pytest.raises(InputError, match="entry at line 2 is broken"):
        read({"a.bib": f"{entry}\n@book{{b, title={{The sea\n{entry}"})


def test_records_without_abstracts_give_their_titles():
    record = (
        "TY  - JOUR\nAU  - Lee, Ann Mary Elizabeth\nTI  - Mills {}\nT2  - The journal of mills and of milling\nER  - \n"
    )
    assert list(texts(read({"a.ris": record.format("old") + record.format("new")})).values()) == [
        "Mills old",
        "Mills new",
    ]


SAID = "We trace the wool trade (c) by toll books. Copyright law is no part of it."


@pytest.mark.parametrize(
    "abstract",
    [
        SAID,
        f"{SAID} © 2015 Quill B.V. All rights reserved.",
        f"{SAID} Crown Copyright © 2015 Published by Quill Ltd.",
        f"{SAID} (C) 2015 The Authors. Published by Quill.",
        f"{SAID} [ABSTRACT FROM AUTHOR] Copyright of Mills is the property of Quill.",
        f"{SAID} (PsycInfo Database Record (c) 2016 APA, all rights reserved)",
        f"© 2015 Quill B.V. All rights reserved. {SAID}",
        f"© 2015 Quill Ltd.{SAID}",
        f"BACKGROUND: {SAID.replace('. ', '. RESULTS: ')}",
    ],
)
def test_an_abstract_loses_only_what_its_publisher_added(abstract):
    files = {"a.csv": f'Title,Abstract\nWool,"{abstract}"'}
    collection = read(files)
    assert texts(collection) == {"1": SAID} and bool(notices(collection)) == (abstract != SAID)
    assert texts(read(files, put_back="copyright-notices,headings")) == {"1": abstract}


def test_a_missing_abstract_is_no_text():
    assert list(lines(read({"a.csv": f"Title,Abstract\nWool,{SAID}\nNote,[No abstract available]"}), "empty")) == ["2"]


@SEEDED
@given(st.lists(st.sampled_from(["© ", "2015", " B.V.", ". ", "We", "Copyright ", "All rights reserved"])).map("".join))
def test_notices_are_ascending_stretches_of_the_abstract(abstract):
    ends = [end for span in publishers_notices(abstract) for end in span]
    assert ends == sorted(ends) and all(0 <= end <= len(abstract) for end in ends)
