"""Named points on a photo."""

from collections.abc import Container, Iterable, Mapping
from typing import Literal

import msgspec
import numpy as np

from symgui.arrays import Array

FEWEST_ANCHORS = 5
"""For a fit."""
Origin = Literal["placed", "detected", "followed"]
"""Placed by a person or read from their file; proposed by the detector; or moved along with the 3D face."""


class Anchor(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A point in photo pixels. A hidden anchor is kept and saved, but takes no part in a fit."""

    x: float
    y: float
    origin: Origin = "placed"
    hidden: bool = False


Anchors = Mapping[str, Anchor]
"""One face's anchors by name, in their scheme's order. `schemes` lists the names."""


def anchors_from_points(names: Iterable[str], points: Array, origin: Origin = "placed") -> dict[str, Anchor]:
    return {name: Anchor(float(x), float(y), origin) for name, (x, y) in zip(names, points, strict=True)}


def anchors_at(places: Mapping[str, Array], origin: Origin, hidden: Container[str]) -> dict[str, Anchor]:
    return {name: Anchor(float(x), float(y), origin, name in hidden) for name, (x, y) in places.items()}


def anchor_points(anchors: Anchors, names: Iterable[str] | None = None) -> Array:
    """(n, 2) positions of the named anchors, or of all."""
    chosen = anchors.values() if names is None else (anchors[name] for name in names)
    return np.array([(anchor.x, anchor.y) for anchor in chosen], dtype=float).reshape(-1, 2)
