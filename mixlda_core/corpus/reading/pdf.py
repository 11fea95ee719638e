"""The text layer of a PDF, page by page."""

import io
import logging

from mixlda_core.corpus.options import RUNNING_HEADS, ReadOptions
from mixlda_core.corpus.reading.running_heads import without_running_heads
from mixlda_core.corpus.reading.work import Work, excerpt, joined
from mixlda_core.errors import InputError


def read_pdf(data: bytes, options: ReadOptions) -> Work:
    """Pages are cited by the labels that the file gives them, which are the printed numbers."""
    import pypdf

    # Its warnings about fonts and cross-references are nothing that a reader can act on.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        pages = [page.extract_text().strip().encode("utf-8", "replace").decode() for page in reader.pages]
    except pypdf.errors.FileNotDecryptedError:
        raise InputError("The PDF is protected by a password. Save a copy without one.") from None
    if not any(pages):
        raise InputError("The PDF has no text layer: it is a scan that needs OCR first.")
    blank = pages.count("")
    how = f"PDF, {len(pages):,} page{'s' * (len(pages) > 1)}"
    how += f", {blank:,} with no text (scans need OCR)" if blank else ""
    pages, head = (pages, "") if RUNNING_HEADS in options.put_back else without_running_heads(pages)
    labels = (((0, f"p. {excerpt(label)}"),) for label in reader.page_labels)
    text, places = joined(zip(pages, labels, strict=True), "\n")
    return Work(text, how, places=places, removed={RUNNING_HEADS: head})
