"""How far two annotators' points lie apart: for each point, for each face, and overall."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import dist
from typing import NamedTuple

import numpy as np

from symgui.analysis.reliability import intraclass_correlation, repeatability, superimposed, technical_error
from symgui.arrays import Array
from symgui.landmarks.anchors import Anchors, anchor_points

PIXELS, EYES = "px", "% of eye distance"
_FEWEST_FACES = _FEWEST_POINTS = 3


def eye_distance(anchors: Anchors) -> float | None:
    """Pixels between the pupils, or else between the middles of the eyes' corners."""
    for stems in (("pupil",), ("eye_outer", "eye_inner")):
        eyes = [[f"{side}_{stem}" for stem in stems] for side in ("left", "right")]
        if all(name in anchors and not anchors[name].hidden for eye in eyes for name in eye):
            return dist(*(anchor_points(anchors, eye).mean(axis=0) for eye in eyes)) or None
    return None


@dataclass(frozen=True, eq=False)
class MarkedTwice:
    """One face, as each of two annotators marked it."""

    first: Anchors
    second: Anchors
    scale: Mapping[str, float]
    """The length of a pixel, by the name of the photo's unit. Empty if it has no scale."""
    fitted_eyes: float | None = field(default=None, kw_only=True)
    """Pixels between the pupils of the 3D face, for points from which `eye_distance` can tell nothing."""

    @cached_property
    def offsets(self) -> dict[str, tuple[float, float]]:
        """Pixels from the first's point to the second's, where both have it and neither hid it."""
        return {
            name: (other.x - anchor.x, other.y - anchor.y)
            for name, anchor in self.first.items()
            if (other := self.second.get(name)) and not (anchor.hidden or other.hidden)
        }

    @cached_property
    def units(self) -> dict[str, float]:
        """The length of a pixel in each unit that this face has."""
        eyes = [gap for gap in (*map(eye_distance, (self.first, self.second)), self.fitted_eyes) if gap]
        return {PIXELS: 1.0, **self.scale, **({EYES: 100 * len(eyes) / sum(eyes)} if eyes else {})}

    @cached_property
    def distances(self) -> dict[str, float]:
        return {name: dist(offset, (0, 0)) for name, offset in self.offsets.items()}

    @property
    def mean(self) -> float:
        return sum(self.distances.values()) / len(self.distances)

    def in_words(self, pixels: float) -> str:
        unit = next(iter(self.scale), PIXELS)
        return f"{pixels * self.units[unit]:.{1 if unit == PIXELS else 2}f} {unit}"


def common_unit(faces: Sequence[MarkedTwice]) -> str:
    """The unit that all the faces have, and that depends least on a photo's size."""
    units = reversed(faces[0].units) if faces else ()
    return next((unit for unit in units if all(unit in face.units for face in faces)), PIXELS)


class Spread(NamedTuple):
    """Of the distances between two annotators' points. The bias is the second's mean offset, with y down."""

    n: int
    mean: float
    sd: float | None
    median: float
    largest: float
    tem: float
    bias_x: float
    bias_y: float

    @classmethod
    def of(cls, offsets: Array) -> "Spread":
        lengths = np.linalg.norm(offsets, axis=1)
        deviation = float(lengths.std(ddof=1)) if len(lengths) > 1 else None
        return cls(
            len(lengths), float(lengths.mean()), deviation, float(np.median(lengths)), float(lengths.max()),
            technical_error(offsets), *offsets.mean(axis=0).tolist(),
        )  # fmt: skip


class Spreads(NamedTuple):
    """In one unit, over the faces that have it."""

    overall: Spread
    by_point: dict[str, Spread]
    by_face: dict[int, Spread]


def spreads(faces: Sequence[MarkedTwice], unit: str) -> Spreads:
    by_face: dict[int, Array] = {}
    by_point: dict[str, list[Array]] = {}
    for index, face in enumerate(faces):
        if unit in face.units:
            by_face[index] = np.array([*face.offsets.values()]) * face.units[unit]
            for name, offset in zip(face.offsets, by_face[index], strict=True):
                by_point.setdefault(name, []).append(offset)
    return Spreads(
        Spread.of(np.vstack([*by_face.values()])),
        {name: Spread.of(np.array(offsets)) for name, offsets in by_point.items()},
        {index: Spread.of(offsets) for index, offsets in by_face.items()},
    )


class ShapeAgreement(NamedTuple):
    """Of Procrustes coordinates. In pixels, where a head sits in its photo would count as agreement."""

    faces: int
    repeatability: float | None
    icc: float | None
    icc_by_point: dict[str, float | None]


def shape_agreement(faces: Sequence[MarkedTwice]) -> ShapeAgreement | None:
    """Shapes can have no gaps, so the rarest points are dropped while that gains more than it loses."""
    names: list[str] = []
    blocks, whole = [], list(faces)
    for name, _ in Counter(name for face in faces for name in face.offsets).most_common():
        names, whole = [*names, name], [face for face in whole if name in face.offsets]
        if len(names) >= _FEWEST_POINTS and len(whole) >= _FEWEST_FACES:
            blocks.append((names, whole))
    if not blocks:
        return None
    names, whole = max(blocks, key=lambda block: len(block[0]) * len(block[1]))
    shapes = superimposed(
        np.array([[anchor_points(each, names) for each in (face.first, face.second)] for face in whole])
    )
    by_point = {name: intraclass_correlation(shapes[:, :, index]) for index, name in enumerate(names)}
    return ShapeAgreement(len(whole), repeatability(shapes), intraclass_correlation(shapes), by_point)
