"""How long loading takes, and how that grows with the text.

python -m benchmarks.loading --data FOLDER    (the folder holds novels-tei.zip and novels-metadata.csv)
"""

import argparse
import multiprocessing
import shutil
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import psutil

from mixlda_core.corpus import CorpusOptions, build_corpus
from mixlda_core.corpus.words import tokens
from mixlda_core.reading.inputs import read_documents
from mixlda_core.reading.options import ReadOptions

COPIES = 10
SMALL_FILES = 50_000


def timed_load(inputs: list[Path], sheet: Path | None, one_core: bool) -> dict[str, object]:
    if one_core:
        tokens.PARALLEL_CHARACTERS = sys.maxsize
    start = time.perf_counter()
    collection = read_documents(inputs, ReadOptions(metadata=sheet))
    corpus = build_corpus(collection)
    loaded = time.perf_counter()
    build_corpus(collection, CorpusOptions(extra_stop_words=("man",)))
    rebuilt = time.perf_counter()
    (found,) = tokens.collection_tokens(collection, corpus.languages, corpus.options)
    return {
        "documents": f"{len(corpus.documents):,}",
        "words": f"{len(found.spelling):,}",
        "passages": f"{corpus.passage_count:,}",
        "load (s)": loaded - start,
        "new stop word (s)": rebuilt - loaded,
    }


def measure(name: str, inputs: list[Path], sheet: Path | None, one_core: bool = False) -> dict[str, object]:
    """Load in a fresh process, sampling the memory of that process and its workers."""
    peak = 0
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        job = pool.submit(timed_load, inputs, sheet, one_core)
        while wait([job], timeout=0.05).not_done:
            with suppress(psutil.NoSuchProcess):
                children = psutil.Process().children(recursive=True)
                peak = max(peak, sum(child.memory_info().rss for child in children))
    return {"input": name, **job.result(), "peak memory (MB)": f"{peak / 1e6:,.0f}"}


def write_small_files(novels: Path, target: Path) -> None:
    """The novels' text again, in equal slices."""
    text = "\n".join(document.texts[0] for document in read_documents([novels]).documents)
    length = len(text) // SMALL_FILES
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(SMALL_FILES):
            archive.writestr(f"{number}.txt", text[number * length : (number + 1) * length])


def main() -> None:
    # Imported here, so that the measured processes do not carry pandas and scikit-learn.
    from benchmarks.protocol import print_table

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    novels, sheet = data / "novels-tei.zip", data / "novels-metadata.csv"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        copies = [shutil.copy(novels, folder / f"copy-{number}.zip") for number in range(COPIES)]
        write_small_files(novels, folder / "small.zip")
        rows = [
            measure("24 TEI novels with their sheet", [novels], sheet),
            measure(f"{COPIES} copies", copies, sheet),
            measure(f"{COPIES} copies, one core", copies, sheet, one_core=True),
            measure(f"The novels as {SMALL_FILES:,} text files", [folder / "small.zip"], None),
        ]
    print_table("Loading", [row | {"times the first": row["load (s)"] / rows[0]["load (s)"]} for row in rows])


if __name__ == "__main__":
    main()
