"""One visitor's corpus, settings, runs and model. It survives page switches and refreshes."""

import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from mixlda_core.corpus import Corpus
from mixlda_core.gibbs.budget import most_topics
from mixlda_core.gibbs.settings import Settings
from mixlda_core.model.annotations import Annotations
from mixlda_core.model.result import Result
from mixlda_core.projects.manifest import within_limit
from mixlda_core.projects.store import ProjectStore, data_folder
from mixlda_core.reading.options import Input, ReadOptions
from mixlda_core.reading.records import Collection
from mixlda_core.reading.survey import Survey
from mixlda_core.runs.queue import Queue
from mixlda_core.runs.run import Run
from mixlda_core.stream.settings import StreamSettings
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError
from mixlda_ui.state import caps
from mixlda_ui.state.vectors import VectorSources

#: The names of the runs that make the corpus, a Gibbs model and a stream.
LOADING, TRAINING, STREAMING = "loading", "training", "streaming"


@dataclass(frozen=True)
class Source:
    """The files last given, kept so that they can be read again in another way."""

    inputs: tuple[Input, ...]
    reading: ReadOptions
    survey: Survey
    is_loaded: bool = False


@dataclass(eq=False)
class Model:
    """A result and its step of a project. `key` is empty while it is unsaved, and `problem` then says why."""

    result: Result
    key: str = ""
    step: int = 1
    problem: str = ""

    @property
    def name(self) -> str:
        """The project's name."""
        return self.result.annotations.name


