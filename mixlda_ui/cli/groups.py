"""The command that compares groups of documents under a saved model."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mixlda_ui.cli.models import DecimalComma, Out, Project, check_outputs
from mixlda_ui.cli.progress import progress_bar
from mixlda_ui.cli.revise import typed_families

if TYPE_CHECKING:
    import pandas as pd

    from mixlda_core.analysis.groups.differences import Differences
    from mixlda_core.analysis.groups.slopes import Slopes

Unit = Annotated[
    str | None,
    typer.Option(
        metavar="COLUMN",
        help="Documents with one value belong together. By default the project's, or else author, folder or work.",
    ),
]
DateColumn = Annotated[
    str | None, typer.Option(metavar="NAME", help="Date the documents by this column. A sheet alone changes no date.")
]
Metadata = Annotated[Path | None, typer.Option(metavar="FILE", help="A sheet with more columns.")]
Where = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN=VALUE", help="Only these documents; repeatable. For dates, date=1800..1850."),
]
Adjust = Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Hold this column constant; repeatable.")]
Family = Annotated[
    list[str] | None,
    typer.Option(metavar='"Love: 4,6,8"', help="Also test these topics as one, as the project's families are."),
]
Cut = Annotated[str, typer.Option(metavar="1800,1850", help="Cut the column's numbers or years here.")]
Words = Annotated[
    list[str] | None,
    typer.Option(metavar="QUERY", help="Test these words in place of the topics: 'Love: amour*, flamme'. Repeatable."),
]
OtherChoices = Annotated[
    bool,
    typer.Option("--other-choices", help="Test again with fewer and more topics, other seeds, and thinning off."),
]

_MOST_VERDICTS = 12


def first_verdicts(verdicts: Sequence[str], file_name: str) -> list[str]:
    """Return the verdicts that are printed, and a line on where the others are."""
    if len(verdicts) <= _MOST_VERDICTS:
        return list(verdicts)
    rest = f"Those are the first {_MOST_VERDICTS} of the {len(verdicts):,} tested groups. {file_name} has them all."
    return [*verdicts[:_MOST_VERDICTS], rest]


def write_findings(
    out: Path,
    command: str,
    tables: Mapping[str, "pd.DataFrame"],
    said: Sequence[str],
    decimal_comma: bool,
    inputs: Sequence[Path | None],
) -> Sequence[str]:
    """Write a command's tables, and what is `said` of the first. Return notices about files that were in the way."""
    from mixlda_core.export.files import csv_writers
    from mixlda_core.export.folder import write_files

    text = "\n\n".join(said) + "\n"
    writers = csv_writers(tables, decimal_comma)
    writers[f"{next(iter(tables))}.txt"] = lambda file: file.write(text.encode("utf-8", "replace"))
    return write_files(out, command, writers, inputs)


def under_other_choices(found: "Differences | Slopes") -> tuple["pd.DataFrame", list[str]]:
    """Refit the model, and return the table of all estimates, with a sentence on each clear finding."""
    from mixlda_core.comparison.other_choices import retest
    from mixlda_core.export import survival

    with progress_bar() as progress:
        retests = retest(found, progress)
    return retests.table(), [survival.choices_note(retests), *survival.survival_claims(retests)]


def groups(
    project: Project,
    out: Out,
    by: Annotated[
        str, typer.Option(metavar="COLUMN", help="The column whose groups are compared, or decade or century.")
    ],
    unit: Unit = None,
    metadata: Metadata = None,
    date_column: DateColumn = None,
    where: Where = None,
    adjust: Adjust = None,
    cut: Cut = "",
    family: Family = None,
    words: Words = None,
    other_choices: OtherChoices = False,
    decimal_comma: DecimalComma = False,
) -> None:
    """Say which topics set each group apart from the rest, with intervals that count authors or works."""
    from mixlda_core import open_project
    from mixlda_core.analysis.groups.differences import Contrast
    from mixlda_core.analysis.groups.group_query import Query, ask_differences
    from mixlda_core.analysis.words.agreement import evidence_table
    from mixlda_core.export import captions, claims, word_evidence

    check_outputs(out)
    query = Query(unit, metadata, where or (), adjust or (), date_column, typed_families(family), words or None)
    differences, notices = ask_differences(open_project(project), by, query, cut)
    if words:
        tables = {"group_word_rates": differences.scope.measure.published(differences.table())}
    else:
        tables = {"group_differences": differences.table()}
        tables["group_differences_word_evidence"] = evidence_table(differences)
    contrasts = (Contrast(differences, row) for row in range(len(differences.groups)))
    verdicts = [
        claims.joined(claims.verdict(each), word_evidence.findings_evidence(differences, [each.row], False))
        for each in contrasts
        if each.is_tested
    ]
    closing = list(filter(None, (claims.untested(differences), *notices)))
    if len(tables.get("group_differences_word_evidence", ())):
        closing.append(word_evidence.SAME_TEXTS)
    if other_choices:
        tables["group_differences_other_choices"], survivals = under_other_choices(differences)
        closing += survivals
    elif verdicts and not words:
        closing.append(claims.AS_GIVEN)
    caption = captions.differences_caption(differences)
    said = (caption, *verdicts, *closing)
    in_the_way = write_findings(out, "groups", tables, said, decimal_comma, (project, metadata))
    for line in (caption, *first_verdicts(verdicts, f"{next(iter(tables))}.txt"), *closing, *in_the_way):
        typer.echo(line)
    typer.echo(f"The differences of {len(differences.groups):,} groups are in {out}.")
