"""A short coverage-guided fuzz of our own parsers. Any error but `InputError` is a finding, as is a hang.

python -m benchmarks.fuzz [--seconds N] [--seed N] [TARGET...]    (needs atheris)
"""

import argparse
import gzip
import os
import re
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["mixlda_core"]):
    from mixlda_core.corpus import CorpusOptions, draft_corpus, parse_replacements, parse_word_list, preview_passage
    from mixlda_core.embeddings.files import read_vector_file
    from mixlda_core.reading.inputs import read_documents
    from mixlda_core.reading.metadata.date_cells import read_dates
    from mixlda_core.reading.options import ReadOptions, Upload
    from mixlda_core.reading.records import Collection, Document
    from mixlda_core.support.errors import InputError
    from tests.reading.files import zipped
    from tests.reading.specimens import PARSERS


def as_text(parse: Callable[[str], None]) -> Callable[[bytes], None]:
    # A gzip signature would fuzz the standard library.
    return lambda data: parse(data.decode(errors="ignore").lstrip("\x1f"))


def archive(data: bytes) -> None:
    read_documents([Upload("a.zip", data)], ReadOptions(encoding="utf-8"))


def dates(data: bytes) -> None:
    cells = list(dict.fromkeys(data.decode(errors="ignore").split("|")))
    for date in read_dates(cells, None).of_cell.values():
        assert re.fullmatch(r"(-?[0-9]{4}(-[0-9]{2}){0,2})?", date)


def lists(data: bytes) -> None:
    words = parse_word_list(text := data.decode(errors="ignore"))
    assert parse_word_list("\n".join(words)) == words
    parse_replacements(text)


def words(data: bytes) -> None:
    text = data.decode(errors="ignore")
    mode = "length" if len(data) % 2 else "paragraph"
    options = CorpusOptions(passage_mode=mode, passage_words=3, phrases=True, drop_names=True)
    corpus = draft_corpus(Collection("a", (Document("a", (text,)),)), options)
    assert "".join(map(corpus.passage_text, range(corpus.passage_count))) == text
    assert all(word.split() == [word] for word in corpus.vocabulary)
    assert sum(not fate.reason for fate in preview_passage(corpus, 0)) == corpus.passage_lengths[0]


def vectors(data: bytes) -> None:
    Path("vectors").write_bytes(data)
    found = read_vector_file(Path("vectors"), {"ship", "sea"})
    assert all(len(vector) == found.dimensions for vector in found.vectors.values())


_VECTORS = "2 2\nship 0.1 0.2\nSea 1e3 -4\n"

#: Each target's function, and the inputs that it starts from.
TARGETS: dict[str, tuple[Callable[[bytes], None], list[str | bytes]]] = {
    **{name: (as_text(parse), [*starts]) for name, (parse, starts) in PARSERS.items()},
    "zip": (archive, [zipped({"x/a_1848.txt": "ship", ".b": "", "s.csv": "file,year\na_1848,1"})]),
    "dates": (
        dates,
        [
            "12 March 1701/2",
            "1848-12-03T10:00:00Z",
            "3.IV.1848",
            "5/13/23 9:05|3-May-48",
            "18481225",
            "1848-49|1901-02",
            "430-420 BC|AD 55|12",
        ],
    ),
    "lists": (lists, ["Theil -> Teil # a\nb | c", '"a",b;c']),
    "words": (words, ["Mr. Lee’s Koͤnig ver-\nein. “l'eau” ﬁ\n\n农民在田里 كَتَبَ 😀 www.a.org a@b.de"]),
    "vectors": (
        vectors,
        [
            _VECTORS,
            b"1 2\nship " + struct.pack("<2f", 1, 2),
            gzip.compress(_VECTORS.encode(), mtime=0),
            zipped({"a.vec": _VECTORS}),
        ],
    ),
}


def fuzz(target: str, seconds: int, seed: int) -> None:
    """Fuzz in this process, which atheris ends, with the current folder as scratch space."""
    parse, starts = TARGETS[target]
    Path("inputs").mkdir()
    for number, start in enumerate(starts):
        Path("inputs", str(number)).write_bytes(start.encode() if isinstance(start, str) else start)

    @atheris.instrument_func
    def attempt(data: bytes) -> None:
        with suppress(InputError):
            parse(data)

    flags = [f"-max_total_time={seconds}", f"-seed={seed}", "-timeout=10", "-print_final_stats=1"]
    atheris.Setup([target, *flags, "inputs"], attempt)
    atheris.Fuzz()


def report(target: str, seconds: int, seed: int) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, __file__, target, "--here", f"--seconds={seconds}", f"--seed={seed}"]
        settings = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        done = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True, errors="replace")
        found = [path.read_bytes() for path in Path(folder).glob("*-*")]
    if done.returncode:
        print(f"{target}: {found}\n{done.stdout or done.stderr[-2000:]}", file=sys.stderr)
    tried = re.search(r"number_of_executed_units: (\d+)", done.stderr)
    return {"parser": target, "inputs tried": tried[1] if tried else "?", "failed": done.returncode != 0}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=list(TARGETS), metavar="|".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=10, help="for each target")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.here:
        fuzz(given.targets[0], given.seconds, given.seed)
    from benchmarks.protocol import print_table

    rows = [report(target, given.seconds, given.seed) for target in given.targets]
    print_table("Fuzzing", rows)
    sys.exit(any(row["failed"] for row in rows))


if __name__ == "__main__":
    main()
