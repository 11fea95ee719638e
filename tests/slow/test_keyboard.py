"""From the first page to a labelled table, with no mouse."""

from playwright.sync_api import expect

#: The focused element's name.
FOCUSED = """() => {
  const part = document.activeElement;
  return part.matches("body, main, [role=tabpanel]") ? "" : part.getAttribute("aria-label") ?? part.innerText;
}"""


def reach(user, name):
    for _ in range(80):
        user.page.keyboard.press("Tab")
        if name in user.page.evaluate(FOCUSED):
            return
    raise AssertionError(f"The Tab key does not reach {name}")


def press(user, name, key="Enter"):
    reach(user, name)
    user.page.keyboard.press(key)
    user.rest()


def test_the_main_job_needs_no_mouse(user):
    keys = user.page.keyboard
    user.page.get_by_role("combobox", name="Sample").wait_for()
    press(user, "Sample", "ArrowDown")
    for key in ("Home", "ArrowDown", "ArrowDown", "Enter"):
        keys.press(key)
        user.rest()
    expect(user.page.get_by_role("combobox", name="Sample")).to_have_value("A small town, for teaching")
    press(user, "Find topics in this sample")
    user.sees("Each card has")
    press(user, "jury", "Space")
    user.page.get_by_label("Your label").wait_for()
    reach(user, "Your label")
    keys.type("Courts\n")
    user.rest()
    press(user, "Read")
    user.page.locator("mark[data-pick]").first.wait_for()
    reach(user, "passages.csv")
    reach(user, user.page.locator("mark[data-pick]").first.inner_text())
    keys.press("ArrowRight")
    word = user.page.locator("mark:focus").inner_text()
    assert word == user.page.locator("mark[data-pick]").nth(1).inner_text()
    keys.press("Enter")
    expect(user.page.locator("mark.chosen")).to_have_text(word)
    expect(user.page.get_by_role("tab", name="Why this topic?")).to_have_attribute("aria-selected", "true")
    press(user, "Export")
    user.button("topics.csv").wait_for()
    with user.page.expect_download() as coming:
        press(user, "topics.csv")
    assert "Courts" in coming.value.path().read_text(encoding="utf-8")
