"""Give each document its language, and set out a collection in several languages with a text for each.

A mixed collection is laid out as a paired one that lacks its translations, so the models need nothing new.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from mixlda_core.corpus.options import CorpusOptions
from mixlda_core.corpus.units import find_column, metadata_columns
from mixlda_core.reading.detection import detect_languages, guess_language
from mixlda_core.reading.languages import UNDETERMINED, evident_language, known_language, language_codes, language_name
from mixlda_core.reading.records import Collection
from mixlda_core.reading.tables.table import distinct, listed
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress, silent

#: A language gets words of its own in the topics if it has this share of the text, or of the documents, in so many,
_LEAST_SHARE = 0.02
_FEWEST_DOCUMENTS = 5
#: or this share of the text in however few.
_AMPLE_SHARE = 0.08

_detected: WeakKeyDictionary[Collection, list[str]] = WeakKeyDictionary()


class Sorted(NamedTuple):
    """A collection with a text for each of its `languages`.

    `strays` has, by id, the language of each document that is in none of them and is filed under the first.
    """

    collection: Collection
    languages: tuple[str, ...]
    strays: dict[str, str]


def detected_languages(collection: Collection, progress: Progress = silent) -> list[str]:
    """Return the detected language of each document of an unpaired collection. It is cached."""
    if collection.known_language:
        return [collection.known_language] * len(collection.documents)
    if collection not in _detected:
        _detected[collection] = detect_languages([document.text for document in collection.documents], progress)
    return _detected[collection]


def sort_by_language(collection: Collection, options: CorpusOptions, progress: Progress = silent) -> Sorted:
    """Find a collection's languages, largest first: those of its pairs, those named, or those of its documents."""
    if collection.is_paired:
        return Sorted(collection, tuple(collection.languages), {})
    named = language_codes(options.language) if options.language else ()
    if len(named) == 1 and not options.language_column:
        return Sorted(_laid_out(collection, named, named * len(collection.documents)), named, {})
    codes = _document_languages(collection, options.language_column, progress)
    languages = named or _main_languages(collection, codes)
    if options.pretokenized and not (named or options.language_column):
        return Sorted(_laid_out(collection, languages[:1], codes), languages[:1], {})
    return _sorted_into(collection, languages, codes)


def sort_like(collection: Collection, languages: tuple[str, ...], options: CorpusOptions) -> Sorted:
    """Give new documents a text for each of a model's languages, empty where they have none."""
    if collection.is_paired:
        return Sorted(_aligned(collection, languages), languages, {})
    if len(languages) == 1 and (options.pretokenized or (options.language and not options.language_column)):
        return sort_by_language(collection, replace(options, language=languages[0], language_column=None))
    has_column = options.language_column in metadata_columns(collection.documents)
    codes = _document_languages(collection, options.language_column if has_column else None)
    if len(languages) > 1 and not {*languages, UNDETERMINED} & set(codes):
        raise _unknown_to_model(list(dict.fromkeys(codes)), languages)
    return _sorted_into(collection, languages, codes)


def language_columns(collection: Collection) -> list[str]:
    """List the user's metadata columns in which most of the first filled cells name a language."""

    def names_languages(column: str) -> bool:
        cells = list(islice(filter(None, (each.metadata.get(column) for each in collection.documents)), 200))
        known = [cell for cell in cells if known_language(cell)]
        return 2 * len(known) > len(cells) and ("lang" in column.lower() or any(map(evident_language, known)))

    columns = metadata_columns(collection.documents)
    return [column for column in columns if column != collection.added_column and names_languages(column)]


def _document_languages(collection: Collection, column: str | None, progress: Progress = silent) -> list[str]:
    """Return each document's language: the one in its cell of `column`, or else the detected one."""
    if not column:
        return detected_languages(collection, progress)
    column = find_column(collection.documents, column)
    cells = [document.metadata.get(column, "").strip() for document in collection.documents]
    named = {cell: _language_in(cell) for cell in set(cells)}
    if not any(map(known_language, named)):
        values = listed(sorted(filter(None, named))[:3]) or "nothing"
        raise InputError(f"The column '{column}' names no language: it holds {values}. Write de, ger or German.")
    if all(named.values()):
        return [named[cell] for cell in cells]
    return [named[cell] or code for cell, code in zip(cells, detected_languages(collection, progress), strict=True)]


