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
    Words,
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
    words: Words = None,
    other_choices: OtherChoices = False,
    decimal_comma: DecimalComma = False,
) -> None:
    """Say which topics rise and fall over time, with intervals that count authors or works."""
    from mixlda_core import open_project
    from mixlda_core.analysis.groups.group_query import Query, ask_slopes
    from mixlda_core.analysis.words.agreement import evidence_table
    from mixlda_core.export import captions, claims, word_evidence

    check_outputs(out)
    slopes, notices = ask_slopes(
        open_project(project),
        by,
        Query(unit, metadata, where or (), adjust or (), date_column, typed_families(family), words or None),
    )
    sentences = [captions.slopes_caption(slopes), claims.rise_and_fall(slopes)]
    rows = range(len(slopes.names))
    if words:
        tables = {"word_trends": slopes.scope.measure.published(slopes.table())}
        columns = slopes.scope.measure.shown
        sentences += [claims.slope_claim(slopes, row, column) for row in rows for column in columns if slopes.tests]
    else:
        tables = {"topic_trends": slopes.table(), "topic_trends_word_evidence": evidence_table(slopes)}
        sentences.append(word_evidence.findings_evidence(slopes, rows))
    said = list(dict.fromkeys(filter(None, (*sentences, *notices))))
    if other_choices:
        tables["topic_trends_other_choices"], survivals = under_other_choices(slopes)
        said += survivals
    elif slopes.tests and not words:
        said.append(claims.AS_GIVEN)
    in_the_way = write_findings(out, "trends", tables, said, decimal_comma, (project, metadata))
    for line in (*said, *in_the_way):
        typer.echo(line)
    measure = slopes.scope.measure
    typer.echo(f"The slopes of {claims.counted(len(measure.names), measure.noun)} are in {out}.")
