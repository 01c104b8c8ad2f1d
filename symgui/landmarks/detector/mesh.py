"""From a rough window to a face's dense points.

A mesh is (468, 3) in photo pixels, with z away from the camera. Its point numbers are MediaPipe's.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from symgui.arrays import Array
from symgui.landmarks.detector.crops import Cropper, RotatedBox, box_around
from symgui.landmarks.detector.networks import EYE_SIZE, MESH_SIZE, find_eye, find_mesh

MESH_POINTS = 468
RIGHT_EYE = [33, 7, 163, 144, 145, 153, 154, 155, 133, 246, 161, 160, 159, 158, 157, 173]
LEFT_EYE = [263, 249, 390, 373, 374, 380, 381, 382, 362, 466, 388, 387, 386, 385, 384, 398]
"""Each eye's outline in the eye network's order: outer corner, lower lid, inner corner, upper lid."""

_VIEWS = ((0.95, -0.06), (1.0, 0.06), (1.08, 0.0))
"""Sizes and tilts of the crops that are averaged. The network's errors differ from one to the next."""
_PLAIN_VIEW = ((1.0, 0.0),)
_EYE_CROPS = (1.6, 2.1, 2.5)
"""Eye widths. The middles of the lids come from the first alone: in a wider crop, the network takes the
socket's shadow for an open eye. The other points are truer in the wider ones."""
_MIDDLES_OF_LIDS = [4, 12]
_SURE_LOGIT = 20.0
_TIGHTER = 0.75


def window_around(mesh: Array) -> RotatedBox:
    """The crop that the mesh network expects: eyes level, and a quarter of the face spare on each side."""
    x, y = mesh[LEFT_EYE[0], :2] - mesh[RIGHT_EYE[0], :2]
    return box_around(mesh[:, :2], float(np.arctan2(y, x)), 1.5)


def mesh_in(cropper: Cropper, window: RotatedBox) -> tuple[Array, float]:
    """One look: the mesh and the network's logit. A mirrored window swaps left and right points."""
    points, logit = find_mesh(cropper.cut(window, MESH_SIZE))
    return np.column_stack([window.to_photo(points[:, :2]), points[:, 2] * window.side]), logit


def steady_meshes(cropper: Cropper, rough: Array, mirror: Array) -> Array:
    """(6, 468, 3): looks at a face and at its mirror image, to be averaged. `mirror` pairs the points."""
    # The rough mesh came from looks at one of the two alone, and its window would favour that side.
    window = window_around(_looks(cropper, window_around(rough), mirror, _PLAIN_VIEW)[0].mean(axis=0))
    meshes, logit = _looks(cropper, window, mirror)
    if logit >= _SURE_LOGIT:
        return meshes
    # A loose crop can take in a neighbour's cheek or a shadow, and the crop around that mesh is as loose.
    window = replace(window, side=window.side * _TIGHTER)
    for _ in range(2):
        window = window_around(mesh_in(cropper, window)[0])
    tighter_meshes, tighter_logit = _looks(cropper, window, mirror)
    return tighter_meshes if tighter_logit > logit else meshes


def _looks(
    cropper: Cropper, window: RotatedBox, mirror: Array, views: Sequence[tuple[float, float]] = _VIEWS
) -> tuple[Array, float]:
    meshes, logits = [], []
    for mirrored, (size, tilt) in product((False, True), views):
        # Tilts are mirrored too, so that a photo and its mirror image get the same looks.
        angle = window.angle + (-tilt if mirrored else tilt)
        view = replace(window, side=window.side * size, angle=angle, mirrored=mirrored)
        mesh, logit = mesh_in(cropper, view)
        meshes.append(mesh[mirror] if mirrored else mesh)
        logits.append(logit)
    return np.array(meshes), float(np.mean(logits))


def with_eyes(cropper: Cropper, mesh: Array, crops: Sequence[float] = _EYE_CROPS) -> Array:
    """(510, 3): the mesh, then the eye network's 21 points for the right eye and for the left."""
    face = window_around(mesh)
    eyes = []
    for outline, mirrored in ((mesh[RIGHT_EYE], False), (mesh[LEFT_EYE], True)):
        outer, inner = outline[0], outline[8]
        window = RotatedBox(
            (outer + inner)[:2] / 2, float(np.linalg.norm(outer - inner)), face.angle, mirrored
        )
        views = [replace(window, side=window.side * size) for size in crops]
        tight, *wider = (view.to_photo(find_eye(cropper.cut(view, EYE_SIZE))) for view in views)
        points = np.mean(wider or [tight], axis=0)
        points[_MIDDLES_OF_LIDS] = tight[_MIDDLES_OF_LIDS]
        depths = np.concatenate([outline[:, 2], np.full(5, outline[_MIDDLES_OF_LIDS, 2].mean())])
        eyes.append(np.column_stack([points, depths]))
    return np.vstack([mesh, *eyes])
