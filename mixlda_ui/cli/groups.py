"""The command that compares groups of documents under a saved model."""

from pathlib import Path
from typing import Annotated

import typer

from mixlda_ui.cli.models import DecimalComma, Out, Project, check_outputs

_MOST_VERDICTS = 12


def groups(
    project: Project,
    out: Out,
    by: Annotated[str, typer.Option(metavar="COLUMN", help="The column whose groups are compared.")],
    unit: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Documents with one value belong together. By default the project's."),
    ] = None,
    metadata: Annotated[Path | None, typer.Option(metavar="FILE", help="A sheet with more columns.")] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=VALUE", help="Only these documents; repeatable. For dates, date=1800..1850."),
    ] = None,
    cut: Annotated[str, typer.Option(metavar="1800,1850", help="Cut the column's numbers or years here.")] = "",
    decimal_comma: DecimalComma = False,
) -> None:
    """Say which topics set each group apart from the rest, with intervals that count works, not documents."""
    from mixlda_core import open_project
    from mixlda_core.analysis.groups.differences import Contrast
    from mixlda_core.analysis.groups.group_query import ask_differences
    from mixlda_core.analysis.groups.metadata_edits import parse_edges
    from mixlda_core.export import claims
    from mixlda_core.export.files import csv_writers
    from mixlda_core.export.folder import write_files

    check_outputs(out)
    edges = parse_edges(cut) if cut else ()
    differences, notices = ask_differences(open_project(project), by, unit, metadata, where or (), edges)
    contrasts = (Contrast(differences, row) for row in range(len(differences.groups)))
    verdicts = [claims.verdict(contrast) for contrast in contrasts if contrast.is_tested]
    closing = [text for text in (*claims.cautions(differences), claims.AS_GIVEN * bool(verdicts), *notices) if text]
    caption = claims.differences_caption(differences)
    text = "\n\n".join((caption, *verdicts, *closing)) + "\n"
    writers = csv_writers({"group_differences": differences.table()}, decimal_comma)
    writers["group_differences.txt"] = lambda file: file.write(text.encode("utf-8", "replace"))
    in_the_way = write_files(out, "groups", writers, (project, metadata))
    for line in (caption, *verdicts[:_MOST_VERDICTS], *closing, *in_the_way):
        typer.echo(line)
    typer.echo(f"The differences of {len(differences.groups):,} groups are in {out}.")
