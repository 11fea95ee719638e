"""Families of topics: how they follow a model, how they are tested, and when one is suggested."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.stats import false_discovery_control

from mixlda_core import (
    InputError,
    Settings,
    coding_sheet,
    compare_groups,
    fit,
    open_project,
    result_table,
    revise,
    save_project,
    suggest_families,
    topic_trends,
)
from mixlda_core.analysis.groups.group_query import Query, ask_differences
from mixlda_core.analysis.groups.intervals import corrected
from mixlda_core.analysis.passages.selection import strongest_passages
from mixlda_core.analysis.topics.carry_over import carry_over
from mixlda_core.analysis.topics.together import topic_company
from mixlda_core.analysis.validation.dealing import deal, topics_of
from mixlda_core.comparison.other_choices import retest
from mixlda_core.export.commands import commands_text
from mixlda_core.model.topics import FormerTopic, Topic, Topics
from tests.plays import plays
from tests.support import corpus_of, planted, with_columns, with_fitted


@cache
def named():
    result = fit(planted(5, 200, 30), Settings(model="disc", topics=5, sweeps=40))
    return revise(result, families={"Love": [1, 2]})


def love(result):
    (family,) = result.families
    return family


def test_a_family_is_saved_tabulated_and_replayed(tmp_path):
    save_project(named(), tmp_path / "a.mixlda")
    opened = open_project(tmp_path / "a.mixlda")
    assert love(opened).title == "Love (1+2)" and not love(opened).changes
    assert result_table(opened, "families")["share"].item() == pytest.approx(opened.topic_shares[:2].sum())
    assert result_table(opened)["families"].tolist() == ["Love", "Love", "", "", ""]
    assert '--family "Love: 1+2"' in commands_text(opened)
    assert love(revise(opened, families={"LOVE": [2, 3]})).title == "LOVE (2+3)"
    assert not revise(opened, families={"love": []}).families


@pytest.mark.parametrize(
    "families", [{"A": [1]}, {"A": [1, 1]}, {"A": [1, 9]}, {"A": range(1, 6)}, {"12": [1, 2]}, {"A": []}, {"A": "12"}]
)
def test_a_family_that_makes_no_sense_is_refused(families):
    with pytest.raises(InputError):
        revise(named(), families=families)


def test_a_family_keeps_both_halves_of_a_split_and_says_when_a_merge_widens_it():
    split = revise(named(), split=2, sweeps=2)
    assert love(split).topics == (0, 1, 5) and not love(split).changes
    assert topics_of(split, deal(named(), [0, 1])) == [0, 1, 5]
    rejoined = revise(split, merge=(2, 6), sweeps=2)
    assert love(rejoined).topics == (0, 1) and not love(rejoined).changes
    widened = revise(named(), merge=(2, 4), sweeps=2)
    assert love(widened).topics == (0, 1) and love(widened).widened == (1,)


def test_a_family_named_after_a_merge_outlasts_undo():
    later = revise(named(), merge=(3, 4), sweeps=2, families={"Love": [1, 3]})
    undone = love(named().with_annotations(later.annotations))
    assert undone.topics == (0, 2, 3) and "made in a later step" in undone.notice


def test_a_family_follows_its_topics_into_a_rerun():
    old = named()
    order = [4, 3, 2, 1, 0]
    counts = {name: getattr(old.fitted, name)[:, order] for name in ("word_counts", "passage_counts")}
    assert love(carry_over(old, with_fitted(old, **counts))).topics == (3, 4)


def test_a_member_that_is_gone_is_named_wherever_the_family_is_tested(caplog):
    result = revise(plays(), labels={2: "Sighs"}, families={"Love": [1, 2]})
    first, second, *rest = result.topics.current
    lost = replace(result, topics=Topics((first, Topic("new", 1), *rest), (FormerTopic(second.id, "end", ()),)))
    assert love(lost).topics == (0,)
    compare_groups(lost, "genre")
    assert "Its topic “Sighs” is gone" in caplog.text


def test_a_family_is_tested_as_the_sum_of_its_topics_and_changes_no_estimate():
    table = compare_groups(plays(), "sex", families={"Both": [1, 3]}).query("group == 'FEMALE'").set_index("topic")
    alone = compare_groups(plays(), "sex").query("group == 'FEMALE'").set_index("topic")
    assert table.loc["1+3", "difference"] == pytest.approx(alone.loc[[1, 3], "difference"].sum())
    assert table.loc["1+3", "label"] == "Both" and table.loc[1, "p"] == pytest.approx(alone.loc[1, "p"])
    slopes = topic_trends(plays(), unit="work", where="genre=Tragedy", families={"Rest": [1, 3, 4]}).set_index("topic")
    assert slopes.loc["1+3+4", "slope"] == pytest.approx(-slopes.loc[2, "slope"]) and slopes.loc["1+3+4", "q"] < 0.05


def test_a_family_is_retested_by_the_counterparts_of_its_topics():
    shares = named().document_shares
    result = with_columns(named(), kind=lambda number: "much" if shares[number, :2].sum() > 0.5 else "little")
    table = retest(ask_differences(result, "kind", Query())[0]).table().query("label == 'Love' and group == 'much'")
    seeds = table[table["choice"].str.startswith("other seed")]
    assert len(seeds) == 3 and seeds["agrees"].all() and seeds["counterpart"].str.contains(" + ", regex=False).any()


def test_a_family_is_read_as_one():
    result = named()
    summed = result.passage_shares[:, :2].sum(axis=1)
    assert summed[strongest_passages(result, [0, 1], 1)] == pytest.approx(summed.max())
    assert coding_sheet(result, "love", size=12).equals(coding_sheet(result, [1, 2], size=12, theme="Love"))
    with pytest.raises(InputError, match="no family “War”"):
        coding_sheet(result, "War")


def drawn(seed, *, share_words=False, share_passages=False, shuffled=False):
    """A model that knows each token's true topic, of six with lopsided sizes, in passages of very uneven length."""
    random = np.random.default_rng(seed)
    mixtures = random.dirichlet([0.1, 0.15, 0.6, 0.3, 0.1, 0.05], 300)
    if share_passages:
        mixtures[:, :2] = mixtures[:, :2].sum(axis=1, keepdims=True) * random.dirichlet([3, 3], 300)
    lengths = random.choice([4, 20, 80], 300)
    topics = np.concatenate([random.choice(6, length, p=each) for length, each in zip(lengths, mixtures, strict=True)])
    topics = random.permutation(topics) if shuffled else topics
    stems = np.where(share_words & (topics == 1) & (random.random(len(topics)) < 0.4), 0, topics)
    words = np.array(
        [f"en{stem}_{word}" for stem, word in zip(stems, random.integers(5, size=len(stems)), strict=True)]
    )
    corpus = corpus_of(*(" ".join(each) for each in np.split(words, lengths.cumsum()[:-1])))
    result = fit(corpus, Settings(model="disc", preset="random", topics=6, sweeps=1))
    word_counts = np.zeros_like(result.fitted.word_counts)
    np.add.at(word_counts, (corpus.token_word, topics), 1)
    return with_fitted(result, assignments=topics.astype(np.int16), word_counts=word_counts)


