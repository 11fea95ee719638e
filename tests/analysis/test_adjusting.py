"""Holding columns constant, naming the column that explains a finding, and counting the right units."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from mixlda_core import InputError, Settings, compare_groups, fit, topic_trends
from mixlda_core.analysis.groups.differences import Contrast
from mixlda_core.analysis.groups.group_query import Query, ask_differences, ask_slopes
from mixlda_core.analysis.groups.openings import first_testable, opening_column
from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.corpus.near_copies import near_copies
from mixlda_core.export import captions, claims
from tests.plays import plays
from tests.support import corpus_of, planted, with_columns, with_documents, with_fitted

CAUSES = ["explained_by", "partly_explained_by", "confounded_with"]
QUICK = Settings(model="disc", preset="random", topics=4, sweeps=2)


@cache
def letters():
    """Sermons have more of the first topic. They are mostly late and from the north, neither of which matters."""
    random = np.random.default_rng(0)
    is_sermon = random.random(240) < 0.5
    years = (1700 + 100 * random.random(240) + 50 * is_sermon).astype(int)
    is_north = random.random(240) < np.where(is_sermon, 0.75, 0.25)
    weights = random.uniform(2, 8, (240, 4))
    weights[:, 0] += 8 * is_sermon
    result = with_fitted(fit(planted(4, 240, 20), QUICK), passage_counts=weights.astype(np.float32))
    return with_columns(
        with_documents(result, lambda number, each: replace(each, date=str(years[number]))),
        genre=lambda number: ("letter", "sermon")[int(is_sermon[number])],
        region=lambda number: ("south", "north")[int(is_north[number])],
        ink=lambda number: ("black", "blue", "red")[number % 3],
    )


def contrast(result, by, **asked):
    return Contrast(ask_differences(result, by, Query(**asked))[0], 0)


def test_a_difference_that_is_due_to_another_column_is_said_to_be_and_vanishes_when_that_is_held():
    plain = compare_groups(letters(), "region").iloc[0]
    assert plain["topic"] == 1 and plain["q"] < 0.001 and plain["explained_by"] == "genre"
    assert "But genre, once it is held constant, explains “1 · " in claims.verdict(contrast(letters(), "region"))
    assert (compare_groups(letters(), "region", adjust="Genre")["q"] > 0.05).all()
    said = claims.verdict(contrast(letters(), "region", adjust="genre"))
    assert said.startswith("Holding genre constant, no topic clearly")


def test_the_true_cause_is_put_down_to_nothing_else_and_stands_when_the_others_are_held():
    assert (compare_groups(letters(), "genre")[CAUSES] == "").all(axis=None)
    assert compare_groups(letters(), "genre", adjust=["region", "date", "ink"])["q"].min() < 0.001


def test_a_trend_that_is_due_to_another_column_is_said_to_be_and_vanishes_too():
    plain = topic_trends(letters()).iloc[0]
    assert plain["slope"] > 0 and plain["q"] < 0.001 and plain["explained_by"] == "genre"
    slopes = ask_slopes(letters(), None, Query())[0]
    said = claims.slope_claim(slopes, 0, 0)
    assert slopes.most_changed[0] == 0 and "clearly rises" in said and "But genre" in said
    assert (topic_trends(letters(), adjust="genre")["q"] > 0.05).all()


def test_a_column_that_coincides_with_the_groups_cannot_be_told_apart():
    result = with_columns(
        letters(), archive=lambda n: "AB"[letters().corpus.documents[n].metadata["genre"] == "sermon"]
    )
    assert "cannot be told apart from archive" in claims.verdict(contrast(result, "genre"))
    assert compare_groups(result, "genre", adjust="archive")["p"].isna().all()
    assert "cannot be told apart from archive" in claims.verdict(contrast(result, "genre", adjust="archive"))


def test_adjusted_estimates_agree_with_statsmodels():
    documents = letters().corpus.documents
    table = pd.DataFrame([each.metadata | {"year": int(each.date)} for each in documents])
    table["share"] = letters().document_shares[:, 0]
    theirs = smf.ols("share ~ genre + region + ink + year", table).fit().params
    ours = compare_groups(letters(), "genre", adjust=["region", "ink", "date"]).query(
        "group == 'sermon' and topic == 1"
    )
    assert ours["difference"].item() == pytest.approx(theirs["genre[T.sermon]"])
    assert topic_trends(letters(), adjust=["genre", "region", "ink"])["slope"][0] == pytest.approx(10 * theirs["year"])


def test_decades_and_centuries_need_no_column():
    assert list(compare_groups(letters(), "Century")["group"].unique()) == ["1700–1799", "1800–1899"]
    assert compare_groups(letters(), "decade")["group"].nunique() == 15
    early = compare_groups(letters(), "genre", where="century=1700s", adjust="decade")
    assert early["units"].unique().sum() == sum(each.date < "1800" for each in letters().corpus.documents)


@pytest.mark.parametrize(
    "ask, said",
    [
        (lambda: compare_groups(letters(), "genre", adjust="genre"), "cannot be held constant too"),
        (lambda: compare_groups(letters(), "genre", adjust="colour"), "no column 'colour'"),
        (lambda: topic_trends(letters(), adjust="date"), "the date cannot be held constant"),
        (lambda: topic_trends(fit(planted(), QUICK)), "have no dates"),
    ],
)
def test_a_question_that_cannot_be_answered_names_its_cause(ask, said):
    with pytest.raises(InputError, match=said):
        ask()


@pytest.mark.parametrize("column, noun", [("author", "authors"), ("folder", "folders"), ("Auteur", "authors")])
def test_the_habits_of_a_few_authors_are_not_taken_for_a_difference_between_their_groups(column, noun):
    weights = np.random.default_rng(3).uniform(1, 9, (12, 4)).repeat(20, axis=0)
    result = with_fitted(fit(planted(4, 240, 20), QUICK), passage_counts=weights.astype(np.float32))
    result = with_columns(result, school=lambda n: "AB"[n // 120], **{column: lambda n: f"Name {n // 20}"})
    assert compare_groups(result, "school", unit="document")["q"].min() < 0.001
    assert compare_groups(result, "school")["q"].min() > 0.05
    assert f"A (6 {noun}) apart from B (6)" in claims.verdict(contrast(result, "school"))


def test_anonymous_texts_are_not_by_one_author():
    result = with_columns(
        letters(), author=lambda n: "Anon." if n < 200 else f"Name {n // 10}", half=lambda n: n // 120
    )
    assert contrast(result, "half").units == [120, 84]


def test_near_copies_count_once():
    random = np.random.default_rng(0)
    texts = [[f"w{word}" for word in random.integers(300, size=80)] for _ in range(30)]
    reprints = [[f"dateline{number}", *texts[0][:40], "misprint", *texts[0][41:]] for number in range(10)]
    corpus = corpus_of(*(" ".join(words) for words in texts + reprints))
    assert near_copies(corpus).tolist() == [*range(30), *[0] * 10]
    found = contrast(with_columns(fit(corpus, QUICK), paper=lambda n: "AB"[10 <= n < 30]), "paper")
    assert found.units == [10, 20] and "count once, which makes 10 documents fewer" in captions.omissions(found.scope)


def test_groups_opens_on_a_comparison_that_can_be_tested():
    def shelf(number):
        return "annex" if number < 6 else ("east", "west")[number // 6 % 2]

    def only_these(number, document):
        cells = {"work": document.metadata["work"], "bound": "AB"[number < 12], "shelf": shelf(number)}
        return replace(document, metadata=cells, date="")

    scope = Scope.of(with_documents(plays(), only_these))
    assert opening_column(scope) == "shelf"
    assert first_testable(scope, contrast(scope.result, "shelf").differences.grouping) == "east"


def test_groups_does_not_open_on_a_few_documents_that_were_added_later():
    def only_these(number, document):
        return replace(document, metadata={"batch": "AB"[number < 6], "shelf": "xyz"[number % 3]}, date="")

    scope = Scope.of(with_documents(plays(), only_these))
    assert (opening_column(scope), opening_column(scope, shown="batch")) == ("shelf", "batch")
