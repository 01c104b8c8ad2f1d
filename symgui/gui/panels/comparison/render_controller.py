"""Keeps a drawing of the displayed parameters up to date, off the GUI thread."""

from contextlib import suppress
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from symgui.analysis.evidence import Evidence, gather_evidence
from symgui.errors import InputError
from symgui.fitting.request import FitRequest
from symgui.gui.panels.comparison.layers import LAYERS, Moment
from symgui.gui.session.session import Session
from symgui.gui.timers import Later
from symgui.gui.view3d.reconstruction import Frame, draw_frame
from symgui.gui.widgets.photo_view import Overlay
from symgui.gui.widgets.viewport import Projection
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.runtime.one_core import one_core

_DRAFT_PIXELS, _SHARP_PIXELS = 220, 1600
"""The most that the face takes across, while it moves and once it rests."""
_KEPT_DRAFTS = 90
"""About one fit's iterations, at up to a megabyte each, so that scrubbing back draws nothing again."""
_REST_MS = 300


@dataclass(frozen=True, eq=False)
class _Order:
    inputs: FitRequest
    scene: Scene
    layers: tuple[str, ...]
    projection: Projection


@dataclass(frozen=True, eq=False)
class _Drawing:
    order: _Order
    frame: Frame
    evidence: Evidence | None
    overlays: tuple[Overlay, ...]


@dataclass(frozen=True, eq=False)
class _Draft:
    """What is kept of a drawing. Its scene and its evidence would be ten times as large."""

    frame: Frame
    overlays: tuple[Overlay, ...] = ()
    overlays_for: object = None


class RenderController(QObject):
    """The drawing in hand is finished before the newest order is taken, so scrubbing never starves."""

    drawn = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._drawing: _Drawing | None = None
        self._drafts: dict[Parameters, _Draft] = {}
        self._wanted: _Order | None = None
        self._rest = Later(self, self._sharpen, _REST_MS)
        session.playback.drawing.append(lambda: self.busy)
        session.display.result_changed.connect(self._forget_drafts)

    @property
    def frame(self) -> Frame | None:
        return self._drawing.frame if self._drawing else None

    @property
    def overlays(self) -> tuple[Overlay, ...]:
        return self._drawing.overlays if self._drawing else ()

    @property
    def busy(self) -> bool:
        return self._session.jobs.is_busy(self)

    def order(self, layers: tuple[str, ...], projection: Projection) -> None:
        """Draw what the session now displays, with these layers for a view of this projection."""
        inputs, scene = self._inputs(), self._session.display.scene
        self._wanted = _Order(inputs, scene, layers, projection) if inputs and scene else None
        self._rest.stop()
        if self._drawing and not self._suits(self._drawing):
            self._drawing, self._drafts = None, {}
            self.drawn.emit()
        if order := self._wanted:
            self._session.jobs.run(
                "", lambda _: _draw(order, self._drawing, self._drafts), self._show, key=self, patient=True
            )

    def _forget_drafts(self) -> None:
        self._drafts = {}

    def _inputs(self) -> FitRequest | None:
        """Those of the fit on show, which may be older than the document's."""
        request, display = self._session.fitting.plan.request(), self._session.display
        if request is None or (result := display.result) is None or display.history is not result.history:
            return request
        return replace(request, inputs=result.inputs)

    def _suits(self, drawing: _Drawing) -> bool:
        made, wanted = drawing.order.inputs, self._wanted
        return wanted is not None and made.photo is wanted.inputs.photo and made.model is wanted.inputs.model

    def _show(self, drawing: _Drawing) -> None:
        if self._suits(drawing):
            self._drawing = drawing
            self.drawn.emit()
            self._rest.debounce()

    def _sharpen(self) -> None:
        if (drawing := self._drawing) is None or drawing.frame.sharp or self.busy:
            return
        scene, photo = drawing.order.scene, drawing.order.inputs.photo

        def show(frame: Frame) -> None:
            if self._drawing and self._drawing.frame is drawing.frame:
                self._drawing = replace(self._drawing, frame=replace(frame, sharp=True))
                self.drawn.emit()

        self._session.jobs.run(
            "", lambda _: draw_frame(scene, photo, _SHARP_PIXELS), show, key=(self, "sharp")
        )


@one_core()
def _draw(order: _Order, earlier: _Drawing | None, drafts: dict[Parameters, _Draft]) -> _Drawing:
    parameters = order.scene.parameters
    draft = drafts.pop(parameters, None) or _Draft(draw_frame(order.scene, order.inputs.photo, _DRAFT_PIXELS))
    frame = earlier.frame if earlier and earlier.frame.parameters is parameters else draft.frame.unpainted()
    evidence, overlays = None, draft.overlays
    # The anchors may be edited past use while a fit runs; the pictures can do without them.
    with suppress(InputError):
        evidence = _evidence(order, earlier) if order.layers else None
    if evidence is None:
        overlays = ()
    elif (overlays_for := (order.inputs, order.layers, order.projection)) != draft.overlays_for:
        overlays = tuple(
            LAYERS[name].make(Moment(frame, evidence, order.projection)) for name in order.layers
        )
        draft = _Draft(draft.frame, overlays, overlays_for)
    drafts[parameters] = draft
    if len(drafts) > _KEPT_DRAFTS:
        del drafts[next(iter(drafts))]
    return _Drawing(order, frame, evidence, overlays)


def _evidence(order: _Order, earlier: _Drawing | None) -> Evidence:
    if earlier is None or earlier.evidence is None or earlier.order.inputs != order.inputs:
        return gather_evidence(order.inputs, order.scene.parameters)
    return earlier.evidence if earlier.order.scene is order.scene else earlier.evidence.at(order.scene)
