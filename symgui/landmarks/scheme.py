"""A convention for marking faces: which points, in which order, and where on the face each belongs."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from symgui.landmarks.schemes import Names, describe, mirror_name

NO_KNOWN_SCHEME = "follow no known scheme"
"""Stands in the failure of a photo whose file another scheme may be able to read."""


@dataclass(frozen=True)
class Place:
    """A spot on the 3D face. It is told from built-in points, which every model has."""

    near: Mapping[str, float]
    """Built-in points, with weights that sum to one."""
    offset: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """Millimetres from their blend on the mean face: to the subject's left, up, and out of the face."""
    fitted: bool = True
    """False for a point that is on no one spot of the skin, as on hair or the outline. No fit uses it."""


@dataclass(frozen=True)
class Curve:
    """A run of evenly spaced points. Each is an ordinary anchor of the face."""

    name: str
    points: Names
    closed: bool = False
    """It goes on from its last point to its first, which is not listed again."""

    @property
    def line(self) -> Names:
        return self.points + self.points[:1] if self.closed else self.points


@dataclass(frozen=True)
class Scheme:
    title: str
    names: Names
    """In the order that files have."""
    partners: Mapping[str, str] = field(default_factory=dict)
    """Each point's left or right partner, both ways. Names that start with `left_` or `right_` need none."""
    lines: tuple[Names, ...] = ()
    """Polylines to draw, besides the curves."""
    notes: Mapping[str, str] = field(default_factory=dict)
    places: Mapping[str, Place] = field(default_factory=dict)
    """Of the points that are not built in."""
    curves: tuple[Curve, ...] = ()

    def partner(self, name: str) -> str:
        """The same point on the other side. One that has none is its own partner."""
        return self.partners.get(name) or mirror_name(name)

    def note(self, name: str) -> str:
        """Where the point belongs, in plain words."""
        return self.notes.get(name) or describe(name)

    @property
    def blocks(self) -> tuple[Names, ...]:
        """The points on no curve, then each curve's. A point that curves share stands in the first."""
        owners = {name: curve.name for curve in reversed(self.curves) for name in curve.points}
        runs = (tuple(name for name in curve.points if owners[name] == curve.name) for curve in self.curves)
        return (tuple(name for name in self.names if name not in owners), *filter(None, runs))

    @property
    def all_lines(self) -> tuple[Names, ...]:
        """The lines, then each curve that is not already part of one."""
        joined = [{*line} for line in self.lines]
        extra = (curve.line for curve in self.curves if not any({*curve.points} <= line for line in joined))
        return (*self.lines, *extra)
