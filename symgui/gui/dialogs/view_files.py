"""Saving what is on the screen: any view as a picture, and curves as a table."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDockWidget, QInputDialog, QMainWindow, QWidget

from symgui.fitting.result import Progress
from symgui.gui.dialogs.files import ask_save_path
from symgui.gui.session.session import Session
from symgui.io.atomic import write_atomically
from symgui.results.curves_file import write_curves

PICTURABLE = "picturable"
"""A widget with this property is offered as a view, under its accessible name, as every photo and head is."""


def install(session: Session, window: QMainWindow) -> None:
    def choose() -> None:
        views = visible_views(window)
        name, chosen = QInputDialog.getItem(
            window, "Picture of a View", "Save as PNG:", list(views), editable=False
        )
        if chosen:
            save_picture(session, views[name], name)

    session.actions.add(
        "File/Export",
        "&Picture of a View (PNG)…",
        "Save any view or panel, just as it is on the screen",
        choose,
        key="Ctrl+Shift+P",
        icon="monitor-screenshot",
        group="last",
    )


def visible_views(window: QMainWindow) -> dict[str, QWidget]:
    widgets = [widget for widget in window.findChildren(QWidget) if not widget.visibleRegion().isEmpty()]
    views = {
        widget.accessibleName(): widget
        for widget in widgets
        if widget.property(PICTURABLE) or widget.inherits("PhotoView") or widget.inherits("HeadView")
    }
    panels = {f"{dock.windowTitle()} panel": dock for dock in widgets if isinstance(dock, QDockWidget)}
    return {name: widget for name, widget in {**views, **panels, "Whole window": window}.items() if name}


def save_picture(session: Session, view: QWidget, name: str) -> None:
    image = view.grab().toImage()
    save_as(
        session,
        view,
        "Save Picture",
        f"{name}.png",
        "PNG pictures (*.png)",
        lambda path: write_atomically(path, png_of(image)),
    )


def png_of(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def save_curves(session: Session, parent: QWidget, runs: Sequence[tuple[str, Sequence[Progress]]]) -> None:
    save_as(
        session,
        parent,
        "Save Cost Curves",
        "curves.csv",
        "CSV tables (*.csv)",
        lambda path: write_curves(path, runs),
    )


def save_as(
    session: Session, parent: QWidget, title: str, name: str, kinds: str, write: Callable[[Path], None]
) -> None:
    """Suggest the photo's name followed by `name`, and `write` in the background."""
    suggested = "-".join(
        [*([session.path.stem] if session.path else []), re.sub(r"[^\w.]+", "-", name.lower())]
    )
    if path := ask_save_path(session, parent, title, suggested, kinds):
        session.jobs.run(
            f"Saving {path.name}",
            lambda _: write(path),
            lambda _: session.say(f"Saved {path.name}."),
            writes=True,
        )
