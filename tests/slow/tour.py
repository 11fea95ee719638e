"""A walk through every page and tab of the app."""

from playwright.sync_api import expect

from mixlda_ui.shell import PAGES

#: Buttons without which their tabs show next to nothing.
_ASKING = ("Compare four models", "Find out", "See which topics come back", "Play the stream", "Follow them",
           "Play them all", "Try other settings")  # fmt: skip


def _settle(user):
    user.rest()
    expect(user.page.locator("[data-testid=stProgress], [data-testid=stSkeleton]")).to_have_count(0)
    user.rest()
    for plot in user.page.locator(".plot").all():
        expect(plot.locator(".main-svg").first).to_be_attached()


def _fill(user):
    _settle(user)
    for label in _ASKING:
        if user.button(label).count():
            user.click(label)
            user.page.locator(".plot").first.wait_for()
            _settle(user)
    folded = user.page.locator("details:not([open]) > summary").filter(visible=True)
    for _ in range(folded.count()):
        folded.first.click()
        _settle(user)


def tour(user, pages=PAGES):
    """Yields the name of each view while it is open, unfolded and with its question answered."""
    for page in pages:
        user.open("" if page == PAGES[0] else page.lower())
        _fill(user)
        tabs = user.page.get_by_role("tab")
        yield page
        for title in tabs.all_inner_texts()[1:]:
            user.tab(title)
            _fill(user)
            yield f"{page}, {title}"
