"""No label is lost or shown twice, under any order of merges, splits, fresh fits and placings."""

import io
from dataclasses import replace
from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

from mixlda_core import InputError, Settings, fit, revise
from mixlda_core.analysis.topics.carry_over import carry_over
from mixlda_core.projects.project import read_project, write_project
from tests.support import planted

CORPUS = planted(5, 60, 20)
ACTIONS = st.tuples(st.sampled_from(["label", "label", "merge", "split", "fit", "place"]), st.integers(0, 11))


@cache
def fresh(number):
    chosen = Settings(model="disc", preset="random", sweeps=25)
    return fit(CORPUS, replace(chosen, topics=3 + number % 3, seed=number % 2))


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.lists(ACTIONS, max_size=12))
def test_every_label_is_on_one_topic_or_waits(actions):
    result, given_labels = fresh(2), []
    for action, number in actions:
        topic = number % result.topic_count
        try:
            if action == "label" and not result.notes[topic].label:
                given_labels.append(f"L{len(given_labels):02}")
                result = result.with_note(topic, label=given_labels[-1])
            elif action == "merge":
                result = revise(result, merge=(topic + 1, (topic + 1) % result.topic_count + 1))
            elif action == "split":
                result = revise(result, split=topic + 1, sweeps=2)
            elif action == "fit":
                result = carry_over(result, fresh(number % 6))
            elif action == "place" and result.waiting_labels:
                former = result.waiting_labels[0].topic
                result = result.with_annotations(result.annotations.with_label_placed(result.topics, former, topic))
        except InputError:
            continue
        shown = [part for each in (*result.notes, *result.waiting_labels) for part in each.label.split(" / ") if part]
        assert sorted(shown) == given_labels
        assert len(set(result.hues)) == result.topic_count
    write_project(result, file := io.BytesIO())
    reopened = read_project(file, "It")[1]
    assert (reopened.notes, reopened.waiting_labels) == (result.notes, result.waiting_labels)
