"""`mixlda` by itself: open the app."""

from typing import Annotated

import typer

from mixlda_core.support.errors import InputError
from mixlda_core.support.version import __version__


def serve(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="By default the first free one from 8501.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
    classroom: Annotated[bool, typer.Option("--classroom", help="Serve a room, behind an access code.")] = False,
    corpus: Annotated[
        str | None,
        typer.Option(metavar="INPUT", help="Texts, sample:NAME or a .mixlda project's corpus, for every visitor."),
    ] = None,
    address: Annotated[
        str | None,
        typer.Option(metavar="IP", help="With --classroom, listen here alone instead of everywhere."),
    ] = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """MixLDA, the topic-modelling workbench for small corpora. Without a command, it opens the app."""
    if version:
        typer.echo(f"MixLDA {__version__}")
        raise typer.Exit
    if address and not classroom:
        raise InputError("--address needs --classroom: without an access code, MixLDA listens on loopback only.")
    if context.invoked_subcommand is None:
        from mixlda_ui.server.launch import launch

        launch(port=port, browser=not no_browser, classroom=classroom, corpus=corpus, address=address)
