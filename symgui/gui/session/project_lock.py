"""Keeps two windows, on one computer or on several, from writing the same project."""

import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from symgui.errors import InputError

RENEW_SECONDS = 20
_EXPIRY_SECONDS = 90
"""Whether another computer's process is alive cannot be asked, so its lock lapses unless it is renewed."""


class ProjectLock:
    """A dead process's lock is taken over. A live one on this computer also holds a system lock."""

    def __init__(self, project: Path) -> None:
        self._path = Path(f"{project}.lock")
        with suppress(OSError):
            project.parent.mkdir(parents=True, exist_ok=True)
        if project.exists() and not os.access(project, os.W_OK):
            raise InputError(f"{project} is read-only")
        self._lock = QLockFile(str(self._path))
        self._lock.setStaleLockTime(1000 * _EXPIRY_SECONDS)
        if self._read() == b"":  # Its maker died, or the disk was full, before it could sign it.
            self._lock.removeStaleLockFile()
        if not self._lock.tryLock(0):
            in_use = self._lock.error() == QLockFile.LockError.LockFailedError
            raise InputError(
                f"{project} is open in another window" if in_use else f"{project.parent} cannot be written to"
            )
        self._signature = self._read()

    def renew(self) -> bool:
        """False if another computer has taken it over, as it may while this one sleeps."""
        if self._read() != self._signature:
            return False
        with suppress(OSError):
            os.utime(self._path)
        return True

    def release(self) -> None:
        self._lock.unlock()

    def _read(self) -> bytes | None:
        try:
            return self._path.read_bytes()
        except OSError:
            return None
