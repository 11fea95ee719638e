"""The command that checks a topic against a blind reading."""

import re
from pathlib import Path
from typing import Annotated

import typer

from mixlda_core.support.errors import InputError
from mixlda_ui.cli.models import DecimalComma, Out, Project, check_outputs

_SHEET = "coding_sheet"


def validate(
    project: Project,
    out: Out,
    topic: Annotated[str, typer.Option(metavar="N", help="A topic, from 1; several, as 4,6,8; or a family.")],
    size: Annotated[
        int | None, typer.Option(metavar="N", help="The passages to deal. By default 60, or as many as were dealt.")
    ] = None,
    codes: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A sheet that one reader has coded; repeatable.")
    ] = None,
    theme: Annotated[str, typer.Option(metavar="TEXT", help="What readers look for. By default the label.")] = "",
    decimal_comma: DecimalComma = False,
) -> None:
    """Deal passages to be read blind; and from coded sheets, estimate a topic's precision, recall and prevalence."""
    from mixlda_core import open_project
    from mixlda_core.analysis.topics.naming_families import find_family
    from mixlda_core.analysis.validation.coding_sheets import blank_sheet, read_coded_sheet
    from mixlda_core.analysis.validation.findings import Validation
    from mixlda_core.analysis.validation.requests import ask_sample
    from mixlda_core.export.files import csv_writers
    from mixlda_core.export.folder import write_files

    check_outputs(out)
    numbers = re.split(r"[,+\s]+", topic.strip())
    result = open_project(project)
    is_family = bool(result.families) and any(map(str.isalpha, topic))
    if not is_family and not all(re.fullmatch(r"[0-9]{1,9}", number) for number in numbers):
        raise InputError(f"Give --topic as a number, as several such as 4,6,8, or as a family’s name, not '{topic}'.")
    sheets = [read_coded_sheet(file) for file in codes or ()]
    sample = ask_sample(result, topic if is_family else list(map(int, numbers)), size, theme, sheets)
    validation = Validation.of(result, sample)
    tables = {}
    lines = list(filter(None, [find_family(result, topic).notice])) if is_family else []
    # A reader may be filling in the sheet where it lies.
    if not (sheets and (out / f"{_SHEET}.csv").exists()):
        tables[_SHEET] = blank_sheet(sample)
    if not sheets:
        lines.append(
            f"{_SHEET}.csv has {len(sample.items):,} passages. Under 'code', write yes or no: is it about "
            f"“{sample.theme}”? Then run this command again with --codes FILE."
        )
    if validation.coded:
        tables["validation"] = validation.table()
        tables["disagreements"] = validation.disagreements_table()
        tables["codes"] = validation.codes_table()
        lines += [*validation.findings(), validation.basis(), *filter(None, (sheet.notice for sheet in sheets))]
    in_the_way = write_files(out, "validate", csv_writers(tables, decimal_comma), (project, *(codes or ())))
    for line in (*lines, *in_the_way, f"The results are in {out}."):
        typer.echo(line)
