"""The main job in an ordinary Firefox, driven through WebDriver BiDi."""

import shutil

import pytest
from playwright.sync_api import expect

from mixlda_ui.shell import PAGES
from tests.browser.driving import ROOT

#: Without names or a proxy, Firefox reaches nothing but the address that it is given.
OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0, "network.trr.mode": 5}


@pytest.fixture
def firefox(playwright):
    program = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.fail("install Firefox")
    browser = playwright.firefox.launch(channel="moz-firefox", executable_path=program, firefox_user_prefs=OFFLINE)
    yield browser
    browser.close()


def test_from_a_file_to_labelled_topics_and_their_exports(firefox, server, visit):
    user, errors = visit(server, firefox), []
    user.page.on("pageerror", errors.append)
    user.open()
    user.page.locator("input[type=file]").set_input_files(ROOT / "sample_data" / "teaching.csv")
    user.sees("Find 4 topics")
    user.go("Train")
    user.click("One sweep")
    user.plot("coherence")
    user.page.reload()
    user.click("Continue")
    user.sees("Read the topics")
    assert user.download("PNG").startswith(b"\x89PNG") and b"<svg" in user.download("SVG")
    user.go("Topics")
    user.tab("One topic")
    user.type("Your label", "Größe")
    for page in PAGES:
        user.go(page)
        expect(user.page.get_by_role("alert")).to_have_count(0)
    user.go("Export")
    assert user.table("topics.csv")[0]["label"] == "Größe"
    assert errors == []
