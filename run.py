"""Install MixLDA in a virtual environment beside this file, and then open it or test it.

python run.py               open the app
python run.py test          run the tests; what follows goes to pytest
python run.py fit ...       anything else goes to the `mixlda` command
"""

import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def install(extra: str) -> None:
    """Install the tested versions, unless the same ones have been installed for this folder."""
    sources = [(ROOT / name).read_text(encoding="utf-8") for name in ("requirements.txt", "pyproject.toml")]
    wanted, receipt = "\n".join([str(ROOT), *sources]), ENVIRONMENT / f"installed{extra}.txt"
    if PYTHON.exists() and receipt.exists() and receipt.read_text(encoding="utf-8") == wanted:
        return
    print(f"Installing MixLDA in {ENVIRONMENT}. This takes a few minutes, once.", flush=True)
    if not PYTHON.exists() or not any(ENVIRONMENT.glob("*/pip*")):
        venv.create(ENVIRONMENT, clear=True, symlinks=sys.platform != "win32", with_pip=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--constraint", "requirements.txt"]
    if subprocess.call([*pip, "--editable", f".{extra}"], cwd=ROOT):
        sys.exit("The installation failed. Check the internet connection and the messages above, and run this again.")
    receipt.write_text(wanted, encoding="utf-8")


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("MixLDA needs Python 3.11 or later. Get it from https://www.python.org/downloads/")
    arguments = sys.argv[1:]
    if arguments[:1] == ["test"]:
        install("[test]")
        parallel = ["-n", "auto", "--maxprocesses", "4", "--dist", "worksteal"]
        return subprocess.call([str(PYTHON), "-m", "pytest", *parallel, *arguments[1:]], cwd=ROOT)
    install("")
    return subprocess.call([str(PYTHON), "-m", "mixlda_ui", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