class Workspace:
    """All that one visitor is working on: a corpus, settings, background runs and the current model.

    `store` is the user's own; a visitor to a classroom has none, and gets a temporary one and caps.

    Attributes:
        sample: The name of the sample that `corpus` is made from, if it is.
        reference: Texts for comparisons to be scored against.
    """

    def __init__(self, queue: Queue, store: ProjectStore | None) -> None:
        self.in_class = store is None
        self.limits = caps.READING if self.in_class else limits.DEFAULT
        self.source: Source | None = None
        self.corpus: Corpus | None = None
        self.sample = ""
        self.reference: Collection | None = None
        self.settings = Settings()
        self.stream_settings = StreamSettings()
        self.vectors = VectorSources(may_download=not self.in_class)
        self.model: Model | None = None
        self.last_seen = 0.0
        self.store = store or ProjectStore(self.scratch / "projects", caps.PROJECT_MEGABYTES * limits.MEGABYTE)
        self._queue = queue
        self._uploaded = 0
        self._runs: dict[str, tuple[Run, object]] = {}
        self._lock = threading.RLock()

    @cached_property
    def scratch(self) -> Path:
        """A folder that lasts as long as the workspace."""
        return Path(tempfile.mkdtemp(prefix="mixlda-"))

    @property
    def jobs(self) -> int | None:
        """How many runs of one job may go at once: in a classroom one, and else as many as there are cores."""
        return 1 if self.in_class else None

    @property
    def grid_folder(self) -> Path:
        """The folder in which the runs of comparisons are saved."""
        return (self.scratch if self.in_class else data_folder()) / "comparisons"

    def start(self, name: str, work: Callable[[Run], Any], about: object = None, **controls: Any) -> Run:
        """Start work in place of any of that name. What is `about` a corpus or model is dropped with it."""
        with self._lock:
            self.dismiss(name)
            busy = sum(run.active for run, _ in self._runs.values())
            if self.in_class and busy >= caps.RUNS_AT_ONCE:
                work = _refuse_another
            run = Run(limits.within(self.limits)(work), self._queue, **controls)
            self._runs[name] = run, about
            return run

    def run(self, name: str) -> Run | None:
        """Return the run of this name, finished or not, or None if there is none."""
        run, _ = self._runs.get(name, (None, None))
        return run

    def dismiss(self, name: str) -> None:
        """Cancel the run of this name, if there is one, and forget it."""
        with self._lock:
            if name in self._runs:
                run, _ = self._runs.pop(name)
                run.cancel()

    @contextmanager
    def changed_by(self, run: Run) -> Iterator[None]:
        """Hold the lock while a run changes the workspace.

        A run that was cancelled ends here, and none is cancelled halfway.
        """
        with self._lock:
            run.end_if_cancelled()
            yield

    def _dismiss_outdated(self) -> None:
        with self._lock:
            for name, (_, about) in list(self._runs.items()):
                if about is not None and about is not self.corpus and about is not self.model:
                    self.dismiss(name)

    def adopt_corpus(self, corpus: Corpus, sample: str = "", topics: int | None = None) -> None:
        """Make a corpus the current one, and dismiss the runs about the one before.

        Other documents bring a number of topics that suits them. Seeded themes stay, but not for another sample.
        """
        if not self.corpus or corpus.documents is not self.corpus.documents:
            themes = () if self.corpus and sample not in ("", self.sample) else self.settings.themes
            topics = max(topics or _first_guess(corpus), len(themes))
            self.settings = replace(self.settings, topics=topics, themes=themes)
            self.sample = sample
        self.corpus = corpus
        self._dismiss_outdated()

    def adopt_model(self, model: Model) -> None:
        """Make a model the current one, and dismiss the runs about the one before."""
        self.model = model
        self._dismiss_outdated()

    def save(self, model: Model, parent: Model | None = None, change: str = "") -> None:
        """Save as a step after its `parent`, or as a new project. A failure leaves the model with its `problem`."""
        try:
            if parent and parent.key and self.store.path(parent.key).exists():
                manifest = self.store.add_step(parent.key, model.result, parent.step, change)
                model.key = parent.key
                model.step = manifest.current
            else:
                model.key = self.store.add(model.result)
                model.step = 1
            model.problem = ""
        except InputError as error:
            model.key = ""
            model.problem = str(error)

    def annotate(self, model: Model, change: Callable[[Annotations], Annotations]) -> None:
        """Change a project's annotations, and take in what other windows have saved."""
        with self._lock:
            annotations = within_limit(change(model.result.annotations))
            try:
                if model.key:
                    annotations = self.store.annotate(model.key, change)
            except InputError as error:
                model.key = ""
                model.problem = str(error)
            model.result = model.result.with_annotations(annotations)

    def change_note(self, model: Model, topic: int, **changes: Any) -> None:
        """Change one topic's `label`, `note` or `hidden`. It is that topic's in every step, whichever is current."""
        self.annotate(model, lambda annotations: annotations.with_note(model.result.topics, topic, **changes))

    def refresh(self, model: Model) -> None:
        """Take in the annotations that other windows have saved."""
        with self._lock, suppress(InputError):
            if model.key:
                model.result = model.result.with_annotations(self.store.manifest(model.key).annotations)

    def check_run(self, corpus: Corpus, topics: int, seconds: float) -> None:
        """Refuse a run that is beyond a classroom's caps. Outside a classroom there are none."""
        if self.in_class:
            caps.check_run(corpus, topics, seconds)

    def count_upload(self, size: int) -> None:
        """Add so many bytes to what the visitor has uploaded, or refuse them if that passes the classroom's cap."""
        if self._uploaded + size > caps.ALL_UPLOADS_MEGABYTES * limits.MEGABYTE:
            raise InputError(f"In a classroom each visitor may upload {caps.ALL_UPLOADS_MEGABYTES} MB in all.")
        self._uploaded += size

    def close(self) -> None:
        """Cancel all runs, wait a little for them to end, and delete the scratch folder."""
        runs = [run for run, _ in self._runs.values()]
        for name in list(self._runs):
            self.dismiss(name)
        for run in runs:
            run.settle(5)
        if "scratch" in vars(self):
            shutil.rmtree(self.scratch, ignore_errors=True)


def _first_guess(corpus: Corpus) -> int:
    """Choose a number of topics to start with: the default, or fewer for under a thousand passages."""
    by_size = round((0.4 * corpus.passage_count) ** 0.5)
    return max(min(by_size, Settings.topics, most_topics(corpus)), 2)


def _refuse_another(_: Run) -> None:
    raise InputError(f"In a classroom each visitor has {caps.RUNS_AT_ONCE} runs at a time. Stop one, or let it end.")
