"""Release 1's addresses. Like tests/contract, this also passes on release 1 itself."""

import re

from playwright.sync_api import expect

PAGES = ("Train", "Topics", "Read", "Trends", "Compare", "Stream", "Export", "Projects")


def test_every_address_opens_its_page_and_a_link_its_settings(user):
    expect(user.page).to_have_title("Corpus · MixLDA")
    for name in PAGES:
        user.open(name.lower())
        expect(user.page).to_have_title(re.compile(f"^{name}.* · MixLDA"))
    user.open("train?sample=teaching&topics=3&seed=11")
    for label, value in {"Topics": "3", "Seed": "11"}.items():
        expect(user.page.locator("input").and_(user.page.get_by_label(label, exact=True))).to_have_value(value)
