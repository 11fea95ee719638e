"""From a corpus and settings to a model."""

from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.gibbs.sampler import Sampler
from mixlda_core.gibbs.settings import Settings
from mixlda_core.progress import Progress, silent


def start_sampler(
    corpus: Corpus, settings: Settings, embeddings: Embeddings | None = None, progress: Progress = silent
) -> Sampler:
    """A sampler at sweep 0. By default the vectors come from `settings.embeddings`."""
    return Sampler(corpus, settings, embeddings=embeddings, progress=progress)
