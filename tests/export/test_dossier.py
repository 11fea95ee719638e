"""The report sets each kept claim beside its own evidence, and says what was not done."""

from dataclasses import replace

import lxml.html
import numpy as np

from mixlda_core import open_project, revise, save_project
from mixlda_core.analysis.groups.differences import Contrast
from mixlda_core.analysis.groups.group_query import Query, ask_differences
from mixlda_core.analysis.groups.measures import family_measure
from mixlda_core.analysis.passages.selection import as_quotation
from mixlda_core.analysis.validation.dealing import deal
from mixlda_core.comparison.other_choices import Choice, Refit
from mixlda_core.export import claims
from mixlda_core.export.findings import Finding, record_claim
from mixlda_core.export.report import report_html
from mixlda_core.model.annotations import KeptFigure
from mixlda_core.model.blind_samples import Code, Stratum
from mixlda_core.model.checks import TopicCheck, TopicChecks
from mixlda_core.model.topics import FormerTopic, Topic, Topics
from tests.plays import plays
from tests.support import with_columns, with_fitted

FAMILY = 4


def loving():
    return revise(plays(), labels={1: "Sighs"}, families={"Love <b>": [1, 3]})


def keeping(result, topic, by="sex", refits=(), name="topic-by-unit", **query):
    differences, _ = ask_differences(result, by, Query(**query))
    text = claims.topic_claim(Contrast(differences, 0), topic)
    claim = record_claim(differences.scope, Finding([topic], text, differences), refits)
    return result.with_annotations(result.annotations.with_figure(KeptFigure(name, text, "<svg/>", "", claim=claim)))


def quoting(result, passage, topic):
    return result.with_annotations(result.annotations.with_quotation(as_quotation(result, passage, topic)))


def reading(result, topics):
    sample = deal(result, topics, size=24)
    codes = [Code.YES if sample.strata[item.passage] == Stratum.HIGH else Code.NO for item in sample.items]
    return result.with_annotations(result.annotations.with_sample(sample.with_codes("A", dict(enumerate(codes)))))


def section(result, number=1):
    return " ".join(
        lxml.html.fromstring(report_html(result)).get_element_by_id(f"figure-{number}").text_content().split()
    )


def test_a_claim_has_its_own_evidence_and_no_other_topics(tmp_path):
    result = keeping(keeping(loving(), FAMILY, adjust="date"), 1, "genre")
    result = reading(quoting(quoting(result, 7, [0, 2]), 20, 3), [0, 2])
    checks = (TopicCheck(9, 2, 0.8), TopicCheck(9, 2, 0.8), TopicCheck(), TopicCheck())
    save_project(result.with_checks(TopicChecks(checks, 6, "works", 24, 40, 20)), tmp_path / "a.mixlda")
    result = open_project(tmp_path / "a.mixlda")
    family, other = section(result), section(result, 2)
    assert family.count("“Love <b> (1+3)” takes on average") == 1 and "Held constant: date." in family
    assert "“1 · Sighs” holds." in family and f"“{result.names[2]}” is unclear." in family
    assert "the model gives to topics 1 and 3 are about “Love <b>”" in family
    assert "Speaker 7" in family and "Speaker 20" not in family + other and "another model" not in family
    assert "Nothing was held constant" in other and "was read blind" in other and "None was kept" in other
    assert "Speaker 20" in report_html(result).decode().partition('id="quotations"')[2].partition('id="method"')[0]


def test_what_was_not_done_is_said():
    said = section(keeping(plays(), 0))
    assert all(words in said for words in ("No retest", "not checked on unseen", "No count of", "was read blind"))
    assert "Not read blind as such: “Love <b> (1+3)”" in section(reading(keeping(loving(), FAMILY), [0]))
    bare = report_html(plays()).decode()
    assert "No figure was kept" in bare and "records no credit" in bare
    credited = report_html(with_columns(plays(), Licence=lambda _: "CC0")).decode()
    assert "Licence: CC0" in credited and "records no credit" not in credited


def test_a_retest_counts_only_for_the_same_question():
    result = plays()
    same = family_measure(result, result.labels, [[0], [1], [2], [3]])
    refits = [Refit(Choice("other seed 1", result.settings), same.values.any(axis=0), same)]
    result = keeping(keeping(result, 0), 0, adjust="date")
    result = keeping(result, 0, refits=refits, name="other-choices")
    assert "other choices." in section(result) and "No retest" not in section(result)
    assert "No retest" in section(result, 2)


def test_the_table_of_claims_tells_a_finding_from_none():
    result = plays()
    same = family_measure(result, result.labels, [[0], [1], [2], [3]])
    flat = replace(same, values=same.values[np.random.default_rng(0).permutation(144)], by_word=None)
    refits = [Refit(Choice("refit", result.settings), np.ones(4, bool), each) for each in (same, flat)]
    result = keeping(result, 0, refits=refits, unit="work", where="genre=Comedy")
    result = keeping(result, 0, unit="work", where="genre=Tragedy")
    rows = lxml.html.fromstring(report_html(result)).xpath("//tbody/tr")
    cells = [[cell.text for cell in row.xpath("td")[:2]] for row in rows]
    assert cells == [["clear; 12 works", "survives 1 of 2"], ["not clear; 12 works", "none kept"]]


def test_a_claim_stays_as_it_was_kept_and_says_what_has_changed_since():
    kept = quoting(keeping(loving(), 0), 7, 0)
    claim = kept.annotations.figures[0].claim.text
    renamed = section(revise(kept, labels={1: "Tears"}))
    assert "“1 · Sighs” is “1 · Tears”" in renamed and "another model" not in renamed and "Speaker 7" in renamed
    assert "metadata have changed" in section(with_columns(kept, sex=lambda number: "AB"[number % 2]))

    refitted = with_fitted(kept, passage_counts=kept.fitted.passage_counts[:, ::-1].copy())
    first, *rest = kept.topics.current
    gone = section(replace(refitted, topics=Topics((Topic("new", 0), *rest), (FormerTopic(first.id, "end", ()),))))
    assert claim in gone and "of another model" in gone and "“1 · Sighs” has no counterpart" in gone
    assert "no checks of them" in gone and "Speaker 7" in gone
