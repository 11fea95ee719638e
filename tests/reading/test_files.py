"""Files that hold one work each, folders and zips, and the receipt."""

import io
import random

import docx
import numpy as np
import pytest

from mixlda_core.corpus import full_receipt, load_corpus
from mixlda_core.reading.inputs import read_documents
from mixlda_core.reading.options import Upload
from mixlda_core.reading.samples import samples
from mixlda_core.support.errors import InputError
from tests.reading.files import lines, load, open_document, pdf, read, texts, zipped

TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
<titleStmt><title>The Mill</title><author><forename>Ann</forename><surname>Lee</surname></author></titleStmt>
<publicationStmt><date when="2020"/></publicationStmt><sourceDesc><bibl><date>1848</date></bibl></sourceDesc>
</fileDesc></teiHeader><text><front><p>Preface</p></front><body><p>The govern
  <lb break="no"/>ment<note>An editor</note> of <choice><sic>teh</sic><corr>the</corr></choice> mill</p>
<p><hi>S</hi>ea<lb/>farm</p></body></text></TEI>"""


def word_file():
    document, stream = docx.Document(), io.BytesIO()
    document.add_paragraph("ship ").add_run("sea").bold = True
    document.add_table(1, 1).cell(0, 0).text = "farm"
    document.save(stream)
    return stream.getvalue()


WORKS = {
    "a.txt": "ship sea\r\n\r\nfarm",
    "a.md": "---\ntitle: Mill\n---\n# ship [sea](http://example.org)\n\n*farm*",
    "a.html": "<title>Mill</title><script>x()</script><nav>Home</nav><p>ship&#32;<b>s</b>ea<p>farm",
    "a.xml": "<book><part>ship <em>sea</em></part><part>farm</part></book>",
    "a.docx": word_file(),
    "a.odt": open_document("text", "<text:p>ship<text:s/>sea</text:p><text:p>farm</text:p>"),
    "a.epub": zipped(
        {
            "META-INF/container.xml": "<c><rootfile full-path='b/index.opf'/></c>",
            "b/index.opf": "<p><item id='y' href='a%20b.html'/><item id='x' href='z.html'/>"
            "<itemref idref='x'/><itemref idref='y'/></p>",
            "b/a b.html": "<p>farm</p>",
            "b/z.html": "<p>ship sea</p>",
        }
    ),
}


@pytest.mark.parametrize("name", WORKS)
def test_each_format_gives_its_paragraphs(name):
    assert texts(read({name: WORKS[name]})) == {"a": "ship sea\n\nfarm"}


def test_tei_gives_its_body_and_its_header_as_metadata():
    (document,) = read({"a.xml": TEI}).documents
    assert document.texts == ("The government of the mill\n\nSea\nfarm",)
    assert document.metadata == {"title": "The Mill", "author": "Ann Lee", "date": "1848"}
    assert list(texts(read({"a.xml": f"<teiCorpus>{TEI}{TEI}</teiCorpus>"}))) == ["a#1", "a#2"]


def test_a_gutenberg_licence_is_left_out():
    book = (
        "Title: The Mill\nAuthor: Ann Lee\nRelease date: May 1, 2004\nOriginal publication: Leeds, 1848\n"
        "*** START OF THE PROJECT GUTENBERG EBOOK THE MILL ***\nship sea\n"
        "*** END OF THE PROJECT GUTENBERG EBOOK THE MILL ***\nThe licence"
    )
    (document,) = read({"a.txt": book}).documents
    assert document.texts == ("ship sea",)
    assert document.metadata == {"title": "The Mill", "author": "Ann Lee", "date": "1848"}


def test_each_file_is_decoded_by_itself():
    text = "Die Bürger tranken im Café an der Straße."
    codes = {"a.txt": "UTF-8", "b.txt": "Windows-1252", "c.txt": "UTF-16"}
    collection = read({name: text.encode(code) for name, code in codes.items()} | {"d.txt": "ship"})
    assert texts(collection) == {"a": text, "b": text, "c": text, "d": "ship"}
    assert lines(collection, "read") == {n: f"text, {c}" for n, c in (codes | {"d.txt": "UTF-8"}).items()}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Крестьянин пашет поле, а корабль уходит в открытое море. ", "cp1251"),
        ("Żołnierz wrócił późną jesienią, gdy chłopi zwieźli już zboże z pól. ", "cp1250"),
        ("农民在田里种水稻，孩子们在学校里读书。", "gb18030"),
        ("Le fermier a déjà récolté le blé près de la forêt, à côté du château. ", "cp1252"),
    ],
)
def test_a_longer_file_shows_its_code_page(text, encoding):
    assert texts(read({"a.txt": (text * 6).encode(encoding)})) == {"a": text * 6}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(("Die Bürger auf der Straße", each) for each in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")),
        *((each, "cp1252") for each in ("“Yes,” he said — £5.", "El niño comió mañana", "BMW für Müller")),
        ("OTTO von Bismarck", "utf-8"),
        ("吾輩は猫である。名前はまだ無い。", "shift_jis"),
    ],
)
def test_a_short_file_is_read_and_any_guess_is_named(text, encoding):
    collection = read({"a.txt": text.encode(encoding)})
    assert texts(collection) == {"a": text}
    assert any("guess" in each for each in lines(collection, "notice").values()) == (encoding[:3] != "utf")


def test_the_encoding_can_be_overridden():
    files = {"a.txt": "море".encode("koi8-r"), "b.txt": "été", "c.xml": "<p>été</p>".encode("mac-roman")}
    collection = read(files, file_encodings={"a.txt": "koi8-r", "c.xml": "mac_roman"})
    assert texts(collection) == {"a": "море", "b": "été", "c": "été"}
    with pytest.raises(InputError, match="not an encoding"):
        read(files, encoding="klingon")


def test_bad_files_are_named_and_the_rest_load():
    bad = {
        "scan.pdf": (pdf(""), "needs OCR"),
        "cut.docx": (WORKS["a.docx"][:200], "damaged"),
        "cut.zip": (b"PK\x03\x04", "damaged"),
        "old.doc": (b"x", "Save it as DOCX"),
        "program": (random.Random(0).randbytes(4000), "not text"),
    }
    good = {"paper.pdf": pdf("ship sea"), "stray.txt": "farm\x00mill"}
    collection = read({name: content for name, (content, _) in bad.items()} | good)
    assert texts(collection) == {"paper": "ship sea", "stray": "farm mill"}
    skipped = lines(collection, "skipped")
    assert all(cause in skipped[name] for name, (_, cause) in bad.items())


def test_a_zip_and_a_folder_read_alike(tmp_path):
    files = {"a.txt": "ship", ".DS_Store": "x", "__MACOSX/._a.txt": "x", "x/1.txt": "sea", "y/1.txt": "farm"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    packed, loose = read({"all.zip": zipped(files)}), read_documents([tmp_path])
    assert packed.documents == loose.documents
    assert texts(packed) == {"a": "ship", "x/1": "sea", "y/1": "farm"}
    assert [each.metadata.get("folder") for each in packed.documents] == [None, "x", "y"]
    assert set(lines(packed, "skipped")) == {".DS_Store", "__MACOSX/._a.txt"}


def test_emptied_documents_keep_their_place_and_are_reported():
    corpus = load({"a.csv": "id,who,text\na,Ann,ship sea\nb,Bob,\nc,Cy,the of\nd,Di,farm"})
    assert (corpus.documents[3].id, corpus.documents[3].metadata) == ("d", {"who": "Di"})
    assert corpus.document_words(3) == ["farm"]
    assert corpus.empty_documents.tolist() == [1, 2]
    assert [line.name for line in full_receipt(corpus) if line.status == "empty"] == ["b", "c"]


def test_the_order_of_uploads_does_not_matter():
    files = [Upload("10.txt", b"ship"), Upload("2.txt", b"sea farm"), Upload("2.txt", b"mill")]
    first, second = load_corpus(*files), load_corpus(*reversed(files))
    assert [each.id for each in first.documents] == ["2", "2 (2)", "10"]
    assert first.documents == second.documents
    assert np.array_equal(first.token_word, second.token_word)


def test_missing_inputs_and_misspelt_options(tmp_path):
    with pytest.raises(InputError, match="no file at"):
        load_corpus(tmp_path / "gone.txt")
    with pytest.raises(InputError, match="no file to read"):
        load_corpus(tmp_path)
    with pytest.raises(InputError, match="Did you mean 'min_count'"):
        load_corpus("sample:teaching", mincount=2)
    with pytest.raises(InputError, match="The samples are"):
        load_corpus("sample:none")


@pytest.mark.parametrize("name", [sample.name for sample in samples() if sample.name != "sotu"])
def test_samples_are_dated_credited_and_clean(name):
    corpus = load_corpus(f"sample:{name}")
    assert corpus.collection.credit
    assert all(document.date for document in corpus.documents)
    assert {line.status for line in full_receipt(corpus)} == {"read"}
