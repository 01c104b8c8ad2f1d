"""Work that runs off the GUI thread, with progress and cancel."""

import threading
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QThreadPool, Signal

from symgui.errors import Cancelled

_Item = TypeVar("_Item")
_MOST_THREADS = 12
"""More than the cores, so that a few long jobs, such as a batch or the webcam, never hold up the short."""
STACK_BYTES = 16 << 20
"""numba's compiler overflows the half megabyte that macOS would give."""


@dataclass(eq=False)
class Job:
    """Handed to the work, which runs on a thread of the pool. The callbacks run on the GUI thread."""

    title: str
    work: Callable[["Job"], Any]
    on_done: Callable[[Any], object] | None
    on_error: Callable[[Exception], object]
    on_item: Callable[[Any], object] | None
    on_end: Callable[[], object] | None
    key: object
    post: Callable[[Callable[[], object]], None]
    writes: bool = False
    """It leaves files that the user asked for, so quitting waits for it, or asks."""
    of_project: bool = False
    """Its outcome goes into the open project, so it is cancelled when another is opened."""
    done: float = 0
    total: float = 0
    """0 until the work reports progress."""
    detail: str = ""
    _cancelled: threading.Event = field(default_factory=threading.Event)

    def cancel(self) -> None:
        self._cancelled.set()

    def should_stop(self) -> bool:
        return self._cancelled.is_set()

    def check(self) -> None:
        """Raises `Cancelled` if the job has been."""
        if self.should_stop():
            raise Cancelled

    def progress(self, done: float, total: float = 1, detail: str = "") -> None:
        """Show how far the work is, and `check`."""
        self.done, self.total, self.detail = done, total, detail
        self.check()

    def each(self, items: Collection[_Item], detail: str = "") -> Iterator[_Item]:
        """The items, with `progress` before each."""
        for done, item in enumerate(items):
            self.progress(done, len(items), detail)
            yield item

    def report_step(self, step: str, fraction: float) -> None:
        """`progress`, as a `runtime.progress.Report`."""
        self.progress(fraction, 1, step)

    def send(self, item: Any) -> None:
        """Pass part of the outcome to `on_item`, unless the job is cancelled before it arrives."""
        self.post(lambda: self.on_item and not self.should_stop() and self.on_item(item))


_Outcome = tuple[Job, Callable[[Any], object] | None, Any]
"""A job that has ended, the callback that is due, and its argument."""


def _attempt(job: Job) -> _Outcome:
    try:
        job.check()
        return job, job.on_done, job.work(job)
    except Cancelled:
        return job, None, None
    except Exception as error:
        return job, job.on_error, error


class Jobs(QObject):
    changed = Signal()
    """A job has started or ended."""
    _posted = Signal(object)

    def __init__(self, report: Callable[[Exception], None]) -> None:
        super().__init__()
        self._report = report
        self.running: list[Job] = []
        self._pool = QThreadPool(self, maxThreadCount=_MOST_THREADS, stackSize=STACK_BYTES)
        self._due: SimpleQueue[Job] = SimpleQueue()
        self._ended: SimpleQueue[_Outcome] = SimpleQueue()
        self._waiting: dict[object, Job] = {}
        self._closed = False
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        title: str,
        work: Callable[[Job], Any],
        on_done: Callable[[Any], object] | None = None,
        *,
        on_error: Callable[[Exception], object] | None = None,
        on_item: Callable[[Any], object] | None = None,
        on_end: Callable[[], object] | None = None,
        key: object = None,
        writes: bool = False,
        of_project: bool = False,
        patient: bool = False,
    ) -> Job:
        """Start `work(job)`, and give what it returns to `on_done`.

        A job with a `title` shows in the status bar with its progress and a cancel button. Errors go to the
        user unless `on_error` takes them. After a cancel only `on_end` is called. Jobs with one `key` run one
        at a time and the newest wins: it cancels the others. A `patient` one lets the running one finish,
        so that a stream of requests, as from a drag, still gets results.
        """
        on_error = on_error or self._report
        job = Job(title, work, on_done, on_error, on_item, on_end, key, self.post, writes, of_project)
        if self._closed:
            return job
        if key is not None and self.is_busy(key):
            self._drop_waiting(key) if patient else self.cancel(key)
            self._waiting[key] = job
        else:
            self._start(job)
        return job

    def cancel(self, key: object) -> None:
        for job in self.running:
            if job.key == key:
                job.cancel()
        self._drop_waiting(key)

    def is_busy(self, key: object) -> bool:
        return any(job.key == key for job in self.running)

    def _drop_waiting(self, key: object) -> None:
        if (waiting := self._waiting.pop(key, None)) and waiting.on_end:
            waiting.on_end()

    def cancel_those_of_project(self) -> None:
        for job in (*self.running, *self._waiting.values()):
            if job.of_project:
                job.cancel()

    def post(self, call: Callable[[], object]) -> None:
        """From any thread: have the GUI thread make `call`."""
        self._posted.emit(call)

    def close(self) -> None:
        """Cancel everything and wait for it to clean up."""
        self._closed = True
        for job in self.running:
            job.cancel()
        self._pool.waitForDone()
        self.running.clear()

    def _start(self, job: Job) -> None:
        self.running.append(job)
        self._due.put(job)
        self._pool.start(self._work)
        self.changed.emit()

    def _work(self) -> None:
        """Jobs hold Qt objects, which only the GUI thread may free, so no name here refers to one."""
        self._ended.put(_attempt(self._due.get()))
        self.post(self._finish)

    def _finish(self) -> None:
        job, callback, value = self._ended.get()
        self.running.remove(job)
        if job.key in self._waiting:
            self._start(self._waiting.pop(job.key))
        try:
            if callback and not job.should_stop():
                callback(value)
        finally:
            if job.on_end:
                job.on_end()
            self.changed.emit()

    def _call(self, call: Callable[[], object]) -> None:
        if not self._closed:
            try:
                call()
            except Exception as error:
                self._report(error)
