"""Check that every pinned requirement has a wheel on each system and Python that run.py accepts.

uv lists the pinned versions' wheels once, and they are matched here: a resolution for each system takes minutes.
"""

import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from packaging import tags
from packaging.markers import Marker
from packaging.utils import parse_wheel_filename
from uv import find_uv_bin

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))
import run  # noqa: E402

#: `Machine.system`: the markers that differ, and the platforms of the wheels that fit.
SYSTEMS = {
    "win-amd64": (("win32", "Windows", "nt", "AMD64"), ["win_amd64"]),
    **{
        f"macosx-{chip}": (("darwin", "Darwin", "posix", chip), list(tags.mac_platforms((run.OLDEST_MACOS, 0), chip)))
        for chip in ("arm64", "x86_64")
    },
    **{
        f"linux-{chip}": (("linux", "Linux", "posix", chip), [f"manylinux_2_{libc}_{chip}" for libc in range(5, 29)])
        for chip in ("aarch64", "x86_64")
    },
}


def lacking(packages: list[dict], system: str, python: tuple[int, int]) -> Iterator[str]:
    """Name the packages that a system and a Python need, and that have no wheel for them."""
    names, platforms = SYSTEMS[system]
    version = ".".join(map(str, python))
    markers = dict(zip(("sys_platform", "platform_system", "os_name", "platform_machine"), names, strict=True))
    markers |= {"python_version": version, "python_full_version": f"{version}.0"}
    interpreter = f"cp{python[0]}{python[1]}"
    fitting = {
        *tags.cpython_tags(python, [interpreter], platforms),
        *tags.compatible_tags(python, interpreter, platforms),
    }
    for package in packages:
        files = [wheel.get("name") or wheel["url"].rpartition("/")[2] for wheel in package.get("wheels", [])]
        is_needed = "marker" not in package or Marker(package["marker"]).evaluate(markers)
        if is_needed and not any(parse_wheel_filename(file)[3] & fitting for file in files):
            yield f"{package['name']} {package['version']} has no wheel for {system} with Python {version}."


def main() -> None:
    """Resolve the requirements for every system, and fail if a wheel is lacking."""
    command = [find_uv_bin(), "pip", "compile", "pyproject.toml", "--constraint", "requirements.txt", "--universal"]
    command += ["--python-version", ".".join(map(str, run.OLDEST_PYTHON)), "--format", "pylock.toml"]
    listed = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    if listed.returncode:
        sys.exit(listed.stderr)
    packages = tomllib.loads(listed.stdout)["packages"]
    pins = (ROOT / "requirements.txt").read_text(encoding="utf-8").split()
    faults = [f"{pin} is not pinned." for each in packages if (pin := f"{each['name']}=={each['version']}") not in pins]
    pairs = [(system, (3, minor)) for system in SYSTEMS for minor in range(30)]
    accepted = [pair for pair in pairs if not run.obstacle(run.Machine(*pair), ROOT)]
    faults += [fault for pair in accepted for fault in lacking(packages, *pair)]
    if faults:
        sys.exit("\n".join(faults))
    print(f"{len(packages)} pinned packages have wheels on {len(accepted)} pairs of a system and a Python.")


if __name__ == "__main__":
    main()
