"""The one way to compile an inner loop."""

import threading
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.sigutils import normalize_signature

from symgui.runtime.kernel_cache import cache_folder

_config: Any = numba.config  # Its settings are made as it loads, so mypy cannot see them.
_CONFIG_LOCK = threading.Lock()
_OPTIONS: dict[str, Any] = {"nogil": True, "no_cfunc_wrapper": True}
_declared: list[tuple[Any, str]] = []


def kernel(types: str | None = None, **options: Any) -> Callable[[Callable[..., Any]], Any]:
    """numba's `njit`, releasing the interpreter's lock so that the window stays live, and cached on disk.

    The user's first fit waits for the compiler. A kernel that only loops takes it a quarter of a second, and
    one that makes arrays or sums along an axis up to three, so leave those to its caller. One that every fit
    needs gives its arguments' `types`, in numba's notation.
    """

    def compiled(function: Callable[..., Any]) -> Any:
        dispatcher: Any = numba.njit(**_OPTIONS, **options)(function)
        with _CONFIG_LOCK:
            # The setting is put back, since a script that imports symgui may have kernels of its own.
            users_folder = _config.CACHE_DIR
            if not _config.DISABLE_JIT and (folder := cache_folder(users_folder)):
                _config.CACHE_DIR = str(folder)
                try:
                    dispatcher._cache = _Cache(function)
                finally:
                    _config.CACHE_DIR = users_folder
        if types:
            _declared.append((dispatcher, f"({types})"))
        return dispatcher

    return compiled


def compile_declared(module: ModuleType) -> None:
    """Its kernels that give their types, without calling them."""
    for dispatcher, types in _declared:
        if dispatcher.__module__ == module.__name__:
            dispatcher.compile(normalize_signature(types)[0])  # A call looks for this tuple in the cache.


class _Cache(FunctionCache):
    """numba's own loads the whole compiler before it looks. Compiled code needs only the allocator."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh = partial(rtsys.initialize, target_context)  # The compiler's lock is held.
        try:
            return super().load_overload(sig, target_context)
        finally:
            del target_context.refresh
