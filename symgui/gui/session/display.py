"""The one value that every view draws: a result, a moment of its history, a running fit, or a preview."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from symgui.arrays import Array
from symgui.gui.session import lazy
from symgui.gui.session.fitting import Fitting
from symgui.gui.session.jobs import Job, Jobs
from symgui.gui.session.models import Models
from symgui.gui.session.people import People
from symgui.gui.session.selection import Selection
from symgui.gui.session.store import Store
from symgui.project.document import Face, FaceRef, Verdict

if TYPE_CHECKING:
    from symgui.analysis.assessment import Assessment
    from symgui.analysis.head import Head
    from symgui.analysis.uncertainty import Uncertainty
    from symgui.fitting.recipe import Recipe
    from symgui.fitting.result import FitResult, Progress
    from symgui.render.hair import Hair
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
    estimated = Signal()
    """`uncertainty` and `shape_known` have arrived, or have been withdrawn."""

    jumped = Signal()
    """Something other than the playback has chosen what is shown."""

    def __init__(
        self, store: Store, selection: Selection, people: People, models: Models, fitting: Fitting, jobs: Jobs
    ) -> None:
        super().__init__()
        self._selection, self._models, self._fitting, self._jobs = selection, models, fitting, jobs
        self._store, self._people = store, people
        self.result: FitResult | None = None
        """The current face's, or the one given to `show_result`. None if it was made with another model."""
        self.position: int | None = None
        """The index into `history` that is shown. None follows its end."""
        self.head: Head | None = None
        """`result` among the views that it was fitted with. None until their photos have been read."""
        self.assessment: Assessment | None = None
        self.texture: Array | None = None
        """The photos' own albedo over the model's UVs, recovered from `head`."""
        self.bare = False
        """Whether the user has taken the hair and headwear off, here and in exports."""
        self._hair: Hair | None = None
        self.uncertainty: Uncertainty | None = None
        self.shape_known: Array | None = None
        """(V,) from 0 where the shape is only the prior's to 1."""
        self._live: list[Progress] | None = None
        self._preview: Parameters | None = None
        self._guest: FitResult | None = None
        self._own: FitResult | None = None
        self._place: object = None
        self._scene: Scene | None = None
        self._examined = False
        selection.face_changed.connect(self._refresh)
        people.changed.connect(lambda: self._refresh() if selection.photo else None)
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
        self._examined = False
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
        head, is_same = self._head_with(result), result is self.result and not moved
        if is_same and head is self.head:
            return
        another_view = moved and head is not None and head is self.head and self._live is None
        self.result, self.head = result, head
        self.assessment, self.texture, self._hair, self._examined = None, None, None, False
        self._jobs.cancel("examine")
        self._take_uncertainty(None, None)
        if is_same:
            self.assessed.emit()
            self.textured.emit()
            self._examine()
            return
        if moved:
            self._live = self._fitting.history
        if another_view:  # It has the same rows, so the timeline and the playback keep their place.
            self._preview = None
        elif moved or self._live is None:  # The result of the fit on show does not interrupt its playback.
            self._jump(None)
        for signal in (self.result_changed, self.history_changed, self.changed, self.assessed, self.textured):
            signal.emit()
        self._examine()

    def _head_with(self, result: FitResult | None) -> Head | None:
        """The one in hand if it has the same views, since it holds their texture."""
        model, people, last = self._models.model, self._people, self.head
        if result is None or model is None:
            return None
        results = people.fitted_with(result)
        if people.loading and not all(people.photo(ref.photo) for ref in results):
            return None
        head = lazy.head_of(model, self._store.document, results, people.photo)
        if last and last.model is model and [fit[:2] for fit in last.fits] == [fit[:2] for fit in head.fits]:
            return last
        return head if result in head.results else None

    def _examine(self) -> None:
        """Work out all that describes `result`, and the other views' verdicts, once no fit is running."""
        result, head = self.result, self.head
        if not (result and head) or self._fitting.running or self._examined:
            return
        self._examined, views = True, self._people.fitted_with(result)

        def work(job: Job) -> None:
            job.send(partial(self._take_assessment, head.assessment(result)))
            job.check()
            job.send(partial(self._take_texture, head.texture, head.hair))
            job.check()
            job.send(partial(self._take_uncertainty, head.uncertainty(result), head.posterior.shape_known))
            for ref, other in job.each(views.items()):
                if other is not result and other in head.results:
                    job.send(partial(self._judge, ref, other, head.assessment(other)))

        self._jobs.run("", work, on_item=lambda take: take(), key="examine")

    @property
    def hair(self) -> Hair | None:
        """It arrives with `texture`."""
        return None if self.bare else self._hair

    def show_hair(self, shown: bool) -> None:
        self.bare = not shown
        self.textured.emit()

    def judge_again(self) -> None:
        """For when the results on show have become their faces' own."""
        if self.assessment:
            self._take_assessment(self.assessment)
        self._examined = False
        self._examine()

    def _judge(self, ref: FaceRef, result: FitResult, assessment: Assessment) -> None:
        verdict = Verdict(float(assessment.l1_visible), tuple(assessment.doubts))

        def judged(face: Face) -> Face:
            return replace(face, verdict=verdict) if face.result is result else face

        self._store.record(lambda document: document.with_face(ref, judged))

    def _take_assessment(self, assessment: Assessment) -> None:
        self.assessment = assessment
        if self.result and self._selection.face_ref:
            self._judge(self._selection.face_ref, self.result, assessment)
        self.assessed.emit()

    def _take_uncertainty(self, uncertainty: Uncertainty | None, shape_known: Array | None) -> None:
        if (uncertainty or self.uncertainty) is not None:
            self.uncertainty, self.shape_known = uncertainty, shape_known
            self.estimated.emit()

    def _take_texture(self, texture: Array, hair: Hair | None) -> None:
        if texture is not self.texture:
            self.texture, self._hair = texture, hair
            self.textured.emit()
