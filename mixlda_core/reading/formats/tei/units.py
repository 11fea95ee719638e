"""A TEI edition as one document, or as one for each speaker, act, scene, chapter or poem."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from mixlda_core.reading.formats.markup import Element, tag_name
from mixlda_core.reading.formats.running_text import one_line, running_text, text_with_places
from mixlda_core.reading.formats.tei.header import describe, people
from mixlda_core.reading.formats.tei.outline import Outline, heading, is_division, kind_of
from mixlda_core.reading.options import HEADINGS, SPEAKER_LABELS, STAGE_DIRECTIONS, ReadOptions
from mixlda_core.reading.work import Places, Work, excerpt, joined
from mixlda_core.support import limits

#: What an edition adds to the work, and what the author struck out.
_APPARATUS = {
    *("teiheader", "front", "back", "note", "fw", "del", "figdesc", "facsimile", "standoff"),
    *("surplus", "metamark", "witdetail", "interpgrp", "spangrp", "castlist"),
}
_NOT_SPEECH = {"speaker": SPEAKER_LABELS, "stage": STAGE_DIRECTIONS, "set": STAGE_DIRECTIONS}
_NOT_SPEECH |= {"head": HEADINGS, "trailer": HEADINGS}


def read_edition(edition: Element, number: int, how: str, options: ReadOptions) -> list[Work]:
    """Read the documents of the `number`th edition in a file. One that lacks the unit asked for stays whole."""
    outline = Outline(edition, people(edition))
    unit = options.tei_unit
    apparatus = _APPARATUS | ({"sourcedoc"} if edition.find("{*}text") is not None else set())
    tests = {"speaker": outline.speakers.__contains__, "poem": _is_poem}
    is_unit = tests.get(unit, lambda element: kind_of(element) == unit)
    units = [] if unit == "work" else list(_outermost(edition, is_unit, apparatus))
    unspoken = _NOT_SPEECH if units or _is_play(edition) else {"speaker": SPEAKER_LABELS}
    unspoken = {tag: kind for tag, kind in unspoken.items() if kind not in options.put_back}
    left_out = apparatus | set(unspoken)
    removed: dict[str, str] = {}
    for element in _outermost(edition, lambda each: tag_name(each) in unspoken, apparatus):
        if not removed.get(kind := unspoken[tag_name(element)]):
            removed[kind] = excerpt(one_line(element))
        if sum(map(bool, removed.values())) == len(set(unspoken.values())):
            break
    metadata, date_source = describe(edition)
    cut_from = 0 if unit == "work" else number
    whole = Work("", how, metadata, date_source=date_source, removed=removed, cut_from=cut_from)
    if not units:
        text, places = text_with_places(edition, left_out, outline.labels)
        notices = () if unit == "work" else (f"No {unit} is marked in the TEI, so the work was kept whole.",)
        return [replace(whole, text=text, places=places, notices=notices)]
    texts = {element: text_with_places(element, left_out, outline.labels) for element in units}
    for element in units:
        if unit == "speaker" and not outline.speakers[element]:
            del texts[element]
    parts = (
        _works_by_speaker(whole, texts, outline)
        if unit == "speaker"
        else _works_by_division(whole, texts, outline, unit)
    )
    for element in texts:
        element.clear(keep_tail=True)
    if not (parts := [part for part in parts if part.text]):
        return [replace(whole, notices=(f"No {unit} of the TEI holds any text.",))]
    if any(map(str.isalpha, running_text(edition, left_out | set(_NOT_SPEECH)))):
        parts[0] = replace(parts[0], notices=(f"Text that belongs to no {unit} was left out.",))
    return parts


def _outermost(parent: Element, is_wanted: Callable[[Element], bool], left_out: set[str]) -> Iterator[Element]:
    for element in parent:
        if is_wanted(element):
            yield element
        elif len(element) and tag_name(element) not in left_out:
            yield from _outermost(element, is_wanted, left_out)


def _is_play(edition: Element) -> bool:
    """Return whether most paragraphs and lines are in speeches. A novel may quote a scene."""
    speeches = list(edition.iter("{*}sp"))
    spoken = sum(1 for speech in speeches for _ in speech.iter("{*}p", "{*}l", "{*}ab"))
    bodies = list(edition.iter("{*}body")) or [edition]
    return bool(speeches) and 2 * spoken >= sum(1 for body in bodies for _ in body.iter("{*}p", "{*}l", "{*}ab"))


def _is_poem(element: Element) -> bool:
    """Return whether an element is a group of lines, or a division that holds the stanzas of one poem."""
    if not is_division(element):
        return tag_name(element) == "lg"
    if any(is_division(child) and _holds_poems(child, element) for child in element):
        return False
    groups = element.findall("{*}lg")
    poems = [group for group in groups if _is_titled(group)]
    if element.get("type", "").lower() == "poem":
        return True
    return len(poems) < 2 and (bool(groups) or element.find("{*}l") is not None)


def _is_titled(group: Element) -> bool:
    return group.get("type", "").lower() in ("poem", "sonnet") or (
        group.get("type", "").lower() != "stanza" and group.find("{*}head") is not None
    )


def _holds_poems(division: Element, parent: Element) -> bool:
    """Return whether a division holds poems of its own.

    The parts of a division that is marked as a poem are no poems of their own, unless they are so marked.
    """
    if parent.get("type", "").lower() == "poem":
        return division.get("type", "").lower() == "poem"
    return next(division.iter("{*}l"), None) is not None


def _works_by_speaker(whole: Work, speeches: dict[Element, tuple[str, Places]], outline: Outline) -> list[Work]:
    """Gather each speaker's speeches into a work.

    A speech of several speakers counts for each of them.
    """
    spoken: dict[str, list[tuple[str, Places]]] = {}
    characters = sum(len(text) * len(outline.speakers[speech]) for speech, (text, _) in speeches.items())
    limits.check_count(characters, limits.current().characters, "characters of text")
    for speech, said in speeches.items():
        for key in outline.speakers[speech]:
            spoken.setdefault(key, []).append(said)
    works = []
    for key, all_said in spoken.items():
        text, places = joined(all_said, "\n\n")
        person = outline.people[key]
        metadata = whole.metadata | {"speaker": person.name, "sex": person.sex}
        works.append(replace(whole, text=text, places=places, metadata=metadata, part=key.replace("/", "-")))
    return works


def _works_by_division(
    whole: Work, texts: dict[Element, tuple[str, Places]], outline: Outline, unit: str
) -> list[Work]:
    works = []
    for count, (element, (text, places)) in enumerate(texts.items(), 1):
        own = {"number": outline.numbers.get(element, ""), "heading": heading(element)}
        if unit == "scene":
            acts = (outline.numbers.get(each, "") for each in element.iterancestors() if kind_of(each) == "act")
            own["act"] = next(acts, "")
        if unit == "poem":
            title = own["heading"] or next(filter(None, map(heading, element.iterfind("{*}lg"))), "")
            title = title or excerpt(text.partition("\n")[0])
            own |= {"number": element.get("n") or str(count), "title": title, "collection": whole.metadata["title"]}
        works.append(replace(whole, text=text, places=places, metadata=whole.metadata | own))
    return works
