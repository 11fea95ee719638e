"""Tests of the whole product from outside, which take too long for every change. See docs/architecture.md."""

from tests.browser.conftest import browser, playwright, server, user, visit

__all__ = ["browser", "playwright", "server", "user", "visit"]
