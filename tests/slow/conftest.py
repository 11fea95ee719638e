"""Tests of the whole product from outside, which take too long for every change. See docs/architecture.md."""

import sys

from tests.browser.conftest import browser, playwright, server, user, visit

collect_ignore = ["test_firefox.py"] if sys.platform == "darwin" else []
__all__ = ["browser", "playwright", "server", "user", "visit"]
