from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.driving import Server


@pytest.fixture(scope="module")
def classroom(browser, tmp_path_factory):
    options = ["--classroom", "--address", "127.0.0.1", "--corpus", "sample:teaching"]
    with Server(tmp_path_factory.mktemp("class"), *options) as running:
        yield running


def enter(student, code):
    student.page.get_by_label("Access code").fill(code)
    student.page.keyboard.press("Enter")


def test_nobody_gets_in_without_the_code(classroom, visit):
    student = visit(classroom)
    student.page.goto(classroom.url + "projects")
    enter(student, "AAAA-0000")
    student.sees("That is not the code")
    assert student.context.request.get(classroom.url + "_stcore/health").status == 401
    socket = classroom.url.replace("http", "ws") + "_stcore/stream"
    opens = (
        "url => new Promise(end => Object.assign(new WebSocket(url), {onopen: () => end(1), onerror: () => end(0)}))"
    )
    assert not student.page.evaluate(opens, socket)
    enter(student, classroom.code.lower())
    student.sees("There are no projects yet")
    assert student.page.evaluate(opens, socket)


def test_after_a_restart_a_student_is_asked_for_the_new_code(visit, tmp_path):
    options = ["--classroom", "--address", "127.0.0.1"]
    with Server(tmp_path, *options) as first:
        student = visit(first)
        student.page.goto(first.url)
        enter(student, first.code)
        student.sees("Or try a sample")
        student.rest()
    with Server(tmp_path, *options, "--port", urlsplit(first.url).port) as second:
        student.sees("Your teacher has restarted MixLDA")
        enter(student, second.code)
        student.sees("Or try a sample")


def test_a_link_gives_everyone_the_same_topics_and_work_stays_private(classroom, visit):
    first, second = visit(classroom), visit(classroom)
    for student in (first, second):
        student.page.goto(classroom.url + "train?model=adap&topics=3&seed=11")
        enter(student, classroom.code)
        student.click("Start")
        student.sees("Read the topics")
        student.go("Export")
    topics = first.table("topics.csv")
    assert len(topics) == 3 and topics == second.table("topics.csv")

    first.go("Corpus")
    first.unfold("Add or remove texts")
    expect(first.page.get_by_text("A path on this computer")).to_have_count(0)
    first.upload("diary.txt", b"Secret lantern moonlight garden. " * 30)
    first.click("Find 2 topics")
    first.sees("lantern")
    second.go("Projects")
    expect(second.page.get_by_role("button", name="Open", exact=True)).to_have_count(1)
    second.go("Topics")
    second.sees("Each card has")
    assert "lantern" not in second.page.content() and "diary" not in second.page.content()
    assert not (classroom.folder / "projects").exists()
