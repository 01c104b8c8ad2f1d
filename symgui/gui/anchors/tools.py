"""What the mouse and the arrow keys do on the photo, in each mode."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from symgui.annotation.curves import evened, filled, to_be_clicked
from symgui.arrays import Array
from symgui.errors import InputError
from symgui.gui import theme
from symgui.gui.anchors.markers import draw_crosshair, draw_ring, draw_ruler, face_box
from symgui.gui.anchors.move import Move, set_anchors
from symgui.gui.anchors.scale import ask_for_length
from symgui.gui.anchors.state import BRUSHES, Annotation, Mode
from symgui.gui.widgets.photo_view import Pointer, Tool
from symgui.gui.widgets.viewport import Projection
from symgui.project import strokes
from symgui.project.anchor_edits import in_order, nearest, next_missing, place, within

_REACH = 10
_SLACK = 2
"""Screen pixels: how near a click must be to take an anchor, and how far it may slip before it is a drag."""
_AIM_STEP = 3
_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


class AnchorTool(Tool):
    def __init__(self, annotation: Annotation) -> None:
        self.annotation = annotation

    @property
    def takes_return(self) -> bool:
        """Otherwise that key checks the photo and moves on."""
        return False

    def nudge(self, step: Array, projection: Projection) -> None:
        """An arrow key: `step` (2,) is 1, 10 or 0.1 long."""

    def confirm(self) -> None:
        """The Return key."""


class AdjustTool(AnchorTool):
    """Drag an anchor or the selection, or a box round several. A click on another face goes to it."""

    def __init__(self, annotation: Annotation) -> None:
        super().__init__(annotation)
        self._from = self._to = np.zeros(2)
        self._taken: str | None = None
        self._move: Move | None = None
        self._kept: list[str] = []
        self._boxing = False

    def hover(self, pointer: Pointer | None) -> None:
        name = self._under(pointer) if pointer else None
        self.cursor = Qt.CursorShape.PointingHandCursor if name else Qt.CursorShape.ArrowCursor
        if name != self.annotation.hovered:
            self.annotation.hovered = name
            self.annotation.changed.emit()

    def press(self, pointer: Pointer) -> bool:
        annotation, adding = self.annotation, bool(pointer.modifiers & _ADDING)
        self._from, self._taken = pointer.position, self._under(pointer)
        self._kept = annotation.selected if adding else []
        if self._taken is None:
            annotation.select(*self._kept)
        elif adding:
            annotation.select(*{*annotation.selected} ^ {self._taken})
        elif self._taken not in annotation.selected:
            annotation.select(self._taken)
        return True

    def drag(self, pointer: Pointer) -> None:
        annotation, offset = self.annotation, pointer.position - self._from
        if not (self._move or self._boxing) and np.linalg.norm(offset) * pointer.zoom < _SLACK:
            return
        if self._taken is None:
            self._boxing, self._to = True, pointer.position
            annotation.select(*self._kept, *within(annotation.anchors, self._from, self._to))
        elif annotation.selected:
            if self._move is None:
                annotation.session.end_gesture()
                self._move = Move(annotation, annotation.selected, merge=self)
                annotation.dragging, annotation.hovered = True, self._taken
                self.cursor = Qt.CursorShape.BlankCursor  # It would cover the very spot that is sought.
            self._move.to(offset)

    def release(self, pointer: Pointer) -> None:
        annotation, clicked = self.annotation, not (self._move or self._boxing or pointer.modifiers & _ADDING)
        self._move, self._boxing, annotation.dragging = None, False, False
        annotation.session.end_gesture()
        self.hover(pointer)  # Before the view moves to another face, and from under the pointer.
        if clicked and self._taken:
            annotation.select(self._taken)
        elif clicked:
            self._go_to_face_at(pointer.position)
        annotation.changed.emit()

    def nudge(self, step: Array, projection: Projection) -> None:
        if selected := self.annotation.selected:
            self.annotation.hovered = None
            Move(self.annotation, selected, merge="nudge").to(step)

    def paint(self, painter: QPainter, projection: Projection) -> None:
        if self._boxing:
            colour = theme.colour("selected")
            painter.setPen(QPen(colour, 1, Qt.PenStyle.DashLine))
            colour.setAlpha(30)
            painter.setBrush(colour)
            painter.drawRect(QRectF(*(QPointF(*projection.to_widget(at)) for at in (self._from, self._to))))

    def _under(self, pointer: Pointer) -> str | None:
        annotation = self.annotation
        return nearest(annotation.anchors, pointer.position, _REACH / pointer.zoom, annotation.selected)

    def _go_to_face_at(self, position: Array) -> None:
        session = self.annotation.session
        faces = session.entry.faces if session.entry else ()
        hit = [
            i for i, face in enumerate(faces) if face.anchors and face_box(face.anchors).contains(*position)
        ]
        if session.face_index in hit:
            session.view.group_on_show = False
        elif hit:
            session.select(session.path, hit[0])


class AimingTool(AnchorTool):
    """Puts a point where the button is let go, so that a press can be corrected in the loupe."""

    cursor = Qt.CursorShape.CrossCursor

    def put(self, position: Array) -> None:
        raise NotImplementedError

    def suggestion(self) -> Array | None:
        return None

    @property
    def target(self) -> Array | None:
        """Where Return would put the point."""
        return self.annotation.aim if self.annotation.aiming_by_keys else self.suggestion()

    @property
    def takes_return(self) -> bool:
        return self.target is not None

    def hover(self, pointer: Pointer | None) -> None:
        self.annotation.aim, self.annotation.aiming_by_keys = pointer.position if pointer else None, False

    def press(self, pointer: Pointer) -> bool:
        return True

    def drag(self, pointer: Pointer) -> None:
        self.hover(pointer)

    def release(self, pointer: Pointer) -> None:
        self.put(pointer.position)

    def nudge(self, step: Array, projection: Projection) -> None:
        middle = projection.to_photo(np.divide(projection.size, 2))
        start = middle if self.target is None else self.target
        self.annotation.aim, self.annotation.aiming_by_keys = start + step * _AIM_STEP / projection.zoom, True
        self.annotation.changed.emit()

    def confirm(self) -> None:
        if self.target is not None:
            self.put(self.target)

    def paint(self, painter: QPainter, projection: Projection) -> None:
        if (suggested := self.suggestion()) is not None:
            draw_ring(painter, projection.to_widget(suggested), 10, theme.colour("selected"), dashed=True)
        if self.annotation.aiming_by_keys and self.annotation.aim is not None:
            draw_crosshair(painter, projection.to_widget(self.annotation.aim))


class ThreeClickTool(AimingTool):
    def put(self, position: Array) -> None:
        annotation = self.annotation
        annotation.clicks.append(position)
        if len(annotation.clicks) == 3:
            clicks, annotation.clicks = np.array(annotation.clicks), []
            try:
                anchors = annotation.fitter.from_three_clicks(
                    clicks, annotation.session.document.scheme_names, annotation.session.photo
                )
            except InputError as error:
                annotation.session.report(InputError(f"Three clicks: {error}"))
            else:
                anchors = evened(anchors, annotation.curves)
                annotation.session.edit_face(
                    "Three clicks",
                    lambda face: replace(face, anchors=anchors, confidence=None, checked=False),
                )
                annotation.set_mode("adjust")
        annotation.changed.emit()

    def paint(self, painter: QPainter, projection: Projection) -> None:
        super().paint(painter, projection)
        for click in self.annotation.clicks:
            draw_ring(painter, projection.to_widget(click), 5, theme.colour("placed"))


class PointByPointTool(AimingTool):
    def suggestion(self) -> Array | None:
        review = self.annotation.review()
        return review.expected.get(self.annotation.wanted or "") if review else None

    def put(self, position: Array) -> None:
        annotation, name, names = self.annotation, self.annotation.wanted, self.annotation.names
        if name is None:
            return
        again = name in annotation.anchors
        anchors = in_order(filled(place(annotation.anchors, name, position, names), annotation.curves), names)
        clicked = to_be_clicked(anchors, annotation.curves, names)
        unseen: frozenset[str] = frozenset()
        # The review is a click behind, and this click may be the one that shows the head to be side-on.
        if annotation.review():
            with suppress(InputError):
                unseen = annotation.fitter.unseen(annotation.fitter.fit(anchors), names)
        to_ask = [other for other in clicked if other == name or other not in unseen]
        if set(to_ask) <= anchors.keys() < set(names):  # Nobody can click the rest, which are out of sight.
            anchors = annotation.fitter.complete(anchors, names)
        set_anchors(annotation, "Place anchor", anchors)
        following = names[names.index(name) + 1 :] if again else ()
        annotation.wanted = following[0] if following else next_missing(annotation.anchors, to_ask, name)
        annotation.aiming_by_keys = annotation.aiming_by_keys and self.suggestion() is None
        if annotation.wanted is None:
            annotation.set_mode("adjust")
            annotation.session.say("Every point of the scheme is placed.")
        annotation.changed.emit()


class RulerTool(AimingTool):
    def put(self, position: Array) -> None:
        annotation = self.annotation
        annotation.clicks.append(position)
        annotation.changed.emit()
        if len(annotation.clicks) == 2:
            ask_for_length(annotation.session, float(np.linalg.norm(annotation.clicks[0] - position)))
            annotation.set_mode("point by point" if annotation.is_to_be_placed else "adjust")

    def paint(self, painter: QPainter, projection: Projection) -> None:
        super().paint(painter, projection)
        if clicks := self.annotation.clicks:
            end = clicks[-1] if clicks[1:] or self.annotation.aim is None else self.annotation.aim
            draw_ruler(painter, *projection.to_widget(np.array([clicks[0], end])))


class BrushTool(AnchorTool):
    """Paints what the fit should leave out or take in, over the other kind. Shift or Ctrl rubs out."""

    cursor = Qt.CursorShape.CrossCursor
    _last = np.zeros(2)

    def hover(self, pointer: Pointer | None) -> None:
        self.annotation.aim = pointer.position if pointer else None

    def press(self, pointer: Pointer) -> bool:
        self._last = pointer.position
        self.drag(pointer)
        return True

    def drag(self, pointer: Pointer) -> None:
        self.hover(pointer)
        session, mode = self.annotation.session, self.annotation.mode
        stroke = self._last, pointer.position, self.annotation.brush_size / pointer.zoom
        erasing = pointer.modifiers & _ADDING
        excluded, included = (
            (strokes.paint if brush == mode and not erasing else strokes.erase)(discs, *stroke)
            for brush, discs in zip(BRUSHES, session.face.brushed, strict=True)
        )
        title = "Rub out" if erasing else f"{mode.title()} region"
        session.edit_face(title, lambda face: replace(face, excluded=excluded, included=included), merge=self)
        self._last = pointer.position

    def release(self, pointer: Pointer) -> None:
        self.annotation.session.end_gesture()

    def paint(self, painter: QPainter, projection: Projection) -> None:
        if (aim := self.annotation.aim) is not None:
            draw_ring(painter, projection.to_widget(aim), self.annotation.brush_size, QColor("white"))


TOOLS: dict[Mode, type[AnchorTool]] = {
    "adjust": AdjustTool,
    "three clicks": ThreeClickTool,
    "point by point": PointByPointTool,
    "ruler": RulerTool,
    **dict.fromkeys(BRUSHES, BrushTool),
}
