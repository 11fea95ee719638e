"""Nothing that the user writes is lost: unconfirmed notes, labels with no topic, and undone steps."""

from playwright.sync_api import expect

from tests.browser.driving import ROOT
from tests.browser.test_reading import label


def test_a_label_and_a_note_are_kept_without_being_confirmed(user):
    user.find_topics("town")
    user.page.locator("[data-pick]", has_text="jury").first.press("Enter")
    for name, words in {"Your label": ("The ", "law"), "Your note": ("Trials ", "and verdicts")}.items():
        field = user.page.get_by_label(name, exact=True)
        for word in words:
            field.press_sequentially(word)
            user.page.wait_for_timeout(500)
            user.rest()
        expect(field).to_be_focused()
    user.open("export")
    assert ("The law", "Trials and verdicts") in [(row["label"], row["note"]) for row in user.table("topics.csv")]

    user.go("Topics")
    user.tab("All topics")
    user.page.locator("[data-pick]", has_text="violin").first.press("Enter")
    user.page.get_by_label("Your note", exact=True).press_sequentially("Left at once")
    user.go("Export")
    assert "Left at once" in [row["note"] for row in user.table("topics.csv")]


def test_a_loose_label_is_placed_and_the_step_undone_and_deleted(user):
    user.find_topics("town")
    for word in ("jury", "violin", "reeds"):
        label(user, word, f"My {word}")
        user.tab("All topics")
    user.go("Train")
    user.type("Topics", 2)
    user.click("Start")
    user.sees("Read the topics")
    user.go("Topics")
    user.sees("found no matching topic")
    while user.page.get_by_role("button", name="Place it").count():
        user.click("Place it")
    cards = user.page.locator(".cards").first
    for word in ("jury", "violin", "reeds"):
        expect(cards).to_contain_text(f"My {word}")

    user.click("Undo")
    user.sees("Undone: Topics: 4 → 2")
    expect(cards.locator(".card", has_not_text="Common words")).to_have_count(4)
    user.click("Redo")
    expect(cards.locator(".card", has_not_text="Common words")).to_have_count(2)
    user.go("Projects")
    user.page.get_by_role("button", name="Delete step").nth(1).click()
    user.click("Delete step 2 for good")
    user.go("Topics")
    expect(cards.locator(".card", has_not_text="Common words")).to_have_count(4)
    expect(user.button("Undo")).to_have_count(0)


def test_a_card_keeps_the_focus_when_the_cards_are_drawn_again(browser):
    script = (ROOT / "mixlda_ui/widgets/pickable.js").read_text(encoding="utf-8")
    redraw = """async (script) => {
      const draw = (await import(`data:text/javascript,${encodeURIComponent(script)}`)).default;
      const cards = (verdict) => [0, 1].map((n) => `<p data-pick="${n}" tabindex="0">${n} ${verdict}</p>`).join("");
      draw({ parentElement: document.body, data: { html: cards("") } });
      document.querySelectorAll("p")[1].focus();
      draw({ parentElement: document.body, data: { html: cards("holds") } });
      return document.activeElement.textContent;
    }"""
    with browser.new_page() as page:
        assert page.evaluate(redraw, script) == "1 holds"
