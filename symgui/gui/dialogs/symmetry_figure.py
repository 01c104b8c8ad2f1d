"""The mechanism of the paper's Figure 1: where a shadow goes without Eq. 8, and with it."""

from functools import partial

from PySide6.QtWidgets import QWidget

from symgui.analysis.truth import Truth
from symgui.api.fitter import fit_photo
from symgui.errors import Cancelled
from symgui.gui.dialogs.evaluation.side_by_side import Run, SideBySide
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.io.photo.file import read_photo
from symgui.io.samples import SIDE_LIGHT, rendered_sample
from symgui.model_store.store import SHADED
from symgui.photo.photo import Photo
from symgui.project.document import Face

_RUNS = {
    "paper-no-symmetry": "Without Eq. 8, the albedo is free to take the shadow",
    "paper": "With Eq. 8, the albedo stays symmetric, and the light must explain the shadow",
}
_MODEL_NOTE = f"{SHADED} mimics a model learnt from lit scans"
_LIGHT_STAGE = 2


def show_figure(session: Session, window: QWidget, on_sample: bool) -> None:
    """The project is left as it is: its model, its recipe and its fits."""
    own = None if on_sample or not session.face.anchors else session.photo
    face, truth = (session.face, session.truth) if own else (Face(), Truth(light=SIDE_LIGHT))
    fit = partial(fit_photo, exclude=face.excluded, include=face.included)

    def work(job: Job) -> tuple[Photo, list[Run]]:
        photo, runs = own or read_photo(rendered_sample("side-lit")), []
        for recipe in job.each(_RUNS):
            fitted = fit(photo, face.anchors or None, recipe, SHADED, should_stop=job.should_stop)
            if fitted.result.stopped:
                raise Cancelled
            runs.append(Run(f"{_RUNS[recipe]} ({recipe})", fitted.result, fitted.model))
        return photo, runs

    def show(outcome: tuple[Photo, list[Run]]) -> None:
        dialog = SideBySide(session, outcome[0], truth, outcome[1], _LIGHT_STAGE, window)
        dialog.setWindowTitle(f"The Paper's Figure 1. The model {_MODEL_NOTE}")
        dialog.show()

    session.jobs.run("Fitting without and with symmetry", work, show, key="figure 1")
