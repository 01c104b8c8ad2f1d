"""The menu entries for face models, comparisons, evaluation and the paper's Figure 1."""

from functools import partial

from PySide6.QtWidgets import QDialog, QWidget

from symgui.gui.dialogs.models.model_file import ask_for_model
from symgui.gui.panel_table import load
from symgui.gui.session.session import Session


def install(session: Session, window: QWidget) -> None:
    def open_model() -> None:
        if path := ask_for_model(window, "Open Model"):
            session.models.use(path)

    def open_dialog(name: str) -> None:
        """Its libraries take half a second to import, which the window should not wait for."""
        session.jobs.run("", lambda _: load(name), show)

    def show(kind: type[QDialog]) -> None:
        dialog = window.findChild(kind) or kind(session, window)  # type: ignore[arg-type]
        dialog.show()
        dialog.raise_()

    def show_figure(on_sample: bool) -> None:
        name = "dialogs.symmetry_figure:show_figure"
        session.jobs.run("", lambda _: load(name), lambda show: show(session, window, on_sample))

    session.actions.add(
        "Symmetry", "The Paper's &Figure 1…",
        "See a shadow go into the skin without symmetry, and into the light with it, on a side-lit sample",
        partial(show_figure, True), icon="compare", group="last",
    )  # fmt: skip
    session.actions.add(
        "Symmetry", "Figure 1 on This P&hoto…", "The same for the face on show, if there is one",
        partial(show_figure, False), group="last",
    )  # fmt: skip
    add = partial(session.actions.add, "File", group="models")
    add(
        "Open &Model…", "Fit with a Basel, Surrey, FLAME, ICT-FaceKit or GNM model. Anchors are kept",
        open_model, key="Ctrl+Shift+M",
    )  # fmt: skip
    models = partial(open_dialog, "dialogs.models.dialog:ModelsDialog")
    add("Mode&ls…", "Look at, install, build and correct face models", models)
    comparison = partial(open_dialog, "dialogs.evaluation.comparison:ComparisonDialog")
    session.actions.add(
        "Fit", "Compare &on a Set…", "See which recipe, model or set of pairs does better on many photos",
        comparison, icon="scale-balance", group="last",
    )  # fmt: skip
    evaluation = partial(open_dialog, "dialogs.evaluation.dialog:EvaluationDialog")
    session.actions.add(
        "Fit", "&Evaluate a Data Set…", "Run the paper's experiments on photos of people under many lights",
        evaluation, icon="flask-outline", group="last",
    )  # fmt: skip
