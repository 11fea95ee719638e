"""A TEI edition as one document, or as one for each speaker, act, scene, chapter or poem."""

from collections.abc import Callable, Container, Iterator
from dataclasses import replace

from mixlda_core.reading.cleanup.removal import remove_marked
from mixlda_core.reading.formats.markup import Element, tag_name
from mixlda_core.reading.formats.running_text import marked_text
from mixlda_core.reading.formats.tei.header import describe, people
from mixlda_core.reading.formats.tei.outline import Outline, heading, is_division, kind_of
from mixlda_core.reading.left_out import (
    CAPTIONS,
    DELETIONS,
    FRONT_MATTER,
    HEADINGS,
    NOTES,
    OUTSIDE_UNITS,
    RUNNING_HEADS,
    SPEAKER_LABELS,
    STAGE_DIRECTIONS,
    VARIANTS,
)
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.work import Work, between, excerpt, joined
from mixlda_core.support import limits

#: What an edition adds to the work, and what the author struck out.
_APPARATUS = {
    **dict.fromkeys(("teiheader", "facsimile", "standoff", "interpgrp", "spangrp"), ""),
    **dict.fromkeys(("front", "back", "castlist"), FRONT_MATTER),
    **dict.fromkeys(("note", "metamark", "witdetail"), NOTES),
    **{"fw": RUNNING_HEADS, "del": DELETIONS, "surplus": VARIANTS, "figdesc": CAPTIONS},
}
_NOT_SPEECH = {"speaker": SPEAKER_LABELS, "stage": STAGE_DIRECTIONS, "set": STAGE_DIRECTIONS}
_NOT_SPEECH |= {"head": HEADINGS, "trailer": HEADINGS}
_SAMPLE = 200
_SPOKEN_PARTS = ("prologue", "epilogue", "induction")


def read_edition(edition: Element, number: int, how: str, options: ReadOptions, notices: tuple[str, ...]) -> list[Work]:
    """Read the documents of the `number`th edition in a file. One that lacks the unit asked for stays whole."""
    metadata, date_source = describe(edition)
    persons = people(edition)
    is_play = _is_play(edition)
    for matter in list(edition.iter("{*}front", "{*}back")):
        _keep_the_works_own(matter, is_play)
    outline = Outline(edition, persons)
    unit = options.tei_unit
    apparatus = _APPARATUS | ({"sourcedoc": VARIANTS} if edition.find("{*}text") is not None else {})
    tests = {"speaker": lambda element: bool(outline.speakers.get(element)), "poem": _is_poem}
    is_unit = tests.get(unit, lambda element: kind_of(element) == unit)
    units = [] if unit == "work" else list(_outermost(edition, is_unit, apparatus))
    left_out = apparatus | (_NOT_SPEECH if units or is_play else {"speaker": SPEAKER_LABELS})
    if units:
        texts = {element: marked_text(element, left_out, outline.labels) for element in units}
        by_unit = _works_by_speaker if unit == "speaker" else _works_by_division
        works = by_unit(metadata, texts, outline, unit)
        for element in units:
            element.clear(keep_tail=True)
        rest = marked_text(edition, left_out, outline.labels)
        rest = rest.marked(between(rest.marks, len(rest.text)), OUTSIDE_UNITS)
        works.append(replace(rest, metadata=metadata, part="rest"))
    else:
        works = [replace(marked_text(edition, left_out, outline.labels), metadata=metadata)]
        notices += () if unit == "work" else (f"No {unit} is marked in the TEI, so the work was kept whole.",)
    shared = {"how": how, "date_source": date_source, "notices": notices, "cut_from": 0 if unit == "work" else number}
    return [replace(work, is_edition=True, is_optional=bool(units), **shared) for work in works]  # type: ignore[arg-type]


def _keep_the_works_own(matter: Element, is_play: bool) -> None:
    """Rename front or back matter that holds a prologue or an epilogue, so that only its other parts are left out.

    That of a text which the work quotes is all the work's own.
    """

    def is_own(element: Element) -> bool:
        is_named = tag_name(element) in _SPOKEN_PARTS or element.get("type", "").lower() in _SPOKEN_PARTS
        return is_named or (is_play and is_division(element) and element.find("{*}sp") is not None)

    if tag_name(matter.getparent()) == "floatingtext":
        matter.tag = "ab"
    elif not is_own(matter):
        holds_own = any(map(is_own, matter.iterdescendants()))
        matter.tag = "ab" if holds_own else "front"
        for part in matter if holds_own else ():
            if tag_name(part) != "pb":
                _keep_the_works_own(part, is_play)


def _outermost(parent: Element, is_wanted: Callable[[Element], bool], left_out: Container[str]) -> Iterator[Element]:
    for element in parent:
        if is_wanted(element):
            yield element
        elif len(element) and tag_name(element) not in left_out:
            yield from _outermost(element, is_wanted, left_out)


def _is_play(edition: Element) -> bool:
    """Return whether most paragraphs and lines are in speeches. A novel may quote a scene."""
    if next(edition.iter("{*}sp"), None) is None:
        return False
    bodies = list(edition.iter("{*}body")) or [edition]
    parts = [part for body in bodies for part in body.iter("{*}p", "{*}l", "{*}ab")]
    sample = parts[:: len(parts) // _SAMPLE + 1]
    return 2 * sum(next(part.iterancestors("{*}sp"), None) is not None for part in sample) >= len(sample)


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


def _works_by_speaker(
    metadata: dict[str, str], speeches: dict[Element, Work], outline: Outline, unit: str
) -> list[Work]:
    """Gather each speaker's speeches into a work. A speech of several speakers counts for each of them."""
    spoken: dict[str, list[Work]] = {}
    characters = sum(len(said.text) * len(outline.speakers[speech]) for speech, said in speeches.items())
    limits.check_count(characters, limits.current().characters, "characters of text")
    for speech, said in speeches.items():
        for key in outline.speakers[speech]:
            spoken.setdefault(key, []).append(said)
    works = []
    for key, all_said in spoken.items():
        person = outline.people[key]
        own = {"speaker": person.name, "sex": person.sex}
        works.append(joined(all_said, "\n\n", metadata=metadata | own, part=key.replace("/", "-")))
    return works


def _works_by_division(metadata: dict[str, str], texts: dict[Element, Work], outline: Outline, unit: str) -> list[Work]:
    works = []
    for count, (element, work) in enumerate(texts.items(), 1):
        own = {"number": outline.numbers.get(element, ""), "heading": heading(element)}
        if unit == "scene":
            acts = (outline.numbers.get(each, "") for each in element.iterancestors() if kind_of(each) == "act")
            own["act"] = next(acts, "")
        if unit == "poem":
            title = own["heading"] or next(filter(None, map(heading, element.iterfind("{*}lg"))), "")
            title = title or excerpt(remove_marked(work).text.partition("\n")[0])
            own |= {"number": element.get("n") or str(count), "title": title, "collection": metadata["title"]}
        works.append(replace(work, metadata=metadata | own))
    return works
