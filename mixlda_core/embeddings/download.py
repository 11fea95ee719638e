"""The one download: files of a model from huggingface.co, into the cache that its library keeps."""

import errno
import logging
import threading
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import Any, Self

from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress

_REPORT_SECONDS = 0.1
#: How long a cancelled download is given to remove its part of a file. One that has stalled does so later.
_PARTING_SECONDS = 1


class _Transfer:
    """Stands in for the library's progress bar. A real one holds a lock that an exception would leave held."""

    def __init__(self) -> None:
        self.done, self.total, self.is_cancelled = 0, 0, False

    def __call__(self, total: int | None = None, initial: int = 0, **_: Any) -> Self:
        self.done, self.total = initial, total or 0
        return self

    def __enter__(self) -> Self:
        self.update(0)
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def update(self, size: int) -> None:
        if self.is_cancelled:
            raise InterruptedError
        self.done += size


def cached_file(model: str, name: str) -> str | None:
    from huggingface_hub import try_to_load_from_cache

    path = try_to_load_from_cache(model, name)
    return path if isinstance(path, str) else None


@contextmanager
def _plain_and_quiet() -> Iterator[None]:
    """The library's other transport, Xet, cannot be cancelled from a progress bar. Its retries need no log."""
    from huggingface_hub import constants

    log = logging.getLogger("huggingface_hub")
    before = constants.HF_HUB_DISABLE_XET, log.level
    constants.HF_HUB_DISABLE_XET = True
    log.setLevel(logging.ERROR)
    try:
        yield
    finally:
        constants.HF_HUB_DISABLE_XET = before[0]
        log.setLevel(before[1])


def _remedy(error: BaseException) -> str:
    if isinstance(error, OSError) and (error.filename or error.errno in (errno.ENOSPC, errno.EACCES, errno.EROFS)):
        from huggingface_hub import constants

        return f"{constants.HF_HUB_CACHE} is full or cannot be written. Make room, or set HF_HOME to another folder"
    if "proxy" in f"{type(error).__name__} {error}".lower() or type(error).__module__.startswith("socksio"):
        return "Check the proxy, whose address must start with http://, https:// or socks5://"
    return "Check the connection"


def download_file(model: str, name: str, progress: Progress) -> str:
    """The path of one of a model's files. Once it is on disk, no request is made.

    The transfer has a thread of its own, so that `progress` can cancel it even while the server is silent.
    """
    if path := cached_file(model, name):
        return path
    from huggingface_hub import hf_hub_download

    transfer: Any = _Transfer()
    outcome: Future[str] = Future()

    def fetch() -> None:
        try:
            outcome.set_result(str(hf_hub_download(model, name, token=False, tqdm_class=transfer)))
        except Exception as error:
            outcome.set_exception(error)

    progress(0, "Asking huggingface.co for the multilingual vectors")
    with _plain_and_quiet():
        threading.Thread(target=fetch, daemon=True).start()
        try:
            while not wait([outcome], _REPORT_SECONDS).done:
                size = f": {transfer.done / 1e6:.0f} of {transfer.total / 1e6:.0f} MB" if transfer.total else ""
                progress(min(transfer.done / max(transfer.total, 1), 1), f"Downloading multilingual vectors{size}")
        finally:
            transfer.is_cancelled = True
            wait([outcome], _PARTING_SECONDS)
    if error := outcome.exception():
        raise InputError(
            "The multilingual vectors need one download of about 480 MB from huggingface.co, and it failed. "
            f"{_remedy(error)}, or choose the corpus embeddings, which work offline."
        ) from error
    return outcome.result()
