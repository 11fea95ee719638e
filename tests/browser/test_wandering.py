"""A short walk, whose seed leads through a subset, a second upload, reloads and another corpus."""

from tests.browser.wandering import Walker


def test_a_short_walk_loses_nothing_and_shows_what_it_holds(server, visit, tmp_path):
    Walker(visit(server), seed=5311, folder=tmp_path).walk(27)
