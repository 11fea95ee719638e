"""Keep finished cells as JSON files, named by a hash of all that decides their outcome."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path

import numpy as np

from mixlda_core.comparison.plan import Cell
from mixlda_core.comparison.trials import Outcome, Trials
from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.thinning import corpus_works
from mixlda_core.embeddings.records import WordVectors
from mixlda_core.support.errors import InputError
from mixlda_core.support.saving import replacing, sweep_partials
from mixlda_core.support.version import __version__


def _digest(*parts: object) -> str:
    whole = hashlib.sha256()
    for part in parts:
        data = part.tobytes() if isinstance(part, np.ndarray) else json.dumps(part).encode()
        whole.update(hashlib.sha256(data).digest())
    return whole.hexdigest()


def _of_corpus(corpus: Corpus) -> str:
    return _digest(
        corpus.languages, corpus.vocabulary, corpus.word_language, corpus.token_word,
        corpus.passage_offsets, corpus.passage_document, corpus.min_count,
        corpus.rare_vocabulary, corpus.rare_language, corpus.rare_tokens,
        asdict(corpus.options), corpus_works(corpus).of_document,
    )  # fmt: skip


def _of_vectors(vectors: WordVectors) -> str:
    keys = sorted(vectors.rows)
    return _digest(keys, vectors.look_up(keys), vectors.encodings and vectors.encodings.matrix)


class Store:
    """The finished cells of one corpus, reference and set of vectors. With no folder, nothing is kept."""

    def __init__(self, folder: Path | None, trials: Trials) -> None:
        self._folder = folder
        if folder:
            self._texts = [corpus and _of_corpus(corpus) for corpus in (trials.corpus, trials.reference)]
            self._vectors = {name: each and _of_vectors(each) for name, each in trials.vectors.items()}
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                cause = f"Runs cannot be kept in {folder} ({error.strerror})."
                raise InputError(f"{cause} Choose another folder.") from None
            sweep_partials(folder)

    def _name(self, cell: Cell) -> str:
        vectors = self._vectors[cell.settings.embeddings] if cell.settings.needs_embeddings else None
        return _digest(__version__, self._texts, vectors, asdict(cell))[:32] + ".json"

    def load(self, cell: Cell) -> Outcome | None:
        """Return a kept outcome; None if the cell has not been run, or its file is damaged."""
        if not self._folder:
            return None
        try:
            kept = json.loads((self._folder / self._name(cell)).read_bytes())
            return Outcome(**kept["outcome"]) if kept["check"] == _digest(kept["outcome"]) else None
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def save(self, cell: Cell, outcome: Outcome) -> None:
        """Keep a cell, whole or not at all. A failed one is not kept, so that it is tried again."""
        if not self._folder or outcome.error:
            return
        kept = {"cell": asdict(cell), "outcome": vars(outcome), "check": _digest(vars(outcome))}
        with replacing(self._folder / self._name(cell)) as file:
            file.write(json.dumps(kept).encode())
