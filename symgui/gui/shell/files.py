"""Choosing what to open and where to save."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog, QWidget

from symgui.errors import InputError
from symgui.gui.anchors.loading import load_for_all, load_for_photo
from symgui.gui.dialogs.files import ask_save_path, last_folder, remember_folder
from symgui.gui.session import lazy
from symgui.gui.session.earlier_work import SUFFIX
from symgui.gui.session.session import Session
from symgui.photo.photo import Photo

_PROJECTS = f"Projects (*{SUFFIX})"


def can_open(content: QMimeData) -> bool:
    return bool(_local_paths(content)) or content.hasImage()


def _local_paths(content: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]


def _is_lone_photo(paths: Sequence[Path]) -> bool:
    return len(paths) == 1 and paths[0].suffix.lower() != SUFFIX and not paths[0].is_dir()


class Files:
    def __init__(self, session: Session, window: QWidget) -> None:
        self._session, self._window = session, window

    def open(self, paths: Sequence[Path]) -> None:
        """A lone photo is fitted at once, except for an annotator. Landmark files go to the open photos."""
        landmarks = [
            path for path in paths if path.suffix.lower() in lazy.LANDMARK_SUFFIXES and path.is_file()
        ]
        if landmarks and len(landmarks) == len(paths):
            self._load_landmarks(landmarks)
            return
        paths = [path for path in paths if path not in landmarks]  # They are found beside their photos.
        lone = _is_lone_photo(paths)
        if not lone and not any(path.suffix.lower() == SUFFIX for path in paths):
            self._suggest("Annotate")
        self._session.importer.open(paths, fit=lone and self._session.view.workspace != "Annotate")

    def open_casually(self, paths: Sequence[Path]) -> None:
        """A drop or a sample. A newcomer's first photo is presented."""
        if _is_lone_photo(paths):
            self._suggest("Present")
        self.open(paths)

    def open_content(self, content: QMimeData) -> None:
        """What was dropped or pasted: files, or a picture. Web addresses are never fetched."""
        if paths := _local_paths(content):
            self.open_casually(paths)
            return
        image = QImage(content.imageData()) if content.hasImage() else QImage()
        if image.isNull():
            raise InputError("There is no picture or file to paste. Copy one first.")
        image = image.convertToFormat(QImage.Format.Format_RGB888)
        rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.bytesPerLine())
        pixels = rows[:, : 3 * image.width()].reshape(image.height(), image.width(), 3).copy()
        self._suggest("Present")
        self._session.importer.open_pixels(Photo(pixels), fit=self._session.view.workspace != "Annotate")

    def paste(self) -> None:
        self.open_content(QGuiApplication.clipboard().mimeData() or QMimeData())

    def choose_files(self) -> None:
        patterns = " ".join(
            f"*{suffix} *{suffix.upper()}"
            for suffix in (*sorted(lazy.PHOTO_SUFFIXES), *lazy.VIDEO_SUFFIXES, SUFFIX)
        )
        names, _ = QFileDialog.getOpenFileNames(
            self._window, "Open photos, a video or a project", self._folder(),
            f"Photos, videos and projects ({patterns});;{_PROJECTS};;All files (*)",
            options=QFileDialog.Option.HideNameFilterDetails,
        )  # fmt: skip
        if names:
            remember_folder(self._session, Path(names[0]).parent)
            self.open([Path(name) for name in names])

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._window, "Open a folder of photos", self._folder()):
            remember_folder(self._session, Path(name))
            self.open([Path(name)])

    def locate_photos(self) -> None:
        if name := QFileDialog.getExistingDirectory(
            self._window, "Where are the photos now?", self._folder()
        ):
            self._session.importer.locate(Path(name))

    def save(self) -> None:
        project = self._session.project
        if project.path is None:
            self.save_as()
        else:
            project.save_as(project.path)

    def save_as(self) -> None:
        session = self._session
        folder = session.path.parent if session.path else Path(self._folder())
        suggestion = session.project.path or folder / f"{folder.name or 'faces'}{SUFFIX}"
        if path := ask_save_path(session, self._window, "Save the project", str(suggestion), _PROJECTS):
            session.project.save_as(path)

    def save_photo(self) -> None:
        """Give a webcam photo a file."""
        session, shot = self._session, self._session.path
        if shot and (
            path := ask_save_path(session, self._window, "Save the photo", shot.name, "PNG (*.png)")
        ):
            if (path := path.parent.resolve() / path.name) in session.document.photos:
                raise InputError(f"{path}: is a photo of the project, and photos are never changed")
            session.importer.save_unsaved(shot, path)

    def _load_landmarks(self, files: list[Path]) -> None:
        session = self._session
        count = len(session.document.photos)
        if count == 0:
            raise InputError(f"{files[0]}: is not a photo. If it holds landmarks, open their photo first")
        if count == len(files) == 1:
            load_for_photo(session, files[0])
        else:
            load_for_all(session, files)

    def _folder(self) -> str:
        return str(last_folder(self._session))

    def _suggest(self, workspace: str) -> None:
        """Only in an empty window, and only until the user has picked a workspace once."""
        session = self._session
        if not session.document.photos and not session.preferences.recall("has_picked_workspace", False):
            session.view.workspace = workspace
