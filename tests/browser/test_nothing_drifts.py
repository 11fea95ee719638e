"""Faults that show only in a browser, when the user leaves a page, reloads, or opens a popover again."""

import re

from playwright.sync_api import expect

from tests.browser import trials
from tests.reading.files import tei


def documents(user, count):
    metric = user.page.locator("[data-testid=stMetric]", has_text="Documents")
    expect(metric.locator("[data-testid=stMetricValue]")).to_have_text(str(count))


def test_every_upload_adds_also_while_the_page_is_busy_and_after_a_reload(user, tmp_path):
    def novel(number):
        return tei(f"<p>{trials.trial_text(number)}</p>").encode()

    user.upload("first.xml", novel(0))
    user.type("More words to stop", "lantern")
    user.unfold("Add or remove texts")
    for number in range(1, 7):
        file = {"name": f"novel-{'abcdefg'[number]}.xml", "mimeType": "text/xml", "buffer": novel(number)}
        user.page.locator("input[type=file]").set_input_files(file)
        user.page.wait_for_timeout(60 * number)
    documents(user, 7)
    user.pick("A metadata sheet")
    user.upload("about.csv", b"file,author\nfirst.xml,Lee")
    user.sees("about.csv · metadata sheet")
    user.page.reload()
    user.unfold("Add or remove texts")
    user.pick("A folder")
    (tmp_path / "last.xml").write_bytes(novel(7))
    user.upload_folder(tmp_path)
    documents(user, 8)
    user.sees("about.csv · metadata sheet")
    expect(user.page.get_by_role("textbox", name="More words to stop")).to_have_value("lantern")


def test_a_themes_words_may_be_typed_before_its_name(user):
    user.open("train?sample=teaching")
    user.unfold("Seed a theme")
    user.page.get_by_label("Its words").fill("jury, judge")
    user.page.get_by_label("New theme").click()
    user.page.keyboard.type("The law", delay=120)
    user.page.keyboard.press("Enter")
    expect(user.page.get_by_label("Name of theme 1")).to_have_value("The law")
    expect(user.page.get_by_label("Words of theme 1")).to_have_value("jury, judge")


def test_a_comparison_keeps_its_inputs_through_a_reload(user):
    user.open("compare?sample=teaching&sweeps=5")
    user.tab("Is the difference real?")
    user.type("Seeds", 3)
    user.click("Find out")
    user.sees("comparison.csv")
    user.page.reload()
    user.sees("comparison.csv")
    expect(user.page.get_by_label("Seeds", exact=True)).to_have_value("3")
    expect(user.page.get_by_text("This answer is old")).to_have_count(0)


def test_a_field_whose_code_reaches_the_browser_late_shows_its_value(user):
    user.upload("trials.csv", trials.trials_csv())
    user.type("More words to stop", "lantern")
    held = []
    user.page.route(re.compile("/TextArea[.]"), lambda route: held.append(route))
    user.page.reload()
    user.unfold("Add or remove texts")
    user.pick("A folder")
    user.page.locator("input[type=file][webkitdirectory]").wait_for(state="attached")
    user.rest()
    assert held
    for route in held:
        route.continue_()
    expect(user.page.get_by_role("textbox", name="More words to stop")).to_have_value("lantern")
