"""Work on the cores that a fit leaves free. numpy, OpenCV, zlib and our kernels let threads run together."""

import multiprocessing
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

_Item = TypeVar("_Item")
_Value = TypeVar("_Value")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count() -> int:
    """One in a worker process, whose fellows fill the other cores."""
    return 1 if multiprocessing.parent_process() else core_count()


def on_threads(work: Callable[[_Item], _Value], items: Sequence[_Item], most: int = 4) -> list[_Value]:
    """`work` for each item, in their order."""
    if (count := min(thread_count(), most, len(items))) <= 1:
        return list(map(work, items))
    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(work, items))


def ahead(work: Callable[[], object]) -> None:
    """Begin `work`, which only fills caches. If it fails, whoever needs its result will meet the error."""

    def quietly() -> None:
        with suppress(Exception):
            work()

    threading.Thread(target=quietly).start()
