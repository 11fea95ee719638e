"""Whether a corpus can bear a stream, before anything is allocated."""

from mixlda_core.gibbs.budget import MAX_CELLS, cell_count, most_topics
from mixlda_core.stream.schedule import Schedule
from mixlda_core.support.errors import InputError

#: The most batches × topics in one stream; each keeps ten top words, in about 400 bytes.
MAX_HISTORY_CELLS = 1_000_000


def check_size(schedule: Schedule, topics: int) -> None:
    """Refuse a stream that the corpus is too small for, or that would not fit in a laptop's memory."""
    corpus = schedule.corpus
    if topics > most_topics(corpus):
        fewer = f"Ask for {most_topics(corpus)} topics or fewer, or add" if most_topics(corpus) > 1 else "Add"
        raise InputError(
            f"{topics} topics are more than this corpus can bear: it has {corpus.token_count:,} tokens "
            f"of {len(corpus.vocabulary):,} words. {fewer} texts."
        )
    if cell_count(corpus, topics) > MAX_CELLS:
        raise InputError(
            f"This stream is past the limit of {MAX_CELLS:,} for (words + passages) × topics. Start one with "
            f"{MAX_CELLS // cell_count(corpus, 1)} topics or fewer, longer passages or fewer texts."
        )
    if schedule.batch_count * topics > MAX_HISTORY_CELLS:
        least = -(-len(schedule.passages) // (MAX_HISTORY_CELLS // topics))
        raise InputError(
            f"This stream is past the limit of {MAX_HISTORY_CELLS:,} for batches × topics. "
            f"Start one with batches of {least:,} passages or more, or with fewer topics."
        )
