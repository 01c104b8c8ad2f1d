"""Keeps the process's memory small, and its garbage off the workers' threads."""

import ctypes
import gc
import linecache
import platform

from PySide6.QtCore import QObject, QTimer

from symgui.gui.session.session import Session

_INTERVAL_MS = 200
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def prepare_process() -> None:
    """Before the first thread starts."""
    gc.disable()
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)  # Otherwise each thread hoards the arrays that it has freed.
        # Memory goes back to the system when work ends. Doing so meanwhile interrupts every thread.
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 128 << 20)


class Housekeeping(QObject):
    """Its timer is also what lets Python notice a signal while Qt's loop waits."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._has_worked = False
        timer = QTimer(self, interval=_INTERVAL_MS)
        timer.timeout.connect(self._tidy)
        timer.start()
        session.jobs.changed.connect(self._note_work)

    def _note_work(self) -> None:
        self._has_worked = True

    def _tidy(self) -> None:
        """Qt objects that are freed on a worker's thread crash the process, so only this thread collects."""
        young, middle, old = gc.get_count()
        finished = self._has_worked and not (self._session.jobs.running or self._session.fitting.busy)
        if young > 2000 or finished:
            gc.collect(2 if old > 20 else 1 if middle > 10 or finished else 0)
        if finished:
            self._has_worked = False
            linecache.clearcache()  # numba reads its own source files through it, and never again.
            if _GLIBC:
                _GLIBC.malloc_trim(0)
