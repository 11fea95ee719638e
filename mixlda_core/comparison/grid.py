"""Run a grid, and make the tables of its runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from mixlda_core.analysis.topics.matching import TopicProfiles, kept_words
from mixlda_core.analysis.topics.side_by_side import TopicListing, matched_table
from mixlda_core.comparison.cluster import run_on_cluster
from mixlda_core.comparison.plan import Cell, Grid
from mixlda_core.comparison.scores import SAME_WORDS
from mixlda_core.comparison.split import check_reference, describe_split, reference_name
from mixlda_core.comparison.store import Store
from mixlda_core.comparison.trials import Outcome, Trials
from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.records import WordVectors
from mixlda_core.fitting.pool import finished_phrase, job_count, map_in_threads
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress, silent

#: The columns that tell one setting from another. Its runs differ in the seed alone.
SETTING = ["model", "topics", "embeddings", "dimensions", "size"]
#: Stability compares each run with the runs of its setting whose seeds are at most this far off.
_NEIGHBOURS = 9


@dataclass(frozen=True, eq=False)
class Comparison:
    """A finished grid.

    Attributes:
        runs: A row for each finished run: model, topics, seed, npmi, diversity, seconds, embeddings,
            dimensions, size, the measures of `score_table`, dimensions_kept, passages, tokens,
            stability, sound_topics, reference and holding_topics.
        failures: A row for each failed run, with its `error`.
        side_by_side: The first seed's topics, matched across the models, as in `side_by_side`.
            It is for the first of the grid's topics, embeddings and dimensions, at the largest size.
        note: What the scores were measured against, in plain sentences.
        reused: How many runs were found in the folder.
    """

    grid: Grid
    runs: pd.DataFrame = field(repr=False)
    failures: pd.DataFrame = field(repr=False)
    side_by_side: pd.DataFrame = field(repr=False)
    note: str
    reused: int


def run_grid(
    corpus: Corpus,
    grid: Grid,
    vectors: Mapping[str, WordVectors | None],
    progress: Progress = silent,
    *,
    reference: Corpus | None = None,
    folder: Path | str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Comparison:
    """Fit and score every run of the grid. A run that fails is listed; `InputError` is raised if all do.

    Args:
        vectors: For each name in `grid.sources`, what `load_vectors` gave: None learns them from the corpus.
        progress: Called in the caller's thread. It may block to pause local runs, or raise to cancel.
        reference: Text to score against (see `corpus.prepare_like`); then nothing is held out.
        folder: Where finished runs are kept, and looked for.
        jobs: Runs at a time; by default one for each core.
        scheduler: The address of a Dask scheduler, to run there instead.
    """
    threads = job_count(jobs)
    check_reference(corpus, reference)
    for source in set(grid.sources) - set(vectors):
        raise InputError(f"No vectors were given for the embeddings '{source}'.")
    progress(0, "Looking for finished runs")
    trials = Trials(corpus, {source: vectors[source] for source in grid.sources}, reference)
    store = Store(Path(folder) if folder else None, trials)
    cells = grid.cells()
    outcomes = {cell: outcome for cell in cells if (outcome := store.load(cell))}
    reused = len(outcomes)
    left = [cell for cell in cells if cell not in outcomes]

    def keep(cell: Cell, outcome: Outcome) -> None:
        store.save(cell, outcome)
        outcomes[cell] = outcome

    def overall(share: float, phrase: str) -> None:
        phrase = finished_phrase(len(outcomes), len(cells)) if reused and share else phrase
        progress((reused + share * len(left)) / len(cells), phrase)

    if scheduler and left:
        run_on_cluster(scheduler, trials, left, keep, overall)
    elif left:
        order = _staggered(left, threads)
        map_in_threads(lambda cell, report: keep(cell, trials.run(cell, report)), order, threads, overall)
    finished = {cell: outcomes[cell] for cell in cells if not outcomes[cell].error}
    if not finished:
        raise InputError(f"No run finished. {outcomes[cells[0]].error}")
    failed = [{**_describe(cell), "error": outcomes[cell].error} for cell in cells if cell not in finished]
    return Comparison(
        grid,
        _runs(finished, reference_name(reference)),
        pd.DataFrame(failed, columns=[*_describe(cells[0]), "error"]).astype({"dimensions": "Int64"}),
        _side_by_side(finished),
        describe_split(corpus, grid.held_out, reference),
        reused,
    )


def _staggered(cells: Sequence[Cell], threads: int) -> list[Cell]:
    """Start the first cell on each text early, so that no thread waits while another prepares that text."""
    turns: dict[tuple[int, float], int] = {}
    places = {}
    for cell in cells:
        text = (cell.split, cell.size)
        head_start = 0 if text in turns else min(threads, 4) - 0.5
        places[cell] = turns.setdefault(text, len(turns)) - head_start
    return sorted(cells, key=places.__getitem__)


def _describe(cell: Cell) -> dict[str, object]:
    settings = cell.settings
    return {
        "model": settings.model,
        "topics": settings.topics,
        "seed": settings.seed,
        "embeddings": settings.embeddings if settings.needs_embeddings else "",
        "dimensions": settings.dimensions if settings.needs_embeddings else None,
        "size": cell.size,
    }


def _runs(finished: Mapping[Cell, Outcome], reference: str) -> pd.DataFrame:
    outcomes = list(finished.values())
    scores = pd.DataFrame([outcome.scores for outcome in outcomes], dtype=float)
    runs = pd.DataFrame(map(_describe, finished)).join(scores)
    whole = ["dimensions", "similar_word_topics", "dimensions_kept", "passages", "tokens", "holding_topics"]
    runs = runs.astype(dict.fromkeys(whole, "Int64"))
    runs["stability"] = runs["sound_topics"] = np.nan
    for _, group in runs.groupby(SETTING, dropna=False):
        runs.loc[group.index, ["stability", "sound_topics"]] = _across_seeds([outcomes[row] for row in group.index])
    first = ["model", "topics", "seed", "npmi", "diversity", "seconds"]
    last = ["reference", "holding_topics"]
    between = [column for column in runs if column not in first + last]
    return runs.assign(reference=reference)[first + between + last]


def _across_seeds(outcomes: Sequence[Outcome]) -> list[tuple[float, float]]:
    """Find each run's stability, and its sound topics: those that are promising and recur under other seeds."""
    tops = [_top_words(outcome) for outcome in outcomes]
    found = []
    for run, (own, outcome) in enumerate(zip(tops, outcomes, strict=True)):
        others = tops[max(run - _NEIGHBOURS, 0) : run] + tops[run + 1 : run + 1 + _NEIGHBOURS]
        kept = np.mean([kept_words(own, other) for other in others], axis=0) if others else np.array(np.nan)
        found.append((kept.mean(), float(np.sum(outcome.promising & ~(kept < SAME_WORDS)))))
    return found


def _top_words(outcome: Outcome) -> list[list[str]]:
    """List each topic's words in all its languages."""
    return [
        [f"{code}:{word}" for code, topics in outcome.words.items() for word in topics[topic]]
        for topic in range(len(outcome.shares))
    ]


def _side_by_side(finished: Mapping[Cell, Outcome]) -> pd.DataFrame:
    first = next(iter(finished))
    listings: dict[str, TopicListing] = {}
    for cell, outcome in finished.items():
        alike = (cell.split, cell.size, cell.settings.topics) == (
            first.split,
            first.size,
            first.settings.topics,
        )
        if alike and cell.settings.model not in listings:
            shares = np.eye(len(outcome.shares))[outcome.main_topics]
            profiles = TopicProfiles(outcome.key_words, range(len(shares)), shares)
            listings[cell.settings.model] = TopicListing(profiles, outcome.words, outcome.shares)
    return matched_table(listings)
