"""Every file that a model can be written as, to a folder or into one zip."""

import io
import json
import logging
import os
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import IO

import pandas as pd

from mixlda_core.comparison.topic_checks import run_checks
from mixlda_core.export.commands import command_files, commands_text
from mixlda_core.export.folder import PROJECT, write_files
from mixlda_core.export.mallet import MalletFiles
from mixlda_core.export.methods import methods_paragraph, run_record
from mixlda_core.export.report import report_html
from mixlda_core.export.sheets import csv_bytes, file_stem, xlsx_bytes
from mixlda_core.export.swapping import RUN_RECORD, Writer
from mixlda_core.export.tables import table_makers
from mixlda_core.model.annotations import KeptFigure
from mixlda_core.model.result import Result
from mixlda_core.projects.project import write_project
from mixlda_core.reading.samples import SAMPLE_PREFIX
from mixlda_core.support.errors import InputError
from mixlda_core.support.folder_manifest import MANIFEST, Entry, FolderManifest, data_digest
from mixlda_core.support.progress import Progress, silent

EXTRAS = ("xlsx", "mallet", "report", "checks")


def workbook(result: Result) -> bytes:
    """Make an Excel workbook of every table and the methods paragraph."""
    tables = {name: make() for name, make in table_makers(result).items()}
    return xlsx_bytes(tables | {"methods": pd.DataFrame({"methods": [methods_paragraph(result)]})})


def _write_table(make: Callable[[], pd.DataFrame], decimal_comma: bool, file: IO[bytes]) -> None:
    file.write(csv_bytes(make(), decimal_comma))


def text_writer(text: str) -> Writer:
    """Make the writer of a text file, in UTF-8."""
    return lambda file: file.write(text.encode("utf-8", "replace"))


def table_writers(result: Result, decimal_comma: bool = False, lists_at: str = "") -> dict[str, Writer]:
    """Make the writers of the CSV tables, run.json, methods.txt, and commands.txt with the lists that it reads."""
    writers: dict[str, Writer] = {
        f"{name}.csv": partial(_write_table, make, decimal_comma) for name, make in table_makers(result).items()
    }
    writers[RUN_RECORD] = lambda file: file.write(json.dumps(run_record(result), indent=2).encode())
    texts = {"methods.txt": f"{methods_paragraph(result)}\n"}
    if script := commands_text(result, lists_at):
        texts |= {"commands.txt": script} | command_files(result)
    return writers | {name: text_writer(text) for name, text in texts.items()}


def figure_writers(figures: Sequence[KeptFigure]) -> dict[str, Writer]:
    """Make the writers of each kept figure as SVG, with its caption and its data."""
    writers: dict[str, Writer] = {}
    for number, kept in enumerate(figures, 1):
        said = "\n\n".join(filter(None, (kept.caption, kept.word_evidence)))
        for suffix, text in (("svg", kept.svg), ("txt", said + "\n"), ("csv", "\ufeff" + kept.table)):
            writers[f"{number}-{file_stem(kept.name)}.{suffix}"] = text_writer(text)
    return writers


def checked_extras(extras: str | Iterable[str]) -> set[str]:
    """Read the names of the extra exports, and refuse one that there is not."""
    names = {name.strip().lower() for name in (extras.split(",") if isinstance(extras, str) else extras)} - {""}
    for name in sorted(names.difference(EXTRAS)):
        raise InputError(f"There is no export '{name}'. Choose among {', '.join(EXTRAS)}.")
    return names


def with_asked_checks(result: Result, extras: str | Iterable[str], progress: Progress = silent) -> Result:
    """Check a model's topics if the `extras` ask for that, and it has not been done."""
    if "checks" in checked_extras(extras) and not result.checks:
        return result.with_checks(run_checks(result, progress))
    return result


def csv_writers(tables: Mapping[str, pd.DataFrame], decimal_comma: bool = False) -> dict[str, Writer]:
    """Make a writer of NAME.csv for each table."""
    return {f"{name}.csv": partial(_write_table, table.copy, decimal_comma) for name, table in tables.items()}


def _way_to_results(result: Result, folder: Path, inputs: Sequence[Path]) -> str:
    """Return the path, with a last slash, from the folder that holds the model's input files to the results `folder`.

    It is empty if they are one folder, if the files are not found, or if the path would give away the user's name.
    """
    names = [name for name in result.corpus.collection.inputs if not name.startswith(SAMPLE_PREFIX)]
    folder = folder.resolve()
    beside_inputs = [Path(os.path.normpath(path.absolute())).parent.resolve() for path in inputs] if names else []
    places = (*beside_inputs, Path.cwd().resolve(), *folder.parents)
    start = next((place for place in places if all(os.path.lexists(place / name) for name in names)), folder)
    home = Path.home().resolve()
    enters_home = folder.is_relative_to(home) and not start.is_relative_to(home)
    if start == folder or start.anchor != folder.anchor or enters_home:
        return ""
    way = Path(os.path.relpath(folder, start))
    return f"{way.as_posix()}/" if way.parts[0] == ".." else f"./{way.as_posix()}/"


def write_result(
    result: Result,
    folder: Path,
    command: str,
    extras: str | Iterable[str],
    decimal_comma: bool,
    inputs: Iterable[object] = (),
) -> list[str]:
    """Do as `export_result` for a `command`, sparing its `inputs`. Returns a sentence on each file in the way."""
    extras = checked_extras(extras)
    result = with_asked_checks(result, extras)
    lists = command_files(result)
    paths = [Path(each).expanduser() for each in inputs if isinstance(each, str | Path)]
    writers: dict[str, Writer] = {PROJECT: partial(write_project, result)}
    writers |= table_writers(result, decimal_comma, _way_to_results(result, folder, paths) if lists else "")
    del writers[RUN_RECORD]
    if "xlsx" in extras:
        writers["results.xlsx"] = lambda file: file.write(workbook(result))
    if "mallet" in extras:
        writers |= MalletFiles(result).writers
    if "report" in extras:
        writers["report.html"] = lambda file: file.write(report_html(result))
    # A list that the commands read from this folder is written again with the same words.
    spared = [path for path in paths if path.name not in lists]
    return write_files(folder, command, writers, spared, run_record(result))


def export_result(
    result: Result, folder: str | Path, *, extras: str | Iterable[str] = (), decimal_comma: bool = False
) -> None:
    """Write the project, the CSV tables, run.json and methods.txt.

    `extras` adds "xlsx", "mallet" or "report". With "checks" the topics are checked first, and the files say so.
    An earlier model's files there are replaced. Whatever has to be kept or named otherwise is logged as a warning.
    """
    for notice in write_result(result, Path(folder), "export_result", extras, decimal_comma):
        logging.getLogger("mixlda").warning(notice)


def zip_bytes(writers: Mapping[str, Writer], *, with_manifest: bool = True) -> bytes:
    """Zip files. The manifest marks them as a model's, so that they are not read as texts."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, write in writers.items():
            with archive.open(name, "w") as member:
                write(member)
        if with_manifest:
            entries = {name: Entry("model", data_digest(archive.read(name))) for name in writers}
            with archive.open(MANIFEST, "w") as member:
                member.write(FolderManifest(entries).to_json())
    return file.getvalue()
