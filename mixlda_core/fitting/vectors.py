"""From a corpus and settings to the embeddings of a run."""

from collections.abc import Callable
from dataclasses import replace

from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.subset import without_tokens
from mixlda_core.corpus.thinning import thinned_tokens
from mixlda_core.embeddings.prepare import prepare_embeddings
from mixlda_core.embeddings.records import Embeddings, WordVectors
from mixlda_core.embeddings.sources import SOURCE_TITLES, load_vectors
from mixlda_core.gibbs.settings import Settings
from mixlda_core.support.progress import Progress, silent

#: Gives the pretrained vectors of a named source for a corpus's words, or None to learn them from the corpus.
Loader = Callable[[Corpus, str, Progress], WordVectors | None]


def embeddings_for(
    corpus: Corpus, settings: Settings, load: Loader = load_vectors, progress: Progress = silent
) -> Embeddings | None:
    """None if the run needs none."""
    if not settings.needs_embeddings:
        return None
    progress(0, "Preparing the word embeddings")
    pretrained = load(corpus, settings.embeddings, progress)
    sampled = without_tokens(corpus, thinned_tokens(corpus, settings.has_common_topic))
    embeddings = prepare_embeddings(sampled, pretrained, settings.dimensions)
    return embeddings if settings.embeddings in SOURCE_TITLES else replace(embeddings, from_file=pretrained)


def embeddings_key(settings: Settings) -> tuple[object, ...]:
    """Runs on one corpus and with the same vectors can share their embeddings if this is equal."""
    return (settings.needs_embeddings, settings.dimensions, settings.has_common_topic)


def kept_vectors(corpus: Corpus, embeddings: Embeddings) -> WordVectors:
    """A vector file's words as a model keeps them. A project of format 1 has only their reduced vectors."""
    notice = f"The project keeps only {embeddings.dimensions} dimensions of {embeddings.source}, so those were used."
    rows = {key: row for key, row in corpus.word_index.items() if embeddings.has_vector[row]}
    return embeddings.from_file or WordVectors(embeddings.source, rows, embeddings.vectors, (notice,))
