"""What the mouse does to the pairs. The same tools serve the 3D face and the photo."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.gui import theme
from symgui.gui.session.session import Session
from symgui.gui.view3d.marks import Marks
from symgui.gui.widgets.photo_view import Pointer, Tool
from symgui.gui.widgets.viewport import Projection
from symgui.model.pairs import Pairs
from symgui.project import pair_edits
from symgui.project.vertex_picking import vertex_at, vertices_along, vertices_inside
from symgui.render.scene import Scene

_DOT_REACH = 2.5
"""Screen pixels within which a click means an existing dot."""
_LASSO_STEP = 3


def set_pairs(session: Session, title: str, pairs: Pairs | None, merge: object = None) -> None:
    """An undoable edit; None is the model's default. Selected pairs that remain stay selected."""
    before = session.pairs
    if before is None or pairs == before:
        return
    selected = {before.left[index] for index in selected_pairs(session)}
    session.edit(title, lambda document: replace(document, pairs=pairs), merge)
    if selected and (after := session.pairs) is not None and len(after) != len(before):
        session.view.selected_pairs = frozenset(i for i, left in enumerate(after.left) if left in selected)


def selected_pairs(session: Session) -> list[int]:
    """An undo may have taken some of the selected pairs away."""
    count = len(session.pairs or ())
    return sorted(index for index in session.view.selected_pairs if index < count)


class PairTool(Tool):
    """Acts on the face, and leaves a drag that starts beside it to turn or pan the view."""

    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, session: Session, scene: Callable[[], Scene | None]) -> None:
        self._session, self._scene = session, scene
        self._pointer: Pointer | None = None

    def hover(self, pointer: Pointer | None) -> None:
        self._pointer, scene = pointer, self._scene()
        self._session.view.hovered_vertex = vertex_at(scene, pointer.position) if pointer and scene else None

    def press(self, pointer: Pointer) -> bool:
        scene, pairs = self._scene(), self._session.pairs
        if scene is None or pairs is None:
            self._session.say("Fit this photo first, or pick the pairs on the 3D face.")
            return False
        vertex = vertex_at(scene, pointer.position)
        if vertex is None:
            return False
        self._pointer = pointer
        try:
            self.begin(scene, pairs, vertex, pointer)
        except InputError as error:
            self._session.say(str(error))
        return True

    def begin(self, scene: Scene, pairs: Pairs, vertex: int, pointer: Pointer) -> None:
        raise NotImplementedError


class Pick(PairTool):
    def begin(self, scene: Scene, pairs: Pairs, vertex: int, pointer: Pointer) -> None:
        near = vertices_along(scene, pointer.position, pointer.position, _DOT_REACH / pointer.zoom)
        existing = [
            *pair_edits.pairs_touching(pairs, np.array([vertex])),
            *pair_edits.pairs_touching(pairs, near),
        ]
        view = self._session.view
        if existing:
            adding = pointer.modifiers & Qt.KeyboardModifier.ControlModifier
            view.selected_pairs = (view.selected_pairs if adding else frozenset()) ^ {int(existing[0])}
        elif pair_edits.on_midline(scene.model, vertex):
            raise InputError(pair_edits.MIDLINE_REASON)
        else:
            more = pair_edits.with_vertices(scene.model, pairs, np.array([vertex]))
            if len(more) == len(pairs):
                raise InputError("That point's mirror partner belongs to another pair already.")
            set_pairs(self._session, "Add a pair", more)
            view.selected_pairs = frozenset({len(pairs)})


class Partner(PairTool):
    def begin(self, scene: Scene, pairs: Pairs, vertex: int, pointer: Pointer) -> None:
        selected = selected_pairs(self._session)
        if len(selected) != 1:
            raise InputError("Select one pair first, then click where one of its ends belongs.")
        set_pairs(
            self._session, "Move a partner", pair_edits.with_partner(scene.model, pairs, selected[0], vertex)
        )


