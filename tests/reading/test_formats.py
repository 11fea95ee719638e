"""What archives and other tools hand out: OCR, subtitles, tagged text, mail, RTF and Word."""

import io
import zipfile
from email.message import EmailMessage

import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reading.files import BRIEFLY, lines, notices, pdf, read, texts, word_file, words, zipped

LINES = st.lists(
    st.lists(st.sampled_from(["ship", "café", "море", "Mill"]), min_size=1, max_size=4), min_size=1, max_size=6
)


def alto(rows):
    strings = ("<SP/>".join(f"<String CONTENT='{word}'/>" for word in row) for row in rows)
    body = "".join(f"<TextLine>{line}</TextLine>" for line in strings)
    return f"<alto xmlns='urn:alto'><Description>pixel</Description><Page><TextBlock>{body}</TextBlock></Page></alto>"


def equivalent(text, index=""):
    return f"<TextEquiv index='{index}'><Unicode>{text}</Unicode></TextEquiv>"


def page_xml(rows):
    body = "".join(
        f"<TextLine>{''.join(f'<Word>{equivalent(word)}</Word>' for word in row)}{equivalent(' '.join(row))}</TextLine>"
        for row in rows
    )
    return (
        f"<PcGts><Metadata>Reader</Metadata><Page><TextRegion>{body}{equivalent('again')}</TextRegion></Page></PcGts>"
    )


def hocr(rows):
    spans = ("".join(f"<span class='ocrx_word'>{word}</span>" for word in row) for row in rows)
    return "<html><body>" + "".join(f"<span class='ocr_line'>{line}</span>" for line in spans)


def subrip(rows):
    cues = (f"{n + 1}\r\n00:00:0{n},000 --> 00:00:0{n},900\r\n<i>{' '.join(row)}</i>\r\n" for n, row in enumerate(rows))
    return "\r\n".join(cues)


def webvtt(rows):
    cues = (
        f"cue\n00:0{n}.000 --> 00:0{n}.900 line:0\n<v Ann>{' '.join(row)}\n\nNOTE check\n" for n, row in enumerate(rows)
    )
    return "WEBVTT - a title\n\nSTYLE\n::cue { color: red }\n\n" + "\n".join(cues)


def conllu(rows):
    sentences = (
        "".join(f"{n}\t{word}\tlemma\tNOUN\t_\t_\t0\tdep\t_\t_\n" for n, word in enumerate([*row, ".", "."], 1))
        for row in rows
    )
    return "".join(f"# text = again\n{sentence}\n" for sentence in sentences)


def vertical(rows):
    return "".join("<s>\n" + "".join(f"{word}\tNN\tlemma\n" for word in [*row, ".", "."]) + "</s>\n" for row in rows)


def rtf(rows):
    body = "\\par ".join(" ".join(row) for row in rows)
    escaped = "".join(each if each.isascii() else f"\\u{ord(each)}?" for each in body)
    return "{\\rtf1\\ansi{\\fonttbl{\\f0 Times;}}{\\info{\\author Ann}}" + escaped + "}"


def message(rows):
    mail = EmailMessage()
    mail["Subject"] = "Notes"
    mail.set_content("\n".join(map(" ".join, rows)), cte="base64")
    mail.add_attachment("attached")
    return mail.as_string()


def finereader(rows):
    letters = ("".join(f"<charParams>{letter}</charParams>" for letter in " ".join(row)) for row in rows)
    body = "".join(f"<line><formatting>{line}</formatting></line>" for line in letters)
    return f"<document xmlns='urn:FineReader_xml'><page><block><text><par>{body}</par></text></block></page></document>"


def djvu(rows):
    body = "".join(f"<LINE>{''.join(f'<WORD>{word}</WORD>' for word in row)}</LINE>" for row in rows)
    return f"<DjVuXML><BODY><HIDDENTEXT><PARAGRAPH>{body}</PARAGRAPH></HIDDENTEXT></BODY></DjVuXML>"


def substation(rows):
    events = (r"Dialogue: 0,0:00:01.00,0:00:02.00,Default,Ann,0,0,0,,{\i1}" + r"\N".join(row) for row in rows)
    return "[Script Info]\nTitle: Notes\n[Events]\n" + "\n".join(events)


def inline_tags(rows):
    return "\n".join(" ".join(f"{word}_NN1" for word in [*row, "."]) for row in rows)


def spaced_columns(rows):
    return "-DOCSTART- -X- O\n\n" + "".join(f"{word} NN B-NP\n" for row in rows for word in [*row, ".", "."])


WRITERS = {"xml": alto, "page.xml": page_xml, "hocr": hocr, "srt": subrip, "vtt": webvtt, "conllu": conllu}
WRITERS |= {"vrt": vertical, "rtf": rtf, "eml": message, "abbyy.xml": finereader, "djvu.xml": djvu}
WRITERS |= {"ass": substation, "pos": inline_tags, "conll": spaced_columns}


