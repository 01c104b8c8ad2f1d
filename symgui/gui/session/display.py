"""The one value that every view draws: a result, a moment of its history, a running fit, or a preview."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from symgui.arrays import Array
from symgui.project.document import Face, Verdict

if TYPE_CHECKING:
    from symgui.analysis.assessment import Assessment
    from symgui.fitting.result import FitResult, Progress
    from symgui.gui.session.jobs import Job
    from symgui.gui.session.session import Session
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

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.result: FitResult | None = None
        """The current face's, or the one given to `show_result`. None if it was made with another model."""
        self.position: int | None = None
        """The index into `history` that is shown. None follows its end."""
        self.assessment: Assessment | None = None
        self.texture: Array | None = None
        """The photo's own albedo over the model's UVs, recovered from `result`."""
        self._live: Sequence[Progress] | None = None
        self._preview: Parameters | None = None
        self._guest: FitResult | None = None
        self._own: FitResult | None = None
        self._place: object = None
        self._scene: Scene | None = None

    @property
    def history(self) -> Sequence[Progress]:
        """Of the running fit, with the stages that it kept, or else of `result`."""
        if self._live is not None:
            return self._live
        return self.result.history if self.result else ()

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
        from symgui.render.scene import Scene

        model, parameters, last = self._session.model, self.parameters, self._scene
        if model is None or parameters is None:
            self._scene = None
        elif last is None or last.parameters is not parameters or last.model is not model:
            self._scene = Scene(model, parameters, like=last)
        return self._scene

    def seek(self, position: int | None) -> None:
        at_end = position is None or position >= len(self.history) - 1
        self.position = None if at_end or position is None else max(position, 0)
        self._preview = None
        self.changed.emit()

    def preview(self, parameters: Parameters | None) -> None:
        """Show values that no fit gave, until None, a seek, a fit or another face."""
        self._preview = parameters
        self.changed.emit()

    def show_result(self, result: FitResult | None) -> None:
        """Show another result of this face, such as a kept run, until None, a fit or another face."""
        self._guest = result
        self.refresh()

    def follow(self, history: Sequence[Progress] | None) -> None:
        """For the fit runner: show a fit as it runs. None goes back to the face's result."""
        if self._live is None or history is None or len(history) < len(self._live):
            self.position = self._preview = None
        self._live, self._guest = history, None
        if not self.refresh():
            self.history_changed.emit()
            self.changed.emit()

    def refresh(self) -> bool:
        """For the session: catch up with its face, photo and model. True if the signals were sent."""
        session, model = self._session, self._session.model
        place = (session.face_ref, session.photo, model)
        fit = session.entry.current_fit(session.face) if session.entry and model and session.photo else None
        own = fit.result if fit else None
        moved = place != self._place
        if moved or own is not self._own:
            self._guest = None
        self._place, self._own = place, own
        result = self._guest or own
        if result and model and session.photo and not result.suits(model, session.photo):
            result = None
        if result is self.result and not moved:
            return False
        self.result = result
        self.position = self._preview = self.assessment = self.texture = None
        for signal in (self.result_changed, self.history_changed, self.changed, self.assessed, self.textured):
            signal.emit()
        self.examine()
        return True

    def examine(self) -> None:
        """Work out whatever is missing of `assessment` and `texture`, once no fit needs the processor."""
        session, result = self._session, self.result
        model, photo = session.model, session.photo
        session.jobs.cancel("examine")
        if not (result and model and photo) or session.fitting.running or self.texture is not None:
            return
        assessed = self.assessment is not None

        def work(job: Job) -> Array:
            from symgui.analysis.assessment import assess

            if not assessed:
                job.send(assess(model, photo, result))
            job.check()
            from symgui.appearance.texture import recover_texture

            return recover_texture(model, photo, result.parameters, excluded=result.inputs.excluded)

        session.jobs.run("", work, self._take_texture, on_item=self._take_assessment, key="examine")

    def record_verdict(self) -> None:
        """Put what is known of `result` on the face, if it is the face's own or has just become so."""
        if (assessment := self.assessment) is None:
            return
        verdict = Verdict(float(assessment.l1), tuple(assessment.doubts))

        def judged(face: Face) -> Face:
            return replace(face, verdict=verdict) if face.result is self.result else face

        self._session.record_face(judged)
        self.assessed.emit()

    def _take_assessment(self, assessment: Assessment) -> None:
        self.assessment = assessment
        self.record_verdict()

    def _take_texture(self, texture: Array) -> None:
        self.texture = texture
        self.textured.emit()
