"""Finding words on several cores. The work holds Python's lock, so it takes processes and not threads."""

import multiprocessing
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from typing import TypeVar

from mixlda_core.support.threads import core_count

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

#: More would wait for the parent, which repairs hyphens and merges the spellings.
_MOST_WORKERS = 4


def map_in_order(work: Callable[[Item], Outcome], items: Iterable[Item], *, large: bool) -> Generator[Outcome]:
    """Yield `work` of each item in order, from worker processes if the job is `large` enough to repay them.

    Loky neither forks a threaded parent nor runs the main script again, so any caller is safe. The pool is
    private and short-lived: cancelling it stops nobody else's work, and its memory is returned.
    """
    workers = min(core_count(), _MOST_WORKERS)
    if not large or workers == 1 or multiprocessing.current_process().daemon:
        yield from map(work, items)
        return
    from joblib.externals.loky import ProcessPoolExecutor

    with ProcessPoolExecutor(workers) as pool:
        pending: deque[Future[Outcome]] = deque()
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
