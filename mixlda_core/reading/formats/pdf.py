"""The text layer of a PDF, page by page."""

import io
import logging
from dataclasses import replace
from typing import Any

from mixlda_core.reading.cleanup.running_heads import mark_running_heads
from mixlda_core.reading.failures import parsing_by_library
from mixlda_core.reading.formats.news import download_pages
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.work import Work, excerpt, joined
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError
from mixlda_core.support.wording import counted

#: Pages may share and nest their drawing instructions, so a small file could keep a reader busy for days.
_UNPACKED_RATIO = 50
_LEAST_BYTE_LIMIT = 2 * limits.MEGABYTE
_INSTRUCTION_BYTES = 10
_TOO_LARGE = f"Its pages unpack to more than the limit of {_UNPACKED_RATIO} times its size, as no real text does."


def read_pdf(data: bytes, options: ReadOptions) -> list[Work]:
    """Read a PDF's text layer, with its running heads marked.

    Pages are cited by the labels that the file gives them, which are the printed numbers.
    """
    import pypdf

    # Its warnings about fonts and cross-references are nothing that a reader can act on.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    byte_limit = max(_LEAST_BYTE_LIMIT, _UNPACKED_RATIO * len(data))
    with parsing_by_library():
        try:
            with pypdf.apply_configuration(
                zlib_maximum_output_length=byte_limit, array_based_stream_maximum_output_length=byte_limit
            ):
                reader = pypdf.PdfReader(io.BytesIO(data))
                pages = _page_texts(reader, byte_limit)
                labels = reader.page_labels
        except pypdf.errors.LimitReachedError:
            raise InputError(_TOO_LARGE) from None
        except pypdf.errors.FileNotDecryptedError:
            raise InputError("The PDF is protected by a password. Save a copy without one.") from None
    if not any(pages):
        raise InputError("The PDF has no text layer: it is a scan that needs OCR first.")
    blank = pages.count("")
    how = f"PDF, {counted(len(pages), 'page')}"
    if blank:
        how += f", {blank:,} with no text (scans need OCR)"
    marked = download_pages(pages) or mark_running_heads(pages)
    cited = (replace(page, places=((0, f"p. {excerpt(label)}"),)) for page, label in zip(marked, labels, strict=True))
    return [joined(cited, "\n", how)]


def _page_texts(reader: Any, byte_limit: int) -> list[str]:
    """Extract each page's text, within a limit on the bytes that the pages unpack to.

    The pages are counted and measured before any is read. What they draw by reference is counted as it comes.
    """
    declared = reader.root_object["/Pages"].get("/Count")
    limits.check_pages(declared if isinstance(declared, int) else 0)
    limits.check_pages(len(reader.pages))
    size = drawn = 0
    for page in reader.pages:
        size += len(contents.get_data()) if (contents := page.get_contents()) is not None else 0
        if size > byte_limit:
            raise InputError(_TOO_LARGE)

    def count(operator: bytes, operands: list[Any], *_: Any) -> None:
        nonlocal drawn
        drawn += _INSTRUCTION_BYTES + sum(len(each) for each in operands if isinstance(each, str | bytes | list))
        if drawn > 2 * byte_limit:
            raise InputError(_TOO_LARGE)

    texts = (page.extract_text(visitor_operand_before=count) for page in reader.pages)
    return [text.strip().encode("utf-8", "replace").decode() for text in texts]
