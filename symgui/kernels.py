"""The one way to compile an inner loop."""

from collections.abc import Callable
from typing import Any

import numba


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """numba's `njit`, releasing the interpreter's lock so that the window stays live, and cached on disk."""

    def compiled(function: Callable[..., Any]) -> Any:
        try:
            return numba.njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # There is no folder to cache in, so each process compiles for itself.
            return numba.njit(nogil=True, **options)(function)

    return compiled
