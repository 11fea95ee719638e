"""Long walks through the app. Run one with `-k seed3`."""

import pytest

from tests.browser.driving import Server
from tests.browser.wandering import Walker


@pytest.mark.parametrize("seed", range(10), ids="seed{}".format)
def test_a_long_walk_loses_nothing_and_shows_what_it_holds(seed, visit, tmp_path):
    with Server(tmp_path / "server") as server:
        Walker(visit(server), seed, tmp_path).walk(200)
