"""The model's mean face with a scheme's points on it."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from PySide6.QtGui import QColor, QPainter, QPen

from symgui.annotation.places import own_vertices
from symgui.gui import theme
from symgui.gui.view3d.head_view import HeadView
from symgui.gui.view3d.marks import Marks
from symgui.gui.widgets.strokes import draw_segments
from symgui.gui.widgets.viewport import Projection
from symgui.landmarks.scheme import Scheme
from symgui.mesh.surface import SurfacePoints
from symgui.model.anchor_sites import AnchorSites
from symgui.model.morphable import MorphableModel
from symgui.render.orbit import Orbit, head_bounds
from symgui.render.scene import Scene

_FACE_FILL = 0.85
_FEW_POINTS = 25


class _Joins(Marks):
    """A line from each even one of the points to the next."""

    def paint(self, painter: QPainter, projection: Projection, scene: Scene) -> None:
        assert isinstance(self.points, SurfacePoints)
        ends = projection.to_widget(self.points.of(scene.pixels))
        painter.setPen(QPen(QColor(self.colour), 1.5))
        draw_segments(painter, ends[::2], ends[1::2])


class GuideFace(HeadView):
    def __init__(self, with_lines: bool = False) -> None:
        super().__init__()
        self.with_lines = with_lines
        self.setAccessibleName("Guide face")
        self.setToolTip("Drag to turn the face, and use the wheel to zoom")
        self._model: MorphableModel | None = None
        self._shown: tuple[object, Collection[str]] | None = None
        self._names: list[str] = []
        self._points: SurfacePoints | None = None

    def show_points(
        self, model: MorphableModel, scheme: Scheme, names: Sequence[str], lit: Collection[str]
    ) -> None:
        """The `lit` points stand out. Those that the model has no place for are left out."""
        if model is not self._model:
            self._model = model
            self.show_face(model)
        subject = (model, scheme, tuple(names))
        if (subject, lit) == self._shown:
            return
        if not self._shown or subject != self._shown[0]:
            own = own_vertices(model, {name: replace(at, fitted=True) for name, at in scheme.places.items()})
            self._names = [name for name in names if name in own or name in model.anchor_names]
            self._points = AnchorSites(model, self._names, own, ()).points if self._names else None
            if (home := _close_up(model, self._points)) != self.home or not self._shown:
                self.home = home
                self.set_orbit(home)
        self._shown = subject, lit
        if (points := self._points) is None:
            self.set_marks([])
            return
        rows = {name: row for row, name in enumerate(self._names)}
        lines = (line for line in scheme.all_lines if self.with_lines)
        ends = [
            rows[name] for line in lines for pair in pairwise(line) if rows.keys() >= {*pair} for name in pair
        ]
        radius = 3 if len(rows) <= _FEW_POINTS else 1.5
        marks = [Marks(points, theme.colour("proposed"), radius)]
        if ends:
            marks.insert(0, _Joins(points[ends], theme.colour("proposed")))
        if chosen := [rows[name] for name in lit if name in rows]:
            marks.append(Marks(points[chosen], theme.colour("selected"), 5))
        self.set_marks(marks)

    def clear(self) -> None:
        self._model = self._shown = None
        super().clear()

    def name_near(self, vertex: int) -> str | None:
        if self._model is None or self._points is None:
            return None
        mean = self._model.shape.mean
        return self._names[int(np.linalg.norm(self._points.of(mean) - mean[vertex], axis=1).argmin())]


def _close_up(model: MorphableModel, points: SurfacePoints | None) -> Orbit:
    """Of the face, and of any points beyond it."""
    pivot, head_height = head_bounds(model)
    heights = model.shape.mean[model.face_mask, 1]
    if points is not None:
        heights = np.append(heights, points.of(model.shape.mean)[:, 1])
    middle = float(heights.max() + heights.min()) / 2
    return Orbit(zoom=_FACE_FILL * head_height / float(np.ptp(heights)), pan=(0, middle - pivot[1]))
