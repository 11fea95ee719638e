"""Telling a damaged file from a fault of our own, so that neither stops the other files."""

import csv
import logging
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from mixlda_core.reading.records import ReceiptLine
from mixlda_core.support.errors import InputError

OUR_FAULT = (
    "MixLDA failed on it, through a fault of its own: the file may well be sound. "
    "The window in which MixLDA was started has the details, for a report. Saving it in another format may help."
)
#: What the standard library raises on a file that cannot be had, or on damaged zip, gzip or CSV data.
_DAMAGE = (OSError, EOFError, zipfile.BadZipFile, zlib.error, csv.Error)


@contextmanager
def skipping(name: str, receipt: list[ReceiptLine]) -> Iterator[None]:
    """Turn a failure into a line of the receipt. One that no reader expected is logged, as a bug."""
    try:
        yield
    except InputError as error:
        receipt.append(ReceiptLine(name, "skipped", str(error)))
    except _DAMAGE as error:
        receipt.append(ReceiptLine(name, "skipped", _damaged(error)))
    except MemoryError:
        receipt.append(ReceiptLine(name, "skipped", "There is not enough free memory to read it."))
    except Exception:
        log_fault(name)
        receipt.append(ReceiptLine(name, "skipped", OUR_FAULT))


@contextmanager
def parsing_by_library() -> Iterator[None]:
    """Enclose calls to another project's parser, which may raise an error of any kind on a damaged file."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(_damaged(error)) from error


def log_fault(name: str) -> None:
    """Log the exception that is being handled, with its traceback."""
    logging.getLogger("mixlda").exception("MixLDA failed while reading %r.", name)


def _damaged(error: Exception) -> str:
    cause = " ".join(str(error).split())[:120] or type(error).__name__
    return f"It is damaged or cannot be opened ({cause})."
