"""Build the corpus that models see from a collection."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mixlda_core.corpus.content import Content, content_words
from mixlda_core.corpus.languages import Sorted, sort_by_language, sort_like
from mixlda_core.corpus.options import CorpusOptions
from mixlda_core.corpus.passages import Passages, cut_passages
from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.reprints import without_reprints
from mixlda_core.corpus.words.cleaning import LONGEST_WORD, Cleaner
from mixlda_core.corpus.words.names import find_names, is_book_length
from mixlda_core.corpus.words.stop_lists import listed_stop_words
from mixlda_core.corpus.words.tokens import Tokens, collection_tokens
from mixlda_core.corpus.words.unused_stop_words import unused_stop_words
from mixlda_core.reading.records import Collection
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress, silent

DEFAULT_OPTIONS = CorpusOptions()

#: The automatic minimum count steps up at each of these numbers of running words.
_SIZES = (5_000, 20_000, 60_000, 1_000_000, 5_000_000)
_MIN_COUNTS = (1, 2, 3, 5, 10, 20)
#: An automatic minimum count up to this spares the words of a passage that it would leave empty, and so without topics.
_SPARING_MIN_COUNT = 3


class _Side(NamedTuple):
    """One language's content, and which of its words are modelled or set aside as rare."""

    content: Content
    vocabulary: Sequence[str]
    rare_vocabulary: Sequence[str]


def build_corpus(
    collection: Collection,
    options: CorpusOptions = DEFAULT_OPTIONS,
    progress: Progress = silent,
    stop_lists: Sequence[Sequence[str]] = (),
) -> Corpus:
    """Cut passages and choose words. A second call on the same collection reuses its word boundaries.

    `stop_lists` are another corpus's, to use in place of those that the options would give today.
    """
    corpus = draft_corpus(collection, options, progress, stop_lists)
    for side, language in enumerate(corpus.languages):
        if not corpus.vocabulary[corpus.words_of(side)]:
            if corpus.is_mixed and corpus.vocabulary:
                # A language without a word can be in no topic, so its documents become strays.
                filled = tuple(corpus.languages[each] for each in np.unique(corpus.word_language))
                return _draft(sort_like(collection, filled, options), options, progress)
            raise InputError(_why_empty(corpus, side, f" in '{language}'" if corpus.collection.languages else ""))
    return corpus


def draft_corpus(
    collection: Collection,
    options: CorpusOptions = DEFAULT_OPTIONS,
    progress: Progress = silent,
    stop_lists: Sequence[Sequence[str]] = (),
) -> Corpus:
    """Build a corpus as `build_corpus` does, but return one with no token too, so that it can be looked into."""
    by_language = sort_by_language(collection, options, lambda _, text: progress(0, text))
    corpus = _draft(by_language, options, progress, stop_lists)
    if not collection.has_reprints_to_drop:
        return corpus
    remaining = without_reprints(corpus)
    if len(remaining.documents) == len(corpus.documents):
        return replace(corpus, collection=remaining)
    return _draft(by_language._replace(collection=remaining), options, progress, stop_lists)


