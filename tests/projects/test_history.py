"""The tree of steps, under any order of making, moving and deleting."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlda_core import InputError
from mixlda_core.model.annotations import Annotations
from mixlda_core.model.topics import Topics
from mixlda_core.projects.history import extended, lineage, moved_to, outline, step_after, step_before, without
from mixlda_core.projects.manifest import Manifest, Step, parse_manifest


def grown(*parents):
    """A first step, and one more for each parent. A step's change is its number."""
    manifest = Manifest(corpus_key="", steps=(Step(1, 0, "1", "", Topics(())),), annotations=Annotations())
    for parent in parents:
        manifest = extended(manifest, Step(0, parent, str(manifest.steps_made + 1), "", Topics(())))
    return manifest


def test_side_branches_are_set_in_and_the_latest_way_is_not():
    assert [(depth, step.number) for depth, step in outline(grown(1, 2, 1, 4))] == [
        (0, 1), (1, 2), (1, 3), (0, 4), (0, 5)
    ]  # fmt: skip


def test_redo_returns_to_the_branch_that_was_undone():
    manifest = grown(1, 1)
    assert step_after(moved_to(manifest, 1), 1).number == 3
    assert step_after(moved_to(moved_to(manifest, 2), 1), 1).number == 2


def test_a_deleted_steps_change_passes_to_those_made_from_it():
    manifest = without(grown(1, 2), 2)
    assert [(step.number, step.parent, step.change) for step in manifest.steps] == [(1, 0, "1"), (3, 1, "2; 3")]
    with pytest.raises(InputError, match="only step"):
        without(without(manifest, 1), 3)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.lists(st.tuples(st.sampled_from(["make", "make", "move", "delete"]), st.integers(0, 20)), max_size=15))
def test_any_history_can_be_saved_and_every_undo_redone(actions):
    manifest, ways = grown(), {1: "1"}
    for action, place in actions:
        number = manifest.steps[place % len(manifest.steps)].number
        if action == "make":
            manifest = extended(manifest, Step(0, number, f"c{len(ways)}", "", Topics(())))
            assert manifest.current not in ways
            ways[manifest.current] = f"{ways[number]}; c{len(ways)}"
        elif action == "move":
            manifest = moved_to(manifest, number)
        elif len(manifest.steps) > 1:
            manifest = without(manifest, number)
        assert parse_manifest(json.loads(manifest.to_json())) == manifest
        assert sorted(step.number for _, step in outline(manifest)) == [step.number for step in manifest.steps]
        assert "; ".join(step.change for step in lineage(manifest, manifest.current)) == ways[manifest.current]
        if before := step_before(manifest, manifest.current):
            assert step_after(moved_to(manifest, before.number), before.number).number == manifest.current
