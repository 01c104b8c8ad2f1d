"""The faces to morph into, as thumbnails."""

from contextlib import suppress
from functools import partial

import cv2
import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QBrush, QImage, QPainter, QPaintEvent, QPen, QTransform
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QWidget

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.gui import theme
from symgui.gui.present.cast import Cast, sample_ref
from symgui.gui.present.subject import Subject
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import described
from symgui.io.samples import sample_photos
from symgui.landmarks.anchors import Anchors, anchor_points
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.photo.photo import Photo
from symgui.project.document import Face, FaceRef

_COLUMNS, _MOST_OFFERED = 6, 12
_SIDE = 160
"""Pixels across a thumbnail."""
_SPAN = 1.7
"""A thumbnail's side, in face heights."""
_RING = 3


class Thumbnail(QAbstractButton):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.image = QImage()
        described(self, f"Mix with {name}", name)
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def sizeHint(self) -> QSize:
        side = max(self.window().height() // 15, 36)
        return QSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        side = min(self.width(), self.height()) - 2 * _RING
        disc = QRectF(0, 0, side, side)
        disc.moveCenter(QRectF(self.rect()).center())
        brush = QBrush(theme.colour("line")) if self.image.isNull() else QBrush(self.image)
        brush.setTransform(
            QTransform.fromTranslate(disc.left(), disc.top()).scale(side / _SIDE, side / _SIDE)
        )
        ring = "text" if self.hasFocus() else "accent" if self.isChecked() else "line"
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setBrush(brush)
            painter.setPen(QPen(theme.colour(ring), 1 if ring == "line" else 1.5 * _RING))
            painter.drawEllipse(disc)


class Partners(QWidget):
    changed = Signal()
    """`partner` may be another."""

    def __init__(self, session: Session, cast: Cast) -> None:
        super().__init__()
        self._session, self._cast = session, cast
        self.thumbnails: dict[FaceRef, Thumbnail] = {}
        self._chosen: FaceRef | None = None
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(2)
        for column in range(_COLUMNS):
            self._grid.setColumnStretch(column, 1)
        cast.changed.connect(self.changed)

    @property
    def partner(self) -> Subject | None:
        return self._cast.get(self._chosen)

    def offer(self) -> None:
        """The rest of the photo, the project's other fitted faces from the latest on, and the samples."""
        session, document = self._session, self._session.document
        others = {
            FaceRef(path, face.id): path.stem
            for path in (*filter(None, [session.path]), *reversed(list(document.photos)))
            for face in document.photos[path].faces
            if face.fit and (not face.person or document.people[face.person][0] == (path, face.id))
        }
        samples = {sample_ref(sample): sample.title for sample in sample_photos()}
        own = {session.face_ref, *session.people.members}
        offered = [(ref, name) for ref, name in (others | samples).items() if ref not in own][:_MOST_OFFERED]
        if [ref for ref, _ in offered] == list(self.thumbnails):
            return
        chosen = self._chosen if self._chosen in dict(offered) else offered[0][0]
        self.forget()
        for index, (ref, name) in enumerate(offered):
            self.thumbnails[ref] = thumbnail = Thumbnail(name)
            thumbnail.clicked.connect(partial(self.choose, ref))
            self._grid.addWidget(thumbnail, *divmod(index, _COLUMNS))
        self.choose(chosen)
        anchors = {ref: (document.face(ref) or Face()).anchors for ref in self.thumbnails}

        def work(job: Job) -> None:
            for ref, points in job.each(anchors.items()):
                with suppress(InputError):
                    job.send((ref, _thumbnail(session.photos.pixels_of(ref.photo), points)))

        session.jobs.run("", work, on_item=self._show_thumbnail, key=self)

    def choose(self, ref: FaceRef | None) -> None:
        self._chosen = ref
        for each, thumbnail in self.thumbnails.items():
            thumbnail.setChecked(each == ref)
        self._cast.want("partner", [ref] if ref else [])
        self.changed.emit()

    def forget(self) -> None:
        self._session.jobs.cancel(self)
        for thumbnail in self.thumbnails.values():
            self._grid.removeWidget(thumbnail)
            thumbnail.hide()
            thumbnail.deleteLater()
        self.thumbnails = {}
        self.choose(None)

    def _show_thumbnail(self, item: tuple[FaceRef, Array]) -> None:
        ref, pixels = item
        self.thumbnails[ref].image = QImage(pixels.data, _SIDE, _SIDE, QImage.Format.Format_RGB888).copy()
        self.thumbnails[ref].update()


def _thumbnail(photo: Photo, anchors: Anchors) -> Array:
    if not anchors and (found := detect_largest_face(photo)):
        anchors = found.anchors()
    points = anchor_points(anchors) if anchors else np.array([(0, 0), photo.size])
    low, high = points.min(axis=0), points.max(axis=0)
    height = float((high - low).max())
    side = int(np.clip(_SPAN * height, 1, max(photo.size)))
    square = cv2.getRectSubPix(photo.pixels, (side, side), ((low + high) / 2 - (0, 0.12 * height)).tolist())
    return cv2.resize(square, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
