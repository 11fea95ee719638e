"""What a corpus's languages mean for its topics: which they are, where their stop words came from, and inflection."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from mixlda_core.corpus.languages import detected_languages
from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.words.stop_lists import built_in_list, library_list, own_list
from mixlda_core.reading.languages import UNDETERMINED, language_name
from mixlda_core.reading.records import ReceiptLine
from mixlda_core.reading.tables.table import listed
from mixlda_core.support.wording import counted

#: Languages with lemmas in which one word has many forms.
_INFLECTED = {"de", "fr", "es", "it", "pt", "ro", "la", "ru", "uk", "pl", "cs", "fi", "hu", "tr", "el"}


def lemma_advice(corpus: Corpus) -> str:
    """Return a sentence that recommends lemmas where they would help and are not in use, and else ""."""
    inflected = [language_name(code) for code in corpus.languages if code in _INFLECTED]
    if not inflected or corpus.options.lemmas or corpus.options.pretokenized:
        return ""
    return f"In {' and '.join(inflected)} a word has many forms, which crowd the topics. Lemmas count them as one."


def describe_languages(corpus: Corpus) -> str:
    """Name a corpus's languages; those of a mixed one with their documents: "German (185 documents), French (86)"."""
    if not corpus.is_mixed:
        return ", ".join(map(language_name, corpus.languages))
    counts = Counter(each.side for each in corpus.documents if each.text.strip() and each.id not in corpus.strays)
    sizes = [counted(counts[0], "document"), *(f"{counts[side]:,}" for side in range(1, len(corpus.languages)))]
    return ", ".join(f"{language_name(code)} ({size})" for code, size in zip(corpus.languages, sizes, strict=True))


def language_notices(corpus: Corpus) -> list[ReceiptLine]:
    """Return receipt lines for several languages, a language with no list of ours, and documents in another."""
    if corpus.options.pretokenized:
        return []
    lines = [ReceiptLine("Language", "notice", detail, "stop_lists") for detail in _stop_list_notices(corpus)]
    if corpus.is_mixed:
        column = corpus.options.language_column
        how = f"by the column '{column}'" if column else "as detected"
        detail = f"{describe_languages(corpus)}, {how}. Each has its own stop list, and its own words in every topic."
        lines.insert(0, ReceiptLine("Languages", "notice", detail, "language"))
    return [*lines, *_foreign_notices(corpus)]


def _stop_list_notices(corpus: Corpus) -> Iterator[str]:
    for code, stop_list in zip(corpus.languages, corpus.stop_lists, strict=True):
        if built_in_list(code) or own_list(code, corpus.options) is not None:
            continue
        name = language_name(code) if code != UNDETERMINED else "this language, which was not recognised"
        library = set(library_list(code))
        from_counts = [word for word in stop_list if word not in library]
        sources = []
        if len(from_counts) < len(stop_list):
            sources.append(f"the {len(stop_list) - len(from_counts):,} words of the Stopwords ISO list")
        if from_counts:
            sources.append(f"the short, frequent and evenly spread words of these texts ({listed(from_counts, 8)})")
        if sources:
            outcome = f"It stops {' and '.join(sources)}. Read the list, and change it"
        else:
            outcome = "There is too little text to find its function words, which may lead the topics. Give a list"
        yield f"MixLDA has no stop list of its own for {name}. {outcome}."


def _foreign_notices(corpus: Corpus) -> Iterator[ReceiptLine]:
    """Name the documents that are in none of the corpus's languages."""
    main = language_name(corpus.languages[0])
    foreign = corpus.strays
    outcome = (
        f"That is too little for words of its own in the topics, so it counts as {main}, "
        "with its own function words stopped too."
    )
    if corpus.options.language and not corpus.collection.languages and not corpus.options.language_column:
        foreign = _overruled(corpus)
        outcome = f"You chose {main} for all. Leave the language automatic to give each document its own."
    by_language = defaultdict(list)
    for name, code in foreign.items():
        by_language[code].append(name)
    for code, ids in by_language.items():
        seem = "seems" if len(ids) == 1 else "seem"
        detail = f"{counted(len(ids), 'document')} {seem} to be in {language_name(code)}: {listed(ids, 5)}. {outcome}"
        yield ReceiptLine("Language", "notice", detail, "leave_out", tuple(ids))


def _overruled(corpus: Corpus) -> dict[str, str]:
    """Find, by id, the languages of documents that differ both from the user's choice and from most of the others."""
    codes = detected_languages(corpus.collection)
    usual = {corpus.languages[0], UNDETERMINED, *(code for code, _ in Counter(codes).most_common(1))}
    pairs = zip(corpus.documents, codes, strict=True)
    return {document.id: code for document, code in pairs if code not in usual and document.text.strip()}
