"""What a user waits for, by itself or beside another version with its own defaults. Run it on an idle machine."""

import argparse
import asyncio
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from benchmarks import classroom, loading, pages
from benchmarks.protocol import data_file, print_table
from benchmarks.tab import entered
from benchmarks.trees import Cost, Tree, Watch
from tests.browser.driving import CHROMIUM, QUIET, ROOT, Server, Visitor

Costs = dict[str, Cost]
POSTS, POST_WORDS = 100_000, 30
_BUTTON = "Find topics in this sample"
_NOT_SOURCE = shutil.ignore_patterns(".git", ".venv", "__pycache__", ".*_cache", ".hypothesis")

_EXPORT = """
import json, sys, time
from mixlda_core import Settings, export_result, fit, load_corpus
from mixlda_core.export.files import workbook

result = fit(load_corpus(sys.argv[1], language="en"), Settings(sweeps=10))
began = time.perf_counter()
export_result(result, sys.argv[2])
exported = time.perf_counter()
workbook(result)
print(json.dumps([exported - began, time.perf_counter() - exported]))
"""
_LOAD = "import sys, mixlda_core; mixlda_core.load_corpus(sys.argv[1])"
_SWEEPS = """
import json, os, sys
from functools import partial
from pathlib import Path
from benchmarks import peers, speed
from mixlda_core import Settings

os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
corpus = speed.posts(Path(sys.argv[1]), int(sys.argv[2]))
timers = {name: speed.timer(corpus, Settings(**fields)) for name, fields in json.loads(sys.argv[3]).items()}
seconds = speed.medians(timers | {"tomotopy": partial(peers.tomotopy_sweep_seconds, corpus, 20, int(sys.argv[4]))}, 5)
print(json.dumps(seconds))
"""
_CORES = """
import json, os, sys, time
from mixlda_core import Settings, fit, load_corpus

corpus, cores, seconds = load_corpus(sys.argv[1]), sorted(os.sched_getaffinity(0)), []
for count in (2, *(1, 2) * 3):
    os.sched_setaffinity(0, cores[:count])
    began, reports = time.perf_counter(), {}
    note = lambda _, phrase: reports.setdefault(phrase, time.perf_counter())
    fit(corpus, Settings(embeddings="english"), progress=note)
    sweeps = [moment for phrase, moment in reports.items() if phrase.startswith("Sweep")]
    seconds.append([time.perf_counter() - began, sweeps[-1] - sweeps[0]])
print(json.dumps(seconds[1:]))
"""
_CHECK = """
import json, time
import mixlda_core

corpus, seconds = mixlda_core.load_corpus("sample:sotu-small"), []
for seed in range(4):
    began = time.perf_counter()
    result = mixlda_core.fit(corpus, mixlda_core.Settings(topics=15, seed=seed))
    fitted = time.perf_counter()
    mixlda_core.check_topics(result)
    seconds.append([fitted - began, time.perf_counter() - fitted])
print(json.dumps(seconds[1:]))
"""


@cache
def _compiled(tree: Tree) -> Tree:
    """After one run, which leaves the kernels and Python's bytecode on disk."""
    tree.mixlda("fit", "sample:teaching", "--topics", 4, "--out", tree.new_folder())
    return tree


@contextmanager
def _visited(tree: Tree, folder: Path, kernels: Path | None = None) -> Iterator[tuple[Visitor, Watch]]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        with _compiled(tree).serving(folder, kernels=kernels) as (server, watch):
            yield Visitor(browser, server.url), watch


