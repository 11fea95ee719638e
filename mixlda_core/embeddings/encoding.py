"""Encode a corpus's passages with a sentence encoder: each text only once, and within a bound on the time."""

from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.encoders import Encoder
from mixlda_core.embeddings.encoding_cache import read_cached, write_cached
from mixlda_core.embeddings.model_files import load_tokenizer
from mixlda_core.embeddings.records import Encodings, passage_places, text_digest
from mixlda_core.embeddings.transformer import mean_outputs, thread_count
from mixlda_core.support.progress import Progress, silent

#: A corpus that would keep one core busy for longer than this has only a sample of its passages encoded.
MOST_SECONDS = 60
#: No piece is longer than about this, so the rest of a very long text need not be tokenized.
_MOST_LETTERS_PER_PIECE = 16
#: For estimates: a word brings about this many pieces, with the stop words and signs that go with it.
_PIECES_PER_WORD = 3
#: The cost of a text beside that of its pieces, in pieces.
_OVERHEAD = 8


class Workload(NamedTuple):
    """The n passages that have words, each in one of its languages, and the seconds of one core to encode each."""

    passages: np.ndarray
    languages: np.ndarray
    seconds: np.ndarray


def workload(corpus: Corpus, encoder: Encoder) -> Workload:
    """Estimate the work of encoding a corpus, from its numbers of words alone."""
    words = np.zeros((corpus.passage_count, len(corpus.languages)))
    np.add.at(words, (corpus.token_passage, corpus.word_language[corpus.token_word]), 1)
    np.add.at(words, (corpus.rare_tokens[:, 0], corpus.rare_language[corpus.rare_tokens[:, 1]]), 1)
    words[:, [code not in encoder.languages for code in corpus.languages]] = 0
    passages, languages = np.nonzero(words)
    pieces = np.minimum(_PIECES_PER_WORD * words[passages, languages], encoder.most_pieces)
    return Workload(passages, languages, (pieces + _OVERHEAD) / encoder.pieces_per_second)


def first_encoding_seconds(corpus: Corpus, encoder: Encoder) -> float:
    """Estimate the wait for a corpus's encodings on this computer, if none is cached."""
    return min(float(workload(corpus, encoder).seconds.sum()), MOST_SECONDS) / thread_count()


def encode_corpus(
    corpus: Corpus, encoder: Encoder, progress: Progress = silent, known: Encodings | None = None
) -> Encodings | None:
    """Encode a corpus's passages, or a sample that the texts alone decide. None if the encoder lacks its languages.

    The passages among the `known` encodings, such as a project's, are not read again.
    """
    passages, languages, seconds = workload(corpus, encoder)
    if not len(passages):
        return None
    texts = [corpus.passage_text(*each).strip() for each in zip(passages.tolist(), languages.tolist(), strict=True)]
    digests = np.array([text_digest(text) for text in texts], np.int64)
    shuffled = np.argsort(digests, kind="stable")
    chosen = np.sort(shuffled[np.cumsum(seconds[shuffled]) <= MOST_SECONDS])
    matrix = encode_texts(encoder, [texts[place] for place in chosen], progress, known)
    places = passage_places(corpus, passages[chosen], languages[chosen])
    return Encodings(encoder.model, digests[chosen], places, matrix)


def encode_texts(
    encoder: Encoder, texts: Sequence[str], progress: Progress = silent, known: Encodings | None = None
) -> np.ndarray:
    """Return a float16 row of length 1 for each text: from the `known` ones, from the cache, or else newly made."""
    digests = [text_digest(text) for text in texts]
    found = {}
    if known and known.model == encoder.model:
        found = dict(zip(known.digests.tolist(), known.matrix, strict=True))
    found |= read_cached(encoder.model, set(digests).difference(found))
    if wanted := {digest: text for digest, text in zip(digests, texts, strict=True) if digest not in found}:
        found |= _run_encoder(encoder, wanted, progress)
    return np.array([found[digest] for digest in digests], np.float16)


def _run_encoder(encoder: Encoder, texts: dict[int, str], progress: Progress) -> dict[int, np.ndarray]:
    """Encode texts, and cache what was done even if the rest is cancelled."""
    tokenizer, weights = encoder.files(progress)
    progress(0, "Starting the sentence encoder")
    pieces = _pieces(encoder, tokenizer, list(texts.values()))
    made: dict[int, np.ndarray] = {}
    try:
        with closing(mean_outputs(weights, encoder.attention_heads, pieces)) as vectors:
            for digest, vector in zip(texts, vectors, strict=True):
                made[digest] = (vector / np.linalg.norm(vector)).astype(np.float16)
                progress(len(made) / len(texts), f"Reading for meaning: passage {len(made):,} of {len(texts):,}")
    finally:
        write_cached(encoder.model, made)
    return made


def _pieces(encoder: Encoder, tokenizer: str, texts: Sequence[str]) -> list[list[int]]:
    """Split each text into the pieces that the encoder reads: its first ones, between a start and an end mark."""
    beginnings = [text[: encoder.most_pieces * _MOST_LETTERS_PER_PIECE] for text in texts]
    split = load_tokenizer(tokenizer).encode_batch(beginnings, padding=None, truncation=None)
    return [[*ids[:-1][: encoder.most_pieces - 1], ids[-1]] for ids in (list(each.ids) for each in split)]
