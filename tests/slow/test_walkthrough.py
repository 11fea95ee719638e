"""The manual's walk-through, step by step. Its pictures are left in the temporary folder: see `--basetemp`.

The figures are those that the manual quotes. When a change moves them, change both.
"""

from playwright.sync_api import expect

from tests.browser.driving import Server


def test_the_walk_through_runs_on_the_sample(visit, tmp_path):
    def picture(name, height=900):
        user.page.set_viewport_size({"width": 1280, "height": height})
        user.page.evaluate("document.querySelector('[data-testid=stMain]').scrollTo(0, 0)")
        user.page.mouse.move(0, 0)
        user.page.wait_for_timeout(1500)
        user.page.screenshot(path=tmp_path / f"{name}.png")

    with Server(tmp_path / "server") as server:
        user = visit(server, size=(1280, 900))
        user.open()
        picture("load", 560)
        user.click("Find topics in this sample")
        user.sees("Each card has")
        user.go("Corpus")
        user.sees("More words to stop")
        picture("words")

        user.go("Train")
        picture("train", 1000)
        user.go("Topics")
        user.sees("half of the texts")
        user.page.locator(".card", has_text="indians").first.click()
        user.type("Your label", "Native nations and land")
        picture("topic", 950)
        user.go("Read")
        user.page.locator(".passage mark", has_text="title").first.click()
        user.rest()
        picture("why", 1000)

        user.go("Train")
        user.unfold("Seed a theme")
        user.type("New theme", "Money")
        user.type("Its words", "gold, silver, currency")
        user.click("Start")
        user.sees("Read the topics")
        user.go("Topics")
        user.tab("All topics")
        cards = user.page.locator(".st-key-topic-cards .card")
        expect(cards.first).to_contain_text("1 · Money")
        expect(cards.first).to_contain_text("holds")
        expect(cards.filter(has_text="Native nations and land")).to_contain_text("tribes")

        user.go("Read")
        user.tab("Search a word")
        user.type("Words or phrases", "gold, silver, currenc*")
        expect(user.page.locator(".concordance tr").first).to_be_visible()
        user.tab("Read blind")
        user.choose("Topic", "Money")
        user.click("Deal")
        user.sees("passage 1 of")

        user.go("Trends")
        user.sees("“8 · Native nations and land” clearly falls")
        picture("trend", 1080)
        user.tab("Rise and fall")
        user.sees("the key words agree for 10 of the 12 clear topics")
        user.choose("Topic", "Money")
        user.sees("“1 · Money” does not clearly rise or fall")
        user.click("Chart these words")
        lists = user.page.locator("textarea").first
        lists.fill(f"{lists.input_value()}\nJobs: job, jobs, unemploy*")
        lists.blur()
        user.rest()
        user.tab("Rise and fall")
        user.choose("Word", "Jobs")
        user.sees("“Jobs” clearly rises")

        user.go("Groups")
        user.pick("Topics")
        user.choose("Compare by", "party")
        user.choose("What sets apart", "Democratic", exact=True)
        user.choose("From", "Republican", exact=True)
        user.sees("No topic clearly sets Democratic (15 presidents) apart from Republican (18)")
        user.choose("Compare by", "century")
        user.choose("What sets apart", "1800")
        user.choose("From", "1900")
        user.sees("13 of 15 topics clearly set 1800–1899 (21 presidents) apart from 1900–1999 (18)")
        picture("groups", 1150)
        user.click("Keep for the report")
        user.choose("Topic", "Native nations")
        user.click("Would it survive other choices?")
        user.sees("a difference of +6.1 points (95% interval +3.6 to +10.0")
        user.sees("survives 6 of 7 other choices")
        user.click("Keep as a quotation")
        user.choose("Holding constant", "party")
        user.sees("Holding party constant, that is a difference of +5.9 points")
        user.go("Export")
        report = user.download("Report").decode()
        assert "Native nations and land" in report and "<blockquote" in report and "<svg" in report
