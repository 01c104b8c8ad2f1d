"""Forgets visitors: their photos, fits and thumbnails, and every way back to them."""

from collections.abc import Collection
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from symgui.gui.dialogs.questions import ask
from symgui.gui.session.session import Session
from symgui.gui.wording import counted
from symgui.project.stored_fit import forget_recent_results


def forget(session: Session, photos: Collection[Path]) -> None:
    """With all that the webcam took. A file that the user opened is theirs, and stays where it is."""
    gone = [path for path in session.document.photos if path in photos or path in session.photos.unsaved]
    session.footage.cancel()
    if session.path in gone:
        session.fitting.discard()
    session.importer.remove(gone)
    session.store.undo_stack.clear()
    session.detection.drop_read_ahead()
    session.photos.unsaved.clear()
    session.photos.keep_only([session.path] if session.path else [])
    forget_recent_results()
    session.project.purge()
    clear_clipboard()


def may_forget(session: Session, photos: Collection[Path]) -> bool:
    """Asks if there is more to lose than a visitor's head."""
    on_disk = [entry for path, entry in session.document.photos.items() if path not in session.photos.unsaved]
    if not (session.project.path or any(entry.holds_work for entry in on_disk)):
        return True
    text = (
        f"This takes {counted(len(photos), 'photo')} out of the project, with the anchors and fits, and all "
        "webcam photos. It also clears the undo history, so it cannot be undone."
    )
    return ask("Forget This Person?", text, ["Forget"]) is not None


def clear_clipboard() -> None:
    """Of pictures and files, which could be pasted in."""
    content = QGuiApplication.clipboard().mimeData()
    if content and (content.hasImage() or content.hasUrls()):
        QGuiApplication.clipboard().setText("")
