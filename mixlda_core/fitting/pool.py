"""Run work on the local cores, in a way that the caller's `Progress` can pause or cancel.

joblib runs it in threads: the kernels release the GIL, and threads need no guard around the caller's script.
"""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress
from mixlda_core.support.threads import core_count, serial_blas

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

POLL_SECONDS = 0.1


class _Stopped(BaseException):
    """Ends an item's work. Like KeyboardInterrupt, it is not that item's failure."""


def job_count(jobs: int | None) -> int:
    """Choose the number of threads: by default, and at most, one for each core."""
    if jobs is not None and jobs < 1:
        raise InputError(f"Set jobs to 1 or more, not {jobs}, or leave it out to use every core.")
    return min(jobs or core_count(), core_count())


def finished_phrase(done: int, total: int) -> str:
    """Word the progress of several runs."""
    return f"{done:,} of {total:,} runs finished"


def map_in_threads(
    work: Callable[[Item, Progress], Outcome], items: Sequence[Item], jobs: int | None, progress: Progress
) -> list[Outcome]:
    """Call `work(item, report)` for each item, and return the outcomes in order.

    `progress` is called in the caller's thread alone. While it blocks, the work waits at its next report;
    if it raises, the work ends there.
    """
    from joblib import Parallel, delayed  # Here, so that a single run does not wait for it.

    threads = job_count(jobs)
    shares = [0.0] * len(items)
    outcomes: dict[int, Outcome] = {}
    gate = threading.Lock()
    stopped = threading.Event()

    def do(number: int) -> None:
        def report(share: float, phrase: str) -> None:
            with gate:
                shares[number] = max(shares[number], share)
            if stopped.is_set():
                raise _Stopped

        try:
            report(0, "")
            outcomes[number] = work(items[number], report)
            shares[number] = 1
        except _Stopped:
            pass

    def show() -> None:
        with gate:
            progress(sum(shares) / max(len(items), 1), finished_phrase(len(outcomes), len(items)))

    show()
    with serial_blas(), ThreadPoolExecutor(1) as background:
        parallel = Parallel(threads, backend="threading", batch_size=1)
        running = background.submit(parallel, [delayed(do)(number) for number in range(len(items))])
        try:
            while not wait([running], POLL_SECONDS).done:
                show()
            running.result()
        finally:
            stopped.set()
    show()
    return [outcomes[number] for number in range(len(items))]
