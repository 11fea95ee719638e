"""Explain what was done to a corpus and why, in terms that its owner can check. Only the `Corpus` is needed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mixlda_core.corpus.build import droppable_names
from mixlda_core.corpus.language_checks import describe_languages, language_notices
from mixlda_core.corpus.passages import LONG_TEXT_WORDS, PASSAGE_WORDS
from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.reprints import reprint_lines
from mixlda_core.corpus.words import cleaning
from mixlda_core.corpus.words.cleaning import Cleaner
from mixlda_core.corpus.words.context_stops import stopped_in_context
from mixlda_core.corpus.words.phrases import JOINER
from mixlda_core.corpus.words.tokens import collection_tokens, tokenize
from mixlda_core.reading.metadata.iso_dates import shown_date
from mixlda_core.reading.records import Document, ReceiptLine
from mixlda_core.reading.tables.table import listed
from mixlda_core.reading.work import excerpt


@dataclass(frozen=True)
class Choice:
    """One setting in force, in words. `automatic` says that it was chosen for the user."""

    name: str
    value: str
    automatic: bool


@dataclass(frozen=True)
class WordFate:
    """One word of a passage: its place in the passage's text, and what it became.

    `reason` says why it was dropped, and is empty if it is modelled.
    """

    start: int
    end: int
    original: str
    word: str
    reason: str


def describe_choices(corpus: Corpus) -> tuple[Choice, ...]:
    """Put into words the language, passages, minimum count and treatment of names in force."""
    options = corpus.options
    is_named = options.language or options.language_column or corpus.collection.is_paired
    names = [name for side in corpus.dropped_names for name in side]
    dropped = f"{len(names):,} dropped, such as {', '.join(names[:5])}" if names else "kept"
    cleaned = not options.pretokenized
    by_length = cleaned and options.passage_mode == "length"
    return (
        Choice("Language", describe_languages(corpus), not is_named),
        Choice("Passages", _describe_passages(corpus), by_length and options.passage_words is None),
        Choice("Minimum count", str(corpus.min_count), options.min_count is None),
        Choice("Names", dropped, cleaned and options.drop_names is None),
    )


def _describe_passages(corpus: Corpus) -> str:
    length = corpus.options.passage_words
    if corpus.passage_positions.max(initial=1) == 1:
        return "whole documents"
    if corpus.options.passage_mode == "paragraph":
        return f"paragraphs, joined up to at least {length:,} words" if length else "paragraphs"
    if length:
        return f"about {length:,} words"
    return f"about {PASSAGE_WORDS} words, in texts of more than {LONG_TEXT_WORDS}"


def full_receipt(corpus: Corpus) -> tuple[ReceiptLine, ...]:
    """Return the collection's receipt, and lines on emptied documents, stop words, reprints and languages."""
    emptied = (corpus.documents[index] for index in corpus.empty_documents.tolist())
    detail = "No word is left after cleaning, so it has no topics and is left out of averages."
    lines = (ReceiptLine(each.id, "empty", detail) for each in emptied if any(map(str.strip, each.texts)))
    notices = (*_unused_stop_words(corpus), *reprint_lines(corpus), *language_notices(corpus))
    return (*corpus.collection.receipt, *lines, *notices)


def _unused_stop_words(corpus: Corpus) -> list[ReceiptLine]:
    words = corpus.unused_stop_words
    detail = f"No text has {listed(words, 20)}, so nothing was stopped for that. Check the spelling."
    return [ReceiptLine("Stop words", "notice", detail)] if words else []


def first_look(document: Document) -> str:
    """Say how a document begins, with its date and where that came from."""
    dated = f", dated {shown_date(document.date)}" if document.date else ""
    source = f" ({document.date_source})" if document.date_source else ""
    return f"{excerpt(document.id)}{dated}{source}, begins: “{excerpt(document.text, 160)}”"


def commonest_words(corpus: Corpus, count: int = 50, language: int = 0) -> list[tuple[str, int]]:
    """List the most used words of one language, with their uses."""
    part = corpus.words_of(language)
    ranked = part.start + np.argsort(-corpus.word_frequencies[part], kind="stable")[:count]
    return [(corpus.vocabulary[word], int(corpus.word_frequencies[word])) for word in ranked.tolist()]


def suggested_names(corpus: Corpus, language: int = 0) -> list[tuple[str, int]]:
    """List the words that dropping names drops, or would drop, with their capitalised uses, commonest first."""
    if corpus.options.pretokenized:
        return []
    if corpus.name_uses and corpus.dropped_names:
        return list(zip(corpus.dropped_names[language], corpus.name_uses[language], strict=True))
    tokens = collection_tokens(corpus.collection, corpus.languages, corpus.options)[language]
    return list(droppable_names(corpus.collection, tokens, Cleaner.of(corpus, language, tokens)).items())


