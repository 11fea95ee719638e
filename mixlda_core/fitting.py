"""From a corpus and settings to a model."""

from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.gibbs.sampler import Sampler
from mixlda_core.gibbs.settings import Settings
from mixlda_core.progress import Progress, silent


def start_sampler(
    corpus: Corpus,
    settings: Settings,
    embeddings: Embeddings | None = None,
    progress: Progress = silent,
    *,
    jobs: int | None = None,
) -> Sampler:
    """A sampler at sweep 0. By default the vectors come from `settings.embeddings`.

    Any `settings.consensus_runs` are done first, `jobs` at a time (by default, all cores).
    """
    if settings.consensus_runs > 1:
        # Imported here, so that a single run does not wait for pandas and joblib to load.
        from mixlda_core.comparison.consensus import consensus_sampler

        return consensus_sampler(corpus, settings, embeddings, progress, jobs=jobs)
    return Sampler(corpus, settings, embeddings=embeddings, progress=progress)
