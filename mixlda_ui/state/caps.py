"""The limits on what one visitor to a classroom may take of the teacher's laptop."""

from mixlda_core.corpus import Corpus
from mixlda_core.gibbs.budget import cell_count
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import rough_duration

VISITORS = 100
IDLE_SECONDS = 2 * 3600
#: For one file, and for all of a visitor's uploads together.
UPLOAD_MEGABYTES, ALL_UPLOADS_MEGABYTES = 50, 200
PROJECT_MEGABYTES = 300
RUNS_AT_ONCE = 2
RUN_SECONDS = 180
#: (words + passages) × topics, summed over the models that are in memory at once: about 200 MB.
RUN_CELLS = 3_000_000

READING = limits.Limits(
    files=5_000,
    file_bytes=60 * limits.MEGABYTE,
    total_bytes=200 * limits.MEGABYTE,
    cells=2_000_000,
    documents=50_000,
    characters=20_000_000,
    words=3_000_000,
    passages=50_000,
    pages=2_000,
)


def check_run(corpus: Corpus, topics: int, seconds: float) -> None:
    """Refuse a run that would take more memory or time than a classroom allows."""
    if cell_count(corpus, topics) > RUN_CELLS:
        raise InputError(
            f"In a classroom a run may have {RUN_CELLS:,} for (words + passages) × topics, and this one has "
            f"{cell_count(corpus, topics):,}. Ask for fewer topics, or raise the minimum count."
        )
    if seconds > RUN_SECONDS:
        raise InputError(
            f"In a classroom a run may take {RUN_SECONDS // 60} minutes, and this one would take "
            f"{rough_duration(seconds)}. Ask for fewer sweeps, topics or seeds, or use the fast engine."
        )
