"""The tree of steps, under any order of making, moving and deleting."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlda_core import InputError
from mixlda_core.projects.cover import Cover, Step, parse_cover
from mixlda_core.projects.history import extended, lineage, moved_to, outline, step_after, step_before, without


def grown(*parents):
    """A first step, and one more for each parent. A step's change is its number."""
    cover = Cover("", "", (Step(1, 0, "1", "", ()),))
    for parent in parents:
        cover = extended(cover, Step(0, parent, str(cover.steps_made + 1), "", ()))
    return cover


def test_side_branches_are_set_in_and_the_latest_way_is_not():
    assert [(depth, step.number) for depth, step in outline(grown(1, 2, 1, 4))] == [
        (0, 1), (1, 2), (1, 3), (0, 4), (0, 5)
    ]  # fmt: skip


def test_redo_returns_to_the_branch_that_was_undone():
    cover = grown(1, 1)
    assert step_after(moved_to(cover, 1), 1).number == 3
    assert step_after(moved_to(moved_to(cover, 2), 1), 1).number == 2


def test_a_deleted_steps_change_passes_to_those_made_from_it():
    cover = without(grown(1, 2), 2)
    assert [(step.number, step.parent, step.change) for step in cover.steps] == [(1, 0, "1"), (3, 1, "2; 3")]
    with pytest.raises(InputError, match="only step"):
        without(without(cover, 1), 3)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.lists(st.tuples(st.sampled_from(["make", "make", "move", "delete"]), st.integers(0, 20)), max_size=15))
def test_any_history_can_be_saved_and_every_undo_redone(actions):
    cover, ways = grown(), {1: "1"}
    for action, place in actions:
        number = cover.steps[place % len(cover.steps)].number
        if action == "make":
            cover = extended(cover, Step(0, number, f"c{len(ways)}", "", ()))
            assert cover.current not in ways
            ways[cover.current] = f"{ways[number]}; c{len(ways)}"
        elif action == "move":
            cover = moved_to(cover, number)
        elif len(cover.steps) > 1:
            cover = without(cover, number)
        assert parse_cover(json.loads(cover.to_json())) == cover
        assert sorted(step.number for _, step in outline(cover)) == [step.number for step in cover.steps]
        assert "; ".join(step.change for step in lineage(cover, cover.current)) == ways[cover.current]
        if before := step_before(cover, cover.current):
            assert step_after(moved_to(cover, before.number), before.number).number == cover.current
