"""How every kernel is compiled.

A first run waits for the compiler, and each NumPy function, slice assignment, `min` or `max` in a kernel adds tenths of
a second. So the kernels of a default run are plain loops over arrays that Python has made.
"""

from collections.abc import Callable
from typing import Any

from numba import njit

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any]) -> Any:
    """Compiled at its first call, and kept on disk if numba finds a folder that it can write to."""
    try:
        return njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:
        return njit(**_OPTIONS)(function)
