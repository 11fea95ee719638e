"""Run a release of MixLDA from its own folder, with this Python's libraries, and take its time and memory."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import psutil

from tests.browser.driving import Server


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Watch(threading.Thread):
    """The peak of the memory of a process and all its children, summed ten times a second."""

    def __init__(self, pid: int) -> None:
        super().__init__(daemon=True)
        self._process, self.megabytes = psutil.Process(pid), 0.0
        self.start()

    def run(self) -> None:
        while self._process.is_running():
            with suppress(psutil.Error):
                family = [self._process, *self._process.children(recursive=True)]
                self.megabytes = max(self.megabytes, sum(each.memory_info().rss for each in family) / 1e6)
            time.sleep(0.1)

    def end_family(self) -> None:
        for each in [*self._process.children(recursive=True), self._process]:
            with suppress(psutil.NoSuchProcess):
                each.terminate()


@dataclass(frozen=True)
class Tree:
    """The source of a release in `root`. What it writes goes to `work`, and so do its compiled kernels."""

    root: Path
    work: Path

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.work))

    def _settings(self, kernels: Path | None = None) -> dict[str, str]:
        return {"PYTHONPATH": str(self.root), "NUMBA_CACHE_DIR": str(kernels or self.work / "kernels")}

    def python(self, *arguments: object) -> tuple[Cost, str]:
        """The cost of a whole process, and what it printed."""
        command, began = [sys.executable, *map(str, arguments)], time.perf_counter()
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        with subprocess.Popen(command, cwd=self.root, env=os.environ | self._settings(), **pipes) as process:
            watch = Watch(process.pid)
            said, complaint = process.communicate()
        if process.returncode:
            raise RuntimeError(f"{self.root}: {complaint}")
        return Cost(time.perf_counter() - began, watch.megabytes), said

    def mixlda(self, *arguments: object) -> Cost:
        return self.python("-m", "mixlda_ui", *arguments)[0]

    @contextmanager
    def serving(self, folder: Path, *arguments: str, kernels: Path | None = None) -> Iterator[tuple[Server, Watch]]:
        with patch.dict(os.environ, self._settings(kernels)):
            server = Server(folder, *arguments, root=self.root)
        with server:
            yield server, Watch(server.process.pid)
            if "Traceback" in server.said():
                raise RuntimeError(f"{self.root}: {server.said()}")