class Brush(PairTool):
    def begin(self, scene: Scene, pairs: Pairs, vertex: int, pointer: Pointer) -> None:
        self._session.end_gesture()
        self.drag(pointer)

    def drag(self, pointer: Pointer) -> None:
        scene, pairs, start = self._scene(), self._session.pairs, self._pointer or pointer
        self.hover(pointer)
        if scene and pairs is not None:
            self.stroke(
                scene, pairs, vertices_along(scene, start.position, pointer.position, self._radius(scene))
            )

    def release(self, pointer: Pointer) -> None:
        self._session.end_gesture()

    def stroke(self, scene: Scene, pairs: Pairs, vertices: Array) -> None:
        set_pairs(self._session, "Brush pairs", pair_edits.with_vertices(scene.model, pairs, vertices), self)

    def paint(self, painter: QPainter, projection: Projection) -> None:
        if not (self._pointer and (scene := self._scene())):
            return
        rings = [(self._pointer.position, Qt.PenStyle.SolidLine)]
        vertex = self._session.view.hovered_vertex
        if vertex is not None and scene.visible[partner := scene.model.mirror[vertex]]:
            rings.append((scene.pixels[partner], Qt.PenStyle.DashLine))
        radius = self._radius(scene) * projection.zoom
        for centre, style in rings:
            for pen in _outlined_pens(style):
                painter.setPen(pen)
                painter.drawEllipse(QPointF(*projection.to_widget(centre).tolist()), radius, radius)

    def _radius(self, scene: Scene) -> float:
        return self._session.view.brush_radius * scene.parameters.camera.scale


class Erase(Brush):
    def stroke(self, scene: Scene, pairs: Pairs, vertices: Array) -> None:
        set_pairs(self._session, "Erase pairs", pair_edits.without_vertices(pairs, vertices), self)


class Lasso(PairTool):
    """Unlike the others it may start beside the face, since a loop is drawn around things."""

    _outline: tuple[Array, ...] = ()

    def press(self, pointer: Pointer) -> bool:
        if self._scene() is None:
            return super().press(pointer)
        self._outline = (pointer.position,)
        return True

    def drag(self, pointer: Pointer) -> None:
        if np.abs(pointer.position - self._outline[-1]).max() * pointer.zoom >= _LASSO_STEP:
            self._outline += (pointer.position,)

    def release(self, pointer: Pointer) -> None:
        outline, self._outline = np.array([*self._outline, pointer.position]), ()
        scene, pairs = self._scene(), self._session.pairs
        if scene is None or pairs is None:
            return
        vertices = vertices_inside(scene, outline)
        if pointer.modifiers & Qt.KeyboardModifier.ControlModifier:
            set_pairs(self._session, "Erase pairs", pair_edits.without_vertices(pairs, vertices))
        else:
            set_pairs(self._session, "Lasso pairs", pair_edits.with_vertices(scene.model, pairs, vertices))

    def paint(self, painter: QPainter, projection: Projection) -> None:
        if self._outline:
            corners = projection.to_widget(np.array(self._outline)).tolist()
            for pen in _outlined_pens(Qt.PenStyle.DashLine):
                painter.setPen(pen)
                painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in corners]))


TOOLS: dict[str, type[PairTool]] = {
    "pick": Pick,
    "brush": Brush,
    "lasso": Lasso,
    "erase": Erase,
    "partner": Partner,
}


def pair_marks(session: Session, scale: float) -> list[Marks]:
    """The dots of the pairs, the selection and the preview, at `scale` screen pixels a millimetre."""
    pairs, model, view = session.pairs, session.model, session.view
    if pairs is None or model is None:
        return []
    left, right = np.array(pairs.left, dtype=int), np.array(pairs.right, dtype=int)
    radius = float(np.clip(scale * (0.9 if len(pairs) < 1000 else 0.45), 0.5, 4))
    radius = max(radius, 3) if len(pairs) < 50 else radius
    selected = selected_pairs(session)
    marks = [
        Marks(left, theme.colour("left"), radius),
        Marks(right, theme.colour("right"), radius),
        Marks(
            np.r_[left[selected], right[selected]],
            theme.colour("selected"),
            radius + 2 * (len(selected) < 50),
            through=True,
        ),
    ]
    if (vertex := view.hovered_vertex) is not None and vertex < model.vertex_count:
        if not pair_edits.on_midline(model, vertex):
            marks.append(Marks(np.array([vertex, model.mirror[vertex]]), "white", 3.5))
        elif view.pair_tool in ("pick", "partner"):
            marks.append(Marks(np.array([vertex]), theme.colour("error"), 3.5, ("midline: no partner",)))
    return marks


def _outlined_pens(style: Qt.PenStyle) -> tuple[QPen, QPen]:
    return QPen(QColor(0, 0, 0, 160), 3), QPen(QColor("white"), 1.3, style)
