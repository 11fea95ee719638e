"""Real MALLET reads our state file, and must print the same top words for it. Those are then set beside the model's."""

import gzip
import subprocess
import tempfile
from argparse import Namespace
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.protocol import run_parts
from mixlda_core import Settings, export_result, fit, load_corpus

_TOPICS = 15


def _keys(path: Path) -> list[list[str]]:
    return [line.split()[2:] for line in path.read_text("utf-8").splitlines()]


def _state_rows(folder: Path) -> list[list[str]]:
    with gzip.open(folder / "state.mallet.gz", "rt", encoding="utf-8") as state:
        return [line.split() for line in state if not line.startswith("#")]


def _mallets_keys(mallet: Path, folder: Path) -> list[list[str]]:
    """Have MALLET import the tokens of the state file, take their topics from it, and print the top words."""
    passages = defaultdict(list)
    for row in _state_rows(folder):
        passages[row[0]].append(row[4])
    lines = (f"{number} x {' '.join(words)}\n" for number, words in passages.items())
    (folder / "tokens").write_text("".join(lines), "utf-8")
    for command in (
        r"import-file --input tokens --output corpus --keep-sequence --token-regex \S+",
        f"train-topics --input corpus --input-state state.mallet.gz --num-topics {_TOPICS} --num-iterations 0 "
        "--num-top-words 20 --output-topic-keys keys",
    ):
        subprocess.run([mallet, *command.split()], cwd=folder, check=True, capture_output=True)
    return _keys(folder / "keys")


def check(arguments: Namespace) -> None:
    """Fail unless MALLET's top words are those of our file, and print how near they are to the averaged model's."""
    if not arguments.mallet:
        raise SystemExit("This needs --mallet, the path of bin/mallet.")
    result = fit(load_corpus("sample:sotu-small"), Settings(topics=_TOPICS))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        export_result(result, folder, extras="mallet")
        theirs = _mallets_keys(Path(arguments.mallet).absolute(), folder)
        ours = _keys(folder / "topic_keys.mallet.txt")
        sizes = np.bincount([int(row[5]) for row in _state_rows(folder)], minlength=_TOPICS)
    if wrong := [pair for pair in zip(theirs, ours, strict=True) if pair[0] != pair[1]]:
        raise SystemExit(f"MALLET's top words differ from ours: {wrong[0]}")
    print(f"MALLET prints the same {len(theirs[0])} top words, in order, for all {len(theirs)} topics.")
    shared = [len(set(keys[:10]) & set(top)) for keys, top in zip(theirs, result.top_words(10), strict=True)]
    print(f"Of a topic's first 10, {np.mean(shared):.1f} on average are among the 10 top words of topics.csv.")
    gap = np.abs(sizes / sizes.sum() - result.topic_shares).max()
    print(f"A topic's share of the tokens differs from that in topics.csv by {100 * gap:.1f} points at most.")


if __name__ == "__main__":
    run_parts(__doc__, {"check": check})
