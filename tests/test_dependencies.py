import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
REQUIRED = [Requirement(line) for line in PROJECT["dependencies"]]


def imported(*patterns):
    names = set()
    for path in (path for pattern in patterns for path in ROOT.glob(pattern)):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names.add(node.module)
    return {name.partition(".")[0] for name in names} - sys.stdlib_module_names


def test_every_library_that_the_product_imports_is_declared():
    # `distributed` comes with the extra "cluster", and its absence has a message of its own.
    declared = {canonicalize_name(each.name) for each in REQUIRED} | {"distributed"}
    homes = packages_distributions()
    libraries = imported("app.py", "pages/*.py", "mixlda_*/**/*.py") - {"mixlda_core", "mixlda_ui"}
    assert "numpy" in libraries
    assert {name for name in libraries if declared.isdisjoint(map(canonicalize_name, homes.get(name, [name])))} == set()


def test_run_py_needs_nothing_but_python():
    assert imported("run.py") == set()


def test_every_declared_library_has_a_tested_version_within_its_bounds():
    lines = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    for each in REQUIRED:
        same = [pin for pin in pins if canonicalize_name(pin.name) == canonicalize_name(each.name)]
        assert any(version.version in each.specifier for pin in same for version in pin.specifier), each


def test_numba_has_an_upper_bound():
    assert {"99" in each.specifier for each in REQUIRED if each.name == "numba"} == {False}
