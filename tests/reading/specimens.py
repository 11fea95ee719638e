"""A way into each parser of ours, and model-written inputs from which tests and the fuzz benchmark start."""

import io
import re
from collections.abc import Callable
from itertools import pairwise

from mixlda_core.reading.cleanup import boilerplate, posts, running_heads
from mixlda_core.reading.cleanup.removal import remove_marked
from mixlda_core.reading.contents import read_file
from mixlda_core.reading.documents import table_documents
from mixlda_core.reading.files import single_file
from mixlda_core.reading.formats import news
from mixlda_core.reading.metadata import name_dates
from mixlda_core.reading.metadata.dates import parse_date
from mixlda_core.reading.metadata.dating import with_dates
from mixlda_core.reading.options import ReadOptions, Upload
from mixlda_core.reading.tables import workbook_size
from mixlda_core.reading.tables.table import Table
from mixlda_core.reading.work import Work
from tests.reading import files


def check_works(works):
    assert works
    for work in works:
        offsets = [offset for offset, _ in work.places]
        assert offsets == sorted(set(offsets)) and all(0 <= offset < len(work.text) for offset in offsets)
        for labels in (work.speakers, work.line_numbers):
            assert all(0 <= earlier[0] < later[0] < len(work.text) for earlier, later in pairwise(labels))
        assert not work.marks and not re.search("[\ud800-\udfff]", work.text)
        assert all(isinstance(value, str) for value in work.metadata.values())


def reader(suffix, pack=str.encode, **options):
    """The reader is called directly, since `read_documents` would list a crash as a damaged file."""

    def parse(text):
        file = single_file(Upload(f"a{suffix}", pack(text)))
        content = read_file(file, ReadOptions(encoding="utf-8", **options))
        if isinstance(content, Table):
            assert all(len(cells) == len(content.columns) for _, cells in content.rows)
        else:
            check_works(content)

    return parse


def is_within(part, whole):
    """Whether the letters of `part` come in `whole` in the same order."""
    letters = iter(whole)
    return all(letter in letters for letter in part)


def pages(text):
    given = text.split("|")
    for marked in (running_heads.mark_running_heads(given), news.download_pages(given) or list(map(Work, given))):
        bare = [remove_marked(page).text for page in marked]
        assert len(bare) == len(given) and all(map(is_within, bare, given))


def many_files(text):
    given = [Work(each, "text") for each in text.split("|")]
    for old, new in zip(given, boilerplate.without_boilerplate(given, [""] * len(given)), strict=True):
        assert new.text in old.text and bool(new.text.strip()) == bool(old.text.strip())


def file_names(text):
    assert all(map(parse_date, name_dates.dates_in_names(text.split("|"), []).values()))


def web_cells(text):
    assert len(posts.clean_posts(text.split("|"), ReadOptions())[0]) == text.count("|") + 1


def table_rows(text):
    file, options = single_file(Upload("a.csv", text.encode())), ReadOptions(encoding="utf-8")
    if isinstance(table := read_file(file, options), Table):
        documents, _ = table_documents(file, table, options, among_others=False)
        assert len(with_dates(documents, options, (), [])[0]) == len(table.rows)


def worksheets(text):
    for name in ("content.xml", "sheet.xml"):
        workbook_size.check_extent(io.BytesIO(files.zipped({name: text})))


PLAY = files.tei(
    "<div type='act'><head>Act I</head><div type='scene' n='2'><stage>A quay</stage><pb n='3'/><sp who='#a'>"
    "<speaker>Ann</speaker><lg><l n='5'>har-<lb break='no'/>bour <app><lem>sea</lem><rdg>see</rdg></app></l></lg></sp>"
    "</div></div>",
    "<person xml:id='a' sex='F'><persName>Ann</persName></person><creation><date notBefore='1764'/></creation>",
)

