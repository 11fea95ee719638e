"""Each format as other programs and other editors write it. All samples are model-written."""

import json
from pathlib import Path

import pytest

from mixlda_core.reading.metadata.dates import parse_date
from tests.reading.files import load, read, tei, texts, word_file, words


def paragraphs(text):
    return word_file("".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in text.split("\n")))


def split_word(first, second):
    return (
        f"<alto><Page><TextBlock><TextLine><String CONTENT='har' SUBS_TYPE='HypPart1' {first}/></TextLine>"
        f"<TextLine><String CONTENT='bour' SUBS_TYPE='HypPart2' {second}/></TextLine></TextBlock></Page></alto>"
    )


WHOLE = "SUBS_CONTENT='harbour'"
LETTERS = "\n".join(f"<span class='ocrx_cinfo'>{letter}</span>" for letter in "sea")
TURNS = list(zip(["Ann Lee", "Tom Hay"] * 2, ["ship", "sea", "farm", "mill"], strict=True))
POSTED = "Wed Oct 10 20:19:24 +0000 2018"

#: A file's name and content, and the date and words of each of its documents.
FILES = [
    ("first.xml", split_word(WHOLE, ""), ["harbour"]),
    ("second.xml", split_word("", WHOLE), ["harbour"]),
    ("neither.xml", split_word("", ""), ["harbour"]),
    ("letters.hocr", f"<span class='ocrx_word'>{LETTERS}</span>", ["sea"]),
    (
        "tcp.xml",
        "<ETS><HEADER><SOURCEDESC><DATE>1641.</DATE></SOURCEDESC><P>keyboarded</P></HEADER><EEBO><IDG>Wing</IDG>"
        "<TEXT><BODY><P>har∣<PB N='2'/>bour<NOTE>margin</NOTE></P></BODY></TEXT></EEBO></ETS>",
        ["1641 harbour"],
    ),
    ("tcp.txt", "ship 〈 in non-Latin alphabet 〉 sea 〈2 pages missing〉", ["ship sea"]),
    ("expanded.xml", tei("<p><expan>govern<am>t</am><ex>ment</ex></expan></p>"), ["government"]),
    ("edited.txt", "gov(ernmen)t ship(s)", ["government ship"]),
    ("mac.rtf", rb"{\rtf1\mac caf\'8e}", ["café"]),
    (
        "nexis.docx",
        paragraphs(
            "Ships\nThe Post\nSpring, 2016\nCopyright 2016\nBody\nsea\nEnd of Document\n"
            "Farms\nThe Post\nApril 1, 2016\nCopyright 2016\nLength: 0 words\nEnd of Document"
        ),
        ["2016 ships sea", "2016-04-01 farms"],
    ),
    (
        "proquest.txt",
        f"{'_' * 60}\n\nDocument 1 of 1\n\nMills\n\nhttps://example.org/1\n\nFull text: barley\nLocation: river\n\n"
        "Publication year: 2016\n\nDegree date: 2017\n\nDatabase: Theses",
        ["2016 mills barley location river"],
    ),
    ("tabs.txt", "a\t\tThe ship is at sea\nb\t\tThe farm\tis a mill\n", ["ship sea", "farm mill"]),
    ("spaces.txt", "Letter one\t1901\tThere is a ship\nLetter two\t1902\tIt is a farm\n", ["1901 ship", "1902 farm"]),
    ("titled.txt", "Exported today\n\na \t1901\tIt is a ship\t\nb\t1902\tIt is a farm\t", ["1901 ship", "1902 farm"]),
    ("commas.txt", "id,year,text\na,1901,ship\nb,1902,farm\n", ["1901 ship", "1902 farm"]),
    ("counts.json", '{"title": "Essay", "unigramCount": {"ship": 2.0}}', ["ship ship"]),
    ("fenced.txt", "```\nShips \tNNS\tship\rsail\tVBP\tsail\n.\tSENT\t.\n```", ["ships sail"]),
    ("pasted.txt", "\n".join(f"{name}: {said}" for name, said in TURNS).replace(" ", "\xa0"), ["ship sea farm mill"]),
    (
        "eudora.txt",
        "From a Tue May 2 09:00:00 2000\rContent-Transfer-Encoding: quoted-printable \r\rcaf=C3=A9\r\r" * 2,
        ["café", "café"],
    ),
    ("column.csv", "text\n" + "ship\n" * 50 + "farm\tmill, barn\n", ["ship"] * 50 + ["farm mill barn"]),
    (
        "teams.docx",
        paragraphs("\n".join(f"0:0:1.0 --> 0:0:3.5\n{name}\n{said}" for name, said in TURNS)),
        ["ship sea farm mill"],
    ),
    ("play.txt", "\n\n".join(f"{name.upper()}. {said}" for name, said in TURNS), ["ship sea farm mill"]),
    ("tagged.tsv", "Ships\tNNS\tship\nsail\tVBP\tsail\n.\tSENT\t.\n", ["ships sail"]),
    ("tagged.xml", "<text>\nShips\tNNS\tship\nsail\tVBP\tsail\n.\tSENT\t.\n</text>\n", ["ships sail"]),
    ("multext.txt", "Ships\tNcnp\tship\nsail\tVmip\tsail\n.\tZ\t.\n", ["ships sail"]),
    ("brown.txt", "The/at ships/nns sail/vb ./.", ["ships sail"]),
    (
        "tweets.js",
        "window.YTD.tweets.part0 = "
        + json.dumps([{"tweet": {"source": "Twitter for a telephone", "full_text": "ship", "created_at": POSTED}}]),
        ["2018-10-10 ship"],
    ),
    ("long.jsonl", json.dumps({"text": "ship se…", "extended_tweet": {"full_text": "ship sea"}}), ["ship sea"]),
    (
        "bluesky.jsonl",
        json.dumps(
            {"author": {"name": "Ann of the mill", "createdAt": "2023"}, "record": {"text": "sea", "createdAt": "2024"}}
        ),
        ["2024 sea"],
    ),
    ("reddit.json", json.dumps([{"body": "u/ann_lee ship"}, {"body": "[deleted]"}]), ["ship", ""]),
    ("zotero.json", json.dumps([{"title": "A history of mills", "abstract": "Barley."}]), ["barley"]),
    (
        "mail.txt",
        "Message-ID: <1@a>\nContent-Type: text/plain; format=flowed; delsp=yes\n\n"
        "har \nbour\n\n-----Original Message-----\nFrom: Tom\n\nfarm",
        ["harbour"],
    ),
]


