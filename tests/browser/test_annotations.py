"""From a model to a figure, a table and a quotation, and keeping one's place while reading."""

import io
import zipfile

from playwright.sync_api import expect

from mixlda_core import Settings, fit
from mixlda_core.projects.project import write_project
from tests.plays import plays
from tests.support import planted


def open_model(user, result):
    write_project(result, project := io.BytesIO(), "Plays")
    user.go("Projects")
    user.upload("plays.mixlda", project.getvalue())
    user.sees("Each card has")


def test_a_mark_leads_to_a_quotation_and_the_report_holds_it_with_the_figure(user):
    open_model(user, plays())
    links = user.page.locator("header").get_by_role("link").all_inner_texts()
    assert links == ["Corpus", "Train", "Topics", "Read", "Groups", "Trends", "Compare models", "Export"]
    user.go("Groups")
    user.plot("group-differences")
    user.page.set_viewport_size({"width": 1300, "height": 900})
    user.rest()
    assert user.download("SVG").startswith(b"<svg")
    user.click("Keep for the report")
    user.sees("is kept")
    user.plot("group-differences").locator(".point").first.click(force=True)
    user.sees(f"“{plays().names[0]}” takes")
    user.rest()
    user.plot("topic-by-unit").locator(".trace").nth(1).locator(".point").last.click(force=True)
    expect(user.page.locator(".passage").filter(has_text="genre: Tragedy")).to_have_count(6)
    citation = user.page.locator(".passage b").first.inner_text()
    user.click("Keep as a quotation")
    user.go("Export")
    report = user.download("Report").decode()
    assert citation in report.partition('<h2 id="method"')[0]
    assert "It counts 24 works as independent. Nothing was held constant." in report
    assert "We tested each topic for a difference by genre in 144 documents, counting 24 works" in report
    assert report.count("data:image/svg+xml") == 1
    with zipfile.ZipFile(io.BytesIO(user.download("Figures, captions and data"))) as files:
        figure, caption, table = (files.read(name).decode("utf-8-sig") for name in files.namelist())
    assert figure.startswith("<svg") and "Comedy against Tragedy" in figure
    assert "Comedy less Tragedy" in caption and table.startswith("topic,label,group,against")


def test_the_topic_and_the_page_are_kept_and_why_scrolls_to_its_word(user):
    result = fit(planted(3, 30, 450), Settings(model="disc", preset="random", topics=3, sweeps=5))
    open_model(user, result)
    user.page.locator("[data-pick]").nth(2).click()
    user.sees("Your label")
    user.go("Read")
    first = user.page.locator(".passage").first
    expect(first).to_contain_text("% topic 3")
    before = first.inner_text()
    user.page.get_by_label("Next page").click()
    expect(first).not_to_have_text(before, use_inner_text=True)
    second_page = first.inner_text()
    first.locator("mark").last.click()
    expect(user.page.locator("mark.chosen")).to_be_in_viewport()
    user.tab("Strongest passages")
    expect(first).to_have_text(second_page, use_inner_text=True)
    user.go("Topics")
    user.go("Read")
    expect(first).to_have_text(second_page, use_inner_text=True)