def _draft(
    by_language: Sorted, options: CorpusOptions, progress: Progress, stop_lists: Sequence[Sequence[str]] = ()
) -> Corpus:
    collection, languages, strays = by_language
    found = collection_tokens(collection, languages, options, lambda share, text: progress(0.8 * share, text))
    progress(0.8, "Cutting passages")
    passages = cut_passages(collection.documents, found, options)
    progress(0.9, "Choosing the words")
    min_counts = [options.min_count or _MIN_COUNTS[bisect(_SIZES, len(each.spelling))] for each in found]
    if not collection.is_mixed:
        min_counts = [max(min_counts)] * len(found)
    cleaning = not options.pretokenized
    if not cleaning:
        drop_names = False
    elif options.drop_names is None:
        drop_names = is_book_length(found[0], _works(collection))
    else:
        drop_names = options.drop_names
    phrases = None if cleaning and options.phrases else ()
    sides = []
    names = []
    cleaners = []
    stop_lists = stop_lists or [listed_stop_words(tokens.language, options, tokens) for tokens in found]
    stray_texts = _by_place(collection, strays)
    for side, (tokens, stop_list, min_count) in enumerate(zip(found, stop_lists, min_counts, strict=True)):
        first_tokens = passages.first_tokens[:, side]
        cleaner = Cleaner(tokens.language, options, tokens, stop_list)
        cleaners.append((tokens, cleaner))
        names.append(droppable_names(collection, tokens, cleaner) if drop_names else {})
        content = content_words(tokens, first_tokens, cleaner, names[-1], phrases, min_count, stray_texts)
        sides.append(_apply_limits(content.spelled(cleaner.shown_spellings()), passages, cleaner, min_count))
    return replace(
        _assemble(collection, options, languages, passages, sides),
        min_count=max(min_counts),
        strays=strays,
        unused_stop_words=unused_stop_words(cleaners),
        stop_lists=tuple(map(tuple, stop_lists)),
        dropped_names=tuple(map(tuple, names)) if drop_names else (),
        name_uses=tuple(tuple(each.values()) for each in names) if drop_names else (),
        phrases=tuple(side.content.phrases for side in sides) if phrases is None else (),
    )


def prepare_like(collection: Collection, trained: Corpus, progress: Progress = silent) -> Corpus:
    """Clean and cut new documents as a trained corpus was, in exactly its vocabulary.

    Other content words become rare words. Documents with no known word stay, with no token.
    """
    collection, _, strays = sort_like(collection, trained.languages, trained.options)
    stray_texts = _by_place(collection, strays)
    found = collection_tokens(collection, trained.languages, trained.options, progress)
    passages = cut_passages(collection.documents, found, trained.options)
    sides = []
    for side, tokens in enumerate(found):
        cleaner = Cleaner.of(trained, side, tokens)
        names = set(trained.dropped_names[side] if trained.dropped_names else ())
        phrases = trained.phrases[side] if trained.phrases else ()
        content = content_words(tokens, passages.first_tokens[:, side], cleaner, names, phrases, 1, stray_texts)
        vocabulary = trained.vocabulary[trained.words_of(side)]
        content = content.spelled(cleaner.spellings_in(vocabulary))
        used = {content.words[word] for word in np.flatnonzero(np.bincount(content.word)).tolist()}
        sides.append(_Side(content, vocabulary, sorted(used.difference(vocabulary))))
    corpus = _assemble(collection, trained.options, trained.languages, passages, sides)
    return replace(
        corpus,
        min_count=trained.min_count,
        dropped_names=trained.dropped_names,
        phrases=trained.phrases,
        stop_lists=trained.stop_lists,
        strays=strays,
    )


def droppable_names(collection: Collection, tokens: Tokens, cleaner: Cleaner) -> dict[str, int]:
    """Find the likely names that no other rule drops or keeps, with their uses."""
    return {
        name: uses
        for name, uses in find_names(tokens, _works(collection)).items()
        if name not in cleaner.keep_words and not cleaner.judge(name)[1]
    }


def _works(collection: Collection) -> np.ndarray:
    """Number the source work of each document, (D,), so that a novel cut into chapters keeps its names."""
    numbers: dict[str, int] = {}
    names = (document.metadata.get("work") or document.id for document in collection.documents)
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int32)


def _by_place(collection: Collection, by_id: Mapping[str, str]) -> dict[int, str]:
    return {place: by_id[each.id] for place, each in enumerate(collection.documents) if each.id in by_id}


def _apply_limits(content: Content, passages: Passages, cleaner: Cleaner, min_count: int) -> _Side:
    options = cleaner.options
    words = np.array(content.words, object)
    counts = np.bincount(content.word, minlength=len(words))
    frequent = counts >= min_count
    if options.min_count is None and min_count <= _SPARING_MIN_COUNT:
        has_frequent_word = np.bincount(content.passage, frequent[content.word], len(passages.document)) > 0
        frequent[content.word[~has_frequent_word[content.passage]]] = True
    common = np.zeros(len(words), bool)
    if options.min_documents > 1:
        frequent &= _spread(content, passages.document[content.passage]) >= options.min_documents
    if options.max_passage_share < 1:
        common = _spread(content, content.passage) > options.max_passage_share * len(passages.document)
    if options.max_vocabulary:
        ranked = sorted(np.flatnonzero(frequent & ~common), key=lambda word: (-counts[word], words[word]))
        frequent[ranked[options.max_vocabulary :]] = False
    kept = cleaner.keep_words
    protected = np.array([bool(kept) and cleaner.spell(word) in kept for word in content.words], bool)
    modelled = (counts > 0) & (protected | (frequent & ~common))
    return _Side(content, sorted(words[modelled]), sorted(words[(counts > 0) & ~modelled & ~common]))


