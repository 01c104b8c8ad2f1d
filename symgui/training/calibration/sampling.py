"""Reading one person's colours off their photo, vertex by vertex."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.interpolate import RBFInterpolator

from symgui.arrays import Array, smoothstep
from symgui.landmarks.schemes import WEBMORPH189
from symgui.mesh.vectors import dot, lengths, unit
from symgui.model.morphable import Part
from symgui.render.camera import Camera
from symgui.render.occlusion import DepthBuffer
from symgui.training.calibration.landmarks import ON_OUTLINE, Landmarks, outward_from_face
from symgui.training.calibration.marks import INDEX, ON_FACE, PUPIL_DISTANCE, moved_like, named
from symgui.training.calibration.population import OBSERVED
from symgui.training.head.loops import LID_RING, LIP_CONTACT_RING
from symgui.training.head.mesh import HeadMesh

_BORDER = [
    INDEX[WEBMORPH189[point]]
    for point in (109, 185, 110, 186, 111, *range(125, 134), 114, 188, 113, 187, 112, *range(144, 133, -1))
]
"""Round the face: down one side, up the other, and back along the hairline."""
_WARPING = OBSERVED & ON_FACE & ~named("pupil", "iris", "cheekbone", "smile_line", "eye_hollow", "chin_cleft")
_BLURS = (0.2, 1.3)
"""Millimetres, for where vertices are densest and sparsest."""


@dataclass(frozen=True, eq=False)
class Sample:
    colours: Array
    """(V, 3) as the photo encodes them, from 0 to 1."""
    trust: Array
    """(V,) from 0, where the photo shows hair, background or nothing of the vertex, to 1."""
    normals: Array
    """(V, 3) in the view frame."""


def sample_photo(
    mesh: HeadMesh, landmarks: Landmarks, vertices: Array, camera: Camera, photo: Array, marks: Array
) -> Sample:
    """`vertices` under `camera` already resemble the person, whose `marks` (N, 2) are in `photo`'s pixels."""
    rotated = camera.rotate(vertices)
    pixels, depth, normals = (
        camera.to_pixels(rotated),
        camera.depth(rotated),
        camera.rotate(mesh.normals(vertices)),
    )
    own = landmarks.points.of(pixels)
    places = moved_like(pixels, own[OBSERVED], marks[OBSERVED])
    scale = float(lengths(marks[INDEX["left_pupil"]] - marks[INDEX["right_pupil"]])) / PUPIL_DISTANCE
    places += _remaining_warp(mesh, landmarks, places, marks, scale)

    # A fine depth map, since lids and lips hide things by fractions of a millimetre.
    seen = DepthBuffer(pixels, depth, mesh.triangles, mesh.parts, replace(camera, scale=0.4)).sees(
        pixels, depth, mesh.parts, slack=0.7
    )
    facing = dot(normals, unit(camera.eye - rotated))
    # Round the rim of the face, skin seen aslant reflects the bright background.
    on_rim = smoothstep(lengths((vertices[:, :2] - (0, -5)) / (50, 62)), 0.9, 1.1)
    trust = (
        seen
        * smoothstep(facing, 0.4 * on_rim, 0.2 + 0.5 * on_rim)
        * (mesh.parts != Part.MOUTH_INSIDE)
        * (vertices[:, 2] > -50)
    )
    # The dark lines of the lashes and the mouth lie on skin that is seen edge on.
    trust[(abs(mesh.eye_rings - LID_RING) <= 1) | (abs(mesh.lip_rings - LIP_CONTACT_RING) <= 1)] = 1

    corner = np.maximum(marks[_BORDER].min(axis=0).astype(int) - 8, 0)
    right, bottom = marks[_BORDER].max(axis=0).astype(int) + 8
    crop = photo[corner[1] : bottom, corner[0] : right].astype(np.float32) / 255
    grid = (places - corner - 0.5).astype(np.float32)[None]

    def read(picture: Array) -> Array:
        return cv2.remap(picture, grid, None, cv2.INTER_LINEAR)[0]

    inside = cv2.fillPoly(
        np.zeros(crop.shape[:2], np.uint8), [(marks[_BORDER] - corner).astype(np.int32)], (1,)
    )
    inset = read(cv2.distanceTransform(inside, cv2.DIST_L2, 3)) / scale
    # Stray hair reaches well over the hairline and the temples, but not over the jaw.
    margin = np.interp(vertices[:, 1], [-30, 20, 70], [2, 5, 8])
    trust *= np.clip(inset / margin - 1, 0, 1)
    sharp, soft = (read(cv2.GaussianBlur(crop, (0, 0), blur * scale)) for blur in _BLURS)
    softness = np.clip((np.sqrt(mesh.areas) - 1) / 2.5, 0, 1)[:, None]
    return Sample(sharp + softness * (soft - sharp), trust.astype(np.float32), normals.astype(np.float32))


def _remaining_warp(mesh: HeadMesh, landmarks: Landmarks, places: Array, marks: Array, scale: float) -> Array:
    """(V, 2) pixels that put brows, lids, lips and pupils exactly on their marks."""
    own = landmarks.points.of(places)
    gaps = marks - own
    outward = outward_from_face(landmarks.points.of(mesh.vertices)[ON_OUTLINE, :2] * (1, -1))
    gaps[ON_OUTLINE] = outward * dot(outward, gaps[ON_OUTLINE])[:, None]
    warp = RBFInterpolator(own[_WARPING], gaps[_WARPING], kernel="linear", smoothing=0.5 * scale)(places)
    for side in ("right", "left"):
        warp[mesh.piece_vertices[f"{side}_eyeball"]] = gaps[INDEX[f"{side}_pupil"]]
    return warp
