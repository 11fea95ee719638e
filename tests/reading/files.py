"""Small files in each format, made in memory."""

import io
import zipfile

import openpyxl
from hypothesis import settings

from mixlda_core.corpus import draft_corpus
from mixlda_core.corpus.loading import split_options
from mixlda_core.reading.inputs import read_documents
from mixlda_core.reading.options import Upload

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=120)
#: For a test that runs once for each of many formats.
BRIEFLY = settings(SEEDED, max_examples=25)


def upload(name, content):
    return Upload(name, content.encode() if isinstance(content, str) else content)


def read(files, **options):
    """The collection in files given as {name: content}."""
    return read_documents([upload(*each) for each in files.items()], split_options(**options)[0])


def load(files, **options):
    reading, cleaning = split_options(**options)
    return draft_corpus(read_documents([upload(*each) for each in files.items()], reading), cleaning)


def words(text, **options):
    """The modelled words of one text."""
    return load({"a.txt": text}, **options).document_words(0)


def texts(collection):
    return {document.id: document.texts[0] for document in collection.documents}


def lines(collection, status):
    return {line.name: line.detail for line in collection.receipt if line.status == status}


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def open_document(kind, body):
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    content = f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {namespaces}>{content}</office:document-content>",
        }
    )


def pdf(*pages):
    """A page for each text, with no text layer where that is empty."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for text in pages:
        shown = " 0 -20 Td ".join(f"({line}) Tj" for line in text.split("\n"))
        page = f"BT /F1 12 Tf 20 180 Td {shown} ET" if text else ""
        contents = f"/Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]{contents}/Resources<</Font<</F1 3 0 R>>>>>>")
        objects.append(f"<</Length {len(page)}>>\nstream\n{page}\nendstream")
    return pdf_of(objects)


def pdf_of(objects):
    size = len(objects) + 1
    content, table = "%PDF-1.4\n", f"xref\n0 {size}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(content):010} 00000 n \n"
        content += f"{number} 0 obj\n{body}\nendobj\n"
    return f"{content}{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(content)}\n%%EOF".encode("latin-1")


def epub(chapters, metadata="", contents=""):
    """Chapters are {file name: body}; `contents` holds the links of a table of contents."""
    items = "".join(f"<item id='{name}' href='{name}'/><itemref idref='{name}'/>" for name in chapters)
    items += "<item id='toc' href='toc.html' properties='nav'/>" * bool(contents)
    return zipped(
        {
            "META-INF/container.xml": "<c><rootfile full-path='index.opf'/></c>",
            "index.opf": f"<p xmlns:opf='o'><metadata>{metadata}</metadata>{items}</p>",
            "toc.html": f"<nav epub:type='toc'>{contents}</nav>",
            **chapters,
        }
    )


def tei(body, header="", beside=""):
    return (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><titleStmt><title>The Mill</title></titleStmt>'
        f'<publicationStmt><date when="2020"/></publicationStmt>{header}</teiHeader>{beside}'
        f"<text><body>{body}</body></text></TEI>"
    )


def notices(collection):
    return " ".join(line.detail for line in collection.receipt if line.status == "notice")


def word_file(body):
    main = "<Relationships><Relationship Type='x/officeDocument' Target='/word/main.xml'/></Relationships>"
    return zipped(
        {"_rels/.rels": main, "word/main.xml": f"<w:document xmlns:w='w'><w:body>{body}</w:body></w:document>"}
    )
