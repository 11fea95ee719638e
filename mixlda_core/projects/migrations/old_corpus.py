"""Work out what formats 1 and 2 did not save about a corpus: its stop lists, and the works of its documents."""

import re
from dataclasses import replace

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.units import SOURCE_WORK, metadata_columns
from mixlda_core.corpus.words.cleaning import UNLESS_NOUN, Cleaner
from mixlda_core.corpus.words.phrases import JOINER
from mixlda_core.reading.samples import ADDRESS_COLUMN, SAMPLE_PREFIX

_NUMBERED_PART = re.compile(r"(.*\S)#\d+")


def completed_corpus(corpus: Corpus) -> Corpus:
    """Return an old project's corpus with its stop lists and its works."""
    stop_lists = tuple(_stop_list(corpus, language) for language in range(len(corpus.languages)))
    return _with_works(replace(corpus, stop_lists=stop_lists))


def _written_forms(corpus: Corpus, language: int) -> set[str]:
    """How the modelled tokens are written in the texts."""
    tokens = np.flatnonzero(corpus.word_language[corpus.token_word] == language)
    texts = [document.texts[language] for document in corpus.documents]
    documents = corpus.passage_document[corpus.token_passage[tokens]].tolist()
    spans = corpus.token_spans[tokens].tolist()
    forms = {texts[document][start:end] for document, (start, end) in zip(documents, spans, strict=True)}
    return {word for form in forms for word in form.split()}


def _stop_list(corpus: Corpus, language: int) -> tuple[str, ...]:
    """Today's list, less the entries that the corpus's own tokens show not to have been on its list."""
    cleaner = Cleaner(corpus.languages[language], corpus.options)
    rare = (word for word, side in zip(corpus.rare_vocabulary, corpus.rare_language, strict=True) if side == language)
    kept = {part for word in (*corpus.vocabulary[corpus.words_of(language)], *rare) for part in word.split(JOINER)}
    # The vocabulary shows neither the forms of a lemma, nor whether a German word was kept only as a noun.
    spares_nouns = any(entry.endswith(UNLESS_NOUN) for entry in cleaner.stop_list)
    if corpus.options.lemmas or corpus.options.replacements or spares_nouns:
        written = _written_forms(corpus, language)
        kept |= written | {form + UNLESS_NOUN for form in written if form.islower()}
    unlisted = set(map(cleaner.spell, kept))
    return tuple(entry for entry in cleaner.stop_list if cleaner.spell(entry) not in unlisted)


def _with_works(corpus: Corpus) -> Corpus:
    """Release 1, and release 2's samples, say what a document was cut from only by an id such as "speech#3".

    The rows of several tables have such ids too, but a table is no work. They are known by their column "file".
    """
    collection = corpus.collection
    is_sample = any(line.name.startswith(SAMPLE_PREFIX) for line in collection.receipt)
    column = ADDRESS_COLUMN if is_sample else SOURCE_WORK
    if (collection.inputs and not is_sample) or {column, "file"} & set(metadata_columns(corpus.documents)):
        return corpus
    works = [part[1] for document in corpus.documents if (part := _NUMBERED_PART.fullmatch(document.id))]
    if len(works) < len(corpus.documents) or len(set(works)) < 2:
        return corpus
    documents = tuple(
        replace(document, metadata={**document.metadata, column: work})
        for document, work in zip(corpus.documents, works, strict=True)
    )
    return replace(corpus, collection=replace(collection, documents=documents))
