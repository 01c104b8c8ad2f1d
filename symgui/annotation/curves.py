"""Curves of evenly spaced points. A curve is nothing but its anchors: the spline goes through them."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from symgui.arrays import Array
from symgui.landmarks.anchors import Anchor, Anchors, anchor_points
from symgui.landmarks.scheme import Curve
from symgui.mesh.vectors import lengths

SAMPLES = 16
"""Of a path, from one of its points to the next."""
_POINTS_TO_TWO_HANDLES = 8
_MOST_HANDLES = 9
_SPACING_ROUNDS = 50
_EVEN_PIXELS = 1e-4


def handles_of(curve: Curve) -> tuple[str, ...]:
    """A few of its points: the ends, the middle, and more on a long curve."""
    steps = min(2 * -(-len(curve.points) // _POINTS_TO_TWO_HANDLES), _MOST_HANDLES - 1)
    places = np.linspace(0, len(curve.line) - 1, max(steps, 4 * curve.closed) + 1)
    return tuple(dict.fromkeys(curve.line[round(place)] for place in places))


def is_whole(anchors: Anchors, curve: Curve) -> bool:
    return all(name in anchors for name in curve.points)


def _along(points: Array) -> Array:
    """(n,) the distance of each along the polyline. It grows even where two points coincide."""
    return np.concatenate([[0], np.cumsum(np.maximum(lengths(np.diff(points, axis=0)), 1e-6))])


def _at(places: Array, known: Array, points: Array) -> Array:
    return np.column_stack([np.interp(places, known, values) for values in points.T])


def _spline(places: Array, known: Array, points: Array, ends: str) -> Array:
    from scipy.interpolate import CubicSpline  # It brings half of scipy, and most schemes have no curves.

    return np.asarray(CubicSpline(known, points, bc_type=ends)(places))


def path_through(points: Array, closed: bool) -> Array:
    """(m, 2) samples of the chord-length cubic spline through (n, 2) points. If closed, both ends are one."""
    along = _along(points)
    steps = np.arange(SAMPLES * (len(points) - 1) + 1) / SAMPLES
    places = np.interp(steps, np.arange(len(points)), along)
    return _spline(places, along, points, "periodic" if closed else "not-a-knot")


def path_of(anchors: Anchors, curve: Curve) -> Array:
    """Through those of its points that the face has."""
    return path_through(
        anchor_points(anchors, [name for name in curve.line if name in anchors]), curve.closed
    )


def spaced_along(path: Array, count: int) -> Array:
    """(count, 2) points from end to end of the path, with equal straight distances between neighbours.

    Equal arcs would change each time that a new spline is laid through the points, and equal chords do not.
    """
    along = _along(path)
    places = np.linspace(0, along[-1], count)
    for _ in range(_SPACING_ROUNDS):
        chords = _along(points := _at(places, along, path))
        if np.ptp(np.diff(chords)) < _EVEN_PIXELS:
            break
        places = np.interp(np.linspace(0, chords[-1], count), chords, places)
    return points


def moved_to(anchors: Anchors, curve: Curve, points: Array) -> Anchors:
    """With the curve's anchors at `points`. Those that the face lacked count as placed."""
    pairs = zip(curve.points, points.tolist(), strict=False)
    return {**anchors, **{name: replace(anchors.get(name, Anchor(0, 0)), x=x, y=y) for name, (x, y) in pairs}}


def _laid(anchors: Anchors, curve: Curve, path: Array) -> Anchors:
    return moved_to(anchors, curve, spaced_along(path, len(curve.line)))


def evened(anchors: Anchors, curves: Iterable[Curve], before: Anchors | None = None) -> Anchors:
    """With each whole curve evenly spaced between its ends, unless it lies just as it did `before`."""
    for curve in (curve for curve in curves if is_whole(anchors, curve)):
        points = anchor_points(anchors, curve.line)
        rests = before and is_whole(before, curve) and (anchor_points(before, curve.line) == points).all()
        if not rests and np.ptp(np.diff(_along(points))) > 10 * _EVEN_PIXELS:
            anchors = _laid(anchors, curve, path_through(points, curve.closed))
    return anchors


def filled(anchors: Anchors, curves: Iterable[Curve]) -> Anchors:
    """With the missing points of each curve that has all its handles."""
    for curve in curves:
        if not is_whole(anchors, curve) and anchors.keys() >= {*handles_of(curve)}:
            anchors = _laid(anchors, curve, path_of(anchors, curve))
    return anchors


def to_be_clicked(anchors: Anchors, curves: Iterable[Curve], names: Sequence[str]) -> list[str]:
    """`names`, without the missing points that `filled` will give."""
    spared, handles = set[str](), set[str]()
    for curve in curves:
        handles.update(own := handles_of(curve))
        if not anchors.keys() >= {*own}:
            spared.update(curve.points)
    return [name for name in names if name in anchors or name in handles or name not in spared]


def bent(anchors: Anchors, curve: Curve, held: str, offset: Array) -> Anchors:
    """With the curve pulled through the place that `held` is dragged to, and through its other handles still.

    The pull fades along a spline, and is added to the curve, so that detail between handles is kept.
    """
    path, here = path_of(anchors, curve), SAMPLES * curve.points.index(held)
    last, goal = len(path) - 1, path[here] + offset
    still = {SAMPLES * curve.points.index(name) for name in handles_of(curve) if name != held}
    if 0 < here < last:
        # Even spacing leaves no room to move along the curve, so the nearest spot of it is what is pulled.
        low = (here + max(knot for knot in still if knot < here)) // 2
        high = (here + min((knot for knot in still if knot > here), default=last)) // 2
        here = low + int(lengths(path[low : high + 1] - goal).argmin())
    pulls = {**dict.fromkeys(still, np.zeros(2)), here: goal - path[here]}
    if curve.closed:
        pulls[last] = pulls[0]
    knots, ends = sorted(pulls), "periodic" if curve.closed else "natural"
    pull = _spline(np.arange(len(path)), np.array(knots), np.array([pulls[knot] for knot in knots]), ends)
    return _laid(anchors, curve, path + pull)
