"""Shows the latest frame of a head, and asks the renderer for the next."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from symgui.arrays import Array
from symgui.gui.timers import Later
from symgui.gui.view3d.frame import Frame, Shot, Viewpoint
from symgui.gui.view3d.layers import Layered
from symgui.gui.view3d.marks import Marks
from symgui.gui.view3d.renderer import Renderer, shared_renderer
from symgui.gui.widgets.photo_view import BACKDROP, Overlay, paint_overlays
from symgui.gui.widgets.viewport import Projection
from symgui.model.morphable import MorphableModel
from symgui.render.hair import Hair
from symgui.render.orbit import Orbit
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.render.surface import Look, mean_parameters

_STILL_AFTER_MS = 160


class HeadCanvas(QWidget):
    """While things change it shows quick frames, and when they rest, a finer one."""

    def __init__(self, parent: QWidget | None = None, renderer: Renderer | None = None) -> None:
        super().__init__(parent)
        self.orbit = Orbit()
        self.frame: Frame | None = None
        self.overlays: list[Overlay] = []
        self.placeholder = ""
        self.marked = False
        """Whether an overlay draws `Marks`, so that what is hidden is best worked out with each frame."""
        self._renderer = renderer or shared_renderer()
        self.scene: Scene | None = None
        self._look: Look = Layered()
        self._marks: Sequence[Marks] = ()
        self.drawing = self._outdated = self._unwanted = False
        self._still = Later(self, self._draw_still, _STILL_AFTER_MS)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(80, 80)
        self.setAccessibleName("3D head")

    @property
    def settled(self) -> bool:
        """Whether the finished picture of the present state is on show."""
        return not (self.drawing or self._outdated or self._still.isActive())

    @property
    def behind(self) -> bool:
        """Whether a change already waits for the frame that is being drawn."""
        return self.drawing and self._outdated

    def show_face(
        self,
        model: MorphableModel,
        parameters: Parameters | None = None,
        layer: str = "lit",
        texture: Array | None = None,
    ) -> None:
        """Show one of `layers.LAYERS` of a face, by default the model's mean."""
        self.show_look(model, parameters, Layered(layer, texture))

    def show_look(
        self, model: MorphableModel, parameters: Parameters | None, look: Look, hair: Hair | None = None
    ) -> None:
        earlier = self.frame.shot.scene if self.frame else None
        self.show_scene(Scene(model, parameters or mean_parameters(model), earlier, hair), look)

    def show_scene(self, scene: Scene | None, look: Look) -> None:
        """Views that share a scene share the work on it."""
        self.scene, self._look = scene, look
        self._redraw()

    def clear(self) -> None:
        self.scene, self.frame, self._look = None, None, Layered()
        self._outdated, self._unwanted = False, self.drawing
        self.update()

    def set_marks(self, marks: Sequence[Marks]) -> None:
        self._marks = marks
        self.update()

    def set_orbit(self, orbit: Orbit) -> None:
        self.orbit = orbit
        self._redraw()

    def viewpoint(self) -> Viewpoint:
        return self.orbit.around(self.scene) if self.scene else self.orbit

    def all_overlays(self) -> list[Overlay]:
        return self.overlays

    def paint_backdrop(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), BACKDROP)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_backdrop(painter)
            if self.frame is None:
                painter.setPen(Qt.GlobalColor.lightGray)
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.placeholder
                )
                return
            self.frame.paint(painter)
            projection = Projection(1.0, (0.0, 0.0), (self.width(), self.height()), self.devicePixelRatioF())
            for marks in self._marks if self.scene and self.scene.model is self.frame.seen.model else ():
                marks.paint(painter, projection, self.frame.seen)
            paint_overlays(painter, projection, self.all_overlays())

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()

    def _redraw(self) -> None:
        """Changes that come while a frame is being drawn collapse into one more frame."""
        self._outdated = self.scene is not None
        self._still.stop()
        if not self.drawing:
            self._draw(moving=True)

    def _draw_still(self) -> None:
        self._draw(moving=False)

    def _draw(self, moving: bool) -> None:
        if self.scene is None or not self.isVisible():
            return
        self.drawing, self._outdated = True, False
        shot = Shot(
            self.scene,
            self._look,
            self.viewpoint(),
            (self.width(), self.height()),
            self.devicePixelRatioF(),
            moving,
            self.marked or bool(self._marks),
        )
        self._renderer.draw(shot, self._receive)

    def _receive(self, frame: Frame | Exception) -> None:
        unwanted, self.drawing, self._unwanted = self._unwanted, False, False
        if isinstance(frame, Exception):
            raise frame
        if self._outdated:
            self._draw(moving=True)
        elif not (frame.finished or unwanted):
            self._still.start()
        if not unwanted:
            self.frame = frame
            self.update()
