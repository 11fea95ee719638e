"""Every file that a model can be written as, to a folder or into one zip."""

import io
import json
import zipfile
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import IO

import pandas as pd

from mixlda_core.errors import InputError
from mixlda_core.export.mallet import MalletFiles
from mixlda_core.export.methods import methods_paragraph, run_record
from mixlda_core.export.report import report_html
from mixlda_core.export.sheets import csv_bytes, xlsx_bytes
from mixlda_core.export.tables import table_makers
from mixlda_core.result import Result
from mixlda_core.runs.project import replacing, write_project

EXTRAS = ("xlsx", "mallet", "report")

Writer = Callable[[IO[bytes]], object]


def workbook(result: Result) -> bytes:
    tables = {name: make() for name, make in table_makers(result).items()}
    return xlsx_bytes(tables | {"methods": pd.DataFrame({"methods": [methods_paragraph(result)]})})


def table_writers(result: Result, decimal_comma: bool = False) -> dict[str, Writer]:
    """The CSV tables, run.json and methods.txt."""

    def write_table(make: Callable[[], pd.DataFrame], file: IO[bytes]) -> None:
        file.write(csv_bytes(make(), decimal_comma))

    return {
        **{f"{name}.csv": partial(write_table, make) for name, make in table_makers(result).items()},
        "run.json": lambda file: file.write(json.dumps(run_record(result), indent=2).encode()),
        "methods.txt": lambda file: file.write(f"{methods_paragraph(result)}\n".encode("utf-8", "replace")),
    }


def checked_extras(extras: str | Iterable[str]) -> set[str]:
    names = {name.strip().lower() for name in (extras.split(",") if isinstance(extras, str) else extras)} - {""}
    for name in sorted(names.difference(EXTRAS)):
        raise InputError(f"There is no export '{name}'. Choose among {', '.join(EXTRAS)}.")
    return names


def write_tables(tables: Mapping[str, pd.DataFrame], folder: Path, decimal_comma: bool = False) -> None:
    for name, table in tables.items():
        with replacing(folder / f"{name}.csv") as file:
            file.write(csv_bytes(table, decimal_comma))


def export_result(
    result: Result, folder: str | Path, *, extras: str | Iterable[str] = (), decimal_comma: bool = False
) -> None:
    """Write the project, the CSV tables, run.json and methods.txt; `extras` adds "xlsx", "mallet" or "report"."""
    extras = checked_extras(extras)
    writers: dict[str, Writer] = {"project.mixlda": partial(write_project, result)}
    writers |= table_writers(result, decimal_comma)
    if "xlsx" in extras:
        writers["results.xlsx"] = lambda file: file.write(workbook(result))
    if "mallet" in extras:
        writers |= MalletFiles(result).writers
    if "report" in extras:
        writers["report.html"] = lambda file: file.write(report_html(result))
    for name, write in writers.items():
        with replacing(Path(folder) / name) as file:
            write(file)


def zip_bytes(writers: Mapping[str, Writer]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, write in writers.items():
            with archive.open(name, "w") as member:
                write(member)
    return file.getvalue()
