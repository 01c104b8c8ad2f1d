"""Spares the garbage collector what can never be garbage."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def lasting_objects() -> Iterator[None]:
    """For imports, whose objects live as long as the process: neither now nor later are they searched."""
    atexit.register(gc.freeze)  # Nor is anything as the process ends.
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
