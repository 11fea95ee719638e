"""A short walk, whose seed leads through a subset, its popover opened again, a reload and another upload."""

from tests.browser.wandering import Walker


def test_a_short_walk_loses_nothing_and_shows_what_it_holds(server, visit, tmp_path):
    Walker(visit(server), seed=18615, folder=tmp_path).walk(25)
