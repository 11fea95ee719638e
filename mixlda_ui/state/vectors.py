"""Offer and cache the word vectors that a visitor may use.

A setting or a project names a source, and never opens a path.
"""

import threading
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from mixlda_core.corpus import Corpus
from mixlda_core.embeddings.automatic import fetch_suited_encoder, suited_encoder
from mixlda_core.embeddings.download import is_offline
from mixlda_core.embeddings.encoders import ENCODERS, Encoder
from mixlda_core.embeddings.records import Embeddings, Encodings, WordVectors
from mixlda_core.embeddings.sources import SOURCE_TITLES, choose_source, load_vectors, vectors_from_files
from mixlda_core.fitting import PreparedFit, prepare_fit
from mixlda_core.fitting.prepare import kept_vectors
from mixlda_core.gibbs.settings import Settings
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress
from mixlda_ui.state.downloads import download_answer

_CACHE_SIZE = 4
#: The latest vectors of each corpus that is still in use. A class shares its corpus, and so these.
_recent: WeakKeyDictionary[Corpus, dict[Hashable, "_Entry"]] = WeakKeyDictionary()
_lock = threading.Lock()


@dataclass
class _Entry:
    lock: threading.Lock = field(default_factory=threading.Lock)
    found: list[Any] = field(default_factory=list)


def _cached(corpus: Corpus, key: Hashable, work: Callable[[], Any], progress: Progress) -> Any:
    """Return the cached outcome of some work on a corpus, doing the work if need be.

    Whoever comes while another does the same work waits for it, and can be cancelled meanwhile.
    """
    with _lock:
        known = _recent.setdefault(corpus, {})
        entry = known.setdefault(key, _Entry())
        for old in list(known)[:-_CACHE_SIZE]:
            del known[old]
    while not entry.lock.acquire(timeout=0.2):
        progress(0, "Preparing the word embeddings")
    try:
        entry.found = entry.found or [work()]
        return entry.found[0]
    finally:
        entry.lock.release()


class VectorSources:
    """One visitor's sources of word vectors: the built-in ones, their files, and those kept in a project."""

    def __init__(self, may_download: bool) -> None:
        self._may_download = may_download
        self._files: dict[str, Mapping[str, Path]] = {}
        self._kept: dict[str, WordVectors] = {}
        self._encodings: Encodings | None = None

    def titles(self) -> dict[str, str]:
        """Return the title of each source that can be chosen, by its name."""
        titles = dict(SOURCE_TITLES)
        for source, encoder in ENCODERS.items():
            if encoder.is_downloaded:
                titles[source] = titles[source].removesuffix(" (one download)")
            elif not self._may_download:
                del titles[source]
        return (
            titles
            | {name: f"{kept.source} (from the project)" for name, kept in self._kept.items()}
            | {name: name for name in self._files}
        )

    def add_files(self, paths: Mapping[str, Path]) -> str:
        """Offer a file for each language code, and return the new source's name."""
        name = ", ".join(dict.fromkeys(path.name for path in paths.values()))
        name = f"{name} (file)" if name in SOURCE_TITLES else name
        self._files[name] = paths
        return name

    def add_kept(self, source: str, corpus: Corpus, embeddings: Embeddings | None) -> None:
        """Offer a project's encodings and the vectors that it keeps of a file, in place of the last project's."""
        self._encodings = embeddings.encodings if embeddings else None
        if embeddings and source not in SOURCE_TITLES:
            self._kept = {source: kept_vectors(corpus, embeddings)}

    def _missing_encoder(self, corpus: Corpus, settings: Settings) -> Encoder | None:
        """Return the encoder that "auto" would take for this fit, if it is not here and may be downloaded."""
        if not (self._may_download and settings.embeddings == "auto" and settings.is_guided) or is_offline():
            return None
        encoder = ENCODERS.get(suited_encoder(corpus))
        return encoder if encoder and not encoder.is_downloaded else None

    def encoder_to_offer(self, corpus: Corpus, settings: Settings) -> Encoder | None:
        """Return the encoder whose download the user should be asked about before this fit, if any."""
        encoder = self._missing_encoder(corpus, settings)
        return encoder if encoder and download_answer(encoder) is None else None

    def _identity(self, corpus: Corpus, source: str, guided: bool) -> Hashable:
        paths = self._files.get(source)
        if source not in self.titles() or (paths and not set(corpus.languages) <= set(paths)):
            raise InputError(f"The embeddings “{source}” are not at hand. Choose embeddings on the Train page.")
        if paths:
            return tuple(paths.items())
        source = choose_source(corpus, source, guided)
        return self._kept.get(source) or (source, source in ENCODERS and guided)

    def load(self, corpus: Corpus, source: str, progress: Progress, guided: bool = True) -> WordVectors | None:
        """Load a source's vectors for a corpus's words, or take them from the cache. "auto" downloads nothing."""

        def work() -> WordVectors | None:
            if source in self._files:
                return vectors_from_files(
                    corpus, {code: self._files[source][code] for code in corpus.languages}, progress
                )
            chosen = choose_source(corpus, source, guided)
            return self._kept.get(source) or load_vectors(
                corpus, chosen, progress, guided=guided, known=self._encodings
            )

        vectors: WordVectors | None = _cached(corpus, self._identity(corpus, source, guided), work, progress)
        if vectors and vectors.encodings:
            self._encodings = vectors.encodings
        return vectors

    def prepare_fit(self, corpus: Corpus, settings: Settings, progress: Progress) -> PreparedFit:
        """Prepare a fit with these sources, reusing the embeddings of a like one."""
        encoder = self._missing_encoder(corpus, settings)
        if encoder and download_answer(encoder):
            fetch_suited_encoder(corpus, progress)

        def cache(key: Hashable, make: Callable[[], Embeddings]) -> Embeddings:
            identity = self._identity(corpus, settings.embeddings, settings.is_guided)
            return _cached(corpus, (identity, settings.embeddings, key), make, progress)

        load = partial(self.load, guided=settings.is_guided)
        return prepare_fit(corpus, settings, progress=progress, load=load, cache=cache)
