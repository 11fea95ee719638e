"""However its input is cut and shuffled, each parser gives a sound result or a plain message."""

import random
import re
from contextlib import suppress

import pytest

from mixlda_core.support.errors import InputError
from tests.reading.files import epub, lines, read, texts, zipped
from tests.reading.specimens import PARSERS

TRIES = 100


def shuffled(text, chance):
    pieces = re.findall(r"<[^<>]*>|\w+|.", text, re.DOTALL)
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(pieces) + 1)
        pieces[start : start + chance.randrange(4)] = chance.choices([*pieces, "", "\n"], k=chance.randrange(3))
    return "".join(pieces)


@pytest.mark.parametrize("name", PARSERS)
def test_a_damaged_input_is_read_or_refused(name):
    (parse, specimens), chance = PARSERS[name], random.Random(0)
    for specimen in specimens:
        parse(specimen)
        for _ in range(TRIES):
            with suppress(InputError):
                parse(shuffled(specimen, chance))


def test_no_reader_of_markup_loads_an_outside_entity(tmp_path):
    (tmp_path / "own.txt").write_text("private")
    (tmp_path / "own.dtd").write_text("<!ENTITY y 'private'>")
    prolog = (
        f"<!DOCTYPE a SYSTEM '{(tmp_path / 'own.dtd').as_uri()}' "
        f"[<!ENTITY x SYSTEM '{(tmp_path / 'own.txt').as_uri()}'>]>"
    )
    text, main = "ship &x; &y;", "<r><Relationship Type='x/officeDocument' Target='a.xml'/></r>"
    region = f"<TextRegion><TextEquiv><Unicode>{text}</Unicode></TextEquiv></TextRegion>"
    collection = read(
        {
            "page.xml": f"{prolog}<PcGts><Page>{region}</Page></PcGts>",
            "djvu.xml": f"{prolog}<DjVuXML><PARAGRAPH><LINE><WORD>{text}</WORD></LINE></PARAGRAPH></DjVuXML>",
            "tcp.xml": f"{prolog}<ETS><TEXT>{text}</TEXT></ETS>",
            "ocr.hocr": f"{prolog}<html><p>{text}</p></html>",
            "word.docx": zipped({"_rels/.rels": main, "a.xml": f"{prolog}<d><p><t>{text}</t></p></d>"}),
            "open.odt": zipped({"content.xml": f"{prolog}<d><p>{text}</p></d>"}),
            "book.epub": epub({"a.html": f"{prolog}<p>{text}</p>"}),
            "alto.xml": f"{prolog}<alto><Page><TextBlock><TextLine><String CONTENT='{text}'/></TextLine></TextBlock>"
            "</Page></alto>",
        }
    )
    assert all("ship" in each and "private" not in each for each in texts(collection).values())
    assert list(lines(collection, "skipped")) == ["alto.xml"]
