"""The one value that every view draws: a result, a moment of its history, a running fit, or a preview."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from symgui.arrays import Array
from symgui.gui.session import lazy
from symgui.gui.session.fitting import Fitting
from symgui.gui.session.jobs import Job, Jobs
from symgui.gui.session.models import Models
from symgui.gui.session.selection import Selection
from symgui.project.document import Face, Verdict

if TYPE_CHECKING:
    from symgui.analysis.assessment import Assessment
    from symgui.fitting.recipe import Recipe
    from symgui.fitting.result import FitResult, Progress
    from symgui.render.parameters import Parameters
    from symgui.render.scene import Scene


class Display(QObject):
    changed = Signal()
    """`parameters` or `position` has changed."""
    history_changed = Signal()
    """`history` has grown, or is another one."""
    result_changed = Signal()
    assessed = Signal()
    """`assessment` has arrived, or has been withdrawn."""
    textured = Signal()
    """`texture` has arrived, or has been withdrawn."""

    jumped = Signal()
    """Something other than the playback has chosen what is shown."""

    def __init__(self, selection: Selection, models: Models, fitting: Fitting, jobs: Jobs) -> None:
        super().__init__()
        self._selection, self._models, self._fitting, self._jobs = selection, models, fitting, jobs
        self.result: FitResult | None = None
        """The current face's, or the one given to `show_result`. None if it was made with another model."""
        self.position: int | None = None
        """The index into `history` that is shown. None follows its end."""
        self.assessment: Assessment | None = None
        self.texture: Array | None = None
        """The photo's own albedo over the model's UVs, recovered from `result`."""
        self._live: list[Progress] | None = None
        self._preview: Parameters | None = None
        self._guest: FitResult | None = None
        self._own: FitResult | None = None
        self._place: object = None
        self._scene: Scene | None = None
        self._examined: FitResult | None = None
        selection.face_changed.connect(self._refresh)
        models.changed.connect(self._refresh)
        fitting.started.connect(self._begin_fit)
        fitting.changed.connect(lambda: self.follow_fit() if fitting.state == "paused" else None)
        fitting.finished.connect(self.follow_fit)
        fitting.finished.connect(self._examine)

    @property
    def history(self) -> Sequence[Progress]:
        """Of the running fit, with the stages that it kept, or else of `result`."""
        if self._live is not None:
            return self._live
        return self.result.history if self.result else ()

    @property
    def recipe(self) -> Recipe:
        """The one behind `history`, which may be older than the document's."""
        return self._fitting.recipe if self._live is not None or self.result is None else self.result.recipe

    @property
    def step(self) -> Progress | None:
        """The iteration that is shown."""
        history = self.history
        return history[-1 if self.position is None else self.position] if history else None

    @property
    def is_final(self) -> bool:
        """`parameters` are `result`'s own, so that `assessment` and `texture` describe them."""
        return self.result is not None and self.parameters is self.result.parameters

    @property
    def parameters(self) -> Parameters | None:
        if self._preview:
            return self._preview
        if self.step and (self.position is not None or self._live is not None):
            return self.step.parameters
        return self.result.parameters if self.result else None

    @property
    def scene(self) -> Scene | None:
        """Of `parameters`. Views that draw this one scene share the work on its vertices and light."""
        model, parameters, last = self._models.model, self.parameters, self._scene
        if model is None or parameters is None:
            self._scene = None
        elif last is None or last.parameters is not parameters or last.model is not model:
            self._scene = lazy.Scene(model, parameters, like=last)
        return self._scene

    def show_row(self, row: int) -> None:
        """For the playback. The plots are redrawn when `history` grows, so it does only when it must."""
        self.position, self._preview = row, None
        if row >= len(self.history):
            self._live = self._fitting.history
            self.history_changed.emit()
        self.changed.emit()

    def seek(self, position: int | None) -> None:
        self._jump(None if position is None or position >= len(self.history) - 1 else max(position, 0))
        self.changed.emit()

    def preview(self, parameters: Parameters | None) -> None:
        """Show values that no fit gave, until None, a seek, a fit or another face."""
        self._jump(self.position, parameters)
        self.changed.emit()

    def show_result(self, result: FitResult | None) -> None:
        """Show another result of this face, such as a kept run, until None, a fit or another face."""
        self._guest = result
        self._refresh()

    def follow_fit(self) -> None:
        """Bring `history` up to where the running fit is, or over to its result."""
        live, step, shown = self._fitting.history, self.step, self.parameters
        if live == self._live:
            return
        self._live = live
        if self.position is not None and step not in self.history[self.position : self.position + 1]:
            self._jump(None)
        self.history_changed.emit()
        if self.position is None or self.parameters is not shown:
            self.changed.emit()

    def _jump(self, position: int | None, preview: Parameters | None = None) -> None:
        self.position, self._preview = position, preview
        self.jumped.emit()

    def _begin_fit(self) -> None:
        self._jobs.cancel("examine")
        self._examined = None
        self._jump(None)
        self.show_result(None)
        self.follow_fit()

    def _refresh(self) -> None:
        selection, model = self._selection, self._models.model
        entry, photo = selection.entry, selection.photo
        fit = entry.current_fit(selection.face) if entry and model and photo else None
        place, own = (selection.face_ref, photo, model), fit.result if fit else None
        moved = place != self._place
        if moved or own is not self._own:
            self._guest = None
        self._place, self._own = place, own
        result = self._guest or own
        if result and model and photo and not result.suits(model, photo):
            result = None
        if result is self.result and not moved:
            return
        self.result, self.assessment, self.texture, self._examined = result, None, None, None
        self._jobs.cancel("examine")
        if moved:
            self._live = self._fitting.history
        if moved or self._live is None:  # The result of the fit on show does not interrupt its playback.
            self._jump(None)
        for signal in (self.result_changed, self.history_changed, self.changed, self.assessed, self.textured):
            signal.emit()
        self._examine()

    def _examine(self) -> None:
        """Work out whatever is missing of `assessment` and `texture`, once no fit needs the processor."""
        result, model, photo = self.result, self._models.model, self._selection.photo
        done = self.texture is not None or self._examined is result
        if not (result and model and photo) or self._fitting.running or done:
            return
        self._examined, assessed = result, self.assessment is not None

        def work(job: Job) -> Array:
            if not assessed:
                job.send(lazy.assess(model, photo, result))
            job.check()
            return lazy.recover_texture(model, [lazy.View(photo, result.parameters, result.inputs.excluded)])

        self._jobs.run("", work, self._take_texture, on_item=self._take_assessment, key="examine")

    def record_verdict(self) -> None:
        """Put what is known of `result` on the face, if it is the face's own or has just become so."""
        if (assessment := self.assessment) is None:
            return
        verdict = Verdict(float(assessment.l1), tuple(assessment.doubts))

        def judged(face: Face) -> Face:
            return replace(face, verdict=verdict) if face.result is self.result else face

        self._selection.record_face(judged)
        self.assessed.emit()

    def _take_assessment(self, assessment: Assessment) -> None:
        self.assessment = assessment
        self.record_verdict()

    def _take_texture(self, texture: Array) -> None:
        self.texture = texture
        self.textured.emit()
