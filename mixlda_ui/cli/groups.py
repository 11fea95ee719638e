"""The command that compares groups of documents under a saved model."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mixlda_ui.cli.models import DecimalComma, Out, Project, check_outputs

if TYPE_CHECKING:
    import pandas as pd

Unit = Annotated[
    str | None,
    typer.Option(
        metavar="COLUMN",
        help="Documents with one value belong together. By default the project's, or else author, folder or work.",
    ),
]
Metadata = Annotated[Path | None, typer.Option(metavar="FILE", help="A sheet with more columns.")]
Where = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN=VALUE", help="Only these documents; repeatable. For dates, date=1800..1850."),
]
Adjust = Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Hold this column constant; repeatable.")]

_FILE_NAMES = {"groups": "group_differences", "trends": "topic_trends"}
_MOST_VERDICTS = 12


def write_findings(
    out: Path,
    command: str,
    table: "pd.DataFrame",
    said: Sequence[str],
    decimal_comma: bool,
    inputs: Sequence[Path | None],
) -> Sequence[str]:
    """Write a command's table, and beside it what is `said` of it. Return notices about files that were in the way."""
    from mixlda_core.export.files import csv_writers
    from mixlda_core.export.folder import write_files

    name = _FILE_NAMES[command]
    text = "\n\n".join(said) + "\n"
    writers = csv_writers({name: table}, decimal_comma)
    writers[f"{name}.txt"] = lambda file: file.write(text.encode("utf-8", "replace"))
    return write_files(out, command, writers, inputs)


def groups(
    project: Project,
    out: Out,
    by: Annotated[
        str, typer.Option(metavar="COLUMN", help="The column whose groups are compared, or decade or century.")
    ],
    unit: Unit = None,
    metadata: Metadata = None,
    where: Where = None,
    adjust: Adjust = None,
    cut: Annotated[str, typer.Option(metavar="1800,1850", help="Cut the column's numbers or years here.")] = "",
    decimal_comma: DecimalComma = False,
) -> None:
    """Say which topics set each group apart from the rest, with intervals that count authors or works."""
    from mixlda_core import open_project
    from mixlda_core.analysis.groups.differences import Contrast
    from mixlda_core.analysis.groups.group_query import Query, ask_differences
    from mixlda_core.export import claims

    check_outputs(out)
    query = Query(unit, metadata, where or (), adjust or ())
    differences, notices = ask_differences(open_project(project), by, query, cut)
    table = differences.table()
    contrasts = (Contrast(differences, row) for row in range(len(differences.groups)))
    verdicts = [claims.verdict(contrast) for contrast in contrasts if contrast.is_tested]
    closing = [*claims.cautions(differences), *notices]
    if verdicts:
        closing.append(claims.AS_GIVEN)
    caption = claims.differences_caption(differences)
    said = (caption, *verdicts, *closing)
    in_the_way = write_findings(out, "groups", table, said, decimal_comma, (project, metadata))
    for line in (caption, *verdicts[:_MOST_VERDICTS], *closing, *in_the_way):
        typer.echo(line)
    typer.echo(f"The differences of {len(differences.groups):,} groups are in {out}.")
