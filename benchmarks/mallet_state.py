"""Real MALLET reads our state file, and must print the same top words for it."""

import gzip
import subprocess
import tempfile
from argparse import Namespace
from collections import defaultdict
from pathlib import Path

from benchmarks.protocol import run_parts
from mixlda_core import Settings, export_result, fit, load_corpus


def _keys(path: Path) -> list[list[str]]:
    return [line.split()[2:] for line in path.read_text("utf-8").splitlines()]


def check(arguments: Namespace) -> None:
    if not arguments.mallet:
        raise SystemExit("This needs --mallet, the path of bin/mallet.")
    with tempfile.TemporaryDirectory() as name:
        folder, passages = Path(name), defaultdict(list)
        export_result(fit(load_corpus("sample:sotu-small"), Settings(topics=15)), folder, extras="mallet")
        with gzip.open(folder / "state.mallet.gz", "rt", encoding="utf-8") as state:
            for fields in (line.split() for line in state if not line.startswith("#")):
                passages[fields[0]].append(fields[4])
        lines = (f"{number} x {' '.join(words)}\n" for number, words in passages.items())
        (folder / "tokens").write_text("".join(lines), "utf-8")
        for command in (
            r"import-file --input tokens --output corpus --keep-sequence --token-regex \S+",
            "train-topics --input corpus --input-state state.mallet.gz --num-topics 15 --num-iterations 0 "
            "--num-top-words 20 --output-topic-keys keys",
        ):
            subprocess.run(
                [Path(arguments.mallet).absolute(), *command.split()], cwd=folder, check=True, capture_output=True
            )
        pairs = list(zip(_keys(folder / "keys"), _keys(folder / "topic_keys.mallet.txt"), strict=True))
    if wrong := [pair for pair in pairs if pair[0] != pair[1]]:
        raise SystemExit(f"MALLET's top words differ from ours: {wrong[0]}")
    print(f"MALLET prints the same {len(pairs[0][0])} top words, in order, for all {len(pairs)} topics.")


if __name__ == "__main__":
    run_parts(__doc__, {"check": check})
