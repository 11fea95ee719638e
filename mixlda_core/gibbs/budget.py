"""What a run will cost, and whether the corpus can bear it, before anything is allocated."""

from mixlda_core.corpus.records import Corpus
from mixlda_core.gibbs.settings import Settings
from mixlda_core.support.errors import InputError

#: The most (words + passages) × topics in one run; each such cell takes about 70 bytes.
MAX_CELLS = 60_000_000
#: The most topics × dimensions² in one run; each takes about 40 bytes.
MAX_GAUSSIAN_CELLS = 50_000_000
#: The most topics of all the runs together; every pair of them is compared.
MAX_POOLED_TOPICS = 8000


def most_topics(corpus: Corpus) -> int:
    """Return the most topics that a corpus can bear: each needs a word of its own and at least two tokens."""
    return min(len(corpus.vocabulary), corpus.token_count // 2)


def cell_count(corpus: Corpus, topics: int) -> int:
    """Count the cells of a run's two large tables: (words + passages) × topics."""
    return (len(corpus.vocabulary) + corpus.passage_count) * topics


def check_size(corpus: Corpus, settings: Settings) -> None:
    """Refuse a run that the corpus is too small for, or that would not fit in a laptop's memory."""
    if settings.topics > most_topics(corpus):
        fewer = f"Ask for {most_topics(corpus)} topics or fewer, add" if most_topics(corpus) > 1 else "Add"
        raise InputError(
            f"{settings.topics} topics are more than this corpus can bear: it has "
            f"{corpus.token_count:,} tokens of {len(corpus.vocabulary):,} words. "
            f"{fewer} texts, or lower the minimum count."
        )
    if cell_count(corpus, settings.topics) > MAX_CELLS:
        raise InputError(
            f"This run is past the limit of {MAX_CELLS:,} for (words + passages) × topics. Ask for "
            f"{MAX_CELLS // cell_count(corpus, 1)} topics or fewer, longer passages "
            "or a higher minimum count."
        )
    if settings.model != "disc" and settings.topics * settings.dimensions**2 > MAX_GAUSSIAN_CELLS:
        raise InputError(
            f"This run is past the limit of {MAX_GAUSSIAN_CELLS:,} for topics × dimensions². Lower either."
        )


def check_consensus(corpus: Corpus, settings: Settings) -> None:
    """Refuse a consensus of more runs than can be compared in a laptop's memory."""
    most = min(MAX_POOLED_TOPICS // settings.topics, 4 * MAX_CELLS // cell_count(corpus, settings.topics))
    if settings.consensus_runs > max(most, 1):
        raise InputError(f"At this size a consensus has {most} runs at most. Ask for fewer runs or fewer topics.")


def estimate_seconds(corpus: Corpus, settings: Settings) -> float:
    """Estimate the time of a run on one laptop core, good to about a factor of two."""
    tokens = corpus.token_count
    topics = settings.topics
    dimensions = settings.dimensions
    cells = len(corpus.vocabulary) * topics
    if settings.model == "disc":
        nanoseconds = tokens * (25 + 0.5 * topics if settings.engine == "fast" else 20 + 6 * topics)
    elif settings.engine == "fast":
        refresh = cells * (40 + 0.05 * dimensions**2)
        nanoseconds = tokens * (30 + 1.2 * topics) + refresh / settings.refresh_interval
    else:
        nanoseconds = tokens * (topics + 6) * (150 + 20 * dimensions + 0.1 * dimensions**2)
    tracing = 3 * cells + 5 * tokens
    preparing = 1 + 2e-6 * tokens if settings.needs_embeddings else 0
    runs = 1 + settings.consensus_runs if settings.consensus_runs > 1 else 1
    return preparing + settings.planned_sweeps * (runs * nanoseconds + tracing) / 1e9
