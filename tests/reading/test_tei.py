"""TEI: its units, its dates and the details of an edition."""

import pytest

from mixlda_core.support.errors import InputError
from tests.reading.files import notices, read, tei, texts, words

CAST = """<listPerson><person xml:id="eve" sex="FEMALE"><persName>Eve</persName></person>
<person xml:id="max"><persName>Max</persName><sex value="M"/></person></listPerson>
<textClass><keywords><term>money</term><term type="genreTitle">Comedy</term></keywords></textClass>"""
PLAY = tei(
    """<div type="act"><head>Prologue</head><sp who="#max"><p>welcome</p></sp></div>
    <div type="act"><head>First act</head><stage>A barn</stage>
      <div type="scene"><sp who="#eve"><speaker>EVE.</speaker><p>ship<stage>aside</stage>sea</p></sp></div>
      <div type="scene"><head><pb n="7"/>Evening</head><sp who="#eve #max"><l>farm</l></sp>
        <sp><speaker>Max:</speaker><p>mill</p></sp><sp><speaker>Cook.</speaker><p>soup</p></sp></div></div>""",
    CAST,
)


def column(collection, name):
    return [document.metadata.get(name) for document in collection.documents]


def test_a_play_is_what_is_said_unless_more_is_put_back():
    collection = read({"a.xml": PLAY})
    assert texts(collection)["a"].split() == ["welcome", "ship", "sea", "farm", "mill", "soup"]
    assert collection.documents[0].metadata == {"title": "The Mill", "genre": "Comedy"}
    assert "“A barn”" in notices(collection) and "“Prologue”" in notices(collection)
    kept = texts(read({"a.xml": PLAY}, put_back="stage-directions"))["a"]
    assert "ship aside sea" in kept and "Evening" not in kept


def test_speakers_have_their_speeches_sex_and_places():
    collection = read({"a.xml": PLAY}, tei_unit="speaker")
    assert texts(collection) == {"a#max": "welcome\n\nfarm\n\nmill", "a#eve": "ship sea\n\nfarm", "a#cook": "soup"}
    assert column(collection, "speaker") == ["Max", "Eve", "Cook"]
    assert column(collection, "sex") == ["M", "FEMALE", None]
    assert column(collection, "genre") == ["Comedy"] * 3
    assert collection.documents[1].places == ((0, "Act 1, scene 1, Eve"), (10, "Act 1, scene 2, Eve and Max, p. 7"))
    assert collection.documents[0].place_at(3) == "Prologue, Max"


def test_scenes_and_acts():
    scenes = read({"a.xml": PLAY}, tei_unit="scene")
    assert list(texts(scenes).values()) == ["ship sea", "farm\n\nmill\n\nsoup"]
    assert [column(scenes, name) for name in ("act", "number", "heading")] == [
        ["1", "1"],
        ["1", "2"],
        [None, "Evening"],
    ]
    assert "Text outside units left out: 1 word, such as “welcome”" in notices(scenes)
    acts = read({"a.xml": PLAY}, tei_unit="Act")
    assert column(acts, "heading") == ["Prologue", "First act"]
    assert "outside units" not in notices(acts)


def test_each_source_work_has_its_own_name():
    files = {"a.xml": PLAY, "a.tei": PLAY, "b.xml": f"<teiCorpus>{PLAY}{PLAY}</teiCorpus>", "c.txt": "ship"}
    works = column(read(files, tei_unit="act"), "work")
    assert works == ["a", "a", "a (2)", "a (2)", "b#1", "b#1", "b#2", "b#2", "c"]


def test_chapters_take_their_numbers_from_their_headings():
    body = (
        '<div type="book"><head>Book II.</head><div2 type="Chapter"><head>CHAPTER XIV. Rain</head><p>ship</p></div2>'
        '<div2 type="chapter" n="15"><p>sea <pb n="17"/>farm</p></div2></div>'
    )
    chapters = read({"a.xml": tei(body)}, tei_unit="chapter")
    assert (list(texts(chapters).values()), column(chapters, "number")) == (["ship", "sea farm"], ["14", "15"])
    (novel,) = read({"a.xml": tei(body)}).documents
    assert "Rain" in novel.texts[0]
    assert novel.place_at(novel.texts[0].index("farm")) == "Book II, chapter 15, p. 17"
    assert novel.place_at(novel.texts[0].index("farm") - 1) == "Book II, chapter 15"


def test_poems_have_their_own_titles():
    body = (
        "<div><head>Songs</head><div><head>Rain</head><lg><l>ship</l></lg><lg><l>sea</l></lg></div>"
        "<div><lg><head>Snow</head><lg><l>farm</l></lg></lg><lg type='poem'><l>old mill</l><l>barn</l></lg></div></div>"
    )
    poems = read({"a.xml": tei(body)}, tei_unit="poem")
    assert list(texts(poems).values()) == ["ship\n\nsea", "farm", "old mill\nbarn"]
    assert column(poems, "title") == ["Rain", "Snow", "old mill"]
    assert column(poems, "collection") == ["The Mill"] * 3


def test_a_work_without_the_unit_stays_whole_and_a_wrong_unit_is_refused():
    collection = read({"a.xml": tei("<p>ship</p>")}, tei_unit="scene")
    assert texts(collection) == {"a": "ship"} and "kept whole" in notices(collection)
    with pytest.raises(InputError, match="Choose work, speaker"):
        read({"a.xml": PLAY}, tei_unit="page")
    with pytest.raises(InputError, match="cannot be put back"):
        read({"a.xml": PLAY}, put_back="margins")


REPRINT = "<sourceDesc><bibl><date when='1970'/></bibl></sourceDesc>"


@pytest.mark.parametrize(
    ("header", "beside", "date"),
    [
        ("", "", ""),
        (REPRINT, "", "1970"),
        (
            REPRINT,
            "<listEvent><event type='print' when='1802'/><event type='premiere' when='1799'/></listEvent>",
            "1799",
        ),
        (REPRINT + "<creation><date when-iso='1650-03'/></creation>", "", "1650-03"),
        (
            "<correspAction type='sent'><date notBefore='1701-04-02' notAfter='1701-04-20'/></correspAction>",
            "",
            "1701-04",
        ),
        ("<correspAction type='sent'><date notAfter='1701-04-20'/></correspAction>", "", "1701"),
    ],
)
def test_a_work_is_never_dated_by_its_digital_edition(header, beside, date):
    assert read({"a.xml": tei("<p>ship</p>", header, beside)}).documents[0].date == date


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<p>har<g ref="char:EOLhyphen"/><pb/>vest<gap><desc>illegible</desc></gap>mill</p>', "harvest mill"),
        ('<p>har-<pb n="2"/><fw>Sermon</fw>vest</p>', "harvest"),
        ("<p><app><rdgGrp><rdg>shop</rdg></rdgGrp><rdgGrp><lem>ship</lem></rdgGrp></app></p>", "ship"),
        ("<p><app><note>remark</note><rdg>ship</rdg><rdg>shop</rdg></app></p>", "ship"),
        ("<u>ship</u><u>sea<vocal><desc>laughs</desc></vocal></u>", "ship sea"),
        ("<p>sh<subst>\n <del>o</del>\n <add>i</add>\n</subst>p</p>", "ship"),
        ('<p xml:id="1">ship</p><p xml:id="1">sea</p>', "ship sea"),
    ],
)
def test_the_details_of_an_edition(body, expected):
    assert words(texts(read({"a.xml": tei(body)}))["a"]) == expected.split()