@pytest.mark.parametrize("suffix", WRITERS)
@BRIEFLY
@given(LINES)
def test_each_word_is_read_once_also_when_the_file_is_renamed(suffix, rows):
    for name in (f"a.{suffix}", "a.txt"):
        (document,) = read({name: WRITERS[suffix](rows)}).documents
        assert document.texts[0].replace(".", "").split() == [word for row in rows for word in row]


def test_alto_joins_split_words_and_leaves_out_the_margins():
    page = """<alto><Page PRINTED_IMG_NR="4"><TopMargin><TextBlock><TextLine><String CONTENT="Gazette"/></TextLine>
    </TextBlock></TopMargin><TextBlock>
    <TextLine><String CONTENT="Zuk" SUBS_TYPE="HypPart1" SUBS_CONTENT="Zucker"/><HYP CONTENT="-"/></TextLine>
    <TextLine><String CONTENT="ker" SUBS_TYPE="HypPart2" SUBS_CONTENT="Zucker"/><String CONTENT="har"/><HYP/></TextLine>
    </TextBlock><TextBlock><TextLine><String CONTENT="vest"/></TextLine></TextBlock></Page></alto>"""
    collection = read({"a.xml": page, "mets.xml": "<mets><name>Library</name></mets>"})
    assert words(texts(collection)["a"]) == ["zucker", "harvest"]
    assert collection.documents[0].place_at(0) == "p. 4" and "“Gazette”" in notices(collection)
    assert "METS" in lines(collection, "skipped")["mets.xml"]


def test_page_xml_follows_its_reading_order():
    order = "<RegionRefIndexed index='10' regionRef='a'/><RegionRefIndexed index='2' regionRef='b'/>"
    page = (
        f"<PcGts><Page><ReadingOrder><OrderedGroup>{order}</OrderedGroup></ReadingOrder>"
        f"<TextRegion type='header'>{equivalent('Daybook')}</TextRegion>"
        f"<TextRegion id='a'>{equivalent('see', 2)}{equivalent('sea', 1)}</TextRegion>"
        f"<TextRegion id='b'><TextLine><Word>{equivalent('ship')}</Word></TextLine></TextRegion></Page></PcGts>"
    )
    assert texts(read({"a.xml": page})) == {"a": "ship\n\nsea"}


def test_rolling_captions_count_once_and_are_cited_by_time():
    cues = ["ship", "ship\nsea", "sea\n<v Ann>farm"]
    file = "WEBVTT\n\n" + "".join(f"00:0{n}.000 --> 00:09.000\n{cue}\n\n" for n, cue in enumerate(cues))
    (document,) = read({"a.vtt": file}).documents
    assert (document.texts[0], document.place_at(9)) == ("ship\nsea\nfarm", "00:02, Ann")


@pytest.mark.parametrize("turn", ["{}: {}", "[00:01:02] {}: {}", "{} (01:02): {}", "{}  1:02\n{}"])
def test_speaker_labels_become_places(turn):
    said = ["Where?", "At sea.", "When?", "In May: at dawn."]
    interview = "\n\n".join(map(turn.format, ["Q", "Mrs Lee"] * 2, said))
    collection = read({"a.txt": interview})
    (document,) = collection.documents
    assert document.texts[0].split() == " ".join(said).split()
    assert document.place_at(document.texts[0].index("At sea")) == "Mrs Lee" and "Mrs Lee" in notices(collection)
    assert texts(read({"a.txt": interview}, put_back="speaker-labels")) == {"a": interview}


def test_prose_keeps_its_colons_and_tabs():
    prose = "Note: one.\n\nWarning: two.\n\n" * 2 + "\tThe ship sailed.\n\n" * 20
    verses = "1\tThe ship sailed\n2\tThe farm burned\n3\tThe mill turned\n"
    assert texts(read({"a.txt": prose, "b.txt": verses})) == {"a": prose, "b": verses}


def test_conllu_documents_and_contractions():
    rows = [("1-2", "zum"), ("1", "zu"), ("2", "dem"), ("2.1", "leer"), ("3", "Hafen")]
    sentence = "".join(f"{number}\t{word}" + "\t_" * 8 + "\n" for number, word in rows)
    file = f"# newdoc id = x\n{sentence}\n# newdoc id = y\n{sentence}"
    assert texts(read({"a.conllu": file})) == {"a#x": "zum Hafen", "a#y": "zum Hafen"}
    (document,) = read({"a.vrt": '<text id="x" year="1848">\nship\tNN\n<g/>\n!\tSENT\n</text>'}).documents
    assert (document.texts, document.date) == (("ship!",), "1848")


