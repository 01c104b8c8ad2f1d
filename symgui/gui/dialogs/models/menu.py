"""File > Open Model and File > Models."""

from importlib import import_module
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from symgui.gui.session.session import Session


def add_model_actions(session: Session, window: QWidget) -> None:
    def open_model() -> None:
        if path := ask_for_model(window, "Open Model"):
            session.models.use(path)

    def show_models() -> None:
        # Its libraries take half a second to import, which the window should not wait for.
        session.jobs.run("", lambda _: import_module("symgui.gui.dialogs.models.dialog"), show_dialog)

    def show_dialog(_: object) -> None:
        from symgui.gui.dialogs.models.dialog import ModelsDialog

        dialog = window.findChild(ModelsDialog) or ModelsDialog(session, window)
        dialog.show()
        dialog.raise_()

    session.actions.add(
        "File", "Open &Model…", "Fit with a Basel, Surrey, FLAME, ICT-FaceKit or GNM model. Anchors are kept",
        open_model, key="Ctrl+Shift+M", group="models",
    )  # fmt: skip
    session.actions.add(
        "File", "Mode&ls…", "Look at, install, build and correct face models", show_models, group="models"
    )


def ask_for_model(parent: QWidget, title: str) -> Path | None:
    """An ICT-FaceKit folder is chosen by its neutral mesh."""
    from symgui.io.models.formats import SUFFIXES
    from symgui.io.models.ict import NEUTRAL

    kinds = " ".join([*(f"*{suffix}" for suffix in SUFFIXES), NEUTRAL])
    chosen, _ = QFileDialog.getOpenFileName(parent, title, "", f"Face models ({kinds});;All files (*)")
    return Path(chosen) if chosen else None
