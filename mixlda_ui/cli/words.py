"""The command that searches the full text of a saved model's documents."""

from typing import Annotated

import typer

from mixlda_ui.cli.models import DecimalComma, Out, Project, check_outputs


def words(
    project: Project,
    out: Out,
    find: Annotated[
        str, typer.Option(metavar="QUERY", help="A word, a phrase, amour* or alternatives: 'amour* | ma flamme'.")
    ],
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=VALUE", help="Only these documents; repeatable. For dates, date=1800..1850."),
    ] = None,
    sort: Annotated[
        str, typer.Option(metavar="ORDER", help="text, left, right, match, date, or a metadata column.")
    ] = "text",
    decimal_comma: DecimalComma = False,
) -> None:
    """Write every use of a word or phrase in the full text, with its context and citation."""
    from mixlda_core import open_project
    from mixlda_core.analysis.groups.subsets import parse_subset
    from mixlda_core.analysis.words.concordance import make_concordance
    from mixlda_core.export.files import csv_writers
    from mixlda_core.export.folder import write_files

    check_outputs(out)
    result = open_project(project)
    found = make_concordance(result, find, parse_subset(result, where or ()), sort)
    in_the_way = write_files(out, "words", csv_writers({"concordance": found.table()}, decimal_comma), (project,))
    for line in (found.summary, *in_the_way):
        typer.echo(line)
    typer.echo(f"The concordance is in {out}.")
