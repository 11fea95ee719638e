"""Build the corpus of a stream, in which what becomes of a document's words depends on no other document."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mixlda_core.corpus import Corpus, CorpusOptions, build_corpus
from mixlda_core.corpus.build import DEFAULT_OPTIONS
from mixlda_core.corpus.languages import sort_by_language
from mixlda_core.reading.documents import with_distinct_ids
from mixlda_core.reading.languages import language_codes
from mixlda_core.reading.records import Collection, ReceiptLine
from mixlda_core.reading.tables.table import listed
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress, silent

#: The name of the receipt's lines about a stream.
RECEIPT_NAME = "Stream"

#: Each option that is worked out from the whole collection, with its value when off and its plain name.
_LOOKING_AHEAD: dict[str, tuple[object, str]] = {
    "min_count": (1, "the minimum count"),
    "min_documents": (1, "the minimum number of documents"),
    "max_passage_share": (1.0, "the largest share of passages"),
    "max_vocabulary": (None, "the largest vocabulary"),
    "phrases": (False, "phrases"),
    "drop_names": (False, "dropping names"),
}


def stream_corpus(
    collection: Collection,
    options: CorpusOptions = DEFAULT_OPTIONS,
    progress: Progress = silent,
    stop_lists: Sequence[Sequence[str]] = (),
) -> Corpus:
    """Clean and cut a collection as `build_corpus` does, but with no choice that looks ahead.

    Frequency limits, phrases and name dropping are switched off. Of several languages, one is
    followed: that of `options`, or else the first. The receipt, and so `stream_notices`, tells of both.
    """
    notices = []
    asked = [name for key, (off, name) in _LOOKING_AHEAD.items() if getattr(options, key) not in (off, None)]
    if asked:
        notices.append(f"A stream cannot look ahead at later documents, so it does without {', '.join(asked)}.")
    changes: dict = {key: off for key, (off, _) in _LOOKING_AHEAD.items()}
    if not collection.is_paired:
        collection = _mixed_if_followed(collection, options)
    if languages := collection.languages:
        code = changes["language"] = language_codes(options.language)[0] if options.language else languages[0]
        changes["language_column"] = None
        collection = _one_language(collection, code)
        notices.append(
            f"A stream follows one language. Of {', '.join(languages)}, it follows {code}; "
            "choose the language to follow another."
        )
    corpus = build_corpus(collection, replace(options, **changes), progress, stop_lists)
    receipt = (*collection.receipt, *(ReceiptLine(RECEIPT_NAME, "notice", notice) for notice in notices))
    return replace(corpus, collection=replace(collection, receipt=receipt))


def whole_corpus(stream: Corpus, options: CorpusOptions | None = None, progress: Progress = silent) -> Corpus:
    """Build a corpus of a stream's documents for the models that may look ahead.

    Without `options` the stream's own are used, with the defaults for those that it switched off.
    """
    defaults = {key: getattr(DEFAULT_OPTIONS, key) for key in _LOOKING_AHEAD}
    receipt = tuple(line for line in stream.collection.receipt if line.name != RECEIPT_NAME)
    collection = replace(stream.collection, receipt=receipt)
    return build_corpus(collection, options or replace(stream.options, **defaults), progress)


def is_stream_of(stream: Corpus, collection: Collection) -> bool:
    """Tell whether a stream has just these documents, with these dates, in one of their languages."""
    return len(stream.documents) == len(collection.documents) and all(
        (own.id, own.date) == (other.id, other.date) and own.texts[0] in other.texts
        for own, other in zip(stream.documents, collection.documents, strict=True)
    )


def is_cleaned_as(stream: Corpus, corpus: Corpus) -> bool:
    """Tell whether a new stream of the corpus would have the same choice of words."""
    ignored = {key: getattr(stream.options, key) for key in (*_LOOKING_AHEAD, "language", "language_column")}
    return stream.languages[0] in corpus.languages and replace(corpus.options, **ignored) == stream.options


def check_stream_corpus(corpus: Corpus) -> None:
    """Refuse a corpus that later documents have helped to shape, or that has several languages."""
    filtered = corpus.min_count > 1 or corpus.rare_vocabulary or corpus.options.max_passage_share < 1
    if filtered or corpus.dropped_names or corpus.phrases or len(corpus.languages) > 1:
        raise InputError(
            "A stream needs a corpus in one language with no frequency limit, phrases or dropped names. "
            "Build it with stream_corpus."
        )


def further_corpus(corpus: Corpus, collection: Collection, progress: Progress = silent) -> Corpus:
    """Clean and cut new documents as a stream's own were."""
    return stream_corpus(collection, replace(corpus.options, language=corpus.languages[0]), progress, corpus.stop_lists)


