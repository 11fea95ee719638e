"""From files to tables."""

import io
import re

import pandas as pd
from playwright.sync_api import expect

from mixlda_core.projects.project import read_project
from tests.browser.driving import ROOT
from tests.reading.files import zipped

NOTES = pd.read_csv(ROOT / "sample_data" / "teaching.csv")


def points(plot):
    return plot.evaluate("plot => plot.data[0].y.length")


def test_upload_train_pause_refresh_compare_and_export(user):
    user.upload("notes.zip", zipped({f"notes/{number}.txt": text for number, text in enumerate(NOTES["text"])}))
    user.sees("Find 4 topics")
    user.go("Train")
    user.type("Sweeps", 200)
    user.choose("Pace", "1 a second")
    user.click("Start")
    chart = user.plot("coherence")
    before = points(chart)
    user.page.wait_for_function("([plot, n]) => plot.data[0].y.length > n", arg=[chart.element_handle(), before])

    user.click("Pause")
    paused = user.page.get_by_text(re.compile(r"Paused\. Sweep"))
    sweep = int(re.search(r"\d+", paused.inner_text())[0])
    user.page.reload()
    expect(paused).to_contain_text(f"Sweep {sweep} of 200")
    user.click("One sweep")
    expect(paused).to_contain_text(f"Sweep {sweep + 1} of 200")
    user.choose("Pace", "Full speed")
    user.click("Continue")
    user.sees("Commonest words after sweep 200")
    user.sees("Read the topics")

    user.go("Compare")
    user.click("Compare four models")
    user.sees("The topics side by side")
    assert {row["model"] for row in user.table("scores.csv")} == {"adap", "disc", "gaus", "smix"}
    assert len(user.table("side_by_side.csv")) == 4 * 4

    user.go("Export")
    topics = user.table("topics.csv")
    assert [row["topic"] for row in topics] == ["1", "2", "3", "4"]
    assert abs(sum(float(row["share"]) for row in topics) - 1) < 1e-3
    homes = [[word in row["top_words"].split() for row in topics].index(True) for word in ("river", "jury", "violin")]
    assert len(set(homes)) == 3


def test_bad_input_gets_a_sentence_and_loses_nothing(user):
    user.find_topics("town")
    user.go("Corpus")
    user.unfold("Add or remove texts")
    user.upload("empty.txt", b"")
    expect(user.page.get_by_role("alert").first).to_contain_text("There is no text")
    user.go("Train")
    user.type("Topics", 500)
    user.click("Start")
    user.sees("more than this corpus can bear")
    user.go("Export")
    assert len(user.table("topics.csv")) == 4


def test_a_paired_csv_gives_bilingual_topics(user):
    user.upload("pairs.csv", (ROOT / "sample_data" / "bilingual.csv").read_bytes())
    user.click("Pair the languages")
    user.sees("Spanish")
    user.go("Train")
    user.type("Topics", 5)
    user.click("Start")
    user.sees("Read the topics")
    user.go("Read")
    user.tab("Find counterparts")
    user.sees("its own translation")
    user.go("Export")
    (sea,) = (row for row in user.table("topics.csv") if "ship" in row["top_words_en"].split())
    assert "barco" in sea["top_words_es"].split()


def test_compare_answers_a_reviewers_questions(user):
    user.find_topics("town")
    user.go("Compare")
    user.tab("Is the difference real?")
    user.type("Seeds", 3)
    user.click("Find out")
    user.sees("over 3 seeds")
    assert len(user.table("comparison.csv")) == 4 * 3
    user.tab("How many topics?")
    user.click("Find out")
    user.plot("sound_topics-by-topics")
    assert [row["topics"] for row in user.table("topic_sweep.csv")] == ["2", "3", "4", "6", "8"]
    user.go("Topics")
    user.sees(re.compile("(All|[23] of the) 4 topics hold"))
    user.tab("Merge and split")
    user.click("Make consensus topics")
    user.sees("Step 2. Consensus runs: 1 → 24")
    user.go("Export")
    assert read_project(io.BytesIO(user.download("Project file")), "")[1].settings.consensus_runs == 24


def test_a_stream_takes_in_a_word_when_it_appears(user):
    rows = [
        f"{1800 + year},harvest wheat barley oxen plough" + " railway locomotive" * 4 * (year >= 60)
        for year in range(120)
    ]
    user.upload("years.csv", "\n".join(["year,text", *rows]).encode())
    user.sees("Find 7 topics")
    user.go("Stream")
    user.type("Topics", 2)
    user.type("Passages in a batch", 10)
    user.click("One batch")
    user.sees("Top words at 1809")
    expect(user.page.get_by_text("railway")).to_have_count(0)
    user.click("Continue")
    user.tab("A word’s rank")
    user.type("Words to follow", "railway")
    user.click("Follow them")
    user.plot("word-ranks")
    user.go("Export")
    assert min(row["date"] for row in user.table("stream_words.csv") if row["word"] == "railway") == "1869"
