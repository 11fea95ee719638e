"""The command that searches the full text of a saved model's documents, or compares the words of their groups."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mixlda_core.support.errors import InputError
from mixlda_ui.cli.groups import Adjust, Cut, DateColumn, Metadata, Unit, Where, first_verdicts, write_findings
from mixlda_ui.cli.models import DecimalComma, Out, Project, check_outputs

if TYPE_CHECKING:
    from mixlda_core.analysis.groups.group_query import Query


def words(
    project: Project,
    out: Out,
    find: Annotated[
        str | None,
        typer.Option(metavar="QUERY", help="A word, a phrase, amour* or alternatives: 'amour* | ma flamme'."),
    ] = None,
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Say which words set each group of this column apart.")
    ] = None,
    where: Where = None,
    sort: Annotated[
        str | None, typer.Option(metavar="ORDER", help="With --find: text, left, right, match, date, or a column.")
    ] = None,
    topic: Annotated[int | None, typer.Option(metavar="N", help="With --by: how the groups word this topic.")] = None,
    unit: Unit = None,
    metadata: Metadata = None,
    date_column: DateColumn = None,
    adjust: Adjust = None,
    cut: Cut = "",
    decimal_comma: DecimalComma = False,
) -> None:
    """Write every use of a word or phrase, and its companions; or say which words set each group apart."""
    from mixlda_core.analysis.groups.group_query import Query

    if find is None and by is None:
        raise InputError("Give --find QUERY for a concordance, or --by COLUMN for the words that set groups apart.")
    if find is not None and by is not None:
        raise InputError("Give --find or --by, not both. To test a query by group, use mixlda groups --words QUERY.")
    if by is not None and sort is not None:
        raise InputError("--sort orders a concordance, so it goes with --find.")
    if find is not None and (adjust or cut or any(each is not None for each in (topic, unit))):
        raise InputError("--topic, --unit, --adjust and --cut are for comparing groups, so they go with --by.")
    check_outputs(out)
    query = Query(unit, metadata, where or (), adjust or (), date_column)
    if by is None:
        _search(project, out, query, find or "", sort or "text", decimal_comma)
    else:
        _compare(project, out, query, by, cut, topic, decimal_comma)


def _sheet(query: "Query") -> Path | None:
    return query.metadata if isinstance(query.metadata, Path) else None


def _search(project: Path, out: Path, query: "Query", find: str, sort: str, decimal_comma: bool) -> None:
    from mixlda_core import open_project
    from mixlda_core.analysis.groups.subsets import parse_subset
    from mixlda_core.analysis.words.companions import companions_sentence, companions_table
    from mixlda_core.analysis.words.concordance import make_concordance
    from mixlda_core.export.files import csv_writers
    from mixlda_core.export.folder import write_files

    result, notices = query.annotated(open_project(project))
    found = make_concordance(result, find, parse_subset(result, query.where), sort)
    tables = {"concordance": found.table(), "companions": companions_table(found)}
    in_the_way = write_files(out, "words", csv_writers(tables, decimal_comma), (project, _sheet(query)))
    company = [companions_sentence(tables["companions"])] if len(found.hits) else []
    for line in (found.summary, *company, *notices, *in_the_way):
        typer.echo(line)
    typer.echo(f"The concordance is in {out}.")


def _compare(
    project: Path, out: Path, query: "Query", by: str, cut: str, topic: int | None, decimal_comma: bool
) -> None:
    from mixlda_core import open_project
    from mixlda_core.analysis.groups.differences import Contrast
    from mixlda_core.analysis.groups.group_query import ask_groups
    from mixlda_core.analysis.words.keyness import word_keyness
    from mixlda_core.export import claims
    from mixlda_core.export import keyness as wording

    scope, groups, notices = ask_groups(open_project(project), by, query, cut)
    keyness = word_keyness(scope, groups, None if topic is None else scope.result.topic_index(topic))
    differences = keyness.differences
    rows = range(len(differences.groups))
    verdicts = [wording.verdict(keyness, row) for row in rows if Contrast(differences, row).is_tested]
    closing = list(filter(None, (claims.untested(differences), *notices)))
    caption = wording.caption(keyness)
    tables = {"word_differences": differences.scope.measure.published(keyness.table())}
    said = (caption, *verdicts, *closing)
    in_the_way = write_findings(out, "words", tables, said, decimal_comma, (project, _sheet(query)))
    for line in (caption, *first_verdicts(verdicts, "word_differences.txt"), *closing, *in_the_way):
        typer.echo(line)
    typer.echo(f"The words of {len(rows):,} groups are in {out}.")
