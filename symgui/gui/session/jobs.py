"""Work that runs off the GUI thread, with progress and cancel."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from symgui.errors import Cancelled
from symgui.gui.session.priority import give_way


@dataclass(eq=False)
class Job:
    """Handed to the work, which runs on a thread of its own. The callbacks run on the GUI thread."""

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

    def send(self, item: Any) -> None:
        """Pass part of the outcome to `on_item`, unless the job is cancelled before it arrives."""
        self.post(lambda: self.on_item and not self.should_stop() and self.on_item(item))


class Jobs(QObject):
    changed = Signal()
    """A job has started or ended."""
    _posted = Signal(object)

    def __init__(self, report: Callable[[Exception], None], parent: QObject) -> None:
        super().__init__(parent)
        self._report = report
        self._threads: dict[Job, threading.Thread] = {}
        self._waiting: dict[object, Job] = {}
        self._closed = False
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def running(self) -> list[Job]:
        return list(self._threads)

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
    ) -> Job:
        """Start `work(job)`, and give what it returns to `on_done`.

        A job with a `title` shows in the status bar with its progress and a cancel button. Errors go to the
        user unless `on_error` takes them. After a cancel only `on_end` is called. Jobs with one `key` run one
        at a time and the newest wins: it cancels the others.
        """
        job = Job(
            title,
            work,
            on_done,
            on_error or self._report,
            on_item,
            on_end,
            key,
            self.post,
            writes,
            of_project,
        )
        if self._closed:
            return job
        if key is not None and any(other.key == key for other in self._threads):
            self.cancel(key)
            self._waiting[key] = job
        else:
            self._start(job)
        return job

    def cancel(self, key: object) -> None:
        for job in self._threads:
            if job.key == key:
                job.cancel()
        if (waiting := self._waiting.pop(key, None)) and waiting.on_end:
            waiting.on_end()

    def cancel_those_of_project(self) -> None:
        for job in (*self._threads, *self._waiting.values()):
            if job.of_project:
                job.cancel()

    def post(self, call: Callable[[], object]) -> None:
        """From any thread: have the GUI thread make `call`."""
        self._posted.emit(call)

    def close(self) -> None:
        """Cancel everything and wait for it to clean up."""
        self._closed = True
        for job in self._threads:
            job.cancel()
        for thread in self._threads.values():
            thread.join()
        self._threads.clear()

    def _start(self, job: Job) -> None:
        thread = threading.Thread(target=self._work, args=(job,), name=f"job {job.title or job.key}")
        self._threads[job] = thread
        thread.start()
        self.changed.emit()

    def _work(self, job: Job) -> None:
        callback: Callable[[Any], object] | None
        try:
            give_way()
            job.check()
            callback, value = job.on_done, job.work(job)
        except Cancelled:
            callback, value = None, None
        except Exception as error:
            callback, value = job.on_error, error
        self.post(lambda: self._finish(job, callback, value))

    def _finish(self, job: Job, callback: Callable[[Any], object] | None, value: Any) -> None:
        self._threads.pop(job).join()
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