def _language_in(cell: str) -> str:
    """Read a cell as a language, known or a code of two or three letters; "" if it is blank or not understood."""
    is_code = cell.isascii() and cell.isalpha() and len(cell) in (2, 3) and cell.lower() not in ("na", "nan", "mul")
    code = known_language(cell) or (cell.lower() if is_code else "")
    return "" if code == UNDETERMINED else code


def _main_languages(collection: Collection, codes: Sequence[str]) -> tuple[str, ...]:
    """Choose the languages that have enough text to fill topics, largest first."""
    sizes: Counter[str] = Counter()
    counts: Counter[str] = Counter()
    for code, document in zip(codes, collection.documents, strict=True):
        sizes[code] += len(document.text)
        counts[code] += bool(document.text)

    def is_enough(code: str) -> bool:
        share = sizes[code] / max(sizes.total(), 1)
        is_common = max(share, counts[code] / max(counts.total(), 1)) >= _LEAST_SHARE
        return share >= _AMPLE_SHARE or (is_common and counts[code] >= _FEWEST_DOCUMENTS)

    largest, *others = sorted(sizes, key=lambda code: (-sizes[code], code)) or [UNDETERMINED]
    return (largest, *filter(is_enough, others))


def _sorted_into(collection: Collection, languages: tuple[str, ...], codes: Sequence[str]) -> Sorted:
    settled = list(codes)
    for place, (document, code) in enumerate(zip(collection.documents, codes, strict=True)):
        if not document.text.strip():
            settled[place] = languages[0]
        elif code == UNDETERMINED and code not in languages:
            settled[place] = guess_language(document.text).likeliest_of(languages)
    pairs = zip(collection.documents, settled, strict=True)
    strays = {document.id: code for document, code in pairs if code not in languages}
    return Sorted(_laid_out(collection, languages, settled), languages, strays)


def _laid_out(collection: Collection, languages: tuple[str, ...], codes: Sequence[str]) -> Collection:
    """Put each document's text in its language's place, and name that language in its metadata."""
    is_mixed = len(languages) > 1
    if not is_mixed and not collection.is_mixed:
        return collection
    old_column = collection.added_column
    columns = [name for name in metadata_columns(collection.documents) if name != old_column]
    is_said = any(_says(collection, name, codes) for name in language_columns(collection))
    column = _column_name(columns) if is_mixed and not is_said else ""
    documents = []
    for document, code in zip(collection.documents, codes, strict=True):
        own = code if code in languages else languages[0]
        metadata = {name: value for name, value in document.metadata.items() if name != old_column}
        if column:
            metadata[column] = language_name(code) if document.text.strip() else ""
        texts = tuple(document.text if language == own else "" for language in languages)
        documents.append(replace(document, texts=texts, metadata=metadata))
    if tuple(documents) == collection.documents and languages == collection.languages:
        return collection
    laid_out = replace(
        collection,
        documents=tuple(documents),
        languages=languages if is_mixed else (),
        is_mixed=is_mixed,
        added_column=column,
    )
    if collection in _detected:
        _detected[laid_out] = _detected[collection]
    return laid_out


def _says(collection: Collection, column: str, codes: Sequence[str]) -> bool:
    """Tell whether a column gives just these languages to the documents that have text."""
    pairs = zip(collection.documents, codes, strict=True)
    return all(_language_in(each.metadata.get(column, "").strip()) == code for each, code in pairs if each.text.strip())


def _column_name(taken: Sequence[str]) -> str:
    wanted = "modelled language" if "language" in map(str.lower, taken) else "language"
    return distinct([*taken, wanted])[-1]


def _aligned(collection: Collection, languages: tuple[str, ...]) -> Collection:
    own = collection.languages
    if not set(own) & set(languages):
        raise _unknown_to_model(own, languages)
    documents = tuple(
        replace(document, texts=tuple(document.texts[own.index(code)] if code in own else "" for code in languages))
        for document in collection.documents
    )
    return replace(collection, documents=documents, languages=languages if len(languages) > 1 else ())


def _unknown_to_model(own: Sequence[str], languages: Sequence[str]) -> InputError:
    return InputError(
        f"The new documents are in {', '.join(own)}, but the model knows {', '.join(languages)}. "
        "Give documents in the model's languages."
    )
