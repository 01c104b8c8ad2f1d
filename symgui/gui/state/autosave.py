"""Keeps one project on disk: in the user's file, or among the untitled projects until it has one."""

from __future__ import annotations

import os
import threading
import uuid
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile

from symgui.errors import InputError
from symgui.io.photo_stamp import match_moved
from symgui.project.document import Document

if TYPE_CHECKING:
    from symgui.io.project_file import ProjectFile

SUFFIX = ".symgui"


class Autosave:
    """The GUI thread sets `latest`, and any thread may `save` it. Methods return what to tell the user."""

    def __init__(self, home: Path) -> None:
        self.latest = Document()
        self.file: ProjectFile | None = None
        self.holds_work = False
        """It has more than opening its photos again would bring back, so it is kept even if untitled."""
        self._untitled = untitled_folder(home)
        self._claim: QLockFile | None = None
        self._turn = threading.RLock()
        self._closed = False

    @property
    def titled_path(self) -> Path | None:
        file = self.file  # Read once, since a save on another thread may replace it.
        return file.path if file and file.path.parent != self._untitled else None

    @property
    def up_to_date(self) -> bool:
        file = self.file
        return self.latest is file.saved if file else not self.latest.photos

    def open(self, path: Path) -> str:
        """Read a project into `latest`. One that is in use or read-only is copied, and left as it is."""
        from symgui.io.project_file import ProjectFile

        ProjectFile(path, read_only=True).close()  # Refuse a wrong file before putting a lock beside it.
        notice, source = "", path
        try:
            self._claim = _claim(path)
        except InputError as obstacle:
            path = self._new_untitled(source.stem)
            with closing(ProjectFile(source, read_only=True)) as original:
                original.copy_to(path)
            self._claim = _claim(path)
            notice = (
                f"{obstacle}, so this is a copy. It is saved as you work; use Save As to give it a place."
            )
        self.file = ProjectFile(path)
        try:
            self.latest = self.file.read(source.parent)
        except InputError:
            self._release(delete=path != source)
            raise
        self.holds_work = True
        if path != source:
            self.file.saved = None
        return notice

    def resume(self, photos: Sequence[Path], folders: Sequence[Path]) -> bool:
        """Open the project, untitled or in one of `folders`, that has most of these photos and few others."""
        from symgui.io.project_file import ProjectFile

        wanted, best, most = set(photos), None, 0
        for path in projects_in([*folders, self._untitled]):
            with suppress(InputError):
                _claim(path).unlock()
                with closing(ProjectFile(path)) as file:
                    stamps = file.stamps()
                shared = len(wanted.intersection(stamps)) + len(match_moved(stamps, photos))
                if shared > max(most, len(stamps) / 2):
                    best, most = path, shared
        if best:
            with suppress(InputError):
                self.open(best)
        return self.file is not None

    def save(self) -> str:
        """If the project's file cannot be written, the work goes to an untitled project instead."""
        with self._turn:
            if self._closed or self.up_to_date:
                return ""
            if self.file is None:
                first = next(iter(self.latest.photos))
                self.save_as(
                    self._new_untitled(first.stem if len(self.latest.photos) == 1 else first.parent.name)
                )
                return ""
            try:
                self.file.save(self.latest)
            except InputError as error:
                self.save_as(self._new_untitled(self.file.path.stem))
                return f"{error}. Your work is safe in an untitled copy; use Save As to give it a place."
            return ""

    def save_as(self, path: Path) -> None:
        from symgui.io.project_file import ProjectFile

        with self._turn:
            if self.file and path == self.file.path:
                self.file.save(self.latest)
                return
            claim = _claim(path)
            try:
                file = ProjectFile.create(path, self.latest, self.file)
            except InputError:
                claim.unlock()
                raise
            self._release(delete=self.titled_path is None)
            self.file, self._claim = file, claim
            if self.titled_path:  # Never write False: the GUI thread may be noting work just now.
                self.holds_work = True

    def close(self) -> None:
        with self._turn:
            self._closed = True
            self._release(delete=self.titled_path is None and not self.holds_work)

    def _release(self, delete: bool) -> None:
        if self.file:
            self.file.close()
            if delete:
                with suppress(OSError):
                    self.file.path.unlink()
        if self._claim:
            self._claim.unlock()
        self.file = self._claim = None

    def _new_untitled(self, name: str) -> Path:
        return self._untitled / f"{untitled_name(name)[:40]}.{uuid.uuid4().hex[:8]}{SUFFIX}"


def untitled_folder(home: Path) -> Path:
    return home.resolve() / "untitled"


def projects_in(folders: Sequence[Path]) -> list[Path]:
    """Newest first."""
    dated = []
    for path in (path for folder in folders for path in folder.glob(f"[!.]*{SUFFIX}")):
        with suppress(OSError):  # Another window may be removing it.
            dated.append((path.stat().st_mtime, path))
    return [path for _, path in sorted(dated, reverse=True)]


def untitled_name(stem: str) -> str:
    """The name of the photo or folder that an untitled project's file is called after."""
    return stem.strip(".").rsplit(".", 1)[0] or "photos"


def _claim(path: Path) -> QLockFile:
    """Keeps other windows from writing. A lock that a dead process left is taken over."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"{path} is read-only")
    if not lock.tryLock(0):
        in_use = lock.error() == QLockFile.LockError.LockFailedError
        raise InputError(
            f"{path} is open in another window" if in_use else f"{path.parent} cannot be written to"
        )
    return lock
