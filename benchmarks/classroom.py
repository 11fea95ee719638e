"""A class on one server, which this starts on loopback: page responses under load, and memory over many runs."""

import asyncio
import random
import re
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import psutil

from benchmarks.protocol import print_table, run_parts
from benchmarks.tab import Tab, entered
from tests.browser.driving import Server

VISITORS, RUNS, DEADLINE = 25, 200, 1200
#: Everyone arrives within so many seconds, and thinks for one to three between clicks.
ARRIVING = 10
_BROWSING = {
    "Topics": ("Map", "Table"),
    "Read": ("A document", "Why this topic?"),
    "Trends": ("By category",),
    "Train": (),
    "Projects": (),
    "Export": (),
}


@contextmanager
def classroom() -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder, Server(folder, "--classroom", "--address", "127.0.0.1") as server:
        asyncio.run(teacher(server))
        yield server


async def teacher(server: Server) -> None:
    """Opens the lesson before the class comes, by which time the sampler is loaded."""
    async with entered(server.url, server.code) as tab:
        await tab.go("Read")


def megabytes(server: Server) -> str:
    return f"{psutil.Process(server.process.pid).memory_info().rss / 1e6:,.0f}"


async def student(server: Server, number: int) -> tuple[Tab, float]:
    """Labels a topic with a mark of its own, and must meet no other mark. Returns its wait for topics."""
    chance, mark, marks = random.Random(number), f"visitor-{number}-mark", set()

    async def look() -> None:
        marks.update(re.findall(rb"visitor-\d+-mark", tab.shown))
        await asyncio.sleep(chance.uniform(1, 3))

    await asyncio.sleep(chance.uniform(0, ARRIVING))
    async with entered(server.url, server.code) as tab:
        await look()
        began = time.perf_counter()
        await tab.click("Find topics in this sample")
        await tab.wait()
        waited = time.perf_counter() - began
        await look()
        await tab.enter("tabs", "One topic")
        await look()
        await tab.enter("Your label", mark)
        for page, titles in _BROWSING.items():
            await look()
            await tab.go(page)
            for title in titles:
                await look()
                await tab.enter("tabs", title)
        table = await tab.download("topics.csv")
    if marks != {mark.encode()} or re.findall(r"visitor-\d+-mark", table) != [mark]:
        raise SystemExit(f"Visitor {number} saw {marks}, and exported {table[:200]}")
    return tab, waited


async def _class(server: Server) -> list[tuple[Tab, float]]:
    async with asyncio.timeout(DEADLINE):
        return await asyncio.gather(*(student(server, number) for number in range(VISITORS)))


def load(_: Namespace) -> None:
    with classroom() as server:
        began = time.perf_counter()
        tabs, waits = zip(*asyncio.run(_class(server)), strict=True)
        seconds = [each for tab in tabs for each in tab.seconds]
        row = {
            "Visitors who finished": len(tabs),
            "Responses": len(seconds),
            "Median, s": np.median(seconds),
            "95th percentile, s": np.percentile(seconds, 95),
            "Slowest, s": max(seconds),
            "Wait for topics, median and longest, s": f"{np.median(waits):.0f}, {max(waits):.0f}",
            "All done, s": f"{time.perf_counter() - began:.0f}",
            "Memory, MB": megabytes(server),
        }
    print_table("A class at once; no visitor saw another's label", [row])


async def _rerunning(server: Server) -> dict[str, object]:
    sizes: dict[str, object] = {}
    async with asyncio.timeout(DEADLINE), entered(server.url, server.code) as tab:
        for run in range(1, RUNS + 1):
            await tab.go("Corpus")
            await tab.click("Find topics in this sample")
            await tab.wait()
            await tab.go("Trends")
            if run in (1, 10, 50, 100, 150, RUNS):
                sizes[f"Run {run}"] = megabytes(server)
    return sizes


def memory(_: Namespace) -> None:
    with classroom() as server:
        print_table("The server's memory, MB, as one visitor trains and browses", [asyncio.run(_rerunning(server))])


if __name__ == "__main__":
    run_parts(__doc__, {"load": load, "memory": memory})
