"""How every kernel is compiled.

A first run waits for the compiler, and each NumPy function, slice assignment, `min` or `max` in a kernel adds tenths of
a second. So the kernels of a default run are plain loops over arrays that Python has made.
"""

from collections.abc import Callable
from typing import Any

from numba import njit

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function with numba at its first call, caching it on disk if there is a folder to write to."""
    try:
        return njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:
        return njit(**_OPTIONS)(function)


@kernel
def load_compiler() -> None:
    """Let numba set itself up, which the first call of any kernel waits a fifth of a second for."""
