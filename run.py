"""Install MixLDA in a virtual environment beside this file, and then open it or test it.

python run.py               open the app
python run.py test          run the tests; what follows goes to pytest
python run.py fit ...       anything else goes to the `mixlda` command

It needs nothing but Python, and an old Python can read it far enough to say that it is too old.
"""

from __future__ import annotations

import ctypes
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from typing import NamedTuple, NoReturn

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
#: What the libraries have ready-made packages for. .ci/wheels.py holds these to the truth.
OLDEST_PYTHON = (3, 11)
NEWEST_PYTHON = (3, 15)
NEWEST_ON_INTEL_MAC = (3, 13)
OLDEST_MACOS = 12
#: Windows' limit of 259 characters, less ".venv\Lib\site-packages" and the longest name of a module in there.
LONGEST_FOLDER = 135
_GET_PYTHON = "https://www.python.org/downloads/"

#: What an installer says, and what that means.
_CAUSES = {
    "No space left|not enough space|quota exceeded": "The disk is full. MixLDA needs about 1.5 GB.",
    "Long Path|name (or extension )?(is )?too long": "A path is too long. Move this folder to a shorter one.",
    "Permission denied|Access is denied|Read-only file|used by another process": (
        "A file could not be written. Close MixLDA if it is open, or copy this folder to one of your own."
    ),
    "SOCKS support": "Python cannot install through a SOCKS proxy. Install uv (https://docs.astral.sh/uv/), which can.",
    "certificate": "The network's certificate is not trusted. Ask for its pip settings, or use another network.",
    "Retrying|connect|timed out": "The package index cannot be reached. Check the connection.",
    "no (usable )?wheels|No matching distribution|ResolutionImpossible": (
        "A library has no ready-made package for this system and this Python. docs/install.md lists those that work."
    ),
}


class Machine(NamedTuple):
    """What decides whether MixLDA can be installed on a computer.

    `system` is the one that Python runs as, such as "win-amd64" or "macosx-arm64".
    """

    system: str
    python: tuple[int, ...]
    macos: int = OLDEST_MACOS
    has_cpp_runtime: bool = True
    has_long_paths: bool = True


def this_machine() -> Machine:
    """Describe this computer and the Python that is running."""
    python = sys.version_info[:2]
    if sys.platform == "darwin":
        # A Python built for an older macOS is told 10.16 on all from 11, which says nothing.
        release = platform.mac_ver()[0]
        macos = OLDEST_MACOS if release in ("", "10.16") else int(release.split(".")[0])
        return Machine(f"macosx-{platform.machine()}", python, macos)
    if sys.platform == "win32":
        try:
            has_cpp_runtime = bool(ctypes.WinDLL("msvcp140.dll"))
        except OSError:
            has_cpp_runtime = False
        has_long_paths = getattr(ctypes.WinDLL("ntdll"), "RtlAreLongPathsEnabled", int)() & 0xFF != 0
        return Machine(sysconfig.get_platform(), python, OLDEST_MACOS, has_cpp_runtime, has_long_paths)
    return Machine(sysconfig.get_platform(), python)


def obstacle(machine: Machine, folder: Path) -> str:
    """Say why MixLDA cannot be installed in `folder`, and the way out; "" if nothing is known to hinder it."""
    if machine.macos < OLDEST_MACOS:
        return f"MixLDA's libraries need macOS {OLDEST_MACOS} or later. Update macOS, or use another computer."
    if machine.system in ("win-arm64", "win32"):
        return (
            f"MixLDA's libraries are not made for Windows' {'32-bit' if machine.system == 'win32' else 'ARM'} Python. "
            f'Get the "Windows installer (64-bit)" from {_GET_PYTHON}, which Windows 11 on ARM runs too, and use that.'
        )
    newest = NEWEST_ON_INTEL_MAC if machine.system == "macosx-x86_64" else NEWEST_PYTHON
    if not OLDEST_PYTHON <= machine.python <= newest:
        oldest, last, this = (".".join(map(str, each)) for each in (OLDEST_PYTHON, newest, machine.python))
        return f"On this computer MixLDA needs Python {oldest} to {last}, not {this}. Get it from {_GET_PYTHON}"
    if not machine.has_cpp_runtime:
        return (
            "MixLDA needs Microsoft's Visual C++ runtime (MSVCP140.dll), which this Windows lacks. "
            "Install https://aka.ms/vs/17/release/vc_redist.x64.exe and run this again."
        )
    if not machine.has_long_paths and len(str(folder)) > LONGEST_FOLDER:
        return (
            f"This folder's path has {len(str(folder))} characters, and past {LONGEST_FOLDER} Windows cannot open "
            "the libraries inside it. Move it nearer the top of its drive, such as C:\\MixLDA."
        )
    return ""


