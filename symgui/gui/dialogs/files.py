"""Asking for a file, starting in the folder where the last one was."""

import re
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from symgui.gui.dialogs.questions import ask
from symgui.gui.session.session import Session
from symgui.gui.wording import listed
from symgui.io.export.kinds import files_of
from symgui.io.overwrite import check_not_inputs, existing

_FOLDER = "last_file_folder"


def ask_open_path(session: Session, parent: QWidget, title: str, kinds: str) -> Path | None:
    """`kinds` is a filter such as "Recipes (*.toml)". None if the user cancels."""
    chosen, _ = QFileDialog.getOpenFileName(
        parent, title, str(last_folder(session)), f"{kinds};;All files (*)"
    )
    return _remembered(session, chosen)


def ask_save_path(session: Session, parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    """The suggested `name`'s suffix is added to a name that has none of `kinds`. Asks before overwriting."""
    dialog = QFileDialog(parent, title, str(last_folder(session) / name), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    chosen = dialog.selectedFiles()[0] if dialog.exec() else ""
    dialog.deleteLater()
    # Qt takes any dot, as in "study.v2", for the start of a suffix, and has then asked about another file.
    unasked = bool(chosen) and Path(chosen).suffix.lower() not in re.findall(r"\*(\.\w+)", kinds)
    chosen += Path(name).suffix if unasked else ""
    if chosen:
        check_not_photos(session, [Path(chosen)])
    return None if unasked and not may_replace([Path(chosen)]) else _remembered(session, chosen)


def check_not_photos(session: Session, targets: Iterable[Path]) -> None:
    """No answer to a question lets a file, or one that comes with it, replace a photo of the project."""
    check_not_inputs((file for target in targets for file in files_of(target)), session.document.photos)


def may_replace(paths: Iterable[Path]) -> bool:
    if not (names := [path.name for path in existing(paths)]):
        return True
    return ask("Replace Files?", f"These files are there already: {listed(names)}", ["Replace"]) is not None


def last_folder(session: Session) -> Path:
    return Path(session.preferences.recall(_FOLDER, str(Path.home())))


def remember_folder(session: Session, folder: Path) -> None:
    session.preferences.remember(_FOLDER, str(folder))


def _remembered(session: Session, chosen: str) -> Path | None:
    if not chosen:
        return None
    remember_folder(session, Path(chosen).parent)
    return Path(chosen)
