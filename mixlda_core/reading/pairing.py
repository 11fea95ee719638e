"""Documents in several languages: from a column for each, or a folder for each."""

import re
from collections.abc import Sequence

from mixlda_core.reading.detection import suggest_language
from mixlda_core.reading.languages import evident_language, language_code
from mixlda_core.reading.records import Document, ReceiptLine
from mixlda_core.reading.tables.table import column_key, listed
from mixlda_core.support.errors import InputError


def named_language(name: str) -> str | None:
    """Return the language that a column or folder is named for: "es", "Spanish" or "text_es"."""
    codes = map(evident_language, [name, *reversed(re.split(r"[\W_]+", name))])
    # "id" and "und" are far more often an identifier and a conjunction than language codes.
    return next((code for code in codes if code not in (None, "id", "und")), None)


def paired_languages(entries: Sequence[str], documents: Sequence[Document]) -> tuple[str, ...]:
    """Return a code for each "name" or "name=code": the one given, the one that the name shows, or the text's."""
    codes = []
    for side, entry in enumerate(entries):
        name, _, given = (part.strip() for part in entry.partition("="))
        code = language_code(given) if given else named_language(name)
        if not code and re.fullmatch("[A-Za-z]{2}", name):
            code = name.lower()
        codes.append(code or suggest_language([document.texts[side] for document in documents]))
    if len(set(codes)) < len(codes):
        raise InputError(
            f"{listed(entries)} seem to be in {listed(codes)}, but each needs a language of its own. "
            "Give the codes, as in original=la,translation=en."
        )
    return tuple(codes)


def pair_folders(documents: Sequence[Document], entries: Sequence[str], receipt: list[ReceiptLine]) -> list[Document]:
    """Merge files whose paths differ only in the language's folder, or also in a suffix such as _en."""
    folders = [entry.partition("=")[0].strip() for entry in entries]
    sides = {column_key(folder): side for side, folder in enumerate(folders)}
    groups: dict[str, tuple[str, dict[int, Document]]] = {}
    for document in documents:
        *parents, stem = document.id.split("/")
        place = next((place for place, parent in enumerate(parents) if column_key(parent) in sides), None)
        if place is None:
            receipt.append(ReceiptLine(document.id, "skipped", f"It is in none of the folders {listed(folders)}."))
            continue
        folder = parents.pop(place)
        name = "/".join([*parents, re.sub(rf"(?i)(?<=.)[-_.]{re.escape(folder)}$", "", stem)])
        group = groups.setdefault(name.casefold(), (name, {}))[1]
        if group.setdefault(sides[column_key(folder)], document) is not document:
            receipt.append(ReceiptLine(document.id, "skipped", "Another file in its folder has the same name."))
    for side, folder in enumerate(folders):
        if not any(side in group for _, group in groups.values()):
            raise InputError(f"There is no folder '{folder}' with documents in it.")
    return [_merge(name, group, len(folders)) for name, group in groups.values()]


def _merge(name: str, group: dict[int, Document], sides: int) -> Document:
    metadata: dict[str, str] = {}
    for side in sorted(group, reverse=True):
        metadata |= group[side].metadata
    metadata.pop("folder", None)
    if "/" in name:
        metadata["folder"] = name.rpartition("/")[0]
    texts = tuple(group[side].texts[0] if side in group else "" for side in range(sides))
    return Document(name, texts, metadata, places=group[0].places if 0 in group else ())
