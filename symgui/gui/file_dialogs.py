"""Asking for a file, starting in the folder where the last one was."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from symgui.gui.session import Session

_FOLDER = "last_file_folder"


def ask_open_path(session: Session, parent: QWidget, title: str, kinds: str) -> Path | None:
    """`kinds` is a filter such as "Recipes (*.toml)". None if the user cancels."""
    chosen, _ = QFileDialog.getOpenFileName(
        parent, title, str(last_folder(session)), f"{kinds};;All files (*)"
    )
    return _remembered(session, chosen)


def ask_save_path(session: Session, parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    """The suggested `name`'s suffix is added to a name that has none, before asking about overwriting."""
    dialog = QFileDialog(parent, title, str(last_folder(session) / name), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    chosen = dialog.selectedFiles()[0] if dialog.exec() else ""
    dialog.deleteLater()
    return _remembered(session, chosen)


def last_folder(session: Session) -> Path:
    return Path(session.preferences.recall(_FOLDER, str(Path.home())))


def remember_folder(session: Session, folder: Path) -> None:
    session.preferences.remember(_FOLDER, str(folder))


def _remembered(session: Session, chosen: str) -> Path | None:
    if not chosen:
        return None
    remember_folder(session, Path(chosen).parent)
    return Path(chosen)
