"""A progress bar on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bars

from mixlda_core.support.progress import Progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Give a `Progress` function that draws a bar on standard error.

    Shown only on a terminal, and cleared at the end, so that an error is the one line left.
    """
    console = Console(stderr=True)
    columns = (
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
    )
    with Bars(*columns, console=console, transient=True, disable=not console.is_terminal) as bars:
        task = bars.add_task("", total=1)
        yield lambda share, phrase: bars.update(task, completed=share, description=phrase)