#: A function of a text, which may raise only `InputError`, and texts that it takes.
PARSERS: dict[str, tuple[Callable[[str], None], list[str]]] = {
    "csv": (reader(".csv"), ['Title\nid,date,text\na,3.4.1848,"b ""c"""\nTotal,1,', "sep=;\na;b\n1;2"]),
    "surveys": (
        table_rows,
        [
            'StartDate,Q1,Q2\nStart Date,Why so?,Who?\n"{""ImportId"":1}",,\n2023-05-13,it is too cold,we all do',
            "Respondent ID,Why?,,Who?\n,a,b,Open-Ended Response\n1,a,,it is far too cold",
            "Title,Abstract,Year,Month\nA b c,© 2015 Q Ltd. AIM: a. RESULTS: b. (C) 2015 Q,2015,3\nB,N/A,44 BC,May",
        ],
    ),
    "citations": (
        reader(".ris"),
        [
            "TY  - JOUR\nAU  - Lee\nAB  - a\nb\nZZ  - c\nER  - \nTY - BOOK\n",
            "PMID- 1\nAB  - a\n      b\nFAU - Lee\n",
            "FN x\nPT J\nAU Lee\n   Roe\nAB a\nER\n\nEF",
            "%0 Book\n%A Lee\n%X a\nb\n",
            '@string{j = "J"}\n@book{a, title={M{\\"u}ll}, journal=j, year=1}\n@book{a, title={b}, title={c}}',
        ],
    ),
    "mallet": (
        reader(".txt"),
        [
            "a\t1901\tThe ship is at sea\nb\t1902\tThe farm\tburned\n",
            "d1 X a b\nd2 X c d",
            'd1,1901,a b\nd2,1902,"c d"',
            "a,NN\nb,NN\nc,NN\n.,SENT\n",
        ],
    ),
    "json": (
        reader(".json"),
        ['{"id":1,"text":"a"}\n{"b":{"c":[null]},"extended_tweet":{}}', '{"a":[{"unigramCount":{"ship":2}}]}'],
    ),
    "xml": (
        reader(".xml"),
        [
            '<!DOCTYPE a [<!ENTITY s "sea">]><a><doc id="1"><text>a &s;</text></doc><doc text="b"/></a>',
            "<ETS><HEADER><TITLE>A</TITLE></HEADER><TEXT><P>a∣<PB N='2'/>b</P></TEXT></ETS>",
        ],
    ),
    **{f"tei-{unit}": (reader(".xml", tei_unit=unit), [PLAY]) for unit in ("work", "speaker", "scene", "poem")},
    "ocr": (
        reader(".xml"),
        [
            "<alto><Page PRINTED_IMG_NR='1'><TextBlock><TextLine><String CONTENT='a' SUBS_TYPE='HypPart1'/><HYP/>"
            "</TextLine><TextLine><String CONTENT='b' SUBS_TYPE='HypPart2'/></TextLine></TextBlock></Page></alto>",
            "<PcGts><Page><ReadingOrder><G regionRef='a' index='1'/></ReadingOrder><TextRegion id='a'><TextLine>"
            "<Word><TextEquiv><Unicode>a</Unicode></TextEquiv></Word></TextLine></TextRegion></Page></PcGts>",
            "<d xmlns='FineReader'><par><line><formatting><charParams>a</charParams></formatting></line></par></d>",
            "<DjVuXML><PARAGRAPH><LINE><WORD>a</WORD></LINE></PARAGRAPH></DjVuXML>",
        ],
    ),
    "html": (
        reader(".html"),
        [
            "<meta name=date content=1848><span class='ocr_line'><span class='ocrx_word'>a-</span></span><br>b",
            "<div class='article'><table><tr><td class='index'>HD</td><td>a</td><tr><td>PD</td><td>1 May 2001</table>",
        ],
    ),
    "markdown": (reader(".md"), ["---\ndate: 1848\n---\n# a [[b|c]] ![[d]] %%e%% `f`\n> [!tip] g\n\n<p>b&amp;<br>c"]),
    "docx": (reader(".docx", files.word_file), ["<w:p><w:r><w:rPr><w:vanish/></w:rPr><w:t>a</w:t><w:br/></w:r></w:p>"]),
    "epub": (
        reader(".epub", lambda text: files.epub({"a.html": text})),
        ["<h1 id='a'>One</h1><p>a<span epub:type='pagebreak' title='2'/>b</p>"],
    ),
    "downloads": (
        reader(".txt"),
        [
            "Rain\nThe Post\nJune 1, 2001\nCopyright 2001\nByline: Ann\nBody\na\nLoad-Date: x\nEnd of Document\n",
            "1 of 2 DOCUMENTS\n\nThe Post\n\nJune 1, 2001\n\nRain\n\nLENGTH: 9 words\n\na\n",
            f"{'_' * 60}\nRain\n\nFull text: a\n\nPublication title: The Post\n\nPublication date: 2001\n",
            "Rain\nBy Ann\n9 words\n1 June 2001\n10:15\nThe Post\n(c) 2001\na\nDocument POST00002001\n",
            "Title: A\n*** START OF THE PROJECT GUTENBERG EBOOK ***\na 〈1 page missing〉\nEnd of Project Gutenberg",
        ],
    ),
    "transcripts": (
        reader(".txt"),
        [
            "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>a\n\n00:02.000 --> 00:03.000\na\n<i>b</i>\n",
            "[Script Info]\nDialogue: 0,0:00:01.00,0:00:02.00,D,,0,0,0,,{x}a\\Nb\n",
            "Q: a\n\n[00:01] Ann Lee: b\n\nQ: c\n\nAnn Lee 0:02\nd\n\nTOM. e",
        ],
    ),
    "tagged": (
        reader(".txt"),
        [
            "# newdoc id = a\n1-2\tzum\t_\t_\t_\t_\n1\tzu\t_\t_\t_\t_\n2\tdem\t_\t_\t_\tSpaceAfter=No\n\n",
            "<text id='a'>\n<s>\na\tNN\n<g/>\nb\tNN\n.\tSENT\n</s>\n",
            "a/NN b/VB ./.",
            "Title\npos\tlemma\tword\nDT\ta\tA\nNN\tb\tbs\nSENT\t.\t.\n",
        ],
    ),
    "other-citations": (
        reader(".txt"),
        [
            "Scopus\nEXPORT DATE: 1\n\nLee A.\nA\n(2015) B\n\nABSTRACT: c\nSOURCE: Scopus\n",
            "RT Journal Article\nA1 Lee\nAB a\nb\n",
        ],
    ),
    "rtf": (
        reader(".rtf"),
        [
            r"{\rtf1\ansicpg1251\deff0{\fonttbl{\f0\fcharset204 A;}}\uc1\u-10179?\u-8704? a\'e9{\deleted b}{\v c}"
            r"{\*\x d}{\footnote e\par}\bin1 }\plain\~f}"
        ],
    ),
    "odt": (
        reader(".odt", lambda text: files.open_document("text", text)),
        ["<text:p>a<text:note><text:p>b</text:p></text:note></text:p><text:section text:display='none'/>"],
    ),
    "chat": (
        reader(".txt", leave_out_speakers="interviewer"),
        [
            "1/2/21, 09:01 - Ann left\n1/2/21, 09:02 - Ann: a?\nb\n1/2/21, 09:03 - Tom: <Media omitted>\n"
            "1/2/21, 09:04 - Ann: @44 c? <This message was edited>\n",
            "[SPEAKER_00]: a? [laughs]\n[SPEAKER_01]: b (pause)\n[SPEAKER_00]: c?\n[Ann Lee] 10:00:03\nd\n",
        ],
    ),
    "subtitles": (
        reader(".srt"),
        ["1\n00:00:01 --> 00:00:02\n<i>a</i>\n(BANG)\n\n2\n00:00:03,000 --> 00:00:04,000\na\nb\n"],
    ),
    "gutenberg": (
        reader(".txt"),
        [
            "*END*THE SMALL PRINT! Gutenberg\n\nProduced by Ann\n\n[Illustration: a [b]]\n\nc cafÃ©\n\n"
            "Transcriber's Notes:\n\nd\n\nEnd of Project Gutenberg",
            "a\\nb \\u00e9 \\ud83d\\x00",
        ],
    ),
    "mail": (
        reader(".mbox"),
        [
            "From a Tue May 2 09:00:00 2000\nFrom: =?utf-8?q?R=C3=A9?= <r@a>\nDate: 2 May 00 23:30 -0500\n"
            "Content-Type: text/plain; charset=utf-8; delsp=yes\n\nAnn wrote:\n> a\nb \nc\n"
        ],
    ),
    "worksheets": (
        worksheets,
        [
            "<table><table-row number-rows-repeated='2'><c value='1'><s c='2'/></c></table-row>"
            "<sheetData><c r='B2' t='s'><v>0</v></c></sheetData></table>"
        ],
    ),
    "pages": (pages, ["Head 1\na\n1|Head 2\nb\n2|Page 3 of 3\nHead 3\nc\nEnd of Document"]),
    "boilerplate": (many_files, ["|".join(f"Home\nThe Old Library\n{n}\n© 200{n}" for n in range(6))]),
    "file-names": (file_names, ["a_1848-12-03|letter_1201|letter_1202|scan 1900|18481225|3 May 1848|4.5.1848|a_380BC"]),
    "posts": (web_cells, ["RT @ann: a &amp; b|<p>c<br>u/tom_lee</p>|[deleted]"]),
}
