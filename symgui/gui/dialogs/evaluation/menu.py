"""The menu entry that opens the evaluation."""

from PySide6.QtWidgets import QMainWindow

from symgui.gui.session.session import Session


def install(session: Session, window: QMainWindow) -> None:
    def show() -> None:
        from symgui.gui.dialogs.evaluation.dialog import EvaluationDialog

        dialog = window.findChild(EvaluationDialog) or EvaluationDialog(session, window)
        dialog.show()
        dialog.raise_()

    session.actions.add(
        "Fit",
        "&Evaluate a Data Set…",
        "Run the paper's experiments on a folder of people under several lights",
        show,
        icon="flask-outline",
        group="last",
    )
