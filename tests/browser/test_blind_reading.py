"""Searching, and reading blind by key."""

from playwright.sync_api import expect


def test_a_topic_is_checked_against_its_words_and_a_reading_by_key(user):
    user.find_topics("town")
    user.go("Read")
    user.tab("Search a word")
    user.type("Words or phrases", "the jur*")
    user.page.locator(".concordance tr").first.click()
    expect(user.page.locator(".passage .hit").last).to_contain_text("jur")
    assert len(user.table("concordance.csv")) == user.page.locator(".concordance tr").count()
    user.page.set_viewport_size({"width": 720, "height": 900})
    citations = user.page.locator(".concordance td.quiet")
    assert citations.evaluate_all("cells => cells.length && cells.every(each => each.scrollWidth <= each.clientWidth)")
    user.page.set_viewport_size({"width": 1366, "height": 900})

    user.tab("Read blind")
    user.type("Passages", 6)
    user.click("Deal")
    for number, key in enumerate("ynnynn", 1):
        if number == 4:
            user.page.reload()
        user.sees(f"passage {number} of 6")
        user.rest()
        user.page.keyboard.press(key)
    user.sees("Where the reading and the model differ")
    assert [row["code"][0] for row in user.table("codes.csv")] == list("ynnynn")
