from dataclasses import replace

import numpy as np
import pytest

from mixlda_core.analysis.trends import along_document, by_category, by_date, calendar_units
from tests.support import with_documents

DATES = ["1648", "1648-03", "1649-12-31", "1671-01-02", ""]


@pytest.fixture
def dated(town):
    return with_documents(town, lambda n, each: replace(each, date=DATES[n] if n < len(DATES) else ""))


def test_a_gap_stays_a_gap_and_the_undated_are_counted(dated):
    trend = by_date(dated, "decade")
    assert trend.labels == ["1640–1649", "1650–1659", "1660–1669", "1670–1679"]
    assert [len(members) for members in trend.members] == [3, 0, 0, 1] and trend.left_out == 36
    np.testing.assert_allclose(trend.shares[0], dated.document_shares[:3].mean(axis=0))
    assert np.isnan(trend.shares[1:3]).all() and np.isnan(trend.low[3]).all()
    assert (trend.low[0] < trend.shares[0]).all() and (trend.shares[0] < trend.high[0]).all()


def test_a_vague_date_is_not_given_a_month(dated):
    trend = by_date(dated, "month")
    assert (trend.labels[0], trend.left_out) == ("1648-03", 37) and "month" in calendar_units(dated.corpus)[0]


def test_each_theme_has_its_own_topic(town):
    trend = by_category(town, "theme")
    assert len({row.argmax() for row, label in zip(trend.shares, trend.labels, strict=True) if label != "mixed"}) == 4


def test_stretches_cover_a_work_in_order(town):
    one_work = replace(town, corpus=replace(town.corpus, passage_document=np.zeros(40, np.int32)))
    stretches, shares = along_document(one_work, 0, 8)
    assert np.concatenate(stretches).tolist() == list(range(40))
    np.testing.assert_allclose(shares.sum(axis=1), np.ones(8))
