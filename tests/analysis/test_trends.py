from dataclasses import replace

import numpy as np
import pytest

from mixlda_core.analysis.groups.columns import grouping
from mixlda_core.analysis.groups.slopes import fit_slopes
from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.analysis.groups.trends import (
    by_date,
    by_share,
    calendar,
    calendar_units,
    left_out,
    trends_by,
)
from mixlda_core.export.claims import rise_and_fall
from mixlda_core.model.annotations import Annotations
from mixlda_core.reading.metadata.dates import parse_date
from tests.plays import plays
from tests.support import with_documents

DATES = ["1648", "1648-03", "1649-12-31", "1671-01-02", ""]


@pytest.fixture
def dated(town):
    return with_documents(town, lambda n, each: replace(each, date=DATES[n] if n < len(DATES) else ""))


def test_a_gap_stays_a_gap_and_the_undated_are_counted(dated):
    trend = by_date(dated, "decade")
    assert list(trend.labels) == ["1640–1649", "1650–1659", "1660–1669", "1670–1679"]
    assert [len(members) for members in trend.members] == [3, 0, 0, 1]
    scope = Scope.of(dated)
    assert left_out(scope, calendar(scope, "decade")) == 36
    np.testing.assert_allclose(trend.shares[0], dated.document_shares[:3].mean(axis=0))
    assert np.isnan(trend.shares[1:3]).all() and np.isnan(trend.low).all()


def test_a_vague_date_is_not_given_a_month(dated):
    months = calendar(scope := Scope.of(dated), "month")
    assert (months.labels[0], left_out(scope, months)) == ("1648-03", 37) and "month" in calendar_units(dated.corpus)[0]


def test_each_theme_has_its_own_topic(town):
    (trend,) = trends_by(Scope.of(town), grouping(town, "theme"))
    assert len({row.argmax() for row, label in zip(trend.shares, trend.labels, strict=True) if label != "mixed"}) == 4


def test_bands_count_works_and_not_their_speakers():
    by_work = by_date(plays(), "50 years")
    by_speaker = by_date(plays().with_annotations(Annotations(unit="")), "50 years")
    assert (by_work.units.tolist(), by_speaker.units.tolist()) == ([12, 12], [72, 72])
    assert (by_work.low < by_work.shares).all() and (by_work.shares < by_work.high).all()
    assert ((by_work.high - by_work.low) > 1.5 * (by_speaker.high - by_speaker.low)).all()


def test_a_planted_rise_is_found_in_its_own_genre_and_the_sentence_names_it():
    result = plays().with_annotations(Annotations(unit="work"))
    found = fit_slopes(Scope.of(result), grouping(result, "genre"))
    assert found.names == ["Comedy", "Tragedy"] and found.step == "decade"
    assert found.q[1, 1] < 0.05 < found.q[0, 1] and found.slope.value[1, 1] > 0 and found.gap_q[1] < 0.05
    assert f"Rising in Tragedy, in percentage points a decade: “{result.names[1]}” (+" in rise_and_fall(found)


def test_years_before_our_era_are_charted_in_order_and_have_a_slope():
    def ancient(number, document):
        year = 20 * (number // 6) - 249
        return replace(document, date=parse_date(f"{1 - year} BC" if year < 1 else f"AD {year}"))

    result = with_documents(plays(), ancient).with_annotations(Annotations(unit="work"))
    trend = by_date(result, "century")
    assert trend.labels[0].endswith("BC") and not trend.labels[-1].endswith("BC")
    assert np.concatenate(trend.members).tolist() == list(range(144))
    ours, modern = (fit_slopes(Scope.of(each)).slope.value for each in (result, plays()))
    np.testing.assert_allclose(ours, modern / 5, rtol=1e-6)


def test_no_group_is_merged_however_many_there_are():
    scope = Scope.of(result := plays())
    (trend,) = trends_by(scope, by_share(scope, grouping(result, ""), 2))
    assert sorted(trend.labels) == sorted(each.id for each in result.corpus.documents)
    assert (np.diff(trend.shares[:, 2]) <= 0).all()
