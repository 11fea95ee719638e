"""The `mixlda` command."""

import sys

import typer

from mixlda_core.errors import InputError
from mixlda_ui.cli.inspect import inspect

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
app.command()(inspect)


@app.callback()
def _root() -> None:
    """MixLDA"""


def main() -> None:
    try:
        app()
    except InputError as error:
        print(" ".join(str(error).split()), file=sys.stderr)
        sys.exit(2)
