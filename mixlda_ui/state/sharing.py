"""Share one fit among a classroom's like requests: the same texts, settings and seed give the same topics.

Only fits of a corpus that the whole room has are shared, as they come from the sampler. A `Result` is frozen, so
a visitor's labels and further steps are on copies of their own.
"""

import threading
from collections.abc import Callable
from weakref import WeakSet

from mixlda_core.corpus import Corpus
from mixlda_core.embeddings.sources import SOURCE_TITLES
from mixlda_core.gibbs.settings import Settings
from mixlda_core.model.result import Result
from mixlda_core.runs.run import Run

_CACHE_SIZE = 3
_Request = tuple[Corpus, Settings]


def _is_hurrying(run: Run) -> bool:
    return run.active and not (run.paused or run.pace or run.stopped)


class SharedFits:
    """A cache of the latest finished fits, and the runs that are making others.

    `corpora` are those that the whole room has: the samples and the teacher's.
    """

    def __init__(self) -> None:
        self.corpora: WeakSet[Corpus] = WeakSet()
        self._done: dict[_Request, Result] = {}
        self._fitting: dict[_Request, Run] = {}
        self._lock = threading.Lock()

    def fit(self, corpus: Corpus, settings: Settings, run: Run, work: Callable[[], Result]) -> Result:
        """Return the cached result of a like request, wait for a like run, or else do the `work`.

        Nobody waits for a run that its owner slows, pauses or stops.
        """
        if corpus not in self.corpora or settings.embeddings not in SOURCE_TITLES:
            return work()
        request = corpus, settings
        while True:
            with self._lock:
                if result := self._done.get(request):
                    return result
                leader = self._fitting.get(request)
                if not leader or not _is_hurrying(leader):
                    self._fitting[request] = run
                    break
            self._follow(request, leader, run)
        try:
            result = work()
            if not run.stopped:
                with self._lock:
                    entries = [*self._done.items(), (request, result)]
                    self._done = dict(entries[-_CACHE_SIZE:])
            return result
        finally:
            with self._lock:
                if self._fitting.get(request) is run:
                    del self._fitting[request]

    def _follow(self, request: _Request, leader: Run, run: Run) -> None:
        run.follow(leader, lambda: self._fitting.get(request) is leader and _is_hurrying(leader))


shared_fits = SharedFits()