def join_corpora(first: Corpus, second: Corpus) -> Corpus:
    """Append one stream's corpus to another's, as if they had been built together."""
    limits.check_count(first.passage_count + second.passage_count, limits.current().passages, "passages")
    limits.check_count(first.token_count + second.token_count, limits.current().words, "words")
    vocabulary = tuple(sorted({*first.vocabulary, *second.vocabulary}))
    places = {word: place for place, word in enumerate(vocabulary)}
    token_words = [
        np.array([places[word] for word in part.vocabulary], np.int32)[part.token_word] for part in (first, second)
    ]
    return replace(
        first,
        collection=_join_collections(first.collection, second.collection),
        vocabulary=vocabulary,
        word_language=np.zeros(len(vocabulary), np.int32),
        token_word=np.concatenate(token_words),
        token_spans=np.concatenate([first.token_spans, second.token_spans]),
        passage_offsets=np.append(first.passage_offsets, second.passage_offsets[1:] + first.token_count),
        passage_document=np.append(first.passage_document, second.passage_document + len(first.documents)),
        passage_spans=np.concatenate([first.passage_spans, second.passage_spans]),
    )


def _join_collections(first: Collection, second: Collection) -> Collection:
    """Join two collections and their receipts. No one reading of files gives the result, so it names no inputs."""
    receipt = [*first.receipt, *second.receipt]
    known = {(document.id, document.texts) for document in first.documents}
    if repeats := sum((document.id, document.texts) in known for document in second.documents):
        notice = f"The stream already held {repeats:,} of the added documents, and now holds them twice."
        receipt.append(ReceiptLine(RECEIPT_NAME, "notice", notice))
    if lost := [line for line in second.receipt if line.status in ("skipped", "empty")]:
        notice = f"Added files or rows that were left out: {listed([line.name for line in lost])}."
        receipt.append(ReceiptLine(RECEIPT_NAME, "notice", f"{notice} {lost[0].name}: {lost[0].detail}"))
    documents = with_distinct_ids([*first.documents, *second.documents], receipt)
    credit = " ".join(dict.fromkeys(filter(None, (first.credit, second.credit))))
    return replace(first, documents=tuple(documents), receipt=tuple(receipt), credit=credit, inputs=(), reading={})


def _mixed_if_followed(collection: Collection, options: CorpusOptions) -> Collection:
    """Sort a collection into its languages, unless the user has named one that is not among them."""
    mixed = sort_by_language(collection, replace(options, language=None)).collection
    if options.language and language_codes(options.language)[0] not in mixed.languages:
        return sort_by_language(collection, replace(options, language_column=None)).collection
    return mixed


def _one_language(collection: Collection, code: str) -> Collection:
    if code not in collection.languages:
        raise InputError(f"A stream cannot follow '{code}' in documents that are in {', '.join(collection.languages)}.")
    side = collection.languages.index(code)
    documents = tuple(replace(document, texts=(document.texts[side],)) for document in collection.documents)
    return replace(collection, documents=documents, languages=(), is_mixed=False, inputs=(), reading={})