def cause(said: str) -> str:
    """Explain in one sentence why an installer that printed `said` has failed."""
    known = (meaning for signs, meaning in _CAUSES.items() if re.search(signs, said, re.IGNORECASE))
    return next(known, "The messages above say why.")


def _run_installer(*command: object) -> str:
    """Run an installer, showing its messages. Return them if it fails, and "" if not."""
    arguments = [str(part) for part in command]
    lines = []
    with subprocess.Popen(arguments, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        for line in process.stdout or ():
            lines.append(line.decode("ascii", "ignore").rstrip())
            if not lines[-1].startswith((" + ", " - ")):
                print(lines[-1], file=sys.stderr, flush=True)
    return "\n".join(["Failed", *lines]) if process.returncode else ""


def pip_index(settings: str) -> str:
    """Return the index that `pip install` would use, given the output of `pip config list`; "" if none is set."""
    found = dict(re.findall(r"^(\S+)\.index-url='(.+)'", settings, re.MULTILINE))
    return str(found.get(":env:") or found.get("install") or found.get("global") or "")


def _install_packages(extra: str) -> str:
    """Install the libraries, and return the installer's messages if that fails.

    pip fetches uv, which fetches the rest many times as fast.
    """
    pip = [PYTHON, "-m", "pip", "--disable-pip-version-check"]
    pinned = ["--constraint", "requirements.txt", "--only-binary", ":all:"]
    if not (uv := shutil.which("uv", path=PYTHON.parent)):
        failure = _run_installer(*pip, "install", "--quiet", *pinned, "uv")
        if not (uv := shutil.which("uv", path=PYTHON.parent) or shutil.which("uv")):
            return failure
    # uv does not read pip's settings, in which a university may name its own index.
    settings = subprocess.run([*map(str, pip), "config", "list"], capture_output=True).stdout.decode("utf-8", "replace")
    if index := pip_index(settings):
        os.environ.setdefault("UV_DEFAULT_INDEX", index)
    os.environ.setdefault("UV_SYSTEM_CERTS", "1")
    downloads = ENVIRONMENT / "downloads"
    project = ["--editable", f".{extra}"]
    places = ["--python", PYTHON, "--cache-dir", downloads, "--no-binary", "mixlda"]
    if failure := _run_installer(uv, "pip", "install", *pinned, *places, *project):
        print("Trying with pip, which takes a few minutes.", file=sys.stderr, flush=True)
        failure = _run_installer(*pip, "install", *pinned, *project)
    if not failure:
        shutil.rmtree(downloads, ignore_errors=True)
    return failure


def install(extra: str) -> None:
    """Install the tested versions, unless the same ones have been installed for this folder."""
    sources = [(ROOT / name).read_text(encoding="utf-8") for name in ("requirements.txt", "pyproject.toml")]
    wanted = "\n".join([str(ROOT), *sources])
    receipt = ENVIRONMENT / f"installed{extra}.txt"
    if PYTHON.exists() and receipt.exists() and receipt.read_text(encoding="utf-8") == wanted:
        return
    if problem := obstacle(this_machine(), ROOT):
        sys.exit(problem)
    print("Installing MixLDA in the folder .venv. This downloads about 300 MB, once.", file=sys.stderr, flush=True)
    try:
        if not PYTHON.exists() or not any(ENVIRONMENT.glob("*/pip*")):
            venv.create(ENVIRONMENT, clear=True, symlinks=sys.platform != "win32", with_pip=True)
        failure = _install_packages(extra)
    except subprocess.CalledProcessError:
        sys.exit("This Python cannot make an environment. On Debian or Ubuntu, install the package python3-venv.")
    except OSError as error:
        failure = str(error)
        print(failure, file=sys.stderr)
    if failure:
        sys.exit(f"The installation failed. {cause(failure)}")
    receipt.write_text(wanted, encoding="utf-8")


def hand_over(*command: str) -> NoReturn:
    """Run `command` in place of this process, and exit with its status.

    Ctrl+C is left to the command, which has work to save. `subprocess.call` would kill it within the second.
    """
    if sys.platform != "win32":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def main() -> None:
    """Install what is missing, and then run the tests or the `mixlda` command."""
    arguments = sys.argv[1:]
    if arguments[:1] == ["test"]:
        install("[test,slow]" if any("slow" in argument for argument in arguments) else "[test]")
        os.chdir(ROOT)
        parallel = ["-n", "auto", "--maxprocesses", "4", "--dist", "worksteal"]
        hand_over(str(PYTHON), "-m", "pytest", *parallel, *arguments[1:])
    install("")
    hand_over(str(PYTHON), "-m", "mixlda_ui", *arguments)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
