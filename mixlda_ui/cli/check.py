"""`mixlda check`: does each topic of a saved model hold?"""

import typer

from mixlda_ui.cli.models import DecimalComma, Out, Project, check_outputs
from mixlda_ui.cli.progress import progress_bar


def check(project: Project, out: Out, decimal_comma: DecimalComma = False) -> None:
    """Say whether each topic holds: whether half of the texts give its words, and those meet in the other half."""
    from mixlda_core import open_project
    from mixlda_core.analysis.topics import verdicts
    from mixlda_core.comparison.topic_checks import run_checks
    from mixlda_core.export.files import csv_writers, text_writer
    from mixlda_core.export.folder import write_files

    check_outputs(out)
    result = open_project(project)
    with progress_bar() as progress:
        checks = run_checks(result, progress)
    table = verdicts.checks_table(result, checks)
    summary = [verdicts.summary_sentence(checks), *verdicts.things_to_try(result, checks)]
    writers = csv_writers({"topic_checks": table}, decimal_comma)
    writers["topic_checks.txt"] = text_writer(f"{' '.join(summary)}\n\n{verdicts.method_sentences(checks)}\n")
    notices = write_files(out, "check", writers, [project])
    for row in table.itertuples():
        typer.echo(f"{row.topic:>3} {row.verdict:<8} {row.label}")
    for line in (*summary, *notices, f"The evidence on each topic is in {out}."):
        typer.echo(line)
