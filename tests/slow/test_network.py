"""A classroom as students reach it: by this computer's address on its network, each with a browser of their own."""

import re
from functools import partial
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browser.driving import CHROMIUM, QUIET, Server


@pytest.fixture
def classroom(tmp_path):
    with Server(tmp_path / "class", "--classroom", "--corpus", "sample:teaching") as running:
        if not (addresses := re.findall(r"In the room: (\S+)", running.said())):
            pytest.skip("this computer has no address but loopback")
        running.url = addresses[0]
        yield running


@pytest.fixture
def open_browser(classroom, playwright, visit, tmp_path):
    def start(name):
        launch = playwright.chromium.launch_persistent_context
        own = partial(launch, tmp_path / name, executable_path=CHROMIUM, args=[*QUIET, "--no-proxy-server"])
        return visit(classroom, SimpleNamespace(new_context=own))

    return start


def join(page, code):
    page.get_by_label("Access code").fill(code)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Corpus")).to_be_visible()


def test_students_work_apart_and_find_their_work_after_closing_the_browser(classroom, open_browser):
    students = {name: open_browser(name) for name in ("first", "second")}
    for name, student in students.items():
        other_tab = student.context.new_page()
        for page in (student.page, other_tab):
            page.goto(classroom.url)
        assert not student.page.evaluate("isSecureContext")
        join(student.page, classroom.code)
        student.click("Find 4 topics")
        student.sees("Each card has")
        join(other_tab, classroom.code)
        other_tab.close()
        student.tab("One topic")
        student.type("Your label", f"label of the {name}")
        assert student.download("PNG").startswith(b"\x89PNG")
    students["first"].context.close()
    students["first"] = open_browser("first")
    for name, student in students.items():
        student.open("export")
        assert re.findall(r"label of the \w+", student.download("topics.csv").decode()) == [f"label of the {name}"]
    students["second"].open()
    students["second"].unfold("Add or remove texts")
    students["second"].upload("diary.txt", b"Lantern moonlight garden. " * 30)
    students["second"].sees("Find 2 topics")
