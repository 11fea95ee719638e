"""A finding that the texts bear out survives other choices of model, and one that a single fit invented does not."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from mixlda_core import InputError, retest_groups, retest_trends
from mixlda_core.analysis.groups.group_query import Query, ask_differences
from mixlda_core.analysis.topics.matching import TopicProfiles
from mixlda_core.comparison.other_choices import Retests, counterpart_families, other_choices, refit
from mixlda_core.export.survival import survival_claim
from mixlda_core.figures.other_choices import under_other_choices
from tests.plays import plays
from tests.ports import ports, sea_topic
from tests.support import with_fitted


@cache
def refits():
    return refit(ports())


def retests(result, by, **asked):
    return Retests(ask_differences(result, by, Query(**asked))[0], refits(), [0])


def test_it_tries_other_numbers_of_topics_other_seeds_and_no_thinning():
    titles = [each.choice.title for each in refits()]
    assert titles[:4] == ["2 topics", "3 topics", "6 topics", "8 topics"] and titles[-1] == "thinning off"
    assert len({each.choice.settings.seed for each in refits()}) == 4
    assert "thinning off" not in [each.title for each in other_choices(plays())]
    assert not np.allclose(refits()[-1].counterparts.values, ports().document_shares, atol=0.001)


def test_a_true_difference_survives_and_the_sentence_chart_and_table_agree():
    found = retests(ports(), "coast")
    topic = sea_topic()
    table = found.table([topic])
    count = table["agrees"][1:].sum()
    assert count >= 7 and table["difference"][0] == found.found.difference.value[0, topic]
    assert f"survives {'all 8' if count == 8 else '7 of 8'} other choices" in survival_claim(found, topic)
    (marks,) = under_other_choices(found, topic)["data"]
    np.testing.assert_allclose(marks["x"], 100 * table["difference"], atol=1e-4)
    assert ["open" not in symbol for symbol in marks["marker"]["symbol"]] == table["agrees"].tolist()


def test_a_difference_that_only_this_fit_has_survives_nothing():
    counts = ports().fitted.passage_counts.copy()
    is_odd = ports().corpus.passage_document // 2 % 2 == 0
    counts[is_odd, 0] += 0.5 * counts[is_odd].sum(axis=1)
    found = retests(with_fitted(ports(), passage_counts=counts), "ink")
    assert found.found.q[0, 0] < 0.05 and "survives none of 8" in survival_claim(found, 0)


def test_an_unclear_difference_is_never_said_to_survive():
    said = survival_claim(retests(ports(), "ink"), sea_topic())
    assert "is not clear in this model" in said and "survives" not in said


def test_a_split_topics_parts_are_summed_and_a_lost_topic_has_no_counterpart():
    random = np.random.default_rng(0)
    shares = random.dirichlet([0.3] * 3, 200)
    words = [[f"{topic}{word}" for word in range(10)] for topic in "abcz"]
    own = TopicProfiles({"en": words[:3]}, range(200), shares)
    part = random.random(200) < 0.5
    split = np.column_stack([shares[:, 0] * part, shares[:, 1], shares[:, 0] * ~part, random.random(200)])
    other = replace(own, key_words={"en": [words[0], words[1], words[0], words[3]]}, passage_shares=split)
    assert [sorted(family) for family in counterpart_families(own, other)] == [[0, 2], [1], []]


def test_a_script_retests_a_trend_and_is_told_when_there_is_no_test():
    table = retest_trends(ports()).query(f"topic == {sea_topic() + 1}")
    assert len(table) == 9 and table["choice"].iloc[0] == "this model" and table["agrees"].sum() >= 7
    with pytest.raises(InputError, match="too few units"):
        retest_groups(plays(), "author")
