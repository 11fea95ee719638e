"""In every format, each word is either in the text or counted under a kind that can be put back."""

import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlda_core.reading.cleanup.removal import remove_marked
from mixlda_core.reading.left_out import PUT_BACK
from mixlda_core.reading.work import Mark, Work
from tests.reading.files import SEEDED, epub, open_document, pdf, read, tei, word_file

RULE = "_" * 60
PAGE_WORD = "<TextRegion type='{}'><TextEquiv><Unicode>{{}}</Unicode></TextEquiv></TextRegion>"
ALTO_WORD = "<TextBlock><TextLine><String CONTENT='{}'/></TextLine></TextBlock>"
HTML = {
    "": "<p>{}</p>",
    "navigation": "<nav><a>{}</a></nav>",
    "hidden-text": "<div style='display: none'>{}</div>",
    "notes": "<ruby><rt>{}</rt></ruby>",
}
HEADERS = "From: a@example.org\nContent-Type: multipart/mixed; boundary=b\n\n{}--b--\n"
NEXIS = "Rain\nThe Post\nJune 1, 2001\nCopyright 2001\nBody\nsea\n{}End of Document\n"
FACTIVA_ROW = "<tr><td class='index'><b>{}</b></td><td><p>{}</p></td></tr>"
FACTIVA_HEAD = "".join(FACTIVA_ROW.format(*row) for row in (("HD", "Rain"), ("PD", "1 June 2001"), ("SN", "The Post")))


def paged(body):
    """A PDF with a page for each word. A word that is marked with ^ heads its page, and "Mill" the others."""
    lines = zip(body.split(), ("ship", "sea", "wind", "rope", "mast", "sail", "tar"), strict=False)
    return pdf(*(f"Mill {word[1:]}\n{own}" if "^" in word else f"Mill w\n{own} {word}" for word, own in lines))


def titled(body):
    """Tagged text, with the words that are marked with ^ in a title above it."""
    title = " ".join(word[1:] for word in body.split() if "^" in word)
    rows = [f"{word}\tNN\tlemma\n.\tSENT\t.\n" for word in ("sea", *body.split()) if "^" not in word]
    return f"{title}\n{''.join(rows)}"


#: A file's name, how its body is wrapped, and how a word of each kind is written in it. "" is the author's own.
FORMATS = {
    "a.html": (str, HTML),
    "a.epub": (lambda body: epub({"a.html": body}), HTML),
    "a.md": (str, {"": "[[target|{}]]\n\n", "hidden-text": "%%{}%%\n\n"}),
    "tei.xml": (
        lambda body: tei(f"<sp who='#a'><p>sea</p>{body}</sp>"),
        {
            "": "<l>{}</l>",
            "notes": "<note><p>{}</p></note>",
            "stage-directions": "<stage>{}</stage>",
            "speaker-labels": "<speaker>{}</speaker>",
            "deletions": "<del>{}</del>",
            "running-heads": "<fw>{}</fw>",
            "variant-readings": "<app><lem/><rdg>{}</rdg></app>",
            "remarks": "<vocal><desc>{}</desc></vocal>",
            "front-matter": "<castList>{}</castList>",
            "captions": "<figDesc>{}</figDesc>",
        },
    ),
    "other.xml": ("<book>sea {}</book>".format, {"": "<part>{}</part> ", "notes": "<note>{}</note>"}),
    "page.xml": (
        "<PcGts><Page>{}</Page></PcGts>".format,
        {"": PAGE_WORD.format("paragraph"), "running-heads": PAGE_WORD.format("header")},
    ),
    "alto.xml": (
        "<alto><Page>{}</Page></alto>".format,
        {"": ALTO_WORD, "running-heads": f"<TopMargin>{ALTO_WORD}</TopMargin>"},
    ),
    "a.hocr": (
        "<div class='ocr_page'>{}</div>".format,
        {"": "<span class='ocr_line'>{}</span>", "running-heads": "<div class='ocr_footer'>{}</div>"},
    ),
    "a.docx": (
        lambda body: word_file(f"<w:p>{body}</w:p>"),
        {
            "": "<w:r><w:t>{} </w:t></w:r>",
            "deletions": "<w:del><w:r><w:delText>{} </w:delText></w:r></w:del>",
            "hidden-text": "<w:r><w:rPr><w:vanish/></w:rPr><w:t>{} </w:t></w:r>",
        },
    ),
    "a.odt": (
        lambda body: open_document("text", body),
        {
            "": "<text:p>{}</text:p>",
            "notes": "<text:note><text:p>{}</text:p></text:note>",
            "deletions": "<text:tracked-changes><text:p>{}</text:p></text:tracked-changes>",
            "hidden-text": '<text:section text:display="none"><text:p>{}</text:p></text:section>',
        },
    ),
    "a.rtf": (
        "{{\\rtf1 {}}}".format,
        {
            "": "{} ",
            "deletions": "{{\\deleted {} }}",
            "hidden-text": "\\v {} \\v0 ",
            "notes": "{{\\*\\footnote {}\\par}}",
            "running-heads": "{{\\header {}\\par}}",
        },
    ),
    "a.eml": (
        HEADERS.format,
        {
            "": "--b\n\n{}\n",
            "quoted-replies": "--b\nContent-Type: text/html\n\n<blockquote>{}</blockquote>\n",
            "attachments": "--b\nContent-Disposition: attachment\n\n{}\n",
        },
    ),
    "a.vtt": (
        "WEBVTT\n\n{}".format,
        {
            "": "00:01.000 --> 00:02.000\n{}\n\n",
            "remarks": "00:01.000 --> 00:02.000\n[{}]\n\n",
            "speaker-labels": "00:01.000 --> 00:02.000\n<v {}>…\n\n",
        },
    ),
    "interview.txt": (
        lambda body: "[SPEAKER_00]: sea\n" * 4 + body,
        {"": "[SPEAKER_01]: {}\n", "remarks": "[SPEAKER_01]: … [{}]\n"},
    ),
    "chat.txt": (
        lambda body: "1/2/21, 09:00 - Ann: sea\n" * 3 + body,
        {
            "": "1/2/21, 09:01 - Tom: {}\n",
            "chat-notices": "1/2/21, 09:01 - {} left\n",
            "handles": "1/2/21, 09:01 - Tom: @{}\n",
        },
    ),
    "book.txt": (
        "*** START OF THE PROJECT GUTENBERG EBOOK ***\n\nsea\n\n{}".format,
        {"": "{}\n\n", "captions": "[Illustration: {}]\n\n", "notes": "[Transcriber's Note: {}]\n\n"},
    ),
    "nexis.txt": (
        str,
        {
            "": NEXIS.format("UPDATE: {}\nLoad-Date: May 1, 2020\n"),
            "captions": NEXIS.format("Graphic\n{}\nLoad-Date: May 1, 2020\n"),
            "download-fields": NEXIS.format("Classification\nSubject: {}\n"),
        },
    ),
    "proquest.txt": (
        str,
        {
            "": f"{RULE}\nRain\n\nFull text: sea\n\nLocation: {{}}\n\nsea\n\nPublication year: 2001\n\n",
            "download-fields": f"{RULE}\nRain\n\nFull text: sea\n\nSubject: {{}}\n\nPublication year: 2001\n\n",
        },
    ),
    "factiva.html": (
        f"<div class='article'><table>{FACTIVA_HEAD}{{}}</table></div>".format,
        {"": FACTIVA_ROW.format("TD", "{}"), "download-fields": FACTIVA_ROW.format("RE", "uk : {}")},
    ),
    "a.pdf": (paged, {"": "{} ", "running-heads": "^{} "}),
    "tagged.txt": (titled, {"": "{} ", "front-matter": "^{} "}),
    "posts.csv": ("text\nsea\n{}".format, {"": "{}\n", "handles": "@{}\n"}),
}


