import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import CHROMIUM, QUIET, Server, Visitor


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="session")
def browser(playwright):
    if not CHROMIUM:
        reason = "no chromium or google-chrome on the PATH; set MIXLDA_CHROMIUM to a browser's path"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    return playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def visit(browser):
    """Makes visitors, and afterwards checks that none asked another host and that no page failed."""
    visits = []

    def new(server, browser=browser, **options):
        visits.append((server, Visitor(browser, server.url, **options)))
        return visits[-1][1]

    yield new
    for server, visitor in visits:
        visitor.context.close()
        assert [url for url in visitor.requests if not url.startswith((server.url, "blob:", "data:"))] == []
        assert "Traceback" not in server.said()


@pytest.fixture
def user(server, visit):
    visitor = visit(server)
    visitor.open()
    return visitor
