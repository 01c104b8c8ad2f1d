"""What the terms compare the model with."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from symgui.arrays import Array
from symgui.landmarks.anchors import Anchors
from symgui.model.pairs import Pairs
from symgui.photo.edges import EdgeMap
from symgui.photo.pyramid import Level


@dataclass(frozen=True, eq=False)
class Observations:
    anchors: Anchors
    """Only those that take part."""
    scale: float
    """Roughly how many pixels a millimetre of the face covers. Noise levels are in millimetres."""
    own_points: Mapping[str, int] = field(default_factory=dict)
    pyramid: tuple[Level, ...] = ()
    pairs: Pairs = field(default_factory=Pairs)
    excluded: tuple[tuple[float, float, float], ...] = ()
    focal: float | None = None
    losses: dict[type, str] = field(default_factory=dict)
    """The recipe's, by the class of each term."""
    clipping: bool = False
    detector_noise: bool = False

    @property
    def colours(self) -> Level:
        """The level whose pixels are about as far apart as the model's finest detail."""
        return self.pyramid[1]

    @cached_property
    def edges(self) -> tuple[EdgeMap, ...]:
        return tuple(EdgeMap(level) for level in self.pyramid)

    @cached_property
    def _middle(self) -> Array:
        """The colours of the crop's middle third, which is nearly all face."""
        pixels = self.pyramid[-1].pixels
        height, width = pixels.shape[:2]
        return pixels[height // 3 : height - height // 3, width // 3 : width - width // 3].reshape(-1, 3)

    @cached_property
    def brightness(self) -> float:
        return float(self._middle.mean())

    @cached_property
    def grey(self) -> bool:
        return bool(np.ptp(self._middle, axis=1).mean() < 1 / 255)

    def usable(self, points: Array) -> Array:
        """Whether photo points (n, 2) lie in the photo and outside the excluded discs."""
        usable = self.colours.holds(points)
        if self.excluded:
            cells = self.colours.from_photo(points[usable]).astype(int)
            usable[usable] = ~self._excluded_cells[cells[:, 1], cells[:, 0]]
        return usable

    @cached_property
    def _excluded_cells(self) -> Array:
        level = self.colours
        height, width = level.pixels.shape[:2]
        xs = (np.arange(width) + 0.5) / level.zoom[0] + level.corner[0]
        ys = (np.arange(height) + 0.5) / level.zoom[1] + level.corner[1]
        cells = np.zeros((height, width), bool)
        for x, y, radius in self.excluded:
            rows = slice(*np.searchsorted(ys, (y - radius, y + radius)))
            cells[rows] |= (xs - x) ** 2 + (ys[rows, None] - y) ** 2 <= radius**2
        return cells
