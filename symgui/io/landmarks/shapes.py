"""Gathers the labelled point shapes of general annotation tools into faces."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from symgui.io.landmarks.layouts import LAYOUTS, counted_face, labelled_face
from symgui.photo.anchors import Anchor, Anchors


class Shape(NamedTuple):
    group: Hashable
    label: str
    points: list[Anchor]


def faces_of_shapes(shapes: Iterable[Shape]) -> list[Anchors]:
    """A shape with a whole scheme's points is a face. Other points make one face for each group."""
    faces: list[Anchors] = []
    groups: dict[Hashable, list[tuple[str, Anchor]]] = {}
    for group, label, points in shapes:
        if len(points) in LAYOUTS:
            faces.append(counted_face(points))
        else:
            groups.setdefault(group, []).extend((label, point) for point in points)
    return faces + [labelled_face(points) for points in groups.values()]
