"""Small files that would take all the memory or time are refused, in a process that has little of either."""

import json
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

from mixlda_core.support import limits
from mixlda_core.support.errors import InputError
from tests.reading.files import open_document, pdf, pdf_of, read, texts, word_file, zipped

CAPPED = """
import json, resource, sys
from mixlda_core.reading.inputs import read_documents
resource.setrlimit(resource.RLIMIT_DATA, (1_000_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (40,) * 2)
print(json.dumps({line.name: line.detail for line in read_documents(sys.argv[1:]).receipt}))
"""


def sheet(rows=1, columns=1, text="ship", after=""):
    cell = f'<table:table-cell table:number-columns-repeated="{columns}" office:value-type="string">'
    cell += f"<text:p>{text}</text:p></table:table-cell>"
    row = f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'
    return open_document("spreadsheet", f'<table:table table:name="a">{row}{after}</table:table>')


def shared_pages(count, drawing, declared=None):
    packed = zlib.compress(drawing).decode("latin-1")
    kids = " ".join(f"{4 + number} 0 R" for number in range(count))
    return pdf_of(
        [
            "<</Type/Catalog/Pages 2 0 R>>",
            f"<</Type/Pages/Kids[{kids}]/Count {declared or count}>>",
            f"<</Length {len(packed)}/Filter/FlateDecode>>\nstream\n{packed}\nendstream",
            *["<</Type/Page/Parent 2 0 R/Contents 3 0 R/Resources<</Font<<>>>>>>"] * count,
        ]
    )


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems do not enforce the cap on memory.")
def test_files_that_swell_are_refused_within_a_cap_on_memory_and_time(tmp_path):
    cells = "".join(f'<c r="A{row}" t="s"><v>0</v></c>' for row in range(1, 50_000))
    strings = f"<sst><si><t>{'a' * 30_000}</t></si></sst>"
    files = {
        "rows.ods": (sheet(rows=1_000_000, columns=100), "more cells"),
        "columns.ods": (sheet(columns=10**9), "more columns"),
        "copies.ods": (sheet(rows=900_000, text="a" * 5000), "more characters"),
        "spaces.ods": (sheet(text='<text:s text:c="2000000000"/>'), "more characters"),
        "shared.xlsx": (
            zipped({"xl/sharedStrings.xml": strings, "xl/a.xml": f"<sheetData>{cells}"}),
            "more characters",
        ),
        "pages.pdf": (shared_pages(1, b"", declared=10**6), "more pages"),
        "shared.pdf": (shared_pages(500, b"BT (a) Tj ET " * 100_000), "times its size"),
        "long.pdf": (shared_pages(1, b"BT (a) Tj ET " * 3_000_000), "times its size"),
        "pages.docx": (word_file('<w:p><w:r><w:br w:type="page"/></w:r></w:p>' * 10_001), "more pages"),
        "empty.docx": (word_file("<w:p/>" * 6_000_000), "more pages"),
        "commas.csv": (b"," * 45_000_000, "more cells"),
        "good.txt": (b"ship", "text"),
    }
    for name, (content, _) in files.items():
        (tmp_path / name).write_bytes(content)
    done = subprocess.run([sys.executable, "-c", CAPPED, tmp_path], capture_output=True, cwd=Path(__file__).parents[2])
    assert done.returncode == 0, done.stderr
    receipt = json.loads(done.stdout)
    assert {name: receipt[name] for name, (_, cause) in files.items() if cause not in receipt[name]} == {}


def test_empty_rows_and_cells_may_repeat_as_editors_save_them():
    empty = '<table:table-row table:number-rows-repeated="1048570">'
    empty += '<table:table-cell table:number-columns-repeated="16384"/></table:table-row>'
    assert list(texts(read({"a.ods": sheet(text="the ship sailed out to sea", after=empty)})).values()) == [
        "the ship sailed out to sea"
    ]


@pytest.mark.parametrize(
    ("name", "content", "things"),
    [
        ("a.pdf", pdf("a", "b", "c").replace(b"/Count 3", b"/Count 1"), "pages"),
        ("a.mbox", "From a Tue May  2 09:00:00 2000\nTo: b\n\nship\n\n" * 3, "documents"),
        ("a.json", '["a", "b", "c"]', "documents"),
        ("a.conllu", "# newdoc\n" * 3, "documents"),
        ("a.csv", "text\n" + "ship\n" * 50 + '"', "documents"),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_a_reader_stops_at_a_limit(name, content, things):
    with limits.within(limits.Limits(pages=2, documents=2)), pytest.raises(InputError, match=f"more {things}"):
        read({name: content})
