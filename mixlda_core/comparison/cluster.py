"""The same cells on a Dask cluster that the user names."""

import time
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError

from mixlda_core.comparison.plan import Cell
from mixlda_core.comparison.trials import Outcome, Trials
from mixlda_core.fitting.pool import POLL_SECONDS, finished_phrase
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress

CONNECT_SECONDS = 10


def _held(trials: Trials) -> Trials:
    """As a task's result, the corpus reaches each worker once, and again if that worker is restarted."""
    return trials


def run_on_cluster(
    address: str,
    trials: Trials,
    cells: Sequence[Cell],
    keep: Callable[[Cell, Outcome], None],
    progress: Progress,
) -> None:
    """Hand each cell's outcome to `keep` as it arrives.

    This uses Dask's own client, since joblib's Dask backend cannot report on a task whose worker has died.
    """
    try:
        from distributed import Client
        from distributed.comm import resolve_address
    except ImportError:
        raise InputError('A scheduler needs Dask. Install it: pip install "dask[distributed]".') from None
    progress(0, f"Connecting to {address}")
    try:
        # A client that is handed a malformed address hangs while it is cleared away.
        resolve_address(address)
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(
            f"No Dask scheduler answers at {address}. Give the address that `dask scheduler` prints."
        ) from None
    with client:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            shared = client.submit(_held, trials, pure=False)
        waiting = {client.submit(Trials.run, shared, cell, pure=False): cell for cell in cells}
        while waiting:
            done = len(cells) - len(waiting)
            idle = not done and client.status == "running" and not client.nthreads()
            progress(done / len(cells), "Waiting for a worker" if idle else finished_phrase(done, len(cells)))
            time.sleep(POLL_SECONDS)
            for future in [future for future in waiting if future.done()]:
                try:
                    outcome = future.result()
                except CancelledError:
                    raise InputError(
                        f"The scheduler at {address} dropped the work. Start the comparison again to go on."
                    ) from None
                except Exception as error:
                    outcome = Outcome.of_failure(error)
                keep(waiting.pop(future), outcome)
