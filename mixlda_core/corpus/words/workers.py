"""Find words on several cores. Half of the work holds Python's lock, so a large job takes processes."""

import multiprocessing
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import TypeVar

from mixlda_core.support.threads import core_count

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

#: More would wait for the parent, which repairs hyphens and merges the spellings.
_MOST_WORKERS = 4


def map_in_order(work: Callable[[Item], Outcome], items: Iterable[Item], *, large: bool) -> Generator[Outcome]:
    """Yield `work` of each item in order: from worker processes if the job is `large` enough, else from two threads.

    Loky neither forks a threaded parent nor runs the main script again, so any caller is safe. The pool is
    private and short-lived: cancelling it stops nobody else's work, and its memory is returned.
    """
    workers = min(core_count(), _MOST_WORKERS if large else 2)
    if workers == 1:
        yield from map(work, items)
        return
    executor: Callable[[int], Executor] = ThreadPoolExecutor
    if large and not multiprocessing.current_process().daemon:
        from joblib.externals.loky import ProcessPoolExecutor

        executor = ProcessPoolExecutor

    with executor(workers) as pool:
        pending: deque[Future[Outcome]] = deque()
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
