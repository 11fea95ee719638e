"""Choosing a file's format, and whose fault it is when reading fails."""

from dataclasses import replace

import pytest

from mixlda_core.reading.formats import registry
from mixlda_core.support.errors import InputError
from tests.reading.files import lines, notices, read, texts, upload, word_file, zipped

ROWS = "d0 Lincoln The ship sailed at dawn\nd1 Lincoln The farm was sold\nd2 Lincoln A mill burned down\n"


def test_the_format_can_be_overruled_for_all_files_or_for_one():
    table = "id,text\na,ship\nb,sea\n"
    word = word_file("<w:p><w:r><w:t>farm</w:t></w:r></w:p>")
    assert texts(read({"a.txt": table, "b.docx": word}, format="Text")) == {"a": table, "b": "farm"}
    assert texts(read({"a.dat": table}, format="csv")) == {"a": "ship", "b": "sea"}
    both = read({"a.txt": ROWS, "b.txt": ROWS}, file_options={"a.txt": {"format": "csv"}})
    assert list(texts(both)) == ["b", "d0", "d1", "d2"]
    assert [(line.name, line.values) for line in both.receipt if line.option == "format"] == [("b.txt", ("csv",))]
    short = "Ann: ship\nTom: sea"
    assert texts(read({"a.txt": short})) == {"a": short}
    assert texts(read({"a.txt": short}, format="transcript")) == {"a": "ship\nsea"}


@pytest.mark.parametrize(("name", "message"), [("excel", "not a format"), ("news", "No article"), ("chat", "No mess")])
def test_a_wrong_format_is_refused(name, message):
    with pytest.raises(InputError, match=message):
        read({"a.txt": "ship"}, format=name)


def test_a_bug_of_ours_is_logged_and_not_called_damage(monkeypatch, caplog):
    broken = replace(registry.FORMATS["markdown"], read=lambda text, options: {}["key"])
    monkeypatch.setitem(registry._BY_SUFFIX, ".md", broken)
    damaged = {"c.docx": zipped({"a": ""}), "d.xlsx": zipped({"a": ""}), "e.pdf": "%PDF-1.4", "f.epub": "PK"}
    skipped = lines(read({"a.md": "ship", "b.txt": "sea", **damaged}), "skipped")
    assert "fault of its own" in skipped["a.md"] and all("damaged" in skipped[name] for name in damaged)
    assert [record.exc_info[0] for record in caplog.records if record.name == "mixlda"] == [KeyError]


def test_one_bad_message_does_not_lose_the_mailbox():
    nested = "".join(f"Content-Type: multipart/mixed; boundary=b{n}\n\n--b{n}\n" for n in range(1200))
    messages = ("Subject: One\n\nship\n", f"Subject: Deep\n{nested}\nsea\n", "Subject: Three\n\nfarm\n")
    collection = read({"a.mbox": "".join(f"From \n{message}\n" for message in messages)})
    assert list(texts(collection).values()) == ["ship", "", "farm"] and "“Deep” could not" in notices(collection)


