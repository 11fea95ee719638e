"""Every view passes axe-core, fits a phone, and can be worked by keyboard."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browser.driving import Server
from tests.slow.tour import tour

#: axe-core passes over the contrast of what is scrolled out of sight.
TALL = 5000
#: Streamlit puts a div inside this list, which we cannot change.
_PHONE_MENU = "[data-testid=stSidebarNavItems]"
#: Visible elements that reach past the window, unless they scroll inside another, and text squeezed into a thread.
OVERFLOWING = """() => {
  const main = document.querySelector("[data-testid=stMain]"), edge = innerWidth + 1;
  const isHeld = (part) => part !== main && (getComputedStyle(part).overflowX !== "visible"
    && part.getBoundingClientRect().right <= edge || isHeld(part.parentElement));
  const isSqueezed = (part) => part.matches("p, td, .quiet") && part.offsetWidth < 70 && part.offsetHeight > 120;
  return [...main.querySelectorAll("*")]
    .filter((part) => part.checkVisibility())
    .filter((part) => isSqueezed(part) || part.getBoundingClientRect().right > edge && !isHeld(part))
    .map((part) => part.outerHTML.slice(0, 150)).slice(0, 2);
}"""


def faults(page):
    page.mouse.move(0, 0)
    found = Axe().run(page, {"exclude": [_PHONE_MENU]}).response["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    return [
        (fault["id"], node["html"][:150], node["failureSummary"]) for fault in serious for node in fault["nodes"][:2]
    ]


def test_the_checks_find_planted_faults(user):
    user.page.locator("[data-testid=stMain] [data-testid=stHtml]").last.evaluate(
        """part => part.innerHTML = '<p style="color: #eee; width: 3000px">pale and wide</p>'"""
    )
    assert [fault[0] for fault in faults(user.page)] == ["color-contrast"] and user.page.evaluate(OVERFLOWING)


@pytest.mark.parametrize(
    ("sample", "theme", "size"), [("bilingual", "light", (360, TALL)), ("sotu-small", "dark", (1366, TALL))]
)
def test_no_view_has_a_serious_fault_or_overflows(server, visit, sample, theme, size):
    user = visit(server, size=size, color_scheme=theme)
    user.open()
    found = {"The first page": faults(user.page) + user.page.evaluate(OVERFLOWING)}
    user.open(f"train?sample={sample}&sweeps=10")
    user.click("Start")
    user.sees("Read the topics")
    for view in tour(user):
        assert not user.page.get_by_role("alert").count(), view
        found[view] = faults(user.page) + user.page.evaluate(OVERFLOWING)
    assert len(found) > 30 and {view: each for view, each in found.items() if each} == {}


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_classrooms_door_and_the_report_have_no_serious_fault(tmp_path, visit, theme):
    with Server(tmp_path, "--classroom", "--address", "127.0.0.1", "--corpus", "sample:teaching") as classroom:
        student = visit(classroom, size=(360, TALL), color_scheme=theme)
        page = student.page
        page.goto(classroom.url)
        assert faults(page) == [] and page.evaluate("document.documentElement.scrollWidth") <= 360
        page.get_by_label("Access code").fill(classroom.code)
        page.keyboard.press("Enter")
        student.click("Find 4 topics")
        student.sees("Each card has")
        student.open("export")
        page.set_content(student.download("Report").decode())
        assert faults(page) == [] and page.evaluate("document.documentElement.scrollWidth") <= 360