def stop_list_text(corpus: Corpus, language: int = 0) -> str:
    """Write every stop word in force, one a line, as `parse_word_list` reads it back."""
    stop_words = Cleaner.of(corpus, language).stop_words
    return "".join(f"{word}\n" for word in sorted(stop_words))


def normalise_word(corpus: Corpus, typed: str, language: int = 0) -> str:
    """Spell a word or phrase that the user typed as the vocabulary would hold it."""
    code = corpus.languages[language]
    cleaner = Cleaner.of(corpus, language)
    word = cleaner.spell(typed)
    if (code, word) in corpus.word_index or corpus.options.pretokenized:
        return word
    usual = cleaner.spellings_in(corpus.vocabulary[corpus.words_of(language)])
    if word not in usual:
        tokens = tokenize([typed], code, corpus.options)
        judged = (
            cleaner.judge(tokens.words[each], code == "de" and tokens.capitalised[each]) for each in tokens.spelling
        )
        word = JOINER.join(part for part, _ in judged)
    return usual.get(word, word)


def find_words(corpus: Corpus, typed: Iterable[str]) -> list[int]:
    """Find the places in the vocabulary of typed words, in whichever languages have them."""
    sides = list(enumerate(corpus.languages))
    keys = ((code, normalise_word(corpus, word, language)) for word in typed for language, code in sides)
    return list(dict.fromkeys(corpus.word_index[key] for key in keys if key in corpus.word_index))


def as_terms(corpus: Corpus, typed: Sequence[str]) -> list[str]:
    """Join two neighbouring typed words into one term wherever the corpus has joined them as a phrase."""
    terms: list[str] = []
    for word in typed:
        if corpus.phrases and terms and " " not in terms[-1] and _is_phrase(corpus, f"{terms[-1]} {word}"):
            terms[-1] += f" {word}"
        else:
            terms.append(word)
    return terms


def _is_phrase(corpus: Corpus, pair: str) -> bool:
    return any(JOINER in corpus.vocabulary[word] for word in find_words(corpus, [pair]))


def find_terms(corpus: Corpus, typed: Sequence[str]) -> list[int]:
    """Find the places in the vocabulary of typed words, taking two neighbours as one where they are a phrase."""
    return find_words(corpus, as_terms(corpus, typed))


def preview_passage(corpus: Corpus, passage: int, language: int | None = None) -> list[WordFate]:
    """Work out what became of every word of `corpus.passage_text(passage, language)`, in reading order."""
    language = int(corpus.passage_sides[passage]) if language is None else language
    document = corpus.documents[corpus.passage_document[passage]]
    text = document.texts[language]
    tokens = tokenize([text], corpus.languages[language], corpus.options)
    cleaner = Cleaner.of(corpus, language, tokens)
    strays = {0: corpus.strays[document.id]} if document.id in corpus.strays else {}
    is_stopped_here = stopped_in_context(tokens, cleaner, strays)
    names = set(corpus.dropped_names[language] if corpus.dropped_names else ())
    phrases = set(corpus.phrases[language] if corpus.phrases else ())
    rare = {
        cleaner.spell(corpus.rare_vocabulary[word])
        for word in corpus.rare_tokens[corpus.rare_tokens[:, 0] == passage, 1]
    }
    modelled = {
        int(corpus.token_spans[token, 0]): corpus.vocabulary[corpus.token_word[token]]
        for token in range(*corpus.passage_offsets[passage : passage + 2])
        if corpus.word_language[corpus.token_word[token]] == language
    }

    origin = int(corpus.passage_spans[passage, language, 0])
    words: list[tuple[int, int, str, str]] = []
    for token in range(*np.searchsorted(tokens.spans[:, 0], corpus.passage_spans[passage, language])):
        start, end = tokens.spans[token].tolist()
        spelling = tokens.spelling[token]
        word, reason = cleaner.judge(tokens.words[spelling], tokens.nouns[spelling])
        if not reason and tokens.capitalised[spelling] and tokens.words[spelling] in names:
            reason = cleaning.NAME
        if not reason and is_stopped_here[token]:
            reason = cleaning.STOP_WORD
        touches = words and not (reason or words[-1][3] or tokens.gaps[token])
        if touches and words[-1][2] + JOINER + word in phrases:
            start, _, first, _ = words.pop()
            word = first + JOINER + word
            reason = cleaning.STOP_WORD if word in cleaner.stop_words else ""
        words.append((start, end, word, reason))

    fates = []
    for start, end, word, reason in words:
        if start in modelled:
            word = modelled[start]
            reason = ""
        elif not reason:
            reason = cleaning.RARE if word in rare else cleaning.COMMON
        fates.append(WordFate(start - origin, end - origin, text[start:end], word, reason))
    return fates