@pytest.mark.parametrize(("name", "content", "expected"), FILES, ids=[name for name, _, _ in FILES])
def test_only_the_text_is_read(name, content, expected):
    corpus = load({name: content}, language="en")
    found = (" ".join([each.date, *corpus.document_words(number)]) for number, each in enumerate(corpus.documents))
    assert list(map(str.strip, found)) == expected


def test_a_workbook_of_excel_97():
    """The file was saved by LibreOffice."""
    collection = read({"a.xls": Path(__file__).with_name("letters.xls").read_bytes()})
    assert texts(collection) == {"007": "Der Bürger kam früh.", "12": "Корабль ушёл в море."}
    assert [document.date for document in collection.documents] == ["1950-04-05", "1848"]


def test_chinese_lines_may_be_padded_and_indented():
    assert words("学 \n  校发展经\n 济") == ["学校", "发展", "经济"]


@pytest.mark.parametrize(("written", "date"), [("12 (1848)", "1848"), ("2020年第3季度", "2020"), ("184?", "")])
def test_no_date_is_invented(written, date):
    assert parse_date(written) == date


@pytest.mark.parametrize("names", [("1342-0", "1661-0"), ("case_1501", "case_1502")])
def test_a_catalogues_numbers_are_no_years(names):
    assert not any(each.date for each in read({f"{name}.txt": name for name in names}).documents)


def test_a_whole_date_counts_among_undated_names():
    files = dict.fromkeys(["a_1848-12-03.txt", "b_1850.txt", "c.txt", "d.txt"], "ship")
    assert [each.date for each in read(files).documents] == ["1848-12-03", "", "", ""]


def test_a_notice_is_boilerplate_whatever_its_numbers_but_a_dateline_is_not():
    letters = {f"{day}": f"London, {day} May 1848\n\nThe ship sailed on day {day}." for day in range(1, 7)}
    files = {f"{day}.txt": f"{text}\n\nDownloaded on {day} June 2020" for day, text in letters.items()}
    assert texts(read(files)) == letters
