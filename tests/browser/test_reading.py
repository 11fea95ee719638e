"""Naming, reading and keeping topics."""

import io

from playwright.sync_api import expect

from mixlda_core.projects.project import write_project
from tests.browser.driving import Server
from tests.hostile import PAYLOADS, hostile_result


def label(user, word, text):
    user.page.locator("[data-pick]", has_text=word).first.press("Enter")
    user.type("Your label", text)


def test_a_label_survives_stopping_a_word_and_another_seed(user):
    user.find_topics("town")
    label(user, "jury", "The law")
    user.choose("Words to mend", "jury")
    user.click("Stop them and rerun")
    card = user.page.locator("[data-pick]", has_text="The law")
    expect(card).to_contain_text("judge")
    expect(card.get_by_role("paragraph")).not_to_contain_text("jury")
    user.go("Train")
    user.type("Seed", 7)
    user.type("Sweeps", 50)
    user.click("Start")
    user.sees("50 sweeps")
    user.go("Export")
    (law,) = (row for row in user.table("topics.csv") if row["label"] == "The law")
    assert "judge" in law["top_words"].split()


def test_a_trend_point_leads_to_highlighted_passages(user):
    user.find_topics("about 1,000 paragraphs")
    user.go("Trends")
    point = user.plot("topics-over-time").locator(".scatterlayer .point").nth(9)
    point.click(force=True)
    expect(user.page.locator(".passage mark").first).to_be_visible()
    assert user.download("PNG").startswith(b"\x89PNG")
    assert user.download("SVG").startswith(b"<svg")


def test_a_project_reopens_after_a_restart_and_two_windows_keep_both_labels(visit, tmp_path):
    with Server(tmp_path) as server:
        user = visit(server)
        user.open()
        user.find_topics("town")
        label(user, "jury", "The law")
        user.go("Export")
        before = user.table("document_topics.csv")
    with Server(tmp_path) as server:
        windows = visit(server), visit(server)
        for user in windows:
            user.open("projects")
            user.click("Open")
            user.sees("The law")
        label(windows[0], "violin", "Music")
        label(user, "reeds", "Water")
        user.go("Export")
        assert user.table("document_topics.csv") == before
        assert {"The law", "Music", "Water"} < {row["label"] for row in user.table("topics.csv")}


def test_text_that_looks_like_markup_stays_text_on_every_page(user):
    write_project(hostile_result(), project := io.BytesIO())
    user.go("Projects")
    user.upload("broken.mixlda", project.getvalue()[:-99])
    user.sees("damaged")
    user.upload("odd.mixlda", project.getvalue())
    user.sees("Each card has")
    made = user.page.locator("img[src*=probe], .katex, :is(b, strong):text-is('x'), strong:text-is('y')")
    for page in ("Read", "Topics", "Groups", "Trends", "Corpus", "Train", "Export", "Projects"):
        user.go(page)
        for tab in user.page.get_by_role("tab").filter(visible=True).all_inner_texts() or [None]:
            if tab:
                user.tab(tab)
            user.sees(PAYLOADS[1])
            assert made.count() == 0, (page, tab)
    assert not [url for url in user.requests if "probe" in url]
