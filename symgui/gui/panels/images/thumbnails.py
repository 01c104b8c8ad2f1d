"""Small pictures of the photos in view, read in the background as they are asked for."""

from collections import OrderedDict
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage, QPixmap

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.io.photo.file import read_thumbnail

_SIDE = 128
_KEPT = 400
_MOST_WANTED = 40
"""More than a screenful. Older requests are for rows that have been scrolled away."""


class Thumbnails(QObject):
    arrived = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._kept: OrderedDict[Path, QPixmap] = OrderedDict()
        self._wanted: list[Path] = []
        self._reading: Path | None = None
        self._stamps: dict[Path, str] = {}
        session.document_changed.connect(self._drop_removed)

    def get(self, path: Path) -> QPixmap | None:
        """None until it has been read. A null pixmap if it cannot be."""
        stamp = entry.stamp if (entry := self._session.document.photos.get(path)) else ""
        if self._stamps.get(path, "") not in ("", stamp):  # Another picture has this name now.
            self._kept.pop(path, None)
        self._stamps[path] = stamp
        if path in self._kept:
            self._kept.move_to_end(path)
            return self._kept[path]
        if path != self._reading and path not in self._wanted:
            self._wanted = [*self._wanted[-_MOST_WANTED:], path]
            self._read_next()
        return None

    def _drop_removed(self) -> None:
        for path in [path for path in self._kept if path not in self._session.document.photos]:
            del self._kept[path]

    def _read_next(self) -> None:
        if self._reading or not self._wanted:
            return
        path = self._reading = self._wanted.pop(0)
        unsaved = self._session.photos.unsaved.get(path)

        def work(_: Job) -> Array | None:
            if unsaved:
                stride = max(max(unsaved.size) // _SIDE, 1)
                return unsaved.pixels[::stride, ::stride]
            try:
                return read_thumbnail(path, _SIDE)
            except InputError:
                return None

        self._session.jobs.run("", work, self._keep, on_end=self._go_on)

    def _keep(self, pixels: Array | None) -> None:
        assert self._reading
        pixmap = QPixmap()
        if pixels is not None:
            (height, width, _), content = pixels.shape, pixels.tobytes()
            pixmap = QPixmap.fromImage(QImage(content, width, height, 3 * width, QImage.Format.Format_RGB888))
        self._kept[self._reading] = pixmap
        if len(self._kept) > _KEPT:
            self._kept.popitem(last=False)
        self._drop_removed()
        self.arrived.emit()

    def _go_on(self) -> None:
        self._reading = None
        self._read_next()
