"""Input that is too large, too deep, or reaches outside its file."""

import gzip
import io
import zipfile

import openpyxl
import pytest

from mixlda_core.corpus.words.spelling import normalise
from mixlda_core.reading.inputs import read_documents
from mixlda_core.reading.options import ReadOptions
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError
from mixlda_core.support.limits import LONGEST_RUN
from tests.reading.files import lines, load, read, texts, upload, zipped


def refusal(name, content):
    """Why a file was skipped, while its neighbour loaded."""
    collection = read({name: content, "good.txt": "ship"})
    assert texts(collection) == {"good": "ship"}
    (reason,) = lines(collection, "skipped").values()
    return reason


def test_the_limits_are_well_above_real_use():
    most = limits.current()
    assert most.words >= 20_000_000 and most.passages >= 200_000 and most.files >= 50_000


@pytest.mark.parametrize("name", ["a.zip", "a.docx", "a.xlsx", "a.epub"])
def test_an_archive_that_swells_is_refused_before_it_is_unpacked(name, monkeypatch):
    monkeypatch.setattr(limits, "SMALL_ARCHIVE_BYTES", 100_000)
    packed = zipped({"a.txt": b"a" * 2_000_000})
    monkeypatch.setattr(zipfile.ZipFile, "open", None)
    assert "200 times its size" in refusal(name, packed)


@limits.within(limits.Limits(total_bytes=2_000_000, file_bytes=1_000_000))
def test_an_oversized_zip_or_gzip_is_refused():
    assert "limit of 2 MB" in refusal("a.zip", zipped({"a.txt": b"a" * 3_000_000}))
    assert "limit of 1 MB" in refusal("a.txt.gz", gzip.compress(b"a" * 3_000_000))


def test_zips_inside_zips():
    packed = zipped({"a.txt": "sea"})
    assert texts(read({"a.zip": zipped({"b.zip": packed})})) == {"b/a": "sea"}
    for _ in range(4):
        packed = zipped({"b.zip": packed})
    assert "zips inside one another" in refusal("a.zip", packed)


def test_deep_xml_is_refused_and_deep_html_is_read_as_in_a_browser():
    deep = "<div>" * 5000 + "sea" + "</div>" * 5000
    assert "limit of 256 levels" in refusal("a.xml", deep)
    assert "inside one another" in refusal("a.html", "<div>" * 100_000)
    assert texts(read({"a.xml": "<div>" * 200 + "sea" + "</div>" * 200, "b.html": deep})) == {"a": "sea", "b": "sea"}


def test_deep_json_is_refused():
    assert "nested too deeply" in refusal("a.json", "[" * 200_000)


def test_external_entities_are_not_fetched(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    (tmp_path / "private.dtd").write_text('<!ENTITY other "private">')
    folder = tmp_path.as_uri()
    xml = (
        f'<!DOCTYPE p SYSTEM "{folder}/private.dtd" [<!ENTITY file SYSTEM "{folder}/private.txt">'
        '<!ENTITY own "sea">]><p>ship &file; &other; &own; caf&eacute;</p>'
    )
    assert texts(read({"a.xml": xml})) == {"a": "ship sea café"}


def test_entities_that_multiply_are_refused():
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    assert "amplification" in refusal("a.xml", f'<!DOCTYPE p [<!ENTITY e0 "ha">{entities}]><p>&e9;</p>')


def test_a_far_off_cell_does_not_fill_the_memory():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["ZZ1000000"] = "text", "sea"
    book.save(stream)
    assert "more cells than the limit" in refusal("a.xlsx", stream.getvalue())


@pytest.mark.parametrize(
    ("limit", "things"),
    [
        ("files", "files"),
        ("documents", "documents"),
        ("characters", "characters of text"),
        ("words", "words"),
        ("passages", "passages"),
    ],
)
def test_each_limit_is_named(limit, things):
    with (
        limits.within(limits.Limits(**{limit: 2})),
        pytest.raises(InputError, match=f"more {things} than the limit of 2"),
    ):
        load(dict.fromkeys(["a.txt", "b.txt", "c.txt"], "ship sea"), passage_words=1)


def test_an_endless_run_of_accents_is_no_word_and_is_not_normalised_whole():
    run = "a" + "\u0301\u0323" * 5000
    assert len(normalise(run, "en")) <= LONGEST_RUN
    assert load({"a.txt": f"ship {run} sea"}).document_words(0) == ["ship", "sea"]


def test_progress_can_cancel_the_reading():
    def cancel(share, phrase):
        raise TimeoutError(phrase)

    with pytest.raises(TimeoutError, match=r"Reading a\.txt"):
        read_documents([upload("a.txt", "ship")], ReadOptions(), cancel)
