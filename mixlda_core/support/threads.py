"""Threads above single-threaded BLAS: quicker when several runs share the cores, and reproducible."""

import ctypes
import os
import platform
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import OpenBLASController, ThreadpoolController

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_M_ARENA_MAX = -8
_lock = threading.Lock()
_limiters: list[Any] = []


def core_count() -> int:
    """Return the cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def limit_heaps() -> None:
    """Let a process's threads share a few heaps. glibc gives each its own, which keeps what that thread has freed."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, min(core_count(), 4))


@cache
def _controller() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  (SciPy brings a BLAS of its own, which must be loaded to be found.)

    return ThreadpoolController()


@contextmanager
def serial_blas() -> Iterator[None]:
    """Hold BLAS to one thread. The limit is process-wide, so the last user to leave lifts it."""
    with _lock:
        _limiters.append(_limiters[0] if _limiters else _controller().limit(limits=1, user_api="blas"))
        # Otherwise threadpoolctl silently ignores every other thread for as long as this one lives.
        OpenBLASController.clear_controlling_thread()
    try:
        yield
    finally:
        with _lock:
            limiter = _limiters.pop()
            if not _limiters:
                limiter.restore_original_limits()
                OpenBLASController.clear_controlling_thread()


def map_on_cores(work: Callable[[Item], Outcome], items: Iterable[Item], *, large: bool) -> list[Outcome]:
    """Apply `work` to each item, in threads if the job is `large` enough to repay starting them."""
    if not large or core_count() == 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(min(core_count(), 8)) as pool:
        return list(pool.map(work, items))


@contextmanager
def alongside(work: Callable[[], Outcome]) -> Iterator[Future[Outcome]]:
    """Do `work` in another thread while the block runs. The block ends when both have."""
    with ThreadPoolExecutor(1) as pool:
        yield pool.submit(work)
