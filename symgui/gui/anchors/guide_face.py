"""The model's mean face with a scheme's points on it."""

from collections.abc import Mapping, Sequence

import numpy as np

from symgui.gui import theme
from symgui.gui.view3d.head_view import HeadView
from symgui.gui.view3d.marks import Marks
from symgui.mesh.surface import SurfacePoints
from symgui.model.anchor_sites import AnchorSites
from symgui.model.morphable import MorphableModel
from symgui.render.orbit import Orbit, head_bounds

_FACE_FILL = 0.85
_FEW_POINTS = 25


class GuideFace(HeadView):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Guide face")
        self.setToolTip("Drag to turn the face, and use the wheel to zoom")
        self._model: MorphableModel | None = None
        self._shown: object = None
        self._names: list[str] = []
        self._points: SurfacePoints | None = None

    def show_points(
        self, model: MorphableModel, names: Sequence[str], own_points: Mapping[str, int], lit: str | None
    ) -> None:
        """`lit` is the point that stands out. Points that the model has no place for are left out."""
        if model is not self._model:
            self._model, self.home = model, _close_up(model)
            self.set_orbit(self.home)
            self.show_face(model)
        if (shown := (model, tuple(names), dict(own_points), lit)) == self._shown:
            return
        places = {*model.anchor_names, *own_points}
        self._shown, self._names = shown, [name for name in names if name in places]
        self._points = points = (
            AnchorSites(model, self._names, own_points, ()).points if self._names else None
        )
        radius = 3 if len(self._names) <= _FEW_POINTS else 1.5
        marks = [] if points is None else [Marks(points, theme.colour("proposed"), radius)]
        if points is not None and lit in self._names:
            marks.append(Marks(points[[self._names.index(lit)]], theme.colour("selected"), 5))
        self.set_marks(marks)

    def clear(self) -> None:
        self._model = self._shown = None
        super().clear()

    def name_near(self, vertex: int) -> str | None:
        if self._model is None or self._points is None:
            return None
        mean = self._model.shape.mean
        return self._names[int(np.linalg.norm(self._points.of(mean) - mean[vertex], axis=1).argmin())]


def _close_up(model: MorphableModel) -> Orbit:
    pivot, head_height = head_bounds(model)
    heights = model.shape.mean[model.face_mask, 1]
    middle = float(heights.max() + heights.min()) / 2
    return Orbit(zoom=_FACE_FILL * head_height / float(np.ptp(heights)), pan=(0, middle - pivot[1]))
