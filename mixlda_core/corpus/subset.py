"""Make a corpus of some of another's passages, words or tokens."""

from dataclasses import replace

import numpy as np

from mixlda_core.corpus.records import Corpus


def without_tokens(corpus: Corpus, left_out: np.ndarray) -> Corpus:
    """Return the same words and passages, less the tokens that the (N,) mask picks."""
    if not left_out.any():
        return corpus
    kept = np.flatnonzero(~left_out)
    return replace(
        corpus,
        token_word=corpus.token_word[kept],
        token_spans=corpus.token_spans[kept],
        passage_offsets=np.searchsorted(kept, corpus.passage_offsets).astype(np.int64),
    )


def without_words(corpus: Corpus, left_out: np.ndarray) -> Corpus:
    """Return the same passages, less the words that the (V,) mask picks and all their tokens."""
    shorter = without_tokens(corpus, left_out[corpus.token_word])
    new_places = np.cumsum(~left_out, dtype=np.int32) - 1
    return replace(
        shorter,
        vocabulary=tuple(corpus.vocabulary[word] for word in np.flatnonzero(~left_out).tolist()),
        word_language=corpus.word_language[~left_out],
        token_word=new_places[shorter.token_word],
    )


def select_passages(corpus: Corpus, passages: np.ndarray, min_count: int = 1) -> Corpus:
    """Return the same collection with only `passages` (ascending), and the words used `min_count` times there."""
    passages = np.asarray(passages, np.int64)
    if (np.diff(passages, prepend=-1) <= 0).any():
        raise ValueError("Passages must be distinct and ascending.")
    new_passage = np.full(corpus.passage_count, -1, np.int32)
    new_passage[passages] = np.arange(len(passages))
    token_passage = new_passage[corpus.token_passage]
    chosen = token_passage >= 0
    stays = np.bincount(corpus.token_word[chosen], minlength=len(corpus.vocabulary)) >= max(min_count, 1)
    kept = chosen & stays[corpus.token_word]
    demoted = chosen & ~stays[corpus.token_word]
    lengths = np.bincount(token_passage[kept], minlength=len(passages))

    # Old rare words and demoted words are numbered in one list, of which those still used are kept.
    words = (*corpus.rare_vocabulary, *corpus.vocabulary)
    languages = np.concatenate([corpus.rare_language, corpus.word_language])
    old_rare = corpus.rare_tokens[new_passage[corpus.rare_tokens[:, 0]] >= 0]
    rare_passage = np.concatenate([new_passage[old_rare[:, 0]], token_passage[demoted]])
    rare_word = np.concatenate([old_rare[:, 1], corpus.token_word[demoted] + len(corpus.rare_vocabulary)])
    language_of = languages.tolist()
    used = sorted(np.unique(rare_word).tolist(), key=lambda word: (language_of[word], words[word]))
    new_rare = np.zeros(len(words), np.int32)
    new_rare[used] = np.arange(len(used))
    rare_tokens = np.column_stack([rare_passage, new_rare[rare_word]])

    return replace(
        corpus,
        vocabulary=tuple(corpus.vocabulary[word] for word in np.flatnonzero(stays).tolist()),
        word_language=corpus.word_language[stays],
        token_word=(np.cumsum(stays, dtype=np.int32) - 1)[corpus.token_word[kept]],
        token_spans=corpus.token_spans[kept],
        passage_offsets=np.append(0, np.cumsum(lengths)).astype(np.int64),
        passage_document=corpus.passage_document[passages],
        passage_spans=corpus.passage_spans[passages],
        rare_vocabulary=tuple(words[word] for word in used),
        rare_language=languages[used],
        rare_tokens=rare_tokens[np.argsort(rare_passage, kind="stable")],
    )
