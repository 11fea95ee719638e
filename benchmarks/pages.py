"""The app in Chromium: each page's response on large models, and faults."""

import tempfile
import time
import zipfile
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import expect, sync_playwright

from benchmarks.protocol import data_file, print_table, run_parts
from mixlda_core import Result, Settings, fit, load_corpus, save_project
from mixlda_core.reading.options import Upload
from mixlda_ui.shell import PAGES
from tests.browser.driving import CHROMIUM, QUIET, Server, Visitor

# Milliseconds from the next click to the page's last change, charts included, once it has been still for a second.
_STOPWATCH = """() => { window.watch = new Promise(end => document.addEventListener("click", () => {
  const began = performance.now(), app = document.querySelector("[data-test-script-state]");
  let last = began;
  const changes = new MutationObserver(() => { last = performance.now(); });
  changes.observe(app, {subtree: true, childList: true, attributeFilter: ["data-test-script-state"]});
  const poll = setInterval(() => {
    if (app.dataset.testScriptState !== "notRunning" || performance.now() - last < 1000) return;
    clearInterval(poll), changes.disconnect(), end(last - began);
  }, 100);
}, {once: true, capture: true})); }"""


@contextmanager
def app(project: Result | None = None) -> Iterator[tuple[Server, Visitor]]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        if project:
            save_project(project, Path(folder, "projects", "large.mixlda"))
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        with Server(folder) as server:
            yield server, Visitor(browser, server.url)


def timed(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def click_seconds(user: Visitor, button: str, selector: str) -> float:
    """From a click until an element is there. Playwright's own wait looks only twice a second."""
    watch = "selector => document.querySelector(selector)"
    return timed(lambda: (user.button(button).click(), user.page.wait_for_function(watch, arg=selector, polling=20)))


def response_seconds(user: Visitor, pages: Sequence[str] = PAGES) -> dict[str, float]:
    def response(action: Callable[[], None]) -> float:
        user.page.evaluate(_STOPWATCH)
        action()
        return user.page.evaluate("window.watch") / 1000

    seconds = {}
    for page in pages:
        seconds[page] = response(partial(user.go, page))
        tabs = user.page.get_by_role("tab").filter(visible=True).all_inner_texts()
        for tab in tabs[1:]:
            seconds[f"{page}: {tab}"] = response(partial(user.tab, tab))
        if tabs:
            user.tab(tabs[0])
    return seconds


def responses(arguments: Namespace) -> None:
    posts = pd.read_csv(data_file(arguments.data, "20newsgroups.csv.gz")).sample(2100, random_state=0)
    novels, sheet = (data_file(arguments.data, name) for name in ("novels-tei.zip", "novels-metadata.csv"))
    rows = []
    for name, corpus, topics in (
        ("24 novels, K = 20", load_corpus(novels, metadata=sheet), 20),
        ("2,100 posts, K = 100", load_corpus(Upload("posts.csv", posts.to_csv(index=False).encode())), 100),
    ):
        with app(fit(corpus, Settings(topics=topics))) as (server, user):
            user.open("projects")
            user.click("Open")
            user.sees("Each card has")
            visits = {visit: response_seconds(user) for visit in ("First", "Second")}
            if "Traceback" in server.said():
                raise SystemExit(server.said())
        for visit, seconds in visits.items():
            slow = ", ".join(f"{view} {each:.1f}" for view, each in seconds.items() if each > 1)
            times = {"Median, s": f"{np.median(list(seconds.values())):.2f}", "Over 1 s": slow or "None"}
            rows.append({"Model": name, "Visit": visit, "Views": len(seconds)} | times)
    print_table("Each page and tab of a reopened project", rows)


def _write_swollen_zip(path: Path) -> None:
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("huge.txt", "w", force_zip64=True) as member,
    ):
        for _ in range(3000):
            member.write(b"a " * 500_000)


def faults(_: Namespace) -> None:
    """Linux only. The server is held to 2 GB, and must name each fault within 10 s."""
    with app() as (server, user):
        process, rows = psutil.Process(server.process.pid), []
        process.rlimit(psutil.RLIMIT_DATA, (2 * 10**9, -1))
        user.open()
        user.find_topics("town")
        user.go("Projects")
        project = user.download("Download")
        _write_swollen_zip(server.folder / "huge.zip")
        (server.folder / "deep.xml").write_bytes(b"<a>" * 100_000 + b"text" + b"</a>" * 100_000)
        (server.folder / "cut.mixlda").write_bytes(project[: len(project) // 2])

        def fault(name: str, words: str, cause: Callable[[], object]) -> None:
            message = user.page.locator(".notice", has_text=words).first
            seconds = timed(lambda: (cause(), expect(message).to_be_visible(timeout=10_000)))
            rows.append({"Fault": name, "Seconds": f"{seconds:.1f}", "Message": message.inner_text()})

        for name, page, file in (
            ("A zip that unpacks to 3 GB", "", "huge.zip"),
            ("XML nested 100,000 deep", "", "deep.xml"),
            ("A damaged project", "projects", "cut.mixlda"),
        ):
            user.open(page)
            fault(
                name, file, partial(user.page.locator("input[type=file]").first.set_input_files, server.folder / file)
            )
        fault("K of a billion, in a link", "topics", partial(user.page.goto, f"{server.url}train?topics={10**9}"))
        user.open("train?topics=500")
        fault("K too large for the corpus", "can bear", user.button("Start").click)
        user.open("train?topics=170&dimensions=128&embeddings=english")
        process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + 40 * 10**6, -1))
        fault("Memory runs out inside a run", "memory", user.button("Start").click)
        process.rlimit(psutil.RLIMIT_DATA, (2 * 10**9, -1))
        user.open("train?topics=3")
        process.rlimit(psutil.RLIMIT_FSIZE, (len(project) // 2, -1))
        fault("No room to save", "not saved", user.button("Start").click)
        user.go("Projects")
        if user.download("Download") != project:
            raise SystemExit("The saved project has changed.")
    print_table("Faults; the project saved beforehand stayed whole", rows)


if __name__ == "__main__":
    run_parts(__doc__, {part.__name__: part for part in (responses, faults)})
