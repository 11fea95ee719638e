"""Turn format 2 into format 3.

In format 2 each step has its own labels, and a model's settings are those of its last revision. Its `steering` group
has the revisions, what the first fit had, and each topic's seeded theme, default label and hue.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from mixlda_core.gibbs.themes import parse_theme, split_words
from mixlda_core.model.topics import make_id

#: Plain data as JSON has it.
Data = Mapping[str, Any]
#: Gives the plain values of a step's model part, by group.
RecordReader = Callable[[Data], Data]

_BLANK = {"label": "", "note": "", "hidden": False}


def _revisions(record: Data) -> Sequence[Any]:
    """List a model's revisions: each an action, its topics, its words, their key words, and the sweeps before it."""
    return record["steering"].get("revisions", ())


def _is_revision_of(record: Data, parent: Data) -> bool:
    """Whether a model went on from its parent's state, as a revised one always has."""
    earlier = _revisions(parent)
    return bool(_revisions(record)) and _revisions(record)[: len(earlier)] == earlier and "gibbs" in parent


def _hues(record: Data, count: int) -> Sequence[int]:
    return record["steering"].get("hues") or range(count)


def _forerunners(step: Data, record: Data, parent: Data, parent_record: Data) -> dict[int, int]:
    """The parent's topic that each of a step's topics is: the one of its hue after a revision, else of its label."""
    if _is_revision_of(record, parent_record):
        own = _hues(record, len(step["notes"]))
        old = _hues(parent_record, len(parent["notes"]))
        pairs = {topic: old.index(hue) for topic, hue in enumerate(own) if hue in old}
        later = _revisions(record)[len(_revisions(parent_record)) :]
        remade = [topics for action, topics, *_ in later if action in ("merge", "split")]
        if not remade:
            return pairs
        if len(later) == 1:
            return {topic: other for topic, other in pairs.items() if other not in remade[0]}
    labels = [note["label"] for note in parent["notes"]]
    return {
        topic: labels.index(note["label"])
        for topic, note in enumerate(step["notes"])
        if note["label"] and labels.count(note["label"]) == 1
    }


def _topics(step: Data, record: Data, inherited: Mapping[int, str], notes: dict[str, Data]) -> dict[str, Any]:
    """Give a step's topics their identities, and add their labels to `notes`.

    A topic whose label differs from its forerunner's becomes a topic of its own, so that both labels stay.
    """
    steering = record["steering"]
    themes = dict(enumerate(steering.get("seeds") or record.get("gibbs", {}).get("themes", ())))
    kept_labels = dict(enumerate(steering.get("labels", ())))
    current: dict[str, Data] = {}
    for topic, (note, hue) in enumerate(zip(step["notes"], _hues(record, len(step["notes"])), strict=True)):
        topic_id = inherited.get(topic)
        if topic_id is None or topic_id in current or notes.get(topic_id, note) != note:
            topic_id = make_id(step["members"], step["number"], topic)
        if note != _BLANK:
            notes[topic_id] = note
        theme = tuple(parse_theme(themes[topic])) if themes.get(topic) else None
        current[topic_id] = {"id": topic_id, "hue": hue, "theme": theme, "kept_label": kept_labels.get(topic, "")}
    former = {}
    for loose in step["loose_notes"]:
        topic_id = make_id(loose["label"], loose["note"], loose["words"])
        notes[topic_id] = {"label": loose["label"], "note": loose["note"]}
        former[topic_id] = {"id": topic_id, "ending": topic_id, "key_words": loose["words"].split()}
    return {"current": list(current.values()), "former": list(former.values())}


def _edits(amendments: Mapping[str, Any]) -> dict[str, Any]:
    """Make an edit of each column that was given, of the dates, and of each binned column."""
    made: list[dict[str, Any]] = [
        {"description": f"Cells were given in {column}.", "cells": {column: cells}}
        for column, cells in amendments.get("cells", {}).items()
    ]
    if dates := amendments.get("dates"):
        made.append({"description": "Dates were given or corrected.", "dates": dates})
    made += [{"description": f"{bins['name']} was cut into bins.", "bins": bins} for bins in amendments.get("bins", ())]
    return {"made": made}


def migrate_manifest(data: Data, read_record: RecordReader) -> dict[str, Any]:
    """Move the steps' labels to their topics, and put them with the project's other annotations."""
    notes: dict[str, Data] = {}
    steps: dict[int, Data] = {}
    records = {step["number"]: read_record(step) for step in data["steps"]}
    for step in data["steps"]:
        record = records[step["number"]]
        inherited = {}
        if parent := steps.get(step["parent"]):
            forerunners = _forerunners(step, record, parent, records[parent["number"]])
            inherited = {topic: parent["topics"]["current"][other]["id"] for topic, other in forerunners.items()}
        steps[step["number"]] = {**step, "topics": _topics(step, record, inherited, notes)}
    argument = data.get("argument", {})
    annotations = {**argument, "name": data["name"], "notes": notes, "edits": _edits(argument.get("amendments", {}))}
    return {**data, "steps": list(steps.values()), "annotations": annotations}


def _asked_sweeps(lineage: Sequence[Data]) -> int:
    """The sweeps that the user asked for. If the fit was stopped and then revised, only its parent knows them."""
    *earlier, record = lineage
    if earlier and _is_revision_of(record, earlier[-1]):
        return _asked_sweeps(earlier)
    if consensus_sweeps := record["steering"].get("consensus_sweeps"):
        return int(consensus_sweeps)
    if revisions := _revisions(record):
        return int(revisions[0][-1])
    return int(record["result"].get("planned_sweeps") or record["gibbs"]["sweeps"])


def _stages(groups: Data, asked_sweeps: int) -> list[Data]:
    revisions = _revisions(groups)
    first, *later = [*(revision[-1] for revision in revisions), groups["gibbs"]["sweeps"]]
    stages: list[Data] = [{"action": "fit", "sweeps": min(first, asked_sweeps)}]
    if first > asked_sweeps:
        stages.append({"action": "resume", "sweeps": first - asked_sweeps})
    for (action, topics, words, about, _), sweeps in zip(revisions, later, strict=True):
        key_words = [each.split() for each in about]
        stages.append(
            {"action": action, "sweeps": sweeps, "topics": topics, "key_words": key_words, "words": split_words(words)}
        )
    return stages


def migrate_groups(groups: Data, ancestors: Sequence[Data]) -> dict[str, Any]:
    """Recover the settings and the stages, and type the checkpoint. `ancestors` are the earlier steps' records."""
    migrated = {**groups, "corpus": {**groups["corpus"], "options": groups["options"]}}
    model = {**groups["result"], "corpus_options": groups["options"]}
    state = dict(groups["state"])
    if "stream" in groups:
        model |= {"settings": groups["stream"], "stages": [{"action": "fit"}]}
        checkpoint = {name: state.pop(name) for name in ("order", "top_words", "measures")}
        return migrated | {"model": model, "stream": checkpoint, "learner": state}
    settings = {**groups["gibbs"], "sweeps": _asked_sweeps([*ancestors, groups])}
    if _revisions(groups):
        settings |= {"topics": groups["steering"]["first_topics"], "themes": groups["steering"]["first_themes"]}
    model |= {"settings": settings, "stages": _stages(groups, settings["sweeps"])}
    return migrated | {"model": model, "gibbs": state, "trace": groups["history"]}
