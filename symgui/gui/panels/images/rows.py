"""The queue as rows: a thumbnail, the file's name and how far along it is."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPixmap
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from symgui.gui import theme
from symgui.gui.panels.images.thumbnails import Thumbnails
from symgui.gui.session.session import Session
from symgui.project.document import Entry
from symgui.project.remarks import remarks_on
from symgui.project.second_set import widest_apart
from symgui.project.triage import OUTDATED, is_checked, status_of

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
ROW_HEIGHT = 54
_GAP = 5
_LOOKS = {  # Each has a shape of its own, so that colour is not needed to tell them apart.
    "new": ("circle-outline", "muted"),
    "proposed": ("circle-half-full", "accent"),
    "checked": ("check-circle", "good"),
    "fitted": ("cube-outline", "good"),
    "unjudged": ("cube-outline", "muted"),
    "doubtful": ("alert-outline", "warning"),
    "failed": ("close-octagon", "error"),
}


def describe(entry: Entry, similarity: float | None, blind: bool = False) -> tuple[str, str]:
    """A key of `_LOOKS`, and the status in words."""
    status = status_of(entry)
    verdicts = [face.verdict for face in entry.faces if face.verdict]
    doubtful = status != "failed" and any(verdict.doubts for verdict in verdicts)
    words: list[str] = ["photo changed" if any(face.outdated for face in entry.faces) else status]
    if similarity is not None:
        words = [f"similarity {similarity:.2f}"]
    elif status == "fitted":
        words += ["checked"] * is_checked(entry) + ["doubtful"] * doubtful
        words += [f"L1 {max(verdict.l1 for verdict in verdicts):.1f}"] if verdicts else []
    elif doubtful:
        words += ["doubtful"]
    if not blind and (widest := widest_apart(entry)):
        words += [f"{widest.in_words(widest.mean)} apart"]
    words += [f"{len(entry.faces)} faces"] if entry.faces[1:] else []
    words += dict.fromkeys(face.label for face in entry.faces if face.label)
    words += ["note"] * any(face.note for face in entry.faces)
    unjudged = status == "fitted" and len(verdicts) < len(entry.faces)
    return "doubtful" if doubtful else "unjudged" if unjudged else status, ", ".join(words)


class QueueModel(QAbstractListModel):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.paths = session.queue.paths

    def reload(self) -> None:
        self.beginResetModel()
        self.paths = self._session.queue.paths
        self.endResetModel()

    def status(self, row: int) -> tuple[str, str]:
        queue, path = self._session.queue, self.paths[row]
        similarity = queue.similarities.get(path) if queue.order == "similarity" else None
        return describe(self._session.document.photos[path], similarity, self._session.document.blind)

    def person(self, row: int) -> int | None:
        """The number, from 1, of the photo's person among those with several photos."""
        document = self._session.document
        if not (own := {face.person for face in document.photos[self.paths[row]].faces if face.person}):
            return None
        people = (person for person, faces in document.people.items() if faces[1:])
        return next((number for number, person in enumerate(people, 1) if person in own), None)

    def rowCount(self, parent: _Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.paths)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        path = self.paths[index.row()]
        if role == _Role.DisplayRole:
            return path.name
        if role == _Role.AccessibleTextRole:
            person = self.person(index.row())
            return f"{path.name}, {self.status(index.row())[1]}{f', person {person}' if person else ''}"
        if role == _Role.ToolTipRole:
            faces = self._session.document.photos[path].faces
            notes = [OUTDATED if face.outdated else face.failure for face in faces if face.status == "failed"]
            if not self._session.document.blind:  # A doubt may say where a point belongs.
                notes += [doubt for face in faces if face.verdict for doubt in face.verdict.doubts]
            notes += [
                f"The detector's confidence: {face.confidence:.0%}" for face in faces if face.confidence
            ]
            notes += [remark for face in faces for remark in remarks_on(face)]
            return theme.as_tooltip("\n".join([str(path), *notes]))
        return None


class RowPainter(QStyledItemDelegate):
    def __init__(self, model: QueueModel, thumbnails: Thumbnails) -> None:
        super().__init__(model)
        self._model, self._thumbnails = model, thumbnails

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        row, path = option.rect, self._model.paths[index.row()]
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.fillRect(row, theme.colour("base"))
        if option.state & QStyle.StateFlag.State_Selected:
            wash = theme.colour("accent")
            painter.fillRect(QRect(row.left(), row.top(), 3, row.height()), wash)
            wash.setAlpha(45)
            painter.fillRect(row, wash)
        side = row.height() - 2 * _GAP
        _paint_square(
            painter, QRectF(row.left() + 8, row.top() + _GAP, side, side), self._thumbnails.get(path)
        )

        if person := self._model.person(index.row()):
            _paint_person(painter, row.left() + 8, row.top() + _GAP + side, person)
        look, words = self._model.status(index.row())
        name_box = QRect(row.left() + side + 16, row.top() + _GAP + 2, row.width() - side - 20, side // 2 - 2)
        status_box = name_box.translated(0, side // 2 - 2)
        theme.icon(*_LOOKS[look]).paint(
            painter, QRect(status_box.left(), status_box.center().y() - 6, 14, 14)
        )
        for box, text, ink, cut in (
            (name_box, path.name, "text", Qt.TextElideMode.ElideMiddle),
            (status_box.adjusted(18, 0, 0, 0), words, "muted", Qt.TextElideMode.ElideRight),
        ):
            painter.setPen(theme.colour(ink))
            painter.drawText(
                box, Qt.AlignmentFlag.AlignVCenter, option.fontMetrics.elidedText(text, cut, box.width())
            )
        painter.restore()


def _paint_person(painter: QPainter, left: int, bottom: int, number: int) -> None:
    badge = QRect(left, bottom - 15, 17 + painter.fontMetrics().horizontalAdvance(str(number)), 15)
    painter.fillRect(badge, theme.colour("accent"))
    theme.icon("account", "on_accent").paint(painter, QRect(left, badge.top(), 15, 15))
    painter.setPen(theme.colour("on_accent"))
    painter.drawText(badge.adjusted(13, 0, 0, 0), Qt.AlignmentFlag.AlignCenter, str(number))


def _paint_square(painter: QPainter, box: QRectF, picture: QPixmap | None) -> None:
    outline = QPainterPath()
    outline.addRoundedRect(box, 5, 5)
    painter.fillPath(outline, theme.colour("canvas"))
    if picture and not picture.isNull():
        side = min(picture.width(), picture.height())
        middle = QRectF((picture.width() - side) / 2, (picture.height() - side) / 2, side, side)
        painter.save()
        painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
        painter.drawPixmap(box, picture, middle)
        painter.restore()
