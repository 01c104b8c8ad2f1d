"""The heads of a group, side by side. A click chooses one."""

from functools import partial
from math import ceil

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QGridLayout, QWidget

from symgui.gui import theme
from symgui.gui.present.cast import Cast
from symgui.gui.present.stage import StageHead
from symgui.gui.present.subject import Subject
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import described
from symgui.presentation.group import group_of
from symgui.presentation.looks import Bust, ClayToSkin
from symgui.project.document import FaceRef

_MOST_IN_ONE_ROW = 3
_RING = 4
"""Logical pixels."""


class Seat(StageHead):
    """Plain clay until its person has been fitted."""

    pressed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.subject: Subject | None = None
        self.chosen = False
        described(self, "Click to choose this person (N)", "One of the group")
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def paint_backdrop(self, painter: QPainter) -> None:
        super().paint_backdrop(painter)
        if self.chosen:
            side = min(self.width(), self.height())
            frame = QRectF(_RING, _RING, self.width() - 2 * _RING, min(self.height(), 1.4 * side) - 2 * _RING)
            frame.moveCenter(QRectF(self.rect()).center())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("accent"), _RING))
            painter.drawRoundedRect(frame, 0.06 * side, 0.06 * side)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self.pressed.emit()


class GroupView(QWidget):
    changed = Signal()
    """`seats` are others."""

    def __init__(self, session: Session, cast: Cast) -> None:
        super().__init__()
        self._session, self._cast = session, cast
        self.seats: dict[FaceRef, Seat] = {}
        """From left to right, as in the photo. Empty unless there are several."""
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        cast.changed.connect(self._fill_seats)

    @property
    def chosen(self) -> Seat | None:
        return next((seat for seat in self.seats.values() if seat.chosen), None)

    def follow(self, has_subject: bool) -> None:
        """The others wait until the person on show has a head."""
        session = self._session
        entry, photo = session.entry, session.photo
        faces = group_of(entry.faces, photo.size) if entry and photo and not session.people.members else []
        refs = [FaceRef(session.path, face.id) for face in faces if session.path]
        refs = [ref for ref in refs if not self._cast.has_failed(ref)]
        if session.face_ref not in refs or len(refs) < 2:
            refs = []
        if has_subject or refs != list(self.seats):
            self._cast.want("group", refs if has_subject else [])
        if refs != list(self.seats):
            self._seat(refs)
        self._fill_seats()

    def choose_next(self) -> None:
        if refs := list(self.seats):
            place = refs.index(self._session.face_ref) if self._session.face_ref in refs else -1
            self._session.selection.show_face(refs[(place + 1) % len(refs)])

    def _seat(self, refs: list[FaceRef]) -> None:
        for ref, seat in self.seats.items():
            self._grid.removeWidget(seat)
            if ref not in refs:
                seat.subject = None
                seat.clear()
                seat.hide()
                seat.deleteLater()
        self.seats = {ref: self.seats.get(ref) or self._new_seat(ref) for ref in refs}
        columns = ceil(len(refs) / ceil((len(refs) / _MOST_IN_ONE_ROW) ** 0.5)) if refs else 1
        for index, seat in enumerate(self.seats.values()):
            self._grid.addWidget(seat, *divmod(index, columns))
        self.changed.emit()

    def _new_seat(self, ref: FaceRef) -> Seat:
        seat = Seat()
        seat.pressed.connect(partial(self._session.selection.show_face, ref))
        if model := self._session.model:
            seat.show_look(model, None, Bust(ClayToSkin(0.0)))
        return seat

    def _fill_seats(self) -> None:
        """Only the chosen head sways, so that a crowd costs no more to draw than one person."""
        for ref, seat in self.seats.items():
            if (subject := self._cast.get(ref)) and subject is not seat.subject:
                seat.subject = subject
                seat.show_figure(subject.model, subject.figure)
            if seat.chosen != (chosen := ref == self._session.face_ref):
                seat.chosen = chosen
                seat.sway() if chosen else seat.glide_to(seat.home)
                seat.update()
