"""Every file that a model can be written as, to a folder or into one zip."""

import io
import json
import logging
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import IO

import pandas as pd

from mixlda_core.export.commands import commands_text
from mixlda_core.export.folder import Writer, write_files
from mixlda_core.export.mallet import MalletFiles
from mixlda_core.export.methods import methods_paragraph, run_record
from mixlda_core.export.report import report_html
from mixlda_core.export.sheets import csv_bytes, file_stem, xlsx_bytes
from mixlda_core.export.tables import table_makers
from mixlda_core.model.annotations import KeptFigure
from mixlda_core.model.result import Result
from mixlda_core.projects.project import write_project
from mixlda_core.support.errors import InputError

EXTRAS = ("xlsx", "mallet", "report")


def workbook(result: Result) -> bytes:
    tables = {name: make() for name, make in table_makers(result).items()}
    return xlsx_bytes(tables | {"methods": pd.DataFrame({"methods": [methods_paragraph(result)]})})


def _write_table(make: Callable[[], pd.DataFrame], decimal_comma: bool, file: IO[bytes]) -> None:
    file.write(csv_bytes(make(), decimal_comma))


def _write_commands(result: Result, file: IO[bytes]) -> None:
    file.write(commands_text(result).encode("utf-8", "replace"))


def table_writers(result: Result, decimal_comma: bool = False) -> dict[str, Writer]:
    """The CSV tables, run.json, methods.txt and commands.txt."""
    return {
        **{f"{name}.csv": partial(_write_table, make, decimal_comma) for name, make in table_makers(result).items()},
        "run.json": lambda file: file.write(json.dumps(run_record(result), indent=2).encode()),
        "methods.txt": lambda file: file.write(f"{methods_paragraph(result)}\n".encode("utf-8", "replace")),
        **({"commands.txt": partial(_write_commands, result)} if result.gibbs else {}),
    }


def figure_writers(figures: Sequence[KeptFigure]) -> dict[str, Writer]:
    """Each kept figure as SVG, with its caption and its data."""
    writers: dict[str, Writer] = {}
    for number, kept in enumerate(figures, 1):
        for suffix, text in (("svg", kept.svg), ("txt", kept.caption + "\n"), ("csv", "\ufeff" + kept.table)):
            writers[f"{number}-{file_stem(kept.name)}.{suffix}"] = methodcaller(
                "write", text.encode("utf-8", "replace")
            )
    return writers


def checked_extras(extras: str | Iterable[str]) -> set[str]:
    names = {name.strip().lower() for name in (extras.split(",") if isinstance(extras, str) else extras)} - {""}
    for name in sorted(names.difference(EXTRAS)):
        raise InputError(f"There is no export '{name}'. Choose among {', '.join(EXTRAS)}.")
    return names


def csv_writers(tables: Mapping[str, pd.DataFrame], decimal_comma: bool = False) -> dict[str, Writer]:
    return {f"{name}.csv": partial(_write_table, table.copy, decimal_comma) for name, table in tables.items()}


def write_result(
    result: Result, folder: Path, extras: str | Iterable[str], decimal_comma: bool, inputs: Iterable[object] = ()
) -> list[str]:
    """As `export_result`, sparing the `inputs`. Returns a sentence on each file that was in the way."""
    extras = checked_extras(extras)
    writers: dict[str, Writer] = {"project.mixlda": partial(write_project, result)}
    writers |= table_writers(result, decimal_comma)
    del writers["run.json"]
    if "xlsx" in extras:
        writers["results.xlsx"] = lambda file: file.write(workbook(result))
    if "mallet" in extras:
        writers |= MalletFiles(result).writers
    if "report" in extras:
        writers["report.html"] = lambda file: file.write(report_html(result))
    return write_files(folder, writers, inputs, run_record(result))


def export_result(
    result: Result, folder: str | Path, *, extras: str | Iterable[str] = (), decimal_comma: bool = False
) -> None:
    """Write the project, the CSV tables, run.json and methods.txt; `extras` adds "xlsx", "mallet" or "report".

    An earlier model's files there are replaced. Whatever has to be kept or named otherwise is logged as a warning.
    """
    for notice in write_result(result, Path(folder), extras, decimal_comma):
        logging.getLogger("mixlda").warning(notice)


def zip_bytes(writers: Mapping[str, Writer]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, write in writers.items():
            with archive.open(name, "w") as member:
                write(member)
    return file.getvalue()
