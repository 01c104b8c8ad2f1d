"""Spares the garbage collector and the allocator needless work."""

import atexit
import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3
"""Options of glibc's `mallopt`."""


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


def keep_freed_memory() -> None:
    """For a process that only fits. glibc would hand its arrays back, to be cleared for the next photo."""
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):
            ctypes.CDLL(None).mallopt(_MMAP_THRESHOLD, 32 << 20)
            ctypes.CDLL(None).mallopt(_TRIM_THRESHOLD, 256 << 20)
