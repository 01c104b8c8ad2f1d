"""Gathers the labelled point shapes of general annotation tools into faces."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from symgui.io.landmarks.layouts import Layouts, labelled_face, named
from symgui.io.landmarks.sheet import is_padding
from symgui.landmarks.anchors import Anchor, Anchors

_WITHOUT_POINTS = ("box", "rectangle", "circle", "ellipse", "cuboid", "mask", "tag")


class Shape(NamedTuple):
    group: Hashable
    label: str
    points: list[Anchor]


def faces_of_shapes(shapes: Iterable[Shape], layouts: Layouts) -> list[Anchors]:
    """A shape with a whole scheme's points is a face. Other points make one face for each group."""
    faces: list[Anchors] = []
    groups: dict[Hashable, list[tuple[str, Anchor | None]]] = {}
    for group, label, anchors in shapes:
        points = [None if is_padding(anchor.x, anchor.y) else anchor for anchor in anchors]
        if len(points) in layouts and (names := layouts.names_of(points)):
            faces.append(named(names, points))
        else:
            groups.setdefault(group, []).extend((label, point) for point in points)
    return faces + [labelled_face(points, layouts) for points in groups.values()]


def unread_notes(kinds: Iterable[str], has_points: bool) -> tuple[str, ...]:
    """Lines and polygons may be someone's landmarks. A file of nothing but boxes is not a landmark file."""
    counts = Counter(kinds)
    if not counts or (not has_points and counts.keys() <= set(_WITHOUT_POINTS)):
        return ()
    shapes = ", ".join(f"{count} {kind[:20]}" for kind, count in counts.items())
    return (f"only point shapes are read, so these are left out: {shapes}",)
