"""Plan the runs that a comparison is made of."""

import math
from dataclasses import dataclass, field, replace
from itertools import product
from numbers import Integral, Real
from typing import Any

from mixlda_core.comparison.split import HELD_OUT
from mixlda_core.gibbs.settings import MAX_SEED, MODEL_TITLES, Settings
from mixlda_core.support.errors import InputError

#: The most runs in one comparison.
MAX_RUNS = 2000


@dataclass(frozen=True)
class Cell:
    """One run: its settings, the `split_corpus` arguments that choose its text, and whether its topics are checked."""

    settings: Settings
    split: int
    held_out: float
    size: float
    checked: bool = False


@dataclass(frozen=True, kw_only=True)
class Grid:
    """Every combination of the lists below, repeated over seeds. An empty list takes the value in `settings`.

    Attributes:
        settings: What all runs share. The default starts at random, so that the models differ in π alone.
        models: Model codes.
        topics: Numbers of topics.
        embeddings: Names of sources of vectors.
        dimensions: Numbers of dimensions.
        sizes: Shares of the training passages, for a learning curve.
        seeds: How many seeds, counting up from `settings.seed`. Each has a held-out split of its own.
        held_out: The share of the works that is held out, unless a reference corpus is given.
    """

    settings: Settings = field(default_factory=lambda: Settings(preset="random"))
    models: tuple[str, ...] = tuple(MODEL_TITLES)
    topics: tuple[int, ...] = ()
    embeddings: tuple[str, ...] = ()
    dimensions: tuple[int, ...] = ()
    sizes: tuple[float, ...] = (1.0,)
    seeds: int = 5
    held_out: float = HELD_OUT

    def __post_init__(self) -> None:
        for name in ("models", "topics", "embeddings", "dimensions"):
            setting = "model" if name == "models" else name
            given = getattr(self, name)
            values: list[Any] = [given] if isinstance(given, str | Integral) else list(given)
            checked = [replace(self.settings, **{setting: value}) for value in values] or [self.settings]
            object.__setattr__(self, name, tuple(dict.fromkeys(getattr(each, setting) for each in checked)))
        for size in self.sizes:
            if not (isinstance(size, Real) and 0 < float(size) <= 1):
                raise InputError(f"A size is a share of the corpus, above 0 and at most 1, not {size}.")
        object.__setattr__(self, "sizes", tuple(sorted(set(map(float, self.sizes)), reverse=True)) or (1.0,))
        if not 0.05 <= self.held_out <= 0.9:
            raise InputError(f"Hold out a share from 0.05 to 0.9, not {self.held_out}.")
        if not isinstance(self.seeds, Integral) or self.seeds < 1:
            raise InputError(f"Set seeds to a whole number, 1 or more, not {self.seeds}.")
        if self.run_count > MAX_RUNS:
            raise InputError(
                f"This comparison has {self.run_count:,} runs, and the limit is {MAX_RUNS:,}. "
                "Ask for fewer seeds, models, numbers of topics, embeddings or sizes."
            )

    def _uses_vectors(self, model: str) -> bool:
        return replace(self.settings, model=model).needs_embeddings

    @property
    def sources(self) -> tuple[str, ...]:
        """The `embeddings` that some run needs."""
        return self.embeddings if any(map(self._uses_vectors, self.models)) else ()

    @property
    def checks_topics(self) -> bool:
        """Whether each run's topics are checked. That doubles its time, and is for choosing among numbers of topics."""
        return len(self.topics) > 1

    @property
    def run_count(self) -> int:
        """The number of runs in the grid."""
        variants = len(self.embeddings) * len(self.dimensions)
        models = sum(variants if self._uses_vectors(model) else 1 for model in self.models)
        return math.prod([models, len(self.topics), len(self.sizes), self.seeds])

    def cells(self) -> list[Cell]:
        """List the runs, with those that share text and vectors together. One without vectors is run once."""
        shared = self.settings.resolved()
        cells = []
        seeds = [(shared.seed + number) % (MAX_SEED + 1) for number in range(self.seeds)]
        for seed, size, source, dimensions, topics, model in product(
            seeds, self.sizes, self.embeddings, self.dimensions, self.topics, self.models
        ):
            settings = replace(shared, model=model, topics=topics, seed=seed)
            if settings.needs_embeddings:
                settings = replace(settings, embeddings=source, dimensions=dimensions)
            else:
                settings = replace(settings, embeddings=Settings.embeddings, dimensions=Settings.dimensions)
            cells.append(Cell(settings, seed, self.held_out, size, self.checks_topics))
        return list(dict.fromkeys(cells))
