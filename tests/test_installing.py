"""run.py and the launchers, with stand-ins for the installers and the app."""

import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

import pytest

import run
from run import Machine

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a shell and process groups")


@pytest.mark.parametrize(
    ("machine", "folder", "words"),
    [
        (Machine("win-arm64", (3, 13)), "a", ["ARM", "64-bit"]),
        (Machine("win32", (3, 13)), "a", ["32-bit", "64-bit"]),
        (Machine("macosx-arm64", (3, 13), macos=11), "a", ["macOS 12"]),
        (Machine("macosx-x86_64", (3, 14)), "a", ["3.11 to 3.13, not 3.14"]),
        (Machine("linux-x86_64", (3, 9)), "a", ["not 3.9"]),
        (Machine("win-amd64", (3, 13), has_cpp_runtime=False), "a", ["MSVCP140.dll", "vc_redist.x64.exe"]),
        (Machine("win-amd64", (3, 13), has_long_paths=False), "a" * 150, ["150 characters", "Move"]),
    ],
)
def test_what_cannot_work_is_named_before_anything_is_installed(machine, folder, words, tmp_path, monkeypatch):
    assert all(word in run.obstacle(machine, Path(folder)) for word in words)
    monkeypatch.setattr(run, "this_machine", lambda: machine)
    monkeypatch.setattr(run, "LONGEST_FOLDER", 1)
    monkeypatch.setattr(run, "ENVIRONMENT", tmp_path / ".venv")
    with pytest.raises(SystemExit, match=words[-1]):
        run.install("")
    assert not run.ENVIRONMENT.exists()


def test_nothing_hinders_a_machine_that_works():
    assert run.obstacle(run.this_machine(), run.ROOT) == ""
    assert run.obstacle(Machine("macosx-arm64", (3, 14)), Path("a" * 150)) == ""
    assert run.obstacle(Machine("win-amd64", (3, 14), has_long_paths=False), Path("a" * 100)) == ""


@pytest.mark.parametrize(
    ("said", "meaning"),
    [
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("HINT: This error might have occurred since this system does not have Windows Long Path support", "too long"),
        ("OSError: [WinError 5] Access is denied", "could not be written"),
        ("OSError: Missing dependencies for SOCKS support.", "SOCKS"),
        ("Retrying after connection broken by 'SSLError(certificate verify failed)'", "not trusted"),
        ("Retrying after connection broken by 'NewConnectionError'\nNo matching distribution found", "be reached"),
        ("Collecting certifi\nERROR: No matching distribution found for numba", "no ready-made package"),
        ("Something new", "messages above"),
    ],
)
def test_a_failed_installation_is_given_its_own_cause(said, meaning):
    assert meaning in run.cause(said)


@pytest.fixture
def installed(tmp_path):
    """A checkout that counts as installed. Its app takes a second to tidy up after Ctrl+C."""
    folder = (tmp_path / "My texts & (more)").resolve()
    venv.create(folder / ".venv", symlinks=sys.platform != "win32")
    for path in (*run.ROOT.glob("start-*"), run.ROOT / "run.py"):
        shutil.copy(path, folder)
    for name in ("requirements.txt", "pyproject.toml"):
        (folder / name).touch()
    (folder / ".venv" / "installed.txt").write_text(f"{folder}\n\n", encoding="utf-8")
    (tmp_path / "mixlda_ui.py").write_text(
        "import sys, time\n"
        "try:\n"
        "    print(sys.argv[1:], flush=True)\n"
        "    time.sleep(30 * (not sys.argv[1:]))\n"
        "except KeyboardInterrupt:\n"
        "    time.sleep(1)\n"
        "    print('tidied')\n"
    )
    return folder


@posix_only
def test_ctrl_c_lets_the_app_tidy_up(installed):
    with subprocess.Popen(
        [sys.executable, installed / "run.py"],
        cwd=installed.parent,
        stdout=subprocess.PIPE,
        start_new_session=True,
        # A test run in the background would hand on its deafness to Ctrl+C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        assert process.stdout.read() == b"tidied\n"


@pytest.mark.parametrize("name", ["start-windows.bat", "start-macos.command", "start-linux.sh"])
def test_a_launcher_starts_the_app_from_any_folder(installed, name):
    if name.endswith(".bat") != (sys.platform == "win32"):
        pytest.skip("for another system")
    command = f'call "{installed / name}" "two words"' if name.endswith(".bat") else [installed / name, "two words"]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    options = {"cwd": installed.parent, "env": os.environ | {"PATH": path}, "shell": name.endswith(".bat")}
    assert subprocess.check_output(command, input="", text=True, **options) == "['two words']\n"


def test_a_run_needs_to_write_neither_to_the_installation_nor_to_the_home_folder(tmp_path):
    """A file stands where each cache's folder would be made, which also stops an administrator."""
    for name in ("mixlda_core", "mixlda_ui", "sample_data"):
        shutil.copytree(run.ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for package in list(tmp_path.rglob("__init__.py")):
        package.with_name("__pycache__").touch()
    (home := tmp_path / "home").touch()
    settings = os.environ | dict.fromkeys(("HOME", "XDG_CACHE_HOME", "MIXLDA_DATA", "NUMBA_CACHE_DIR"), str(home))
    program = (
        "import pkgutil, mixlda_core, mixlda_ui.cli\n"
        "for module in pkgutil.walk_packages(mixlda_core.__path__, 'mixlda_core.'): __import__(module.name)\n"
        "mixlda_ui.cli.main()"
    )
    fit = "fit sample:teaching --model disc --preset random --topics 3 --sweeps 2 --out out"
    subprocess.run([sys.executable, "-c", program, *fit.split()], cwd=tmp_path, env=settings, check=True)
    assert len((tmp_path / "out" / "topics.csv").read_bytes().splitlines()) == 4


def test_redirected_output_is_utf_8_whatever_the_code_page(tmp_path):
    (tmp_path / "河.txt").write_text("黄河 长江 黄河 长江 黄河 长江。" * 20, encoding="utf-8")

    def inspect(name):
        command = [sys.executable, "-m", "mixlda_ui", "inspect", tmp_path / name]
        return subprocess.run(
            command, cwd=run.ROOT, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True
        )

    assert "黄河" in inspect("河.txt").stdout.decode()
    assert "海.txt" in inspect("海.txt").stderr.decode()


def test_the_index_is_the_one_that_pip_would_install_from():
    lines = [f"{section}.index-url='https://{section}.example'" for section in ("download", "global", "install")]
    lines.append(":env:.index-url='https://env.example'")
    chosen = [run.pip_index("\r\n".join(lines[:count])) for count in range(1, 5)]
    assert chosen == ["", "https://global.example", "https://install.example", "https://env.example"]