def _spread(content: Content, token_unit: np.ndarray) -> np.ndarray:
    """Count the units (passages or documents) in which each word occurs."""
    from scipy import sparse

    shape = (len(content.words), int(token_unit.max(initial=0)) + 1)
    presence = sparse.csr_array((np.ones(len(token_unit), bool), (content.word, token_unit)), shape=shape)
    return np.diff(presence.indptr)


def _assemble(
    collection: Collection,
    options: CorpusOptions,
    languages: tuple[str, ...],
    passages: Passages,
    sides: Sequence[_Side],
) -> Corpus:
    contents = [side.content for side in sides]
    vocabulary, word_language, word = _number_words(contents, [side.vocabulary for side in sides])
    rare_vocabulary, rare_language, rare = _number_words(contents, [side.rare_vocabulary for side in sides])
    passage = np.concatenate([content.passage for content in contents])
    order = np.argsort(passage, kind="stable")
    kept = order[word[order] >= 0]
    set_aside = order[rare[order] >= 0]
    lengths = np.bincount(passage[kept], minlength=len(passages.document))
    return Corpus(
        collection=collection,
        options=options,
        languages=languages,
        vocabulary=vocabulary,
        word_language=word_language,
        token_word=word[kept],
        token_spans=np.concatenate([content.spans for content in contents])[kept],
        passage_offsets=np.append(0, np.cumsum(lengths)).astype(np.int64),
        passage_document=passages.document,
        passage_spans=passages.spans,
        rare_vocabulary=rare_vocabulary,
        rare_language=rare_language,
        rare_tokens=np.column_stack([passage[set_aside], rare[set_aside]]),
    )


def _number_words(
    contents: Sequence[Content], vocabularies: Sequence[Sequence[str]]
) -> tuple[tuple[str, ...], np.ndarray, np.ndarray]:
    """Join the vocabularies end to end. Return that, each word's language, and each token's place (-1 for none)."""
    joined: list[str] = []
    places = []
    for content, vocabulary in zip(contents, vocabularies, strict=True):
        numbers = {word: number for number, word in enumerate(vocabulary, len(joined))}
        places.append(np.array([numbers.get(word, -1) for word in content.words], np.int32)[content.word])
        joined += vocabulary
    language = np.repeat(np.arange(len(contents), dtype=np.int32), [len(words) for words in vocabularies])
    return tuple(joined), language, np.concatenate(places)


def _unspaced_run(corpus: Corpus, side: int) -> str:
    """Return the beginning of the first run of letters that is too long to be a word, or ""."""
    tokens = collection_tokens(corpus.collection, corpus.languages, corpus.options)[side]
    return next((written[:30] for written in tokens.spellings if len(written) > LONGEST_WORD), "")


def _why_empty(corpus: Corpus, side: int, where: str) -> str:
    if not any(document.texts[side].strip() for document in corpus.documents):
        return f"There is no text{where}: every document is empty. Check the files, or the text column."
    if (corpus.rare_language == side).any():
        return (
            f"No word is left{where}: all are too rare. "
            f"Lower the minimum count (now {corpus.min_count}) or the minimum number of documents."
        )
    if run := _unspaced_run(corpus, side):
        return (
            f"No word is found{where}: the text has no spaces between its words (“{run}…”). MixLDA finds the words of "
            "Chinese, Japanese, Thai, Lao, Khmer and Burmese by itself; in other scripts, put spaces between them."
        )
    if corpus.options.max_passage_share < 1:
        return f"No word is left{where}. Raise the largest share of passages, or shorten the stop list."
    return f"No word is left{where}: there are only stop words and numbers. Check the text column and stop list."
