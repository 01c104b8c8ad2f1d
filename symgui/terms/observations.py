"""What the terms compare the model with."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.landmarks.anchors import Anchors
from symgui.model.pairs import Pairs
from symgui.photo.edges import EdgeMap
from symgui.photo.pyramid import Level
from symgui.visibility.map import EVERYTHING, VisibilityMap

_GRAIN = 0.6
"""Millimetres."""
_TONED = 0.07
"""The strongest colour in a grey face, over its brightest value. In dull colour photos it is over 0.09."""


@dataclass(frozen=True, eq=False)
class Observations:
    anchors: Anchors
    """Only those that take part."""
    scale: float
    """Roughly how many pixels a millimetre of the face covers. Noise levels are in millimetres."""
    own_points: Mapping[str, int] = field(default_factory=dict)
    pyramid: tuple[Level, ...] = ()
    pairs: Pairs = field(default_factory=Pairs)
    visibility: VisibilityMap = EVERYTHING
    focal: float | None = None
    losses: dict[type, str] = field(default_factory=dict)
    """The recipe's, by the class of each term."""
    clipping: bool = False
    detector_noise: bool = False
    blur: bool = False

    @property
    def colours(self) -> Level:
        """The level whose pixels are about as far apart as the model's finest detail."""
        return self.pyramid[1]

    @cached_property
    def soft_colours(self) -> Level:
        """Without the grain of lashes, stubble and pores, each of which is a local minimum to a sample."""
        return replace(self.colours, pixels=cv2.GaussianBlur(self.colours.pixels, (0, 0), _GRAIN))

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
        """A toned print counts too. Its faint tint, taken for the skin's own, would make a head ashen."""
        chroma, peak = (np.quantile(each, 0.98) for each in (np.ptp(self._middle, axis=1), self._middle))
        return bool(chroma <= _TONED * peak)

    def visible(self, points: Array) -> Array:
        """(n,) from 0 to 1: the visibility map at photo points (n, 2), and 0 outside the photo."""
        return self.colours.holds(points) * self.visibility.at(points)

    def usable(self, points: Array) -> Array:
        """(n,) bool: whether they lie in the photo, on the visible face or beside it."""
        return self.colours.holds(points) & self.visibility.beside(points)