def install(tree: Tree, _: Path) -> Costs:
    """From a bare copy and an empty download cache, until the app prints its address."""
    copy, began = shutil.copytree(tree.root, tree.new_folder() / "copy", ignore=_NOT_SOURCE), time.perf_counter()
    settings = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")}
    settings |= {"PIP_NO_CACHE_DIR": "1", "MIXLDA_DATA": str(tree.new_folder())}
    command = [sys.executable, "run.py", "--no-browser", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    with subprocess.Popen(command, cwd=copy, env=settings, **pipes) as process:
        watch, said = Watch(process.pid), ""
        while "MixLDA is at" not in said:
            said += (line := process.stdout.readline())
            if not line:
                raise RuntimeError(said)
        cost = Cost(time.perf_counter() - began, watch.megabytes)
        watch.end_family()
    shutil.rmtree(copy, ignore_errors=True)
    return {"`python run.py` on a fresh machine": cost}


def clicks(tree: Tree, _: Path) -> Costs:
    """The page is opened as soon as the server prints its address, and clicked at once or after it has been read."""
    costs, kernels = {}, tree.new_folder()
    starts = {"The very first start, which compiles": 0, "A later start": 0, "A later start, read for 5 s": 5}
    for name, pause in starts.items():
        with _visited(tree, tree.new_folder(), kernels) as (user, watch):
            opening = pages.timed(user.open)
            time.sleep(pause)
            waiting = pages.click_seconds(user, _BUTTON, ".card")
        costs[f"{name}: click to topics"] = Cost(waiting, watch.megabytes)
        if not pause:
            costs[f"{name}: opening the page as well"] = Cost(opening + waiting, watch.megabytes)
    return costs


def sample(tree: Tree, _: Path) -> Costs:
    costs = [_compiled(tree).mixlda("fit", "sample:sotu-small", "--out", tree.new_folder()) for _ in range(3)]
    return {"`mixlda fit` on the sample, median of three": sorted(costs)[1]}


@cache
def _novels(tree: Tree, data: Path) -> tuple[Cost, Path]:
    files, sheet = (data_file(data, name) for name in ("novels-tei.zip", "novels-metadata.csv"))
    out = tree.new_folder()
    return _compiled(tree).mixlda("fit", files, "--metadata", sheet, "--out", out), out / "project.mixlda"


def novels(tree: Tree, data: Path) -> Costs:
    return {"24 novels, files to tables": _novels(tree, data)[0]}


def views(tree: Tree, data: Path) -> Costs:
    """The novels' project, reopened in a new server, which checks its topics meanwhile."""
    (projects := tree.new_folder() / "projects").mkdir()
    shutil.copy(_novels(tree, data)[1], projects)
    names = [name for name in pages.PAGES if (tree.root / "pages" / f"{name.lower()}.py").exists()]
    with _visited(tree, projects.parent) as (user, watch):
        user.open("projects")
        user.click("Open")
        user.sees("Each card has")
        seconds = pages.response_seconds(user, [name for name in names if name not in ("Stream", "Projects")])
    costs = {f"First view of {name}": seconds.pop(name) for name in ("Corpus", "Corpus: Names", "Train")}
    slowest = ", ".join(f"{name} {seconds[name]:.2f}" for name in sorted(seconds, key=seconds.get)[-5:])
    print(f"{tree.root}: the slowest of {len(seconds)} other views: {slowest}", file=sys.stderr)
    costs["First view of the slowest other page or tab"] = max(seconds.values())
    return {name: Cost(each, watch.megabytes) for name, each in costs.items()}


async def _student(server: Server, number: int) -> float:
    await asyncio.sleep(random.Random(number).uniform(0, classroom.ARRIVING))
    async with entered(server.url, server.code) as tab:
        began = time.perf_counter()
        await tab.click(_BUTTON)
        await tab.wait()
        if b"Each card has" not in tab.shown:
            raise RuntimeError(f"Student {number} got no topics.")
        return time.perf_counter() - began


async def _class(server: Server) -> list[float]:
    await classroom.teacher(server)
    async with asyncio.timeout(classroom.DEADLINE):
        return await asyncio.gather(*(_student(server, number) for number in range(classroom.VISITORS)))


def students(tree: Tree, _: Path) -> Costs:
    with _compiled(tree).serving(tree.new_folder(), "--classroom", "--address", "127.0.0.1") as (server, watch):
        waits = asyncio.run(_class(server))
    return {f"{len(waits)} students click the sample: median wait": Cost(float(np.median(waits)), watch.megabytes)}


@cache
def _posts(folder: Path, data: Path) -> Path:
    """The newsgroups' text in short pieces, each with its post's group and date."""
    table = pd.read_csv(data_file(data, "20newsgroups.csv.gz"), keep_default_na=False)[["group", "date", "text"]]
    table["text"] = table["text"].str.findall(rf"(?:\S+\s+){{{POST_WORDS}}}")
    table.explode("text").dropna().sample(POSTS, random_state=0).to_csv(folder / "posts.csv", index=False)
    return folder / "posts.csv"


def posts(tree: Tree, data: Path) -> Costs:
    """The memory is that of the whole process, which also reads the posts and does ten sweeps."""
    whole, said = _compiled(tree).python("-c", _EXPORT, _posts(tree.work.parent, data), tree.new_folder())
    parts = zip(("tables and project", "XLSX"), json.loads(said), strict=True)
    return {f"{POSTS:,} short posts: {name}": Cost(seconds, whole.megabytes) for name, seconds in parts}


def files(tree: Tree, data: Path) -> Costs:
    if not (archive := tree.work.parent / "small.zip").exists():
        loading.write_small_files(data_file(data, "novels-tei.zip"), archive)
    return {f"Loading {loading.SMALL_FILES:,} small files": _compiled(tree).python("-c", _LOAD, archive)[0]}


def reading(tree: Tree, data: Path) -> Costs:
    """A whole process that loads one corpus: the better of two runs."""
    names = ("news-parallel.csv.gz", "old-bailey.csv.gz", "german-news.csv.gz")
    names += ("novels-tei.zip", "french-plays.zip", "german-plays.zip")
    return {
        f"Loading {name}": min(_compiled(tree).python("-c", _LOAD, data_file(data, name))[0] for _ in range(2))
        for name in names
    }


def sweeps(tree: Tree, data: Path) -> Costs:
    """Processor time on one core for 1,000 sweeps with 20 topics, of which ADAP's includes its refreshes."""
    english = {"embeddings": "english", "sweeps": 300}
    small = {"DISC": {"model": "disc", "preset": "random"}, "ADAP, guided": {"preset": "guided", **english}}
    small["ADAP, default preset"] = english
    costs = {}
    for size, models, count in ((1000, small, 300), (4700, {"ADAP, paper": {"preset": "paper"}}, 100)):
        whole, said = tree.python("-c", _SWEEPS, data, size, json.dumps(models), count)
        seconds = json.loads(said)
        speeds = ", ".join(f"{name} {seconds['tomotopy'] / seconds[name]:.2f}" for name in models)
        print(f"{tree.root}, {size:,} posts: sweeps for each of tomotopy's: {speeds}", flush=True)
        for name, each in seconds.items():
            costs[f"1,000 sweeps of {size:,} posts: {name}"] = Cost(1000 * each, whole.megabytes)
    return costs


def cores(tree: Tree, data: Path) -> Costs:
    """A default fit of the novels, held to one core and to two in turn: the median of three."""
    whole, said = _compiled(tree).python("-c", _CORES, data_file(data, "novels-tei.zip"))
    one, two = np.median(np.reshape(json.loads(said), (-1, 2, 2)), axis=0)
    print(f"{tree.root}: two cores against one: the fit {one[0] / two[0]:.2f}, its sweeps {one[1] / two[1]:.2f}")
    return {
        f"The novels on {name}: {part}": Cost(seconds, whole.megabytes)
        for name, parts in (("one core", one), ("two cores", two))
        for part, seconds in zip(("vectors, guide and sweeps", "the sweeps alone"), parts, strict=True)
    }


def check(tree: Tree, _: Path) -> Costs:
    """The sample's fit and the check of its topics, in a process that has done both before: the median of three."""
    whole, said = _compiled(tree).python("-c", _CHECK)
    seconds = json.loads(said)
    parts = zip(("The sample's fit, from its tokens", "Checking its topics"), np.median(seconds, axis=0), strict=True)
    return {name: Cost(each, whole.megabytes) for name, each in parts}


ROWS: dict[str, Callable[[Tree, Path], Costs]] = {
    row.__name__: row
    for row in (install, clicks, sample, novels, views, students, posts, files, reading, sweeps, cores, check)
}


def _row(name: str, ours: Cost, other: Cost | None = None) -> dict[str, object]:
    row: dict[str, object] = {"The wait": name, "Seconds": f"{ours.seconds:.2f}", "Peak MB": f"{ours.megabytes:,.0f}"}
    if other:
        row |= {"The other's seconds": f"{other.seconds:.2f}", "Its peak MB": f"{other.megabytes:,.0f}"}
        row["Times as fast"] = f"{other.seconds / ours.seconds:.2f}"
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)}; by default all")
    parser.add_argument("--release", type=Path, help="a folder with the source of another version, to run as well")
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora; see docs/benchmarks.md")
    arguments, table, failed = parser.parse_args(), [], []
    if unknown := set(arguments.rows) - set(ROWS):
        parser.error(f"there is no row {unknown.pop()}")
    if arguments.release and not (arguments.release / "run.py").is_file():
        parser.error(f"{arguments.release} holds no release of MixLDA")
    # Without bytecode, every process would compile its libraries again, as no user's does.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as work:
        trees = [Tree(root.resolve(), Path(tempfile.mkdtemp(dir=work))) for root in (ROOT, arguments.release) if root]
        for row in arguments.rows or ROWS:
            try:
                costs = [ROWS[row](tree, arguments.data.resolve()) for tree in trees]
                table += [_row(name, *(each[name] for each in costs)) for name in costs[0]]
            except Exception:
                traceback.print_exc()
                failed.append(row)
    if table:
        print_table("Waiting", table)
    if failed:
        sys.exit(f"These rows failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
