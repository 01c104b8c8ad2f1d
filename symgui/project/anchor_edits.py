"""Edits of one face's anchors. Each returns new anchors, and leaves those given alone."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from symgui.arrays import Array
from symgui.landmarks.anchors import Anchor, Anchors, anchor_points
from symgui.landmarks.catalogue import scheme_of
from symgui.landmarks.schemes import SHORT


def names_for(anchors: Anchors, preferred: Sequence[str]) -> tuple[str, ...]:
    """The scheme that a face is being marked in: `preferred`, unless its anchors belong to another."""
    if anchors.keys() <= set(preferred):
        return tuple(preferred)
    if scheme := scheme_of(anchors):
        return scheme.names
    shared = len(anchors.keys() & set(preferred))
    return tuple(dict.fromkeys((*preferred, *anchors) if 2 * shared > len(preferred) else anchors))


def in_order(anchors: Anchors, names: Sequence[str]) -> Anchors:
    """In the order of `names`, followed by any others."""
    return {**{name: anchors[name] for name in names if name in anchors}, **anchors}


def place(anchors: Anchors, name: str, position: Array, names: Sequence[str]) -> Anchors:
    """With `name` put at `position` by the user, and in its place among `names`."""
    return in_order({**anchors, name: Anchor(float(position[0]), float(position[1]))}, names)


def shift(anchors: Anchors, shifts: Mapping[str, Array]) -> Anchors:
    """With each of the named anchors moved by its own (2,) pixels."""
    moved = dict(anchors)
    for name, (x, y) in shifts.items():
        moved[name] = replace(moved[name], x=moved[name].x + float(x), y=moved[name].y + float(y))
    return moved


def pin(anchors: Anchors, names: Collection[str], pinned: bool = True) -> Anchors:
    """With the named anchors marked as placed by the user, or as free to follow the 3D face."""
    changed = (name for name in names if (anchors[name].origin == "placed") != pinned)
    return {
        **anchors,
        **{name: replace(anchors[name], origin="placed" if pinned else "followed") for name in changed},
    }


def hide(anchors: Anchors, names: Collection[str], hidden: bool) -> Anchors:
    return {**anchors, **{name: replace(anchors[name], hidden=hidden) for name in names}}


def remove(anchors: Anchors, names: Collection[str]) -> Anchors:
    return {name: anchor for name, anchor in anchors.items() if name not in names}


def carry_over(anchors: Anchors, old_size: tuple[int, int], new_size: tuple[int, int]) -> Anchors:
    """Another photo's anchors as a proposal: about the middle, at the same fraction of the photo's height."""
    factor = new_size[1] / old_size[1]
    points = (anchor_points(anchors) - np.divide(old_size, 2)) * factor + np.divide(new_size, 2)
    return {
        name: Anchor(x, y, "followed", anchor.hidden)
        for (name, anchor), (x, y) in zip(anchors.items(), points.tolist(), strict=True)
    }


def nearest(anchors: Anchors, position: Array, reach: float, favoured: Collection[str] = ()) -> str | None:
    """The anchor within `reach` pixels. Of two on one spot, as on closed lips, a favoured one."""
    if not anchors:
        return None
    distances = np.linalg.norm(anchor_points(anchors) - position, axis=1)
    best = int(np.argmin(distances - [0.25 * reach * (name in favoured) for name in anchors]))
    return list(anchors)[best] if distances[best] <= reach else None


def within(anchors: Anchors, corner: Array, opposite: Array) -> frozenset[str]:
    points = anchor_points(anchors)
    inside = ((points >= np.minimum(corner, opposite)) & (points <= np.maximum(corner, opposite))).all(axis=1)
    return frozenset(name for name, chosen in zip(anchors, np.ravel(inside), strict=True) if chosen)


def placing_order(names: Sequence[str]) -> list[str]:
    """A long scheme starts with its sharpest points, so that the 3D face can soon suggest the others."""
    first = [name for name in SHORT if name in names] if len(names) > 2 * len(SHORT) else []
    return list(dict.fromkeys((*first, *names)))


def next_missing(anchors: Anchors, names: Sequence[str], after: str | None) -> str | None:
    """The next of `names` to place that has no anchor, going round from `after`."""
    order = placing_order(names)
    start = order.index(after) + 1 if after in order else 0
    return next((name for name in order[start:] + order[:start] if name not in anchors), None)
