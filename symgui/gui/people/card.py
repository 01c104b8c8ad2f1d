"""One view in the strip: its face, yaw and error, and a tick for whether it is used."""

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QWidget

from symgui.gui import theme
from symgui.gui.people.state import ViewFacts
from symgui.gui.session.session import Session
from symgui.gui.widgets.picture import Picture
from symgui.gui.widgets.viewport import Projection
from symgui.landmarks.anchors import anchor_points

_GAP, _MARK = 3, 15
_REACH = 1.45
"""The thumbnail's side, in lengths of the face."""


def card_height(widget: QWidget) -> int:
    return 3 * widget.fontMetrics().height() + 2 * _GAP


class ViewCard(QAbstractButton):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.view: ViewFacts | None = None
        self._picture: Picture | None = None
        self._side = card_height(self) - 2 * _GAP
        words = self.fontMetrics().horizontalAdvance("L1 88.8")
        self.setFixedSize(self._side + words + 4 * _GAP, card_height(self))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.used = QCheckBox(self)
        self.used.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.used.setToolTip("Fit the head to this photo too. Untick it to leave it out")
        self.used.setGeometry(self._side + 2 * _GAP + 1, _GAP, _MARK + 2, self.fontMetrics().height())
        self.used.clicked.connect(
            lambda used: self.view and session.people.leave_out(self.view.ref, not used)
        )
        self.clicked.connect(lambda: self.view and session.selection.show_face(self.view.ref))

    @property
    def lines(self) -> tuple[str, str]:
        if (view := self.view) is None:
            return "", ""
        yaw = "" if view.yaw is None else f"{round(view.yaw)}°".replace("-", "\N{MINUS SIGN}")
        if view.face.left_out:
            return yaw, "left out"
        return (
            yaw,
            "unused" if view.obstacle else f"L1 {view.face.verdict.l1:.1f}" if view.face.verdict else "",
        )

    def show_view(self, view: ViewFacts) -> None:
        self.view, photo, name = view, self._session.people.photo(view.ref.photo), view.ref.photo.name
        if not (photo and self._picture and self._picture.pixels is photo.pixels):
            self._picture = Picture(photo.pixels) if photo else None
        self.used.setChecked(not view.face.left_out)
        self.used.setAccessibleName(f"Use {name}")
        notes = [*filter(None, [view.obstacle]), *view.doubts]
        self.setAccessibleName(", ".join(filter(None, [name, *self.lines, *notes])))
        self.setToolTip(theme.as_tooltip("\n".join([name, *notes, "Click to inspect or correct this view."])))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (view := self.view) is None:
            return
        is_shown, line = view.ref == self._session.face_ref, self.fontMetrics().height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            edge = theme.colour("text" if self.hasFocus() else "accent" if is_shown else "line")
            painter.setPen(QPen(edge, 2 if is_shown else 1))
            painter.setBrush(theme.colour("base" if is_shown else "window"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 4, 4)
            self._paint_face(painter, view)
            left = self._side + 2 * _GAP + 1
            painter.setPen(theme.colour("text" if view.number else "muted"))
            for row, text in enumerate(self.lines, 1):
                painter.drawText(QRect(left, _GAP + row * line - 1, self.width(), line), text)
            corner = QRect(self.width() - _MARK - _GAP - 1, _GAP + 1, _MARK, _MARK)
            if view.obstacle and not view.face.left_out:
                theme.icon("close-octagon", "error").paint(painter, corner)
            elif view.doubts:
                theme.icon("alert", "warning").paint(painter, corner)

    def _paint_face(self, painter: QPainter, view: ViewFacts) -> None:
        side, line = self._side, self.fontMetrics().height()
        painter.save()
        painter.translate(_GAP, _GAP)
        painter.fillRect(0, 0, side, side, theme.colour("canvas"))
        if picture := self._picture:
            marked = len(view.face.anchors) > 2 and not view.face.outdated
            points = anchor_points(view.face.anchors) if marked else np.reshape(picture.box, (2, 2))
            low, high = points.min(axis=0), points.max(axis=0)
            zoom = side / max(float((high - low).max()) * (_REACH if marked else 1), 1)
            painter.setOpacity(1 if view.number else 0.4)
            x, y = ((low + high) / 2).tolist()
            picture.paint(painter, Projection.about((x, y), zoom, (side, side), self.devicePixelRatioF()))
            painter.setOpacity(1)
        if view.number:
            badge = QRect(
                0, side - line + 2, self.fontMetrics().horizontalAdvance(str(view.number)) + 4, line - 2
            )
            painter.fillRect(badge, theme.RIM)
            painter.setPen(Qt.GlobalColor.white)
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(view.number))
        painter.restore()
