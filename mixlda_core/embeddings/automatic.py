"""Decide what the source "auto" means for a corpus: a sentence encoder where it earns its time, and can be had."""

from contextlib import suppress

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.thinning import why_not_thinned
from mixlda_core.embeddings.crossing import is_near_english
from mixlda_core.embeddings.download import is_reachable
from mixlda_core.embeddings.encoders import ENCODERS, MULTILINGUAL_ENCODER, WEIGHTS_FILE
from mixlda_core.embeddings.encoding import MOST_SECONDS, workload
from mixlda_core.embeddings.meanings import has_short_passages
from mixlda_core.reading.samples import SAMPLE_PREFIX
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress

#: The encoder is not worth starting for a smaller share of the passages than this. Short ones need it more.
_LEAST_SHARE = 0.5
_LEAST_SHARE_IF_SHORT = 0.1
#: A mixed corpus takes the encoder if this share of its passages are in languages that the encoder knows.
_LEAST_KNOWN_SHARE = 0.5


def offline_source(corpus: Corpus) -> str:
    """Name the source that suits a corpus's language and needs no download."""
    return "english" if corpus.languages == ("en",) or is_near_english(corpus) else "corpus"


def suited_encoder(corpus: Corpus) -> str:
    """Name the source whose encoder would earn its time on a corpus, downloaded or not; "" if none would.

    The samples do without, so that a first try needs no download. So do long works, whose passages an encoder
    would group by their characters' names, and text that was cleaned elsewhere and is no longer sentences.
    A mixed corpus takes one whatever its size, since nothing else links its languages as well.
    Its passages in a language that the encoder lacks are not encoded, but placed by their words.
    """
    is_sample = any(name.startswith(SAMPLE_PREFIX) for name in corpus.collection.inputs)
    has_long_works = any(corpus.dropped_names) or not why_not_thinned(corpus)
    if is_sample or (has_long_works and not corpus.is_mixed) or corpus.options.pretokenized:
        return ""
    if corpus.is_mixed:
        is_known = np.array([code in MULTILINGUAL_ENCODER.languages for code in corpus.languages])
        return "multilingual" if is_known[corpus.passage_sides].mean() >= _LEAST_KNOWN_SHARE else ""
    for source, encoder in ENCODERS.items():
        if encoder.languages.issuperset(corpus.languages):
            least_share = _LEAST_SHARE_IF_SHORT if has_short_passages(corpus) else _LEAST_SHARE
            is_affordable = least_share * np.sum(workload(corpus, encoder).seconds) <= MOST_SECONDS
            return source if is_affordable else ""
    return ""


def automatic_source(corpus: Corpus, guided: bool = True) -> str:
    """Name the best source that is at hand. Only a `guided` start has any use for an encoder."""
    source = suited_encoder(corpus) if guided else ""
    return source if source and ENCODERS[source].is_downloaded else offline_source(corpus)


def fetch_suited_encoder(corpus: Corpus, progress: Progress) -> None:
    """Download the encoder that suits a corpus, if there is one. With no connection, or on a failure, do nothing."""
    encoder = ENCODERS.get(suited_encoder(corpus))
    if encoder and not encoder.is_downloaded and is_reachable(encoder.model, WEIGHTS_FILE):
        with suppress(InputError):
            encoder.files(progress)


def missing_encoder_notice(corpus: Corpus) -> tuple[str, ...]:
    """Say that "auto" went without the encoder that suits a corpus, if one does."""
    if not (source := suited_encoder(corpus)):
        return ()
    return (
        "These topics were found offline, without the sentence encoder, which usually finds better ones in texts like "
        f"these. The embeddings “{source}” bring it, with one download of {ENCODERS[source].megabytes} MB.",
    )