def found(collection):
    return [word for document in collection.documents for word in re.findall(r"w\d+", document.texts[0])]


def counts(collection):
    lines = (line for line in collection.receipt if line.option == "put_back")
    return {line.values[0]: int(re.search(r"(\d+) word", line.detail)[1]) for line in lines}


def size(collection):
    return sum(len(re.findall(r"[^\W_]\S*", document.texts[0])) for document in collection.documents)


@pytest.mark.parametrize("name", FORMATS)
@settings(SEEDED, max_examples=10)
@given(st.data())
def test_each_word_is_kept_or_counted_and_can_be_put_back(name, data):
    wrap, forms = FORMATS[name]
    kinds = data.draw(st.lists(st.sampled_from(list(forms)), max_size=5)) + list(forms)
    kind_of = {f"w{number}": kind for number, kind in enumerate(data.draw(st.permutations(kinds)))}
    file = {name: wrap("".join(forms[kind].format(word) for word, kind in kind_of.items()))}
    plain = read(file)
    assert found(plain) == [word for word, kind in kind_of.items() if not kind]
    assert all(counts(plain)[kind] >= count for kind, count in Counter(kinds).items() if kind)
    whole = read(file, put_back=tuple(PUT_BACK))
    assert sorted(found(whole)) == sorted(kind_of) and not counts(whole)
    assert size(plain) + sum(counts(plain).values()) == size(whole)
    one = data.draw(st.sampled_from([kind for kind in forms if kind]))
    assert set(found(read(file, put_back=one))) == {word for word, kind in kind_of.items() if kind in ("", one)}


@SEEDED
@given(
    st.lists(st.sampled_from([" ", "\n", "\n\n"]), min_size=8, max_size=8),
    st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7), st.booleans(), st.sampled_from(["notes", "remarks"]))),
)
def test_marks_may_overlap(gaps, spans):
    text = "".join(f"w{number}{gap}" for number, gap in enumerate(gaps))
    spans = [span for span in spans if span[0] <= span[1]]
    marks = [Mark(text.index(f"w{a}"), text.index(f"w{b}") + 2 + padded, kind) for a, b, padded, kind in spans]
    gone = {f"w{number}" for first, last, _, _ in spans for number in range(first, last + 1)}
    cut = remove_marked(Work(text, marks=tuple(marks)))
    assert cut.text.split() == [word for word in text.split() if word not in gone]
    assert sum(account.words for account in cut.removed) == len(gone)


def test_what_was_deleted_or_hidden_is_not_quoted():
    collection = read({"a.rtf": r"{\rtf1 The witness {\deleted Hannah}P7 spoke{\v  of Tom}.}"})
    assert collection.documents[0].texts == ("The witness P7 spoke.",)
    assert counts(collection) == {"deletions": 1, "hidden-text": 2}
    assert not re.search("Hannah|Tom", repr(collection.receipt))
