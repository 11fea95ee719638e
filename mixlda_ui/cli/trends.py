"""The command that says which topics of a saved model rise and fall."""

from typing import Annotated

import typer

from mixlda_ui.cli.groups import (
    Adjust,
    DateColumn,
    Family,
    Metadata,
    OtherChoices,
    Unit,
    Where,
    under_other_choices,
    write_findings,
)
from mixlda_ui.cli.models import DecimalComma, Out, Project, check_outputs
from mixlda_ui.cli.revise import typed_families


def trends(
    project: Project,
    out: Out,
    by: Annotated[str | None, typer.Option(metavar="COLUMN", help="A slope for each group of this column.")] = None,
    unit: Unit = None,
    metadata: Metadata = None,
    date_column: DateColumn = None,
    where: Where = None,
    adjust: Adjust = None,
    family: Family = None,
    other_choices: OtherChoices = False,
    decimal_comma: DecimalComma = False,
) -> None:
    """Say which topics rise and fall over time, with intervals that count authors or works."""
    from mixlda_core import open_project
    from mixlda_core.analysis.groups.group_query import Query, ask_slopes
    from mixlda_core.export import captions, claims

    check_outputs(out)
    slopes, notices = ask_slopes(
        open_project(project), by, Query(unit, metadata, where or (), adjust or (), date_column, typed_families(family))
    )
    sentences = [captions.slopes_caption(slopes), claims.rise_and_fall(slopes)]
    said = list(filter(None, (*sentences, *notices)))
    tables = {"topic_trends": slopes.table()}
    if other_choices:
        tables["topic_trends_other_choices"], survivals = under_other_choices(slopes)
        said += survivals
    elif slopes.tests:
        said.append(claims.AS_GIVEN)
    in_the_way = write_findings(out, "trends", tables, said, decimal_comma, (project, metadata))
    for line in (*said, *in_the_way):
        typer.echo(line)
    typer.echo(f"The slopes of {slopes.scope.result.topic_count:,} topics are in {out}.")
