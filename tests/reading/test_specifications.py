"""What the formats' own specifications allow, beyond their commonest form."""

import pytest

from tests.reading.files import lines, load, notices, read, tei, texts, words


def said(name, content, **options):
    return " ".join(read({name: content}, **options).documents[0].texts[0].split())


def block(name, word, attributes=""):
    return f'<TextBlock ID="{name}" {attributes}><TextLine><String CONTENT="{word}"/></TextLine></TextBlock>'


def alto(blocks, before=""):
    page = f"<Layout><Page><PrintSpace>{blocks}</PrintSpace></Page></Layout>"
    return f'<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#">{before}{page}</alto>'


def test_alto_in_its_reading_order():
    blocks = f'<ComposedBlock ID="c">{block("a", "two")}{block("b", "three")}</ComposedBlock>'
    order = '<ReadingOrder><OrderedGroup><ElementRef REF="d"/><ElementRef REF="c"/></OrderedGroup></ReadingOrder>'
    assert said("a.xml", alto(blocks + block("d", "one"), order)) == "one two three"
    chained = block("a", "one", 'IDNEXT="c"') + block("b", "three") + block("c", "two", 'IDNEXT="b"')
    assert said("a.xml", alto(chained)) == "one two three"
    assert said("a.xml", alto(block("a", "one", 'IDNEXT="b"') + block("b", "two", 'IDNEXT="a"'))) == "one two"


def test_alto_with_zones():
    tags = '<Tags><OtherTag ID="h" LABEL="RunningTitleZone"/><OtherTag ID="m" LABEL="MainZone"/></Tags>'
    page = alto(block("a", "Courier", 'TAGREFS="h"') + block("b", "ship", 'TAGREFS="m"'), tags)
    assert said("a.xml", page) == "ship" and said("a.xml", page, put_back="running-heads") == "Courier ship"


def test_page_with_numbered_lines_and_only_glyphs():
    def text(letters):
        return f"<TextEquiv><Unicode>{letters}</Unicode></TextEquiv>"

    page = (
        '<PcGts><Page><TextRegion custom="readingOrder {index:1;}">'
        f'<TextLine index="10">{text("three")}</TextLine><TextLine index="9">{text("two")}</TextLine></TextRegion>'
        '<TextRegion custom="readingOrder {index:0;}"><TextLine><Word>'
        f"<Glyph>{text('o')}</Glyph><Glyph>{text('ne')}</Glyph></Word></TextLine></TextRegion>"
        f'<TextRegion custom="readingOrder {{index:2;}} structure {{type:NumberingZone;}}">{text("iv")}</TextRegion>'
        "</Page></PcGts>"
    )
    assert said("a.xml", page) == "one two three"


@pytest.mark.parametrize("name", ["a.hocr", "a.xml"])
def test_hocr_with_alternatives_and_margins(name):
    page = """<html><body><div class="ocr_page" title="bbox 0 0 9 9; lpageno 12"><div class="ocr_header">Courier</div>
    <span class="ocr_header">News</span><div class="ocr_line"><span class="ocr_dropcap">T</span>he <span
    class="alternatives"> <ins class="alt">ship</ins> <del class="alt">slip</del> </span>s in the har-</div>
    <div class="ocr_line">bour</div><span class="ocr_pageno">xii</span></div></body></html>"""
    corpus = load({name: page}, language="en")
    assert corpus.document_words(0) == ["news", "ships", "harbour"]
    assert corpus.documents[0].places == ((0, "p. 12"),) and "Courier" in notices(corpus.collection)


def test_hocr_with_tesseracts_choices():
    choices = "<span class='ocrx_cinfo' id='lstm_choices_1'><span class='ocrx_cinfo'>s</span></span>"
    page = f"<div class='ocr_page'><span class='ocrx_word'>ship\n{choices}</span></div>"
    assert said("a.hocr", page) == "ship"


