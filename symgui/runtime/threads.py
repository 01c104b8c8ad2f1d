"""Work on the cores that a fit leaves free. numpy, OpenCV, zlib and our kernels let threads run together."""

import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

_Item = TypeVar("_Item")
_Value = TypeVar("_Value")
_MOST_THREADS = 4


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count() -> int:
    """One in a worker process, whose fellows fill the other cores."""
    return 1 if multiprocessing.parent_process() else core_count()


def in_order(work: Callable[[_Item], _Value], items: Sequence[_Item]) -> Iterator[_Value]:
    """`work` for each item, done on threads a few items ahead of the reader."""
    if (count := min(thread_count(), _MOST_THREADS, len(items))) <= 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(count) as threads:
        begun = deque[Future[_Value]]()
        for item in items:
            begun.append(threads.submit(work, item))
            if len(begun) > 4 * count:
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()


def ahead(work: Callable[[], object]) -> None:
    """Begin `work`, which only fills caches. If it fails, whoever needs its result will meet the error."""

    def quietly() -> None:
        with suppress(Exception):
            work()

    threading.Thread(target=quietly).start()
