"""Each part of the core imports only from those before it."""

import ast
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CORE = ROOT / "mixlda_core"
ORDER = """
    support
    reading
    corpus
    embeddings
    measures
    gibbs
    stream
    model
    analysis
    fitting
    comparison
    projects
    figures
    export
    runs
    api
"""
RANKS = {name: rank for rank, line in enumerate(ORDER.strip().splitlines()) for name in line.split()}


def imported(path):
    """Also what a function imports, and what is imported for types alone."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, path
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_no_import_points_upward():
    upward = []
    for path in set(CORE.rglob("*.py")) - {CORE / "__init__.py"}:
        part = path.relative_to(CORE).parts[0].removesuffix(".py")
        for name in imported(path):
            package, other = [*name.split("."), ""][:2]
            is_later = package == "mixlda_core" and RANKS.get(other, len(RANKS)) > RANKS[part]
            if is_later or package in ("streamlit", "mixlda_ui"):
                upward.append(f"{path.relative_to(ROOT)} imports {name}")
    assert upward == []


def test_samplers_and_embeddings_are_set_up_in_one_place():
    sources = [path for folder in ("mixlda_core", "mixlda_ui", "pages") for path in (ROOT / folder).rglob("*.py")]
    for name, home in (("gibbs.sampler.Sampler", "fit.py"), ("embeddings.prepare.prepare_embeddings", "prepare.py")):
        assert [path for path in sources if f"mixlda_core.{name}" in imported(path)] == [CORE / "fitting" / home]
