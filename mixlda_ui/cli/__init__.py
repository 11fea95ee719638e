"""The `mixlda` command. Each command imports the heavy parts itself, so that the others start quickly."""

import atexit
import gc
import io
import os
import sys
from pathlib import Path
from typing import NoReturn

import typer

from mixlda_core.support.errors import InputError
from mixlda_core.support.threads import limit_heaps
from mixlda_ui.cli.check import check
from mixlda_ui.cli.compare import compare
from mixlda_ui.cli.groups import groups
from mixlda_ui.cli.inspect import inspect
from mixlda_ui.cli.models import fit, infer, resume, stream
from mixlda_ui.cli.revise import revise
from mixlda_ui.cli.serve import serve
from mixlda_ui.cli.trends import trends
from mixlda_ui.cli.validate import validate
from mixlda_ui.cli.words import words

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
app.callback(invoke_without_command=True)(serve)
for command in (inspect, fit, resume, revise, check, infer, groups, trends, words, validate, compare, stream):
    app.command()(command)


def _refuse(cause: str) -> NoReturn:
    print(" ".join(cause.split()), file=sys.stderr)
    sys.exit(2)


def main() -> None:
    """Run the `mixlda` command. Bad input ends in status 2 and one plain line on standard error."""
    # The libraries' many objects all stay, and Python would search them for garbage again and again.
    gc.set_threshold(500_000)
    limit_heaps()
    atexit.register(gc.freeze)
    for output in (sys.stdout, sys.stderr):
        if isinstance(output, io.TextIOWrapper):
            # Windows would give a file or a pipe its local code page, which lacks most of the world's letters.
            output.reconfigure(encoding=output.encoding if output.isatty() else "utf-8", errors="replace")
    # On Windows, Typer would take a query such as amour* for file names, and $gold for a variable. So it gets its
    # arguments ready-made, with only the home folder filled in, which the shells there leave to the program.
    arguments = [str(Path(each).expanduser()) if each[:2] in ("~/", f"~{os.sep}") else each for each in sys.argv[1:]]
    try:
        sys.exit(app(arguments, prog_name="mixlda", standalone_mode=False))
    except InputError as error:
        _refuse(str(error))
    except typer.TyperException as error:
        _refuse(error.format_message())
    except MemoryError:
        _refuse("There is not enough memory. Try fewer topics, fewer texts or a higher minimum count.")
