"""Where compiled kernels are kept. The window asks before it has imported numba."""

import os
import subprocess
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import platformdirs


@contextmanager
def filling_cache() -> Iterator[None]:
    """If it is empty, another process compiles into it. The compiler would hold this interpreter's lock."""
    folder = cache_folder(os.environ.get("NUMBA_CACHE_DIR", ""))
    if folder is None or any(folder.rglob("*.nbi")) or getattr(sys, "frozen", False):
        yield
        return
    # Without -P, a folder of photos could bring its own modules.
    command = [sys.executable, "-P", "-m", "symgui.api.compiling"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as compiler:
        try:
            yield
        finally:
            compiler.kill()


@cache
def cache_folder(users_folder: str) -> Path | None:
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
