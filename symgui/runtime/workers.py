"""Runs one function over many items in worker processes, and outlives the death of any of them."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.context import BaseContext
from pathlib import Path
from types import ModuleType
from typing import Generic, TypeVar

import cv2

from symgui.errors import InputError
from symgui.runtime.garbage import keep_freed_memory
from symgui.runtime.threads import core_count, in_order

_Item = TypeVar("_Item")
_Value = TypeVar("_Value")
_POLL_SECONDS = 0.1
_SPAWN = multiprocessing.get_context("spawn")
"""Forking would copy the window's threads and locks in whatever state they are in."""
_preparations: dict[str, bytes | None] = {}
_started: list[ProcessPoolExecutor] = []


@dataclass(frozen=True)
class Outcome(Generic[_Item, _Value]):
    item: _Item
    value: _Value | None = None
    error: str | None = None
    """One line, if there is no value."""


def usual_jobs(photo_count: int) -> int:
    """One for each core, but a worker takes about as long to start as a photo takes to fit."""
    return min(core_count(), max(1, photo_count // 2))


def prepare_workers(key: str, call: bytes | None) -> None:
    """Every later worker first makes `call`: a pickle of a function and its arguments.

    None says that this process has something that no worker can be given, so that all work stays here.
    """
    _preparations.pop(key, None)
    _preparations[key] = call


@contextmanager
def started_workers(count: int, load: Callable[[], object]) -> Iterator[None]:
    """A `run_each` in the block takes these, which have called `load`. It must be picklable.

    Where that is safe, this process calls it once and then forks, so that they share its work and its memory.
    """
    try:
        if _may_fork():
            _fork_workers(count, load)
        while len(_started) < count:
            _started.append(_new_pool())
            _started[-1].submit(load)
        yield
    finally:
        while _started:
            _started.pop().shutdown()


def _may_fork() -> bool:
    """Only Linux's libraries bear it, and only if there is no other thread, whose locks would stay shut."""
    with suppress(OSError):
        alone = sys.platform == "linux" and len([*Path("/proc/self/task").iterdir()]) == 1
        return alone and hasattr(ProcessPoolExecutor, "_launch_processes")
    return False


def _fork_workers(count: int, load: Callable[[], object]) -> None:
    cv2.setNumThreads(1)
    load()
    for thread in {*threading.enumerate()} - {threading.current_thread()}:
        thread.join()
    try:
        for _ in range(count):
            _started.append(_new_pool(multiprocessing.get_context("fork")))
            # `submit` would start a thread before the next one is forked.
            _started[-1]._launch_processes()  # type: ignore[attr-defined]
    finally:
        for pool in _started:
            pool.submit(int)  # Without that thread, nothing would end the worker.


def run_each(
    work: Callable[[_Item], _Value],
    items: Iterable[_Item],
    jobs: int,
    should_stop: Callable[[], bool] = lambda: False,
) -> Iterator[Outcome[_Item, _Value]]:
    """Yield each item's outcome as it finishes. An item that fails does not stop the rest.

    With one job the work runs in this thread. With more, `work`, the items and the values must be picklable.
    After `should_stop` returns True, or Ctrl-C, no item is begun and those under way are finished.
    """
    if jobs <= 1 or None in _preparations.values():
        for item in items:
            if should_stop():
                return
            yield _attempt(work, item)
        return

    # One process to a pool, so that a death is known to be that item's and takes no other with it.
    pools = [_prepared_pool() for _ in range(jobs)]
    running: dict[Future[Outcome[_Item, _Value]], tuple[int, _Item]] = {}
    waiting = iter(items)

    def begin_next(slot: int) -> None:
        for item in () if should_stop() else waiting:
            try:
                future = pools[slot].submit(_attempt, work, item)
            except BrokenProcessPool:
                pools[slot].shutdown()
                pools[slot] = _prepared_pool()
                future = pools[slot].submit(_attempt, work, item)
            running[future] = slot, item
            return

    try:
        for slot in range(jobs):
            begin_next(slot)
        while running:
            for future in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
                slot, item = running.pop(future)
                try:
                    outcome = future.result()
                except BrokenProcessPool:
                    outcome = Outcome(item, error="its worker process died, perhaps for lack of memory")
                begin_next(slot)
                yield outcome
    finally:
        list(in_order(ProcessPoolExecutor.shutdown, pools))


def _attempt(work: Callable[[_Item], _Value], item: _Item) -> Outcome[_Item, _Value]:
    try:
        return Outcome(item, work(item))
    except Exception as error:
        return Outcome(item, error=one_line(error))


def one_line(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    return " ".join(f"unexpected {type(error).__name__}: {error}".split())


@contextmanager
def isolated_process() -> Iterator[ProcessPoolExecutor]:
    """For a library's function that may crash. The caller's script needs no `__main__` guard."""
    with ProcessPoolExecutor(1, _SPAWN, warnings.simplefilter, ("ignore",)) as pool:
        # A spawned process runs the main script again if it sees one, and it starts with its first task.
        script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            pool.submit(int)
        finally:
            sys.modules["__main__"] = script
        yield pool


def _new_pool(context: BaseContext = _SPAWN) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, context, _become_worker)


def _prepared_pool() -> ProcessPoolExecutor:
    pool = _started.pop() if _started else _new_pool()
    with suppress(BrokenProcessPool):  # Its first item will find that too, and get another.
        pool.submit(_prepare, [*dict.fromkeys(filter(None, _preparations.values()))])
    return pool


def _become_worker() -> None:
    cv2.setNumThreads(1)
    keep_freed_memory()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _prepare(calls: list[bytes]) -> None:
    for call in calls:
        with suppress(Exception):  # Only the items that need it should fail, and they say what they lack.
            function, *arguments = pickle.loads(call)
            function(*arguments)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
