"""Whether a proposed window holds a face. Each landmark network looks, and the finder checks its answer."""

from dataclasses import dataclass, replace

import numpy as np

from symgui.arrays import Array
from symgui.landmarks.detector.calibration import head_axes
from symgui.landmarks.detector.crops import Cropper, RotatedBox
from symgui.landmarks.detector.mesh import mesh_in, window_around
from symgui.landmarks.detector.networks import FINDER_SIZE, find_boxes
from symgui.landmarks.detector.profile import Alignment, align_in, settled_alignment

MESH_YAWS = (45.0, 62.0)
"""Degrees: the mesh is believed up to the first, and not at all past the second."""
_USUAL_GAP = 0.01
"""Between two looks at a true face, as a fraction of the window. Looks at anything else disagree more."""


@dataclass(frozen=True, eq=False)
class Detection:
    """A face as one landmark network or both saw it."""

    window: RotatedBox
    """Upright on the face, and half as wide again."""
    evidence: float
    """A weighted sum of the networks' logits, read as log odds. It is a score, and is not calibrated."""
    mesh: Array | None
    alignment: Alignment | None

    @property
    def confidence(self) -> float:
        return float(1 / (1 + np.exp(-self.evidence)))

    @property
    def largest_yaw(self) -> float:
        """Degrees: twice the mesh's, since it reads about 45 on a profile.

        This keeps the profile network from taking a face that is half in shadow for a turned one.
        """
        if self.mesh is None:
            return np.inf
        x, y, z = head_axes(self.mesh)[0]
        return 2 * abs(float(np.degrees(np.arctan2(z, np.hypot(x, y)))))

    @property
    def area(self) -> RotatedBox:
        return replace(self.window, side=self.span)

    @property
    def span(self) -> float:
        return self.window.side / 1.5


def verify(cropper: Cropper, window: RotatedBox, side_on: RotatedBox | None = None) -> Detection | None:
    """`side_on` is the window for the profile network, where that differs."""
    by_mesh = _by_mesh(cropper, window)
    alignment = by_mesh and settled_alignment(cropper, by_mesh.window)
    if by_mesh and alignment and abs(alignment.angles[0]) < MESH_YAWS[0]:
        return replace(by_mesh, alignment=alignment)
    alignment = alignment or settled_alignment(cropper, side_on or window)
    if alignment is None or abs(alignment.angles[0]) < MESH_YAWS[0]:
        return by_mesh
    turned = verify_alignment(cropper, alignment)
    if turned is None or by_mesh is None or turned.evidence < 0:
        return by_mesh or turned
    if by_mesh.largest_yaw < MESH_YAWS[0]:  # They contradict each other.
        return max(by_mesh, turned, key=lambda face: face.evidence)
    return replace(turned, mesh=by_mesh.mesh, evidence=max(turned.evidence, by_mesh.evidence))


def verify_alignment(cropper: Cropper, alignment: Alignment) -> Detection | None:
    window = alignment.window
    if not _in_photo(cropper, window):
        return None
    fresh = align_in(cropper, replace(window, mirrored=True))
    gap = np.linalg.norm(fresh.points - alignment.points, axis=1)[17:68].mean() / window.side
    evidence = min(fresh.logit, 8) / 2 + 1.5 * _finder_logit(cropper, window) - 1
    evidence -= 2 * np.log(max(gap / _USUAL_GAP, 1))
    return Detection(window, float(evidence), None, alignment)


def _by_mesh(cropper: Cropper, window: RotatedBox) -> Detection | None:
    """Let the mesh settle, then ask the finder again, now that the face is upright and of its best size."""
    for look, least in enumerate((-6, -2, 0, 0, 0)):
        mesh, mesh_logit = mesh_in(cropper, window)
        if mesh_logit < least:
            return None
        earlier, window = window, window_around(mesh)
        if look and abs(window.side / earlier.side - 1) < 0.03 and mesh_logit > 0:
            break
    if not _in_photo(cropper, window):
        return None
    # The looks so far were chosen for scoring well, so they are biased. The mirror image is not.
    mesh_logit = (mesh_logit + 2 * mesh_in(cropper, replace(window, mirrored=True))[1]) / 3
    return Detection(window, min(mesh_logit, 20) / 5 + 1.5 * _finder_logit(cropper, window) - 1, mesh, None)


def _in_photo(cropper: Cropper, window: RotatedBox) -> bool:
    return bool(np.all((window.centre >= 0) & (window.centre <= cropper.size)))


def _finder_logit(cropper: Cropper, window: RotatedBox) -> float:
    """For a face in the window's middle, as the mean of it and its mirror image."""
    best = []
    for mirrored in (False, True):
        view = replace(window, side=window.side * 1.3, mirrored=mirrored)
        logits, centres, *_ = find_boxes(cropper.cut(view, FINDER_SIZE))
        best.append(logits[np.linalg.norm(centres - 0.5, axis=1) < 0.15].max(initial=-9))
    return float(np.mean(best))
