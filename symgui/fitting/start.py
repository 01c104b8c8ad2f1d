"""Which anchors take part in a fit, and the camera that it starts from."""

from collections.abc import Mapping

import numpy as np

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.landmarks.anchors import FEWEST_ANCHORS, Anchors, anchor_points
from symgui.landmarks.schemes import FIVE_POINT, OFF_SURFACE, describe
from symgui.model.anchor_sites import AnchorSites
from symgui.model.morphable import MorphableModel
from symgui.render.camera import Camera
from symgui.render.parameters import BLOCKS
from symgui.terms.camera_prior import USUAL_NEARNESS

_SMALLEST_SPREAD = 1.5
"""Pixels."""
_THINNEST_SPREAD = 0.02
"""The anchors' spread across their main direction, as a share of that along it."""
_FURTHEST = 1e6
_FIRST_YAWS = np.array([0.0, -60.0, 60.0, -85.0, 85.0])
"""Degrees. The pose converges from the nearest of these, but not from the front to a profile."""
_YAW_PER_MILLIMETRE = 30.0
"""A start that is turned this much further must lie a millimetre closer to the anchors."""


def usable_anchors(
    model: MorphableModel, anchors: Anchors, own_points: Mapping[str, int], fewest: int = FEWEST_ANCHORS
) -> Anchors:
    """Those that are not hidden and that the model has a place for. Refuses a set that cannot fix a pose."""
    known = set(model.anchor_names) - OFF_SURFACE | own_points.keys()
    usable = {name: anchor for name, anchor in anchors.items() if name in known and not anchor.hidden}
    for name, anchor in usable.items():
        if not (abs(anchor.x) < _FURTHEST and abs(anchor.y) < _FURTHEST):
            raise InputError(
                f"the anchor {name} is at ({anchor.x}, {anchor.y}), which is no place in a photo"
            )
        if not 0 <= own_points.get(name, 0) < model.vertex_count:
            raise InputError(
                f"the anchor {name} is tied to vertex {own_points[name]}, which {model.name} lacks"
            )
    if len(usable) < fewest:
        missing = [name for name in FIVE_POINT if name not in usable][: fewest - len(usable)]
        wanted = "; ".join(describe(name).lower() for name in missing)
        raise InputError(
            f"a fit needs {fewest} anchors on the face and there are {len(usable)}. Add: {wanted}"
        )
    points = anchor_points(usable)
    along, across = np.linalg.svd(points - points.mean(axis=0), compute_uv=False) / np.sqrt(len(points))
    if along < _SMALLEST_SPREAD:
        raise InputError("the anchors all lie on one spot. Spread them over the eyes, nose and mouth")
    if across < _THINNEST_SPREAD * along:
        raise InputError(
            "the anchors lie on one line. Add some on both sides of the face, and on the eyes and mouth"
        )
    return usable


def first_camera(
    model: MorphableModel,
    anchors: Anchors,
    own_points: Mapping[str, int],
    size: tuple[int, int],
    focal: float | None = None,
) -> Camera:
    """The mean face, from the front or a side, moved, rolled and scaled onto the anchors.

    Only a photo that records its focal length is taken to be uncropped. For any other the optical axis is put
    through the head, so that cropping a photo does not change its fit.
    """
    on_model = AnchorSites(model, list(anchors), own_points, ()).points.of(model.shape.mean).astype(float)
    seen = _as_complex(anchor_points(anchors))
    yaw = _first_yaw(on_model, seen)
    on_model = _turned(on_model, yaw)
    flat = _as_complex(on_model).conj()
    flat_offsets, seen_offsets = flat - flat.mean(), seen - seen.mean()
    turn = np.angle(np.vdot(flat_offsets, seen_offsets))
    nearness = USUAL_NEARNESS
    # The ratio of spreads holds even for mirrored anchors, where a least-squares scale shrinks to nothing.
    face_scale = float(np.linalg.norm(seen_offsets) / max(float(np.linalg.norm(flat_offsets)), 1.0))
    if focal is not None:
        nearness = float(np.clip(1000 * face_scale / focal, BLOCKS["nearness"].lowest, 3.0))
    scale = face_scale * (1 - nearness * on_model[:, 2].mean() / 1000)
    origin = seen.mean() - face_scale * np.exp(1j * turn) * flat.mean()
    position = np.array([origin.real, origin.imag])
    centre = position if focal is None else np.array(size) / 2
    return Camera(
        np.array([yaw, 0, -np.degrees(turn)]),
        position,
        scale,
        nearness,
        centre,
        size,
    )


def _first_yaw(on_model: Array, seen: Array) -> float:
    """The one of `_FIRST_YAWS` with the least Procrustes distance from the anchors, in millimetres."""
    seen = (seen - seen.mean()) / seen.std()
    views = np.array([_as_complex(_turned(on_model, yaw)).conj() for yaw in _FIRST_YAWS])
    misses = views.var(axis=1) - np.abs(views.conj() @ seen / len(seen)) ** 2
    return float(_FIRST_YAWS[np.argmin(misses + (_FIRST_YAWS / _YAW_PER_MILLIMETRE) ** 2)])


def _turned(points: Array, yaw: float) -> Array:
    cos, sin = np.cos(np.radians(yaw)), np.sin(np.radians(yaw))
    return points @ np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])


def _as_complex(points: Array) -> Array:
    return points[:, 0] + 1j * points[:, 1]
