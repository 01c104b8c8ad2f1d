"""The true errors at each iteration of the result on show."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QObject, Signal

from symgui.analysis.truth import Truth
from symgui.arrays import Array
from symgui.fitting.result import Progress
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.truth.errors import errors_along


class TrueErrors(QObject):
    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.history: Sequence[Progress] = ()
        self._truth = Truth()
        self.curves: dict[str, Array] = {}
        """By measure, a value for each row of `history`. Empty until they are worked out."""

    def follow(self) -> None:
        """Scoring the shapes takes a second or two, so it waits for the fit to end."""
        session, display = self._session, self._session.display
        model, history = session.model, display.history
        truth = session.truth if display.result and history is display.result.history else Truth()
        if self.history is history and self._truth == truth:
            return
        self.history, self._truth, self.curves = history, truth, {}
        session.jobs.cancel("true errors")
        if not (truth and model and history):
            return

        def work(job: Job) -> dict[str, Array]:
            rows = list(errors_along(model, (step.parameters for step in job.each(history)), truth))
            return {name: np.array([row[name] for row in rows]) for name in rows[0]}

        session.jobs.run("", work, self._take, key="true errors")

    def _take(self, curves: dict[str, Array]) -> None:
        self.curves = curves
        self.changed.emit()
