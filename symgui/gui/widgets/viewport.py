"""Which part of a photo is on show, and how it maps to a widget."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, Signal

from symgui.arrays import Array

Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in photo pixels."""

_FEWEST_PIXELS_ACROSS = 8
_MOST_PHOTOS_ACROSS = 4


@dataclass(frozen=True)
class Projection:
    """From photo pixels to a widget's logical pixels."""

    zoom: float
    """Logical pixels for each photo pixel."""
    corner: Point
    """The photo position of the widget's top left corner."""
    size: tuple[int, int]
    """The widget's logical width and height."""
    ratio: float = 1.0
    """Screen pixels for each logical pixel."""

    @classmethod
    def about(cls, centre: Point, zoom: float, size: tuple[int, int], ratio: float) -> "Projection":
        return cls(zoom, (centre[0] - size[0] / zoom / 2, centre[1] - size[1] / zoom / 2), size, ratio)

    @property
    def box(self) -> Box:
        """All that the widget shows, which may reach past the photo."""
        left, top = self.corner
        return left, top, left + self.size[0] / self.zoom, top + self.size[1] / self.zoom

    def to_widget(self, points: Array | Point) -> Array:
        """Widget positions of photo positions (..., 2)."""
        return (np.asarray(points, dtype=float) - self.corner) * self.zoom

    def to_photo(self, points: Array | Point) -> Array:
        """Photo positions of widget positions (..., 2)."""
        return np.asarray(points, dtype=float) / self.zoom + self.corner


class Viewport(QObject):
    """The box of the photo that views keep in sight. Views that share one zoom and pan together."""

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.photo_size = (1, 1)
        self.box: Box = (0.0, 0.0, 1.0, 1.0)

    def projection(self, size: tuple[int, int], ratio: float = 1.0) -> Projection:
        """For a widget of `size` that shows the box as large as it can."""
        left, top, right, bottom = self.box
        zoom = min(max(size[0], 1) / (right - left), max(size[1], 1) / (bottom - top))
        return Projection.about(((left + right) / 2, (top + bottom) / 2), zoom, size, ratio)

    def set_photo_size(self, size: tuple[int, int]) -> None:
        """A photo of another size is shown whole; one of the same size keeps the zoom and pan."""
        if size != self.photo_size:
            self.photo_size = size
            self.show_all()

    def show_all(self) -> None:
        self._show(np.zeros(2), np.array(self.photo_size, dtype=float))

    def frame(self, points: Array, margin: float = 0.25) -> None:
        """Show `points` (n, 2), with `margin` of their extent to spare on each side."""
        low, high = points.min(axis=0), points.max(axis=0)
        spare = max(margin * float((high - low).max()), _FEWEST_PIXELS_ACROSS / 2)
        self._show(low - spare, high + spare)

    def zoom_by(self, factor: float, about: Array | Point | None = None) -> None:
        """Magnify, keeping the photo position `about` (or the middle) where it is on the screen."""
        low, high = np.reshape(self.box, (2, 2))
        across = float((high - low).max())
        furthest = min(across / (_MOST_PHOTOS_ACROSS * max(self.photo_size)), 1)
        factor = float(np.clip(factor, furthest, max(across / _FEWEST_PIXELS_ACROSS, 1)))
        fixed = (low + high) / 2 if about is None else np.asarray(about)
        self._show(fixed + (low - fixed) / factor, fixed + (high - fixed) / factor)

    def pan_by(self, shift: Array | Point) -> None:
        """Move the box by `shift` photo pixels."""
        low, high = np.reshape(self.box, (2, 2)) + shift
        self._show(low, high)

    def centre_on(self, point: Array | Point) -> None:
        self.pan_by(point - np.reshape(self.box, (2, 2)).mean(axis=0))

    def _show(self, low: Array, high: Array) -> None:
        self.box = (float(low[0]), float(low[1]), float(high[0]), float(high[1]))
        self.changed.emit()
