"""Turn format 1, which has one model in one part, into format 2."""

from collections.abc import Mapping
from typing import Any

_COLUMNS = {"documents": ("id", "texts", "metadata", "date"), "receipt": ("name", "status", "detail")}


def migrate_manifest(data: Mapping[str, Any]) -> dict[str, Any]:
    """Make the one model a project's only step."""
    step = {
        "number": 1,
        "parent": 0,
        "change": "First fit",
        "description": data["description"],
        "notes": data["notes"],
        "loose_notes": (),
        "members": ("model.npz",),
    }
    return {**data, "steps": [step], "current": 1, "furthest": 1, "steps_made": 1}


def migrate_groups(groups: Mapping[str, Any]) -> dict[str, Any]:
    """Turn rows into columns, and name the settings for their family."""
    migrated = {**groups, groups["family"]: groups["settings"], "steering": {}}
    for group, names in _COLUMNS.items():
        migrated[group] = {name: [row[place] for row in groups[group]] for place, name in enumerate(names)}
    return migrated