OUTLOOK = "________________________________\nVon: Tom\nGesendet: Montag\nAn: Ann\n\nbarn"
OLDER_NEXIS = "1 of 1 DOCUMENT\n\nPost\n\nJune 1, 2001\n\nRain\n\nLENGTH: 9 words\n\n{}\n\nLOAD-DATE: May 1, 2020\n"
FACTIVA = "HD Rain\nPD 1 June 2001\nLP ship\nIN THE sea\nRE uk : UK\nDocument POST00002001"
REVIEW = f"{'_' * 60}\nRain\n\nFull text: ship\n\nPublication date: May\n\nsea\n\nPublication year: 2001\n"
CHUNK = {
    "_rels/.rels": "<r><l Type='x/officeDocument' Target='w/d.xml'/></r>",
    "w/d.xml": "<d><p><t>ship</t></p><altChunk id='c'/></d>",
    "w/_rels/d.xml.rels": "<r><l Id='c' Type='x/aFChunk' Target='/c.rtf'/><l Type='x/footnotes' Target='f.xml'/></r>",
    "w/f.xml": "<d><p><t>barn</t></p></d>",
    "c.rtf": r"{\rtf1 sea}",
}
#: A file's name and content, and the words of its text.
FILES = [
    ("outlook.eml", f"Subject: a\n\nship\n\n{OUTLOOK}", "ship"),
    ("below.eml", "Subject: a\n\n-----Original Message-----\nFrom: Tom\n\n> barn\n\nship\n> mill\nsea", "ship sea"),
    ("gmail.eml", "Content-Type: text/html\n\nship<div>Tom wrote:</div><blockquote>barn</blockquote>", "ship"),
    ("latin.eml", b"Content-Type: text/plain; charset=ISO-8859-1\n\nc\x9cur", "cœur"),
    ("byte.html", b"<meta charset=utf-8>M\xc3\xbchle \xff", "Mühle \ufffd"),
    ("after.html", "<body>ship</body></html><p>sea" + "<font>" * 600 + "<br>farm", "ship sea farm"),
    ("empty.xhtml", "<?xml version='1.0' encoding='koi8-r'?><title/><p>море".encode("koi8-r"), "море"),
    ("chunk.docx", zipped(CHUNK), "ship sea"),
    ("fonts.rtf", r"{\rtf1\deff1{\fonttbl{\f0\fcharset161 A;}{\f1\fcharset204 B;}}\'ff {\f0\'e1} \'ff}", "я α я"),
    ("wide.rtf", r"{\rtf1\uc2\u26085\'93\'fa \uc1\u-10179?\u-8704? {\pict\bin2 }}}a}", "日 😀 a"),
    ("box.rtf", r"{\rtf1 a{\shp{\*\shpinst{\sp{\sn x}}{\shptxt box\par}}{\shprslt box}}}", "a box"),
    ("n.md", "[[a#^1]] [[b|ship]] ![[c.png]] `[[d]]` ^id", "a ship [[d]]"),
    ("callout.md", "> [!tip]- sea[^1]\n\n[^1]: farm", "sea farm"),
    ("old.txt", "Gutenberg\n*END*THE SMALL PRINT! FOR ETEXTS*END*\n\nThis etext was prepared by Ann\n\nship", "ship"),
    ("nexis.txt", OLDER_NEXIS.format("UPDATE: ship\n\nSOURCE: sea\n\nfarm"), "Rain UPDATE: ship SOURCE: sea farm"),
    ("factiva.txt", FACTIVA, "Rain ship IN THE sea"),
    ("review.txt", REVIEW, "Rain ship Publication date: May sea"),
    ("2012.conll", "#begin document (a)\nbc/a 0 0 ship NN\nbc/a 0 1 sank VBD\n#end document", "ship sank"),
    ("short.conll", "1\tship\tNOUN\n2\tsank\tVERB\n", "ship sank"),
    ("pandas.conll", "1.0\tship\tNOUN\n2.0\tsank\tVERB\n", "ship sank"),
    ("quoted.vrt", "<text title=\"L'été > x\">\nship\tNN\n</text>", "ship"),
    ("ris.txt", "Provider: a\n\nTY - JOUR\nN2 - The ship\nsank.\nY1 - 2001///\n", "The ship sank."),
    ("wos.txt", "FN Web of Science\nVR 1.0\nPT J\nAB The ship\n   sank.\nPY 2001\nER\n\nEF", "The ship sank."),
    ("pubmed.txt", "PMID- 1\nOWN - NLM\nAB  - The ship\n      sank.\nFAU - Lee, Ann\n", "The ship sank."),
    ("excel.csv", "text\nThe cafÃ© didnâ€™t open", "The café didn’t open"),
    ("mac.csv", "text\nThe caf√© didn‚Äôt open", "The café didn’t open"),
    ("sound.txt", "SÃO PAULO, l’été… déjà\xa0!", "SÃO PAULO, l’été… déjà !"),
    ("escaped.csv", r"text" "\n" r"b'The ship\nsank caf\xc3\xa9'", "The ship sank café"),
    ("path.csv", "text\n" r"It is in C:\new\notes now", r"It is in C:\new\notes now"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "content", "expected"), FILES, ids=[name for name, _, _ in FILES])
def test_the_text_is_what_the_files_own_program_shows(name, content, expected):
    (document,) = read({name: content}).documents
    assert document.texts[0].split() == expected.split()


def test_what_is_in_another_file_is_named():
    included = "<TEI><text><p>ship</p><include xmlns='http://www.w3.org/2001/XInclude' href='two.xml'/></text></TEI>"
    chunkless = {name: content for name, content in CHUNK.items() if name != "c.rtf"}
    framed = {"d.html": "<frameset><frame src='four.html'></frameset>"}
    said = notices(read({"a.xml": included, "b.docx": zipped(chunkless), "c.md": "ship ![[Three]]"} | framed))
    assert all(name in said for name in ("two.xml", "c.rtf", "Three", "four.html", "“barn”"))


def test_a_sheets_guessed_encoding_is_named_with_the_option_that_mends_it():
    sheet = "file,author\na,Die Bürgerin von der Straße\n".encode("cp1252")
    receipt = read({"a.txt": "ship"}, metadata=upload("s.csv", sheet)).receipt
    assert [(line.name, line.option) for line in receipt if "is a guess" in line.detail] == [("s.csv", "encoding")]