@pytest.mark.parametrize("seed", range(4))
def test_only_topics_that_share_both_words_and_passages_are_suggested(seed):
    assert suggest_families(drawn(seed, share_words=True, share_passages=True)) == [[1, 2]]
    assert suggest_families(drawn(seed, share_words=True)) == []
    meeting = drawn(seed, share_passages=True)
    assert suggest_families(meeting) == [] and topic_company(meeting).pairs(list(range(6))) == [(0, 1)]


def test_unrelated_and_shuffled_topics_do_not_occur_together():
    models = [drawn(seed, share_passages=shuffled, shuffled=shuffled) for seed in range(8) for shuffled in (0, 1)]
    assert sum(topic_company(each).is_together.any() for each in (*models, named())) <= 1
    assert np.nanmedian([topic_company(each).ratio for each in models]) == pytest.approx(1, abs=0.07)
    assert suggest_families(named()) == []


def test_q_is_scipys_with_ties_and_untested_pairs():
    p = np.random.default_rng(0).random((9, 9)).round(2) ** 3
    np.fill_diagonal(p, np.nan)
    tested = ~np.isnan(p)
    assert corrected(p)[tested] == pytest.approx(false_discovery_control(p[tested]))
    assert np.isnan(corrected(p).diagonal()).all() and np.isnan(corrected(np.full(3, np.nan))).all()


def test_pairs_are_tabulated_for_translated_texts_and_untested_for_two_topics(bilingual):
    assert result_table(bilingual, "topic_pairs")["q"].between(0, 1).sum() == 10
    two = result_table(fit(planted(2, 20), Settings(model="disc", topics=2, sweeps=2)), "topic_pairs")
    assert two["q"].isna().all() and not two["together"].any()
