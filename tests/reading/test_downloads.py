"""What databases hand out: news downloads, catalogues, word counts and posts."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mixlda_core.support.errors import InputError
from tests.reading.files import BRIEFLY, lines, notices, pdf, read, texts, word_file, words

BODIES = ["The ship sailed.", "She said: wait.\n\nThe mill stood.", "On 3 May 1999\n\nit rained."]
ARTICLES = st.lists(
    st.tuples(st.sampled_from(["Rain stops play", "May 1968 recalled"]), st.integers(1, 28), st.sampled_from(BODIES)),
    min_size=1,
    max_size=3,
)


def nexis(articles):
    cover = "Job Number: 7\nDocuments (2)\n1. Rain\nClient/Matter: -None-\nSearch Terms: rain\n"
    text = cover + "".join(
        f"{title}\nThe Post (Leeds)\nJune {day}, 2001 Friday 10:15 AM GMT\nCopyright 2001 Post Ltd\nLength: 9 words\n"
        f"Byline:\xa0Ann Lee\nBody\n{body}\nClassification\nLanguage: ENGLISH\n"
        "Load-Date: May 1, 2020\nEnd of Document\n"
        for title, day, body in articles
    )
    return word_file("".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in text.split("\n") if line))


def older_nexis(articles):
    return "".join(
        f"    {number} of 3 DOCUMENTS\n\n    The Post (Leeds)\n\n    June {day}, 2001 Friday\n    "
        f"Late Edition\n\n{title}\n\nBYLINE: Ann Lee\n\nLENGTH: 9 words\n\n{body}\n\n"
        "LOAD-DATE: May 1, 2020\n\n    Copyright 2001 Post Ltd\n\n"
        for number, (title, day, body) in enumerate(articles, 1)
    )


def proquest(articles):
    records = (
        f"{title}\n\nAuthor: Ann Lee\n\nAbstract: In short.\n\nFull text: {body}\n\nSubject: Weather\n\n"
        f"Title: {title}\n\nPublication title: The Post (Leeds)\n\nPublication date: Jun {day}, 2001\n\n"
        "Database: News"
        for title, day, body in articles
    )
    return f"\n\n{'_' * 60}\n\n".join(["", *records, "Contact ProQuest"])


def factiva_page(articles):
    def row(code, value):
        return f"<tr><td class='index'><b>{code}</b>&nbsp;</td><td>{value}</td></tr>"

    tables = (
        row("HD", title) + row("BY", "Ann Lee") + row("PD", f"{day} June 2001") + row("SN", "The Post (Leeds)")
        + "".join(row(code, f"<p>{part}</p>") for code, part in zip(("LP", "TD"), body.split("\n\n"), strict=False))
        + row("RE", "uk : United Kingdom")
        for title, day, body in articles
    )  # fmt: skip
    return "".join(
        f"<div class='article'><div class='article enArticle'><table>{each}</table></div></div>" for each in tables
    )


def factiva_rtf(articles):
    text = "".join(
        f"News\n{title}\nBy Ann Lee\n9 words\n{day} June 2001\n10:15\nThe Post (Leeds)\nPOST\nEnglish\n"
        f"(c) 2001 Post Ltd\n{body}\nDocument POST000020010601dx6100001\n"
        for title, day, body in articles
    )
    return "{\\rtf1 " + text.replace("\n", "\\par ") + "}"


def nexis_pdf(articles):
    pages = []
    for title, day, body in articles:
        head = f"The Post (Leeds)\nJune {day}, 2001\nCopyright 2001 Post Ltd\nByline: Ann Lee\nBody"
        pages += [f"Page 1 of 2\n{title}\n{title}\n{head}", f"Page 2 of 2\n{title}\n{body}\nEnd of Document"]
    return pdf(*pages)


DOWNLOADS = {
    "a.docx": nexis,
    "b.txt": older_nexis,
    "c_2024-01-02.txt": proquest,
    "d.html": factiva_page,
    "e.doc": factiva_rtf,
    "f.pdf": nexis_pdf,
}


@pytest.mark.parametrize("name", DOWNLOADS)
@BRIEFLY
@given(ARTICLES)
def test_each_article_is_a_dated_document(name, articles):
    documents = read({name: DOWNLOADS[name](articles)}).documents
    assert [(each.texts[0].split(), each.date) for each in documents] == [
        (f"{title} {body}".split(), f"2001-06-{day:02}") for title, day, body in articles
    ]
    assert all(each.metadata["publication"] == "The Post (Leeds)" for each in documents)
    assert all(each.metadata["author"].endswith("Ann Lee") for each in documents)


def test_a_text_that_only_mentions_a_downloads_marks_is_left_alone():
    text = "The ship sailed.\n\nDocument AB12345678\n\nEnd of Document\n"
    assert texts(read({"a.txt": text})) == {"a": text}


def test_counts_of_words_are_no_columns_and_stand_in_for_a_missing_text():
    counts = {f"w{number}": 1 for number in range(2500)}
    records = [
        {
            "id": "a",
            "title": "Essay",
            "datePublished": "1901-02-03",
            "fullText": ["har-", "vest"],
            "bigramCount": counts,
        },
        {"id": "b", "title": "Essay", "unigramCount": {"ship": 2, "sea": 1}},
    ]
    collection = read({"a.jsonl": "\n".join(map(json.dumps, records))})
    assert [sorted(words(text)) for text in texts(collection).values()] == [["harvest"], ["sea", "ship", "ship"]]
    assert collection.documents[0].date == "1901-02-03" and "no running text" in notices(collection)
    with pytest.raises(InputError, match="limit"):
        read({"a.json": json.dumps({"unigramCount": {"ship": 10**11}})})


def test_paths_are_never_the_text_nor_the_day_of_cataloguing_the_date():
    path = r"C:\Users\ann\Zotero\storage\ABCD\A very long name of a file.pdf"
    library = "Title,Abstract Note,Date,Date Added,Files\n"
    library += f"A long title,ship,1901,2024-01-02,{path}\nOther,,,2024-01-02,{path}"
    assert [(each.texts[0], each.date) for each in read({"a.csv": library}).documents] == [("ship", "1901"), ("", "")]
    assert texts(read({"a.csv": f"Title,Files\nMill,{path}"})) == {"1": "Mill"}


def test_posts_lose_their_handles_links_and_tags():
    posts = "created_utc,text\n1539202764,RT @ann_lee: <p>ship &amp; sea</p><p>#farm</p> bit.ly/xyz\n"
    posts += "1539202765,it&#39;s @bob mill"
    collection = read({"a.csv": posts})
    assert [words(text) for text in texts(collection).values()] == [["ship", "sea", "farm"], ["mill"]]
    assert collection.documents[0].date == "2018-10-10" and "“RT @ann_lee:”" in notices(collection)
    assert "@bob" in texts(read({"a.csv": posts}, put_back="handles"))["2"]


@pytest.mark.parametrize("name", ["a.txt", "a.tsv"])
def test_mallet_lines(name):
    collection = read({name: 'x\t1848\t"Ship ahoy\ny\t1850-02\tall at sea"\nz\t1851\tthe old farm\n'})
    assert texts(collection) == {"x": '"Ship ahoy', "y": 'all at sea"', "z": "the old farm"}
    assert [each.date for each in collection.documents] == ["1848", "1850-02", "1851"]


@pytest.mark.parametrize("table", ["d1,ship sea\nd2,old farm", "x,poem,ship sea\ny,poem,old farm"])
def test_a_first_row_like_the_others_is_no_header(table):
    collection = read({"a.csv": table})
    assert list(texts(collection).values()) == ["ship sea", "old farm"]
    assert "no header row" in lines(collection, "read")["a.csv"]
