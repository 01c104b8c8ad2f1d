"""Keeps one project on disk: in the user's file, or among the untitled projects until it has one."""

from __future__ import annotations

import threading
import uuid
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from symgui.errors import InputError
from symgui.gui.session import lazy
from symgui.gui.session.earlier_work import SUFFIX, projects_in
from symgui.gui.session.leftovers import delete_leftovers, pictures_folder
from symgui.gui.session.project_lock import ProjectLock
from symgui.project.document import Document

if TYPE_CHECKING:
    from symgui.io.project.file import ProjectFile


class Storage:
    """Keeps a project in memory alone. All that the session writes goes through this, or `Autosave`."""

    home: Path | None = None

    def __init__(self) -> None:
        self.latest = Document()
        self.file: ProjectFile | None = None
        self.holds_work = False
        """It has more than opening its photos again would bring back, so it is kept even if untitled."""

    @property
    def titled_path(self) -> Path | None:
        return None

    @property
    def up_to_date(self) -> bool:
        return True

    def open(self, path: Path) -> str:
        raise InputError("Projects are neither opened nor saved in kiosk mode.")

    def resume(self, path: Path) -> None:
        """Open it if it is sound and nobody else has it open."""

    def save(self) -> str:
        return ""

    def save_as(self, path: Path) -> None:
        self.open(path)

    def renew_lock(self) -> None: ...

    def purge(self, other_projects: Iterable[Path]) -> None: ...

    def close(self, other_projects: Iterable[Path] = ()) -> None: ...


class Autosave(Storage):
    """The GUI thread sets `latest`, and any thread may `save` it. Methods return what to tell the user."""

    home: Path

    def __init__(self, home: Path) -> None:
        super().__init__()
        self.home, self._untitled = home, untitled_folder(home)
        self._claim: ProjectLock | None = None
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
        lazy.ProjectFile(path, read_only=True).close()  # Refuse a wrong file before putting a lock beside it.
        notice, source = "", path
        try:
            self._claim = ProjectLock(path)
        except InputError as obstacle:
            path = self._new_untitled(source.stem)
            with closing(lazy.ProjectFile(source, read_only=True)) as original:
                original.copy_to(path)
            self._claim = ProjectLock(path)
            notice = (
                f"{obstacle}, so this is a copy. It is saved as you work; use Save As to give it a place."
            )
        self.file = lazy.ProjectFile(path)
        try:
            self.latest = self.file.read(source.parent)
        except InputError:
            self._release(delete=path != source)
            raise
        self.holds_work = path == source  # A copy is worth keeping only once it differs.
        if path != source:
            self.file.saved = None
        own = {
            at
            for at in {at.parent for at in self.latest.photos}
            if at.resolve() == pictures_folder(self.home)
        }
        held = [photo.name for photo in self.latest.photos if photo.parent in own]
        if unlisted := set(held).difference(self.latest.pictures):
            self.latest = replace(self.latest, pictures=(*self.latest.pictures, *unlisted))
        return notice

    def resume(self, path: Path) -> None:
        with suppress(InputError):
            ProjectLock(path).release()
            self.open(path)

    def save(self) -> str:
        """If the project's file cannot be written, the work goes to an untitled project instead."""
        with self._turn:
            if self._closed or self.up_to_date:
                return ""
            if self.file is None:
                first = next(iter(self.latest.photos))
                by_folder = len(self.latest.photos) > 1 and first.name not in self.latest.pictures
                self.save_as(self._new_untitled(first.parent.name if by_folder else first.stem))
                return ""
            try:
                self._write(self.file)
            except InputError as error:
                self.save_as(self._new_untitled(self.file.path.stem))
                return f"{error}. Your work is safe in an untitled copy; use Save As to give it a place."
            return ""

    def save_as(self, path: Path) -> None:
        with self._turn:
            if self.file and path == self.file.path:
                self._write(self.file)
                return
            claim = ProjectLock(path)
            try:
                file = lazy.ProjectFile.create(path, self.latest, self.file)
            except InputError:
                claim.release()
                raise
            self._release(delete=self.titled_path is None)
            self.file, self._claim = file, claim
            if self.titled_path:  # Never write False: the GUI thread may be noting work just now.
                self.holds_work = True

    def renew_lock(self) -> None:
        if claim := self._claim:
            claim.renew()

    def purge(self, other_projects: Iterable[Path]) -> None:
        with self._turn:
            self.save()
            if self.file:
                self.file.purge()
            own = [self.file.path] if self.file else []
            delete_leftovers(self.home, self.latest, [*own, *other_projects, *projects_in([self._untitled])])

    def close(self, other_projects: Iterable[Path] = ()) -> None:
        """Nothing can be undone from here on, so what was removed from the project leaves the disk."""
        with self._turn:
            if self._closed:
                return
            self._closed = True
            own, is_kept = [self.file.path] if self.file else [], self.holds_work and bool(self.latest.photos)
            self._release(delete=self.titled_path is None and not is_kept)
            delete_leftovers(self.home, self.latest, [*own, *other_projects, *projects_in([self._untitled])])

    def _write(self, file: ProjectFile) -> None:
        if self._claim and not self._claim.renew():
            raise InputError(f"{file.path}: has been moved, or opened on another computer")
        file.save(self.latest)

    def _release(self, delete: bool) -> None:
        if self.file:
            if not delete and self._claim and self._claim.renew():
                with suppress(InputError):  # It is tried again when the project is next closed.
                    self.file.purge()
            self.file.close()
            if delete:
                with suppress(OSError):
                    self.file.path.unlink()
        if self._claim:
            self._claim.release()
        self.file = self._claim = None

    def _new_untitled(self, name: str) -> Path:
        return self._untitled / f"{untitled_name(name)[:40]}.{uuid.uuid4().hex[:8]}{SUFFIX}"


def untitled_folder(home: Path) -> Path:
    return home.resolve() / "untitled"


def untitled_name(stem: str) -> str:
    """The name of the photo or folder that an untitled project's file is called after."""
    return stem.strip(".").rsplit(".", 1)[0] or "photos"
