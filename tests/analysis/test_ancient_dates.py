"""Years before our era and of the first centuries keep their order and their names everywhere."""

import random

import pytest

from mixlda_core import Settings, fit, open_project, save_project
from mixlda_core.analysis.groups.columns import before_and_after, grouping
from mixlda_core.analysis.groups.subsets import Scope, parse_subset
from mixlda_core.analysis.groups.trends import by_date, calendar
from mixlda_core.analysis.passages.citations import cite
from mixlda_core.analysis.topics.topic_sources import timeline
from mixlda_core.stream.schedule import play_order
from tests.reading.files import load

WRITTEN = ["AD 111", "44 BC", "427 BC", "AD 55", "15 March 44 BC", "350 BC"]
WORDS = ["ship", "sea", "sail", "harbour", "farm", "barley", "plough", "oxen"]


def corpus_of(**options):
    chance = random.Random(0)
    rows = "".join(f"{date},{' '.join(chance.choices(WORDS, k=30))}\n" for date in WRITTEN)
    return load({"a.csv": f"date,text\n{rows}"}, language="en", **options)


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    path = tmp_path_factory.mktemp("ancient") / "a.mixlda"
    save_project(fit(corpus_of(), Settings(model="disc", topics=2, sweeps=5)), path)
    return open_project(path)


def test_trends_run_across_the_eras(result):
    trend = by_date(result, "century")
    assert trend.labels == ("500–401 BC", "400–301 BC", "300–201 BC", "200–101 BC", "100–1 BC", "AD 1–99", "AD 100–199")
    assert [len(each) for each in trend.members] == [1, 1, 0, 0, 2, 1, 1]
    assert calendar(Scope.of(result, parse_subset(result, "date=44 BC..44 BC")), "day").labels == ("15 March 44 BC",)
    assert (timeline(result).first, timeline(result).last) == ("427 BC", "AD 111")


def test_groups_and_citations_name_the_era(result):
    assert grouping(result, "century").labels[0] == "500–401 BC"
    assert before_and_after(result.corpus, -100).labels == ("before 100 BC", "100 BC or later")
    assert str(cite(result.corpus.documents[0], 0, 4)) == "1 (AD 111)"


def test_a_subset_may_begin_before_our_era(result):
    subset = parse_subset(result, "date=400 BC..AD 60")
    assert str(subset) == "dated 400 BC to AD 60" and Scope.of(result, subset).documents.tolist() == [1, 3, 4, 5]
    assert [each.id for each in corpus_of(where="date=..-100").documents] == ["3", "6"]


def test_a_stream_plays_the_oldest_first(result):
    assert play_order(result.corpus, "date").tolist() == [2, 5, 1, 4, 3, 0]
