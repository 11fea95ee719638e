"""The only connection: downloading files of a model from huggingface.co, into the cache that its library keeps."""

import errno
import logging
import threading
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from typing import Any, Self

from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress

_REPORT_SECONDS = 0.1
#: How long a cancelled download is given to remove its part of a file. One that has stalled does so later.
_CLEANUP_SECONDS = 1
#: A server that has not answered by then counts as out of reach, where a fit can do without it.
_PROBE_SECONDS = 3


class _Transfer:
    """Stands in for the library's progress bar. A real one holds a lock that an exception would leave held."""

    def __init__(self) -> None:
        self.done = 0
        self.total = 0
        self.is_cancelled = False

    def __call__(self, total: int | None = None, initial: int = 0, **_: Any) -> Self:
        self.done = initial
        self.total = total or 0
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
    """Return the path of one of a model's files if it has been downloaded, without any request."""
    from huggingface_hub import try_to_load_from_cache

    path = try_to_load_from_cache(model, name)
    return path if isinstance(path, str) else None


def is_offline() -> bool:
    """Return whether the user has forbidden connections, with HF_HUB_OFFLINE."""
    from huggingface_hub import constants

    return bool(constants.HF_HUB_OFFLINE)


def is_reachable(model: str, name: str) -> bool:
    """Ask once, and briefly, whether one of a model's files can be had. A download would try again and again."""
    if is_offline():
        return False
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    answered = threading.Event()

    def ask() -> None:
        with suppress(Exception):
            get_hf_file_metadata(hf_hub_url(model, name), token=False, timeout=_PROBE_SECONDS)
            answered.set()

    # The timeout does not cover looking up the server's address, so the thread is not waited for any longer.
    thread = threading.Thread(target=ask, daemon=True)
    with _quiet_http_transport():
        thread.start()
        thread.join(_PROBE_SECONDS)
    return answered.is_set()


@contextmanager
def _quiet_http_transport() -> Iterator[None]:
    """Have the library download by plain HTTP, tell nothing about this computer, and log only errors.

    Its other transport, Xet, cannot be cancelled from a progress bar.
    """
    from huggingface_hub import constants

    log = logging.getLogger("huggingface_hub")
    was_xet_disabled = constants.HF_HUB_DISABLE_XET
    was_telemetry_disabled = constants.HF_HUB_DISABLE_TELEMETRY
    log_level = log.level
    constants.HF_HUB_DISABLE_XET = True
    constants.HF_HUB_DISABLE_TELEMETRY = True
    log.setLevel(logging.ERROR)
    try:
        yield
    finally:
        constants.HF_HUB_DISABLE_XET = was_xet_disabled
        constants.HF_HUB_DISABLE_TELEMETRY = was_telemetry_disabled
        log.setLevel(log_level)


def _advice_for(error: BaseException) -> str:
    if isinstance(error, OSError) and (error.filename or error.errno in (errno.ENOSPC, errno.EACCES, errno.EROFS)):
        from huggingface_hub import constants

        return f"{constants.HF_HUB_CACHE} is full or cannot be written. Make room, or set HF_HOME to another folder"
    if "proxy" in f"{type(error).__name__} {error}".lower() or type(error).__module__.startswith("socksio"):
        return "Check the proxy, whose address must start with http://, https:// or socks5://"
    return "Check the connection"


def download_file(model: str, name: str, progress: Progress) -> str:
    """Download one of a model's files and return its path. Once it is on disk, no request is made.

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

    progress(0, "Asking huggingface.co for the sentence encoder")
    with _quiet_http_transport():
        threading.Thread(target=fetch, daemon=True).start()
        try:
            while not wait([outcome], _REPORT_SECONDS).done:
                size = f": {transfer.done / 1e6:.0f} of {transfer.total / 1e6:.0f} MB" if transfer.total else ""
                progress(min(transfer.done / max(transfer.total, 1), 1), f"Downloading the sentence encoder{size}")
        finally:
            transfer.is_cancelled = True
            wait([outcome], _CLEANUP_SECONDS)
    if error := outcome.exception():
        raise InputError(
            "These embeddings need one download from huggingface.co, and it failed. "
            f"{_advice_for(error)}, or choose the corpus embeddings, which work offline."
        ) from error
    return outcome.result()