@pytest.mark.parametrize("name", ["a.mbox", "a.txt", "a"])
def test_a_mailbox_has_a_document_for_each_message(name):
    mailbox = (
        b"From ann at example.org  Tue May  2 09:00:00 2000\nFrom: =?utf-8?q?Ren=C3=A9?= <r@example.org>\n"
        b"Date: Tue, 2 May 00 23:30:00 -0500\nContent-Type: text/plain; charset=iso-8859-1\n\ncaf\xe9\n\n"
        b"From the quay\n>From the sea\n\n"
        b"From - Wed May  3 09:00:00 2000\nContent-Type: text/html; charset=unknown\n\n<p>farm</p>\n\n"
        b"From - Thu May  4 09:00:00 2000\nSubject: Re\n\nAnn wrote:\n> farm\n> barn\nmill\n"
    )
    collection = read({name: mailbox.replace(b"\n", b"\r\n")})
    assert list(texts(collection).values()) == ["café\n\nFrom the quay\nFrom the sea", "farm", "mill"]
    assert collection.documents[0].metadata == {"author": "René <r@example.org>", "date": "2000-05-02"}
    assert "Quoted replies left out" in notices(collection)
    assert "barn" in texts(read({name: mailbox}, put_back="quoted-replies"))["a#3"]


def test_word_counts_moved_text_and_text_boxes_once():
    box = "<w:txbxContent><w:p><w:r><w:t>barn</w:t></w:r></w:p></w:txbxContent>"
    body = (
        "<w:p><w:moveFrom><w:r><w:t>mill</w:t></w:r></w:moveFrom><w:r><w:t>ship</w:t>"
        "<w:br w:type='page'/><w:t>sea</w:t>"
        f"<w:AlternateContent><w:Choice>{box}</w:Choice><w:Fallback>{box}</w:Fallback></w:AlternateContent></w:r></w:p>"
        "<w:p><w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r><w:r><w:instrText>PAGE</w:instrText></w:r>"
        "<w:sdt><w:sdtContent><w:moveTo><w:r><w:t>mill</w:t></w:r></w:moveTo></w:sdtContent></w:sdt></w:p>"
    )
    assert texts(read({"a.docx": word_file(body)})) == {"a": "ship\nsea\n\nbarn\n\nmill"}


@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-128", "AES-256-R5"])
def test_a_pdf_opens_if_its_password_is_empty(algorithm):
    files = {}
    for name, password in (("open.pdf", ""), ("shut.pdf", "secret")):
        writer, stream = pypdf.PdfWriter(io.BytesIO(pdf("ship"))), io.BytesIO()
        writer.encrypt(password, "owner", algorithm=algorithm)
        writer.write(stream)
        files[name] = stream.getvalue()
    collection = read(files)
    assert texts(collection) == {"open": "ship"} and "password" in lines(collection, "skipped")["shut.pdf"]


@pytest.mark.parametrize(
    ("code_page", "names"),
    [
        ("cp866", ["Записки охотника", "Старая мельница"]),
        ("cp850", ["Briefe an Müller", "Grüße"]),
        ("cp437", ["été"]),
        ("gbk", ["农民的日记", "学校的历史"]),
        ("cp932", ["日本の歴史について", "手紙と表"]),
    ],
)
def test_names_in_a_zip_from_windows(code_page, names):
    written = {str(number) * len(name.encode(code_page)) + ".txt": name for number, name in enumerate(names, 5)}
    packed = zipped(dict.fromkeys(written, "ship"))
    for stand_in, name in written.items():
        packed = packed.replace(stand_in.encode(), f"{name}.txt".encode(code_page))
    collection = read({"a.zip": packed})
    assert set(texts(collection)) == set(names) and "doubtful guess" in notices(collection)


def test_a_zip_may_give_a_name_again_in_unicode():
    member, stream, name = zipfile.ZipInfo("x.txt"), io.BytesIO(), "море.txt".encode()
    member.extra = b"up" + bytes([5 + len(name), 0, 1]) + zipfile.crc32(b"x.txt").to_bytes(4, "little") + name
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(member, "ship")
    assert texts(read({"a.zip": stream.getvalue()})) == {"море": "ship"}


def test_declared_stray_and_doubtful_encodings():
    pages = {
        "a.html": "<meta charset='iso-8859-7'><p>πλοίο</p>".encode("iso-8859-7"),
        "b.html": "<meta charset='ISO-8859-1'><p>king’s café</p>".encode("cp1252"),
        "c.html": "<meta charset='iso-8859-1'><p>café</p>".encode(),
    }
    collection = read(pages)
    assert texts(collection) == {"a": "πλοίο", "b": "king’s café", "c": "café"}
    assert list(lines(collection, "notice")) == ["c.html"] and "mended" in notices(collection)
    stray = {"a.txt": "süß, früh, schön, spät ".encode() + b"\xa3 5"}
    assert "doubtful guess" in notices(read(stray))
    assert lines(read(stray, encoding="utf-8"), "read") == {"a.txt": "text, UTF-8 with 1 unreadable character"}
    assert "doubtful guess" in notices(read({"a.txt": "café".encode("cp1252")}))
    assert not notices(read({"a.txt": "café".encode("cp1252")}, encoding="cp1252"))
