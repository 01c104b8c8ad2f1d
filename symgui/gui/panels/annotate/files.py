"""Loading and saving other tools' landmark files, for one photo or for all."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog, QMessageBox

from symgui.errors import InputError
from symgui.gui.session import Session
from symgui.gui.state.held_face import HeldFace
from symgui.photo.anchors import Anchors
from symgui.project.document import Document, Face

if TYPE_CHECKING:
    from symgui.gui.state.jobs import Job
    from symgui.io.landmarks.sheet import Sheet
    from symgui.io.landmarks.writing import LandmarkFiles

_FORMAT_PREFERENCE = "anchors/format"
_NAMES_SHOWN = 5


def add_file_actions(session: Session) -> None:
    def add(text: str, key: str, icon: str, ask: Callable[[Session], None], tip: str) -> None:
        session.actions.add("Anchors", text, tip, partial(ask, session), key=key, icon=icon, group="files")

    # fmt: off
    add("Load Anchors…", "Ctrl+L", "file-import-outline", _ask_to_load,
        "Read this photo's anchors from a landmark file")
    add("Save Anchors…", "Ctrl+J", "file-export-outline", _ask_to_save,
        "Write this photo's anchors to a landmark file")
    add("Load Anchors for All…", "Ctrl+Shift+L", "folder-download-outline", _ask_to_load_all,
        "Read landmark files, matched to the photos by name")
    add("Save Anchors for All…", "Ctrl+Shift+J", "folder-upload-outline", _ask_to_save_all,
        "Write every photo's anchors into a folder")
    # fmt: on


def load_for_photo(session: Session, file: Path) -> None:
    """A file with one face replaces the current face's anchors; one with several, each face's in turn."""
    from symgui.io.landmarks.files import read_faces

    photo = _current_photo(session)
    held = HeldFace.of(session.document, photo, session.face_index)

    def arrived(faces: list[Anchors]) -> None:
        first = held.index_in(session.document) if len(faces) == 1 else 0
        if first is None:
            raise InputError(f"{file.name} was not loaded: its face was removed meanwhile.")
        session.edit("Load anchors", lambda document: _with_anchors(document, {photo: faces}, first))
        session.say(f"Loaded {sum(map(len, faces))} points from {file.name}.")

    session.jobs.run(f"Reading {file.name}", lambda _: read_faces(file, photo), arrived)


def load_for_all(session: Session, files: Sequence[Path]) -> None:
    """A file with a fault is reported, and does not stop the others."""
    from symgui.io.landmarks.gathering import gather_faces

    photos = list(session.document.photos)

    def arrived(outcome: tuple[dict[Path, Sheet], list[InputError]]) -> None:
        found, errors = {photo: sheet.faces for photo, sheet in outcome[0].items()}, outcome[1]
        session.edit("Load anchors", lambda document: _with_anchors(document, found))
        session.say(f"Loaded anchors for {len(found)} of {len(photos)} photos.")
        if errors:
            raise InputError(f"{errors[0]}{f' (and {len(errors) - 1} more like it)' if errors[1:] else ''}")

    session.jobs.run("Reading landmark files", lambda job: gather_faces(files, photos, job.progress), arrived)


def save(session: Session, target: Path, photos: Sequence[Path], format_name: str | None) -> None:
    """`target` is a file or a folder. Files that exist are replaced only if the user agrees."""
    from symgui.io.landmarks.sheet import Sheet
    from symgui.io.landmarks.writing import prepare_landmarks

    if session.private:
        raise InputError("Nothing is saved in kiosk mode.")
    entries = session.document.photos
    sheets = [Sheet(photo, [face.anchors for face in entries[photo].faces]) for photo in photos]

    def prepare(_: Job) -> tuple[LandmarkFiles, list[Path]]:
        files = prepare_landmarks(target, sheets, format_name)
        return files, files.existing

    def write(prepared: tuple[LandmarkFiles, list[Path]]) -> None:
        files, existing = prepared
        if not files.texts:
            raise InputError(files.refused[0])
        if existing and (files := _without_refused(files, existing)).texts == {}:
            return
        session.jobs.run("Saving anchors", lambda _: files.write(), lambda _: written(files))

    def written(files: LandmarkFiles) -> None:
        first, *others = files.texts
        session.say(f"Saved {len(files.texts)} files in {first.parent}." if others else f"Saved {first}.")
        if files.refused:
            raise InputError(files.refused[0])
        if files.lost:
            raise InputError(f"{first.name} is saved, but its format cannot hold: {_listed(files.lost)}")

    session.jobs.run("Preparing landmark files", prepare, write)


def _with_anchors(document: Document, found: Mapping[Path, Sequence[Anchors]], first: int = 0) -> Document:
    entries = {}
    for photo in found.keys() & document.photos.keys():
        faces = list(document.photos[photo].faces)
        faces += [Face()] * (first + len(found[photo]) - len(faces))
        for index, anchors in enumerate(found[photo], first):
            faces[index] = replace(faces[index], anchors=anchors, checked=False, confidence=None, failure="")
        entries[photo] = replace(document.photos[photo], faces=tuple(faces))
    return document.with_entries(entries)


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")


def _without_refused(files: LandmarkFiles, existing: Sequence[Path]) -> LandmarkFiles:
    box = QMessageBox(
        QMessageBox.Icon.Warning, "Replace Landmark Files?", "", parent=QApplication.activeWindow()
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"Already in {existing[0].parent}:\n{_listed([path.name for path in existing])}")
    overwrite = box.addButton("Replace", QMessageBox.ButtonRole.DestructiveRole)
    some_are_new = len(existing) < len(files.texts)
    skip = box.addButton("Write Only the Others", QMessageBox.ButtonRole.AcceptRole) if some_are_new else None
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    if box.clickedButton() is overwrite:
        return files
    refused = set(existing if skip and box.clickedButton() is skip else files.texts)
    texts = {path: text for path, text in files.texts.items() if path not in refused}
    return replace(files, texts=texts, stale=())


def _current_photo(session: Session) -> Path:
    if session.path is None:
        raise InputError("Open a photo first.")
    return session.path


def _readable_files() -> str:
    from symgui.io.landmarks.formats import LANDMARK_SUFFIXES

    return f"Landmark files ({' '.join(f'*{suffix}' for suffix in LANDMARK_SUFFIXES)});;All files (*)"


def _formats(session: Session) -> tuple[dict[str, str], str]:
    """The key of each format by its line in a dialog, and the line of the one that was last used."""
    from symgui.io.landmarks.formats import FORMATS

    lines = {key: f"{kind.title} (*{kind.suffix})" for key, kind in FORMATS.items()}
    last = lines.get(session.preferences.recall(_FORMAT_PREFERENCE, ""), lines["pts"])
    return {line: key for key, line in lines.items()}, last


def _ask_to_load(session: Session) -> None:
    folder = str(_current_photo(session).parent)
    if name := QFileDialog.getOpenFileName(
        QApplication.activeWindow(), "Load Anchors", folder, _readable_files()
    )[0]:
        load_for_photo(session, Path(name))


def _ask_to_load_all(session: Session) -> None:
    folder, title = str(_current_photo(session).parent), "Load Anchors for All: Pick One File or Many"
    names, _ = QFileDialog.getOpenFileNames(QApplication.activeWindow(), title, folder, _readable_files())
    if names:
        load_for_all(session, [Path(name) for name in names])


def _ask_to_save(session: Session) -> None:
    from symgui.io.landmarks.formats import FORMATS, format_for

    photo, (keys, last) = _current_photo(session), _formats(session)
    name, line = QFileDialog.getSaveFileName(
        QApplication.activeWindow(), "Save Anchors", str(photo.with_suffix("")), ";;".join(keys), last,
        QFileDialog.Option.DontConfirmOverwrite,
    )  # fmt: skip
    if name:
        key, target = keys.get(line, keys[last]), Path(name)
        # An ending that the user typed outranks the list, and any other belongs to the name.
        if target.suffix.lower() not in {kind.suffix for kind in FORMATS.values()}:
            target = target.with_name(target.name + FORMATS[key].suffix)
        elif target.suffix.lower() != FORMATS[key].suffix:
            key = next(key for key, kind in FORMATS.items() if kind is format_for(target))
        session.preferences.remember(_FORMAT_PREFERENCE, key)
        save(session, target, [photo], key)


def _ask_to_save_all(session: Session) -> None:
    parent, title = QApplication.activeWindow(), "Save Anchors for All"
    photo, (keys, last) = _current_photo(session), _formats(session)
    line, agreed = QInputDialog.getItem(parent, title, "Format:", list(keys), list(keys).index(last), False)
    if agreed and (folder := QFileDialog.getExistingDirectory(parent, title, str(photo.parent))):
        session.preferences.remember(_FORMAT_PREFERENCE, keys[line])
        save(session, Path(folder), list(session.document.photos), keys[line])
