"""The one way to compile an inner loop."""

import threading
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

_config: Any = numba.config  # Its settings are made as it loads, so mypy cannot see them.
_CONFIG_LOCK = threading.Lock()
_OPTIONS: dict[str, Any] = {"nogil": True, "no_cfunc_wrapper": True}


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """numba's `njit`, releasing the interpreter's lock so that the window stays live, and cached on disk.

    The user's first fit waits for the compiler. A kernel that only loops takes it a quarter of a second, and
    one that makes arrays or sums along an axis up to three, so leave those to its caller.
    """

    def compiled(function: Callable[..., Any]) -> Any:
        dispatcher: Any = numba.njit(**_OPTIONS, **options)(function)
        with _CONFIG_LOCK:
            # The setting is put back, since a script that imports symgui may have kernels of its own.
            users_folder = _config.CACHE_DIR
            if not _config.DISABLE_JIT and (folder := _cache_folder(users_folder)):
                _config.CACHE_DIR = str(folder)
                try:
                    dispatcher._cache = _Cache(function)
                finally:
                    _config.CACHE_DIR = users_folder
        return dispatcher

    return compiled


class _Cache(FunctionCache):
    """numba's own loads the whole compiler before it looks. Compiled code needs only the allocator."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh = partial(rtsys.initialize, target_context)  # The compiler's lock is held.
        try:
            return super().load_overload(sig, target_context)
        finally:
            del target_context.refresh


@cache
def _cache_folder(users_folder: str) -> Path | None:
    """The first folder that may be written to. With none, each process compiles for itself.

    numba would try such folders itself, but with `tempfile`. On Windows that takes a refusal for a clash of
    names, and tries two thousand million others (CPython issue 66305).
    """
    own = [Path(__file__).with_name("__pycache__"), platformdirs.user_cache_path("symgui", appauthor=False)]
    for folder in [Path(users_folder), *own] if users_folder else own:
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            probe = folder / uuid.uuid4().hex
            probe.touch(exist_ok=False)
            probe.unlink()
            return folder
    return None
