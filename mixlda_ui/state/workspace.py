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

from mixlda_core.corpus import Corpus, CorpusOptions
from mixlda_core.gibbs.budget import most_topics
from mixlda_core.gibbs.settings import Settings
from mixlda_core.model.annotations import Annotations
from mixlda_core.model.result import Result
from mixlda_core.projects.manifest import within_limit
from mixlda_core.projects.store import ProjectStore, data_folder
from mixlda_core.reading.records import Collection
from mixlda_core.reading.survey import Survey
from mixlda_core.runs.queue import Queue
from mixlda_core.runs.run import Run
from mixlda_core.stream.settings import StreamSettings
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError
from mixlda_ui.state import caps
from mixlda_ui.state.sources import Loaded, Sources
from mixlda_ui.state.vectors import VectorSources

#: The names of the runs that make the corpus, a Gibbs model and a stream.
LOADING, TRAINING, STREAMING = "loading", "training", "streaming"
#: The run that checks the current model's topics. The user did not ask for it, so no cap counts it.
CHECKING = "checking"


@dataclass(frozen=True)
class Replaced:
    """The user's own texts that another corpus took the place of, kept so that they can go back to them."""

    name: str
    sources: Sources
    word_choices: CorpusOptions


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
        sources, word_choices: What the user has asked for, which `corpus` follows as soon as it can.
        survey: The files and tables among `sources`, known even if they could not be read.
        loaded: What `corpus` was read from.
        corpus_number: Counts the corpora, so that a browser tab can tell when its view is about one that has gone.
        latest_view: The view of the tab that was drawn last, from which a reloaded or new tab starts.
        reference: Texts for comparisons to be scored against.
    """

    def __init__(self, queue: Queue, store: ProjectStore | None) -> None:
        self.in_class = store is None
        self.limits = caps.READING if self.in_class else limits.DEFAULT
        self.sources = Sources()
        self.word_choices = CorpusOptions()
        self.survey = Survey()
        self.loaded: Loaded | None = None
        self.corpus: Corpus | None = None
        self.corpus_number = 0
        self.replaced: Replaced | None = None
        self.settings = Settings()
        self.latest_view: dict[str, Any] = {}
        self.model: Model | None = None
        self.last_seen = 0.0
        self.store = store or ProjectStore(self.scratch / "projects", caps.PROJECT_MEGABYTES * limits.MEGABYTE)
        self._queue = queue
        self._uploaded = 0
        self._runs: dict[str, tuple[Run, object]] = {}
        self._lock = threading.RLock()
        self._forget_corpus()

    @property
    def sample(self) -> str:
        """The name of the sample that `corpus` is made from, if it is all of one."""
        sources = self.loaded.sources if self.loaded else Sources()
        return sources.sample if sources.reading == Sources().reading else ""

    @property
    def has_unread_changes(self) -> bool:
        """Whether the user has asked for sources or words that `corpus` does not have, or not yet."""
        if not (self.loaded and self.corpus):
            return self.sources.has_texts
        return self.sources != self.loaded.sources or self.word_choices != self.corpus.options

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

    def start(
        self, name: str, work: Callable[[Run], Any], about: object = None, queue: Queue | None = None, **controls: Any
    ) -> Run:
        """Start work in place of any of that name. What is `about` a corpus or model is dropped with it."""
        with self._lock:
            self.dismiss(name)
            busy = sum(run.active for other, (run, _) in self._runs.items() if other != CHECKING)
            if self.in_class and name != CHECKING and busy >= caps.RUNS_AT_ONCE:
                work = _refuse_another
            run = Run(limits.within(self.limits)(work), queue or self._queue, **controls)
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

    def ask_for(self, sources: Sources) -> None:
        """Record the sources that the corpus is to be read from. Another corpus starts with no choices about words."""
        with self._lock:
            if sources.identity is not self.sources.identity:
                self.word_choices = CorpusOptions()
            self.sources = sources

    def _forget_corpus(self, by: Run | None = None) -> None:
        """Drop all that is about one corpus, and cancel every run but the one `by` which this is done.

        Whatever is about one corpus is given its first value here and nowhere else. A saved model stays in Projects.
        """
        for name, (run, _) in list(self._runs.items()):
            if run is not by:
                self.dismiss(name)
        if self.loaded and self.corpus and self.loaded.sources.inputs:
            self.replaced = Replaced(self.corpus.collection.name, self.loaded.sources, self.corpus.options)
        if self.model and self.model.key:
            self.model = None
        self.corpus = None
        self.loaded = None
        self.corpus_number += 1
        self.reference: Collection | None = None
        self.vectors = VectorSources(may_download=not self.in_class)
        self.stream_settings = StreamSettings()
        self._suggested_topics = Settings.topics
        self.settings = replace(self.settings, themes=(), embeddings=Settings.embeddings, topics=Settings.topics)

    def start_afresh(self) -> None:
        """Let the corpus go, with its sources and all that is about it."""
        with self._lock:
            self._forget_corpus()
            self.ask_for(Sources())
            self.survey = Survey()

    def adopt_corpus(
        self, corpus: Corpus, loaded: Loaded | None = None, topics: int | None = None, by: Run | None = None
    ) -> None:
        """Make a corpus the current one, and dismiss the runs about the one before.

        `loaded` says what it was read from; without that, it is the present documents or else another corpus. The
        number of topics follows the corpus, or `topics`, until the user chooses one or fits a model.
        """
        with self._lock:
            is_present = has_same_documents(self.corpus, corpus) if self.corpus else bool(self.loaded)
            if not (loaded or is_present):
                loaded = Loaded.of(corpus.collection)
            if loaded:
                self.adopt_sources(loaded, by)
            if self.settings.topics == self._suggested_topics:
                self._suggested_topics = max(topics or _first_guess(corpus), len(self.settings.themes))
                self.settings = replace(self.settings, topics=self._suggested_topics)
            self.corpus = corpus
            self.word_choices = corpus.options
            self._dismiss_outdated()

    def adopt_sources(self, loaded: Loaded, by: Run | None = None) -> None:
        """Record what the corpus is read from. If that is another corpus, all that was about the last one goes."""
        with self._lock:
            if self.loaded and self.loaded.sources.identity is not loaded.sources.identity:
                self._forget_corpus(by)
            if self.replaced and self.replaced.sources.inputs == loaded.sources.inputs:
                self.replaced = None
            self.loaded = loaded
            self.sources = loaded.sources
            self.survey = loaded.survey

    def adopt_model(self, model: Model) -> None:
        """Make a model the current one, and dismiss the runs about the one before."""
        self.model = model
        self._suggested_topics = 0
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


def has_same_documents(one: Corpus, other: Corpus) -> bool:
    """Tell whether two corpora have the same texts under the same ids, in any order."""
    if one.documents is other.documents:
        return True
    return {each.id: each.text for each in one.documents} == {each.id: each.text for each in other.documents}


def _first_guess(corpus: Corpus) -> int:
    """Choose a number of topics to start with: the default, or fewer for under a thousand passages."""
    by_size = round((0.4 * corpus.passage_count) ** 0.5)
    return max(min(by_size, Settings.topics, most_topics(corpus)), 2)


def _refuse_another(_: Run) -> None:
    raise InputError(f"In a classroom each visitor has {caps.RUNS_AT_ONCE} runs at a time. Stop one, or let it end.")