def test_letters_that_could_not_be_read_part_no_word():
    assert words("parl•ament gov••nment ship • sea Home•Farm") == [
        *("parl•ament", "gov••nment", "ship", "sea", "home", "farm")
    ]
    gap = '<gap reason="illegible" extent="1 letter"><desc>•</desc></gap>'
    assert said("a.xml", tei(f"<p>parl{gap}ament</p>")) == "parl•ament"


def test_conllu_plus_names_its_columns():
    rows = "# global.columns = FORM UPOS MISC\nShips\tNOUN\t_\nsank\tVERB\tSpaceAfter=No\n.\tPUNCT\t_\n"
    assert said("a.conllup", rows) == said("a.txt", rows) == "Ships sank."
    assert said("a.conllup", "# global.columns = ID FORM\n1-2\tzum\n1\tzu\n2\tdem\n3\tMeer\n") == "zum Meer"


@pytest.mark.parametrize(
    "cues",
    [
        "1\n00:00:01,000 --> 00:00:02,000\nthe ship\n2\n00:00:03,000 --> 00:00:04,000\nsank in\n1848\n",
        "1\n\n00:00:01,000 --> 00:00:02,000\n\nthe\n\nship\n\n\n\n2\n\n00:00:03,000 --> 00:00:04,000\n\nsank in 1848",
        "1\n00:00:01 --> 00:00:02\nthe ship\n \n2\n00:00:03 --> 00:00:04\nsank in 1848\n",
        "WEBVTT\n\n1\n00:01.000\t-->\t00:02.000\nthe ship\n\nNOTE a\n\nx\n00:03.000 --> 00:04.000\nsank in 1848\n",
    ],
)
def test_cues_however_they_are_spaced(cues):
    assert said("a.txt", cues) == "the ship sank in 1848"


def test_mail_with_padded_soft_breaks():
    head = b"Content-Type: text/plain; charset=utf-8\r\nContent-Transfer-Encoding: Quoted-Printable\r\n\r\n"
    assert said("a.eml", head + b"the har= \r\nbour caf=C3=\t\r\n=A9 \xc3\xa9t\xc3\xa9") == "the harbour café été"


def test_mail_goes_on_after_an_attachment():
    parts = ("\nthe ship", "Content-Disposition: attachment; filename=a.txt\n\nledger", "\nsank")
    message = "Content-Type: multipart/mixed; boundary=b\n\n" + "".join(f"--b\n{each}\n" for each in parts) + "--b--"
    assert said("a.eml", message) == "the ship sank"
    reply = "Subject: a\n\nYes.\n\nOn Mon, 1 Mar 2021 at 10:15, Ann Lee <\nann@example.org> wrote:\n\n> Did it sink?\n"
    assert said("a.eml", reply) == "Yes."


def test_a_headline_in_rtf_is_a_link():
    link = r'{\field{\*\fldinst{HYPERLINK "https://example.org/a"}}{\fldrslt{\b Mill burns}}}'
    rest = ("Courier", "March 4, 2015 Wednesday", "Copyright 2015", "Length: 3 words", "Body", "It burned.")
    file = r"{\rtf1\ansi " + "\\par\n".join((link, *rest, "End of Document")) + "}"
    (document,) = read({"a.rtf": file}).documents
    assert (document.metadata["title"], document.date) == ("Mill burns", "2015-03-04")
    assert document.texts == ("Mill burns\n\nIt burned.",)


def test_proquest_with_other_fields_or_without_its_rules():
    article = (
        "Mill\n\nFull text: It burned.\n\nNarrow subject: Fires\n\nPublication year: 1999\n\nProQuest document ID: 1\n"
    )
    assert list(texts(read({"a.txt": f"{'_' * 60}\n{article}"})).values()) == ["Mill\n\nIt burned."]
    assert "Text only" in lines(read({"a.txt": article * 2}), "notice")["a.txt"]
