"""Anchors that do not belong to the face in this photo.

Two witnesses are heard: the detector, and the fit's resemblance to the photo. So a face that was marked by
hand, and that the detector misses or misreads, is still believed if the fit looks like it.
"""

import numpy as np

from symgui.analysis.doubts.displacement import MIRRORED, displacement
from symgui.analysis.doubts.doubt import Doubt, Offer
from symgui.annotation.anchor_checks import find_swapped
from symgui.annotation.landmark_fit import anchor_misses
from symgui.arrays import Array
from symgui.fitting.inputs import FitInputs
from symgui.landmarks.anchors import anchor_points, anchors_from_points
from symgui.landmarks.detector.crops import Cropper
from symgui.landmarks.detector.faces import DetectedFace, detect_faces, known_face
from symgui.landmarks.detector.profile import align_in, profile_window
from symgui.landmarks.schemes import ALL_NAMES, IBUG68, OFF_SURFACE, OUTLINE, describe
from symgui.photo.photo import Photo
from symgui.render.scene import Scene
from symgui.terms.anchors import vagueness

_SHARP = [name for name in ALL_NAMES if name not in OUTLINE | OFF_SURFACE and vagueness(name) < 2]
_AT_A_GLANCE, _APART, _BESIDE = 5.0, 6.0, 60.0
"""Median millimetres from the anchors: to one quick look that agrees, to a detected face that does not, and
to one that may be somebody else."""
ALIKE, _LIKE_ENOUGH, UNLIKE = 0.72, 0.5, 0.42
"""Resemblances. Anchors 8 mm off do not reach the first, nor those beside the face the second. Honest ones
seldom fall to the third."""
_EYES_TO_MOUTH = 70.0
_FURTHEST_ANCHORS, _FURTHEST_FEATURE, _FURTHEST_ON_OUTLINE = 4.0, 13.0, 30.0
"""Millimetres from the fitted face: the median of all, any sharp one, and any that may slide."""
_NOT_HERE = "The anchors do not belong to the face in this photo"


def misplaced(
    scene: Scene, photo: Photo, inputs: FitInputs, landmarks: Array, resemblance: float, hard: bool
) -> Doubt | None:
    """The whole set is off the face. On a `hard` photo the detector errs too, and is given more room."""
    anchors = {
        name: at for name, at in inputs.anchors.items() if not (at.hidden or name in inputs.own_points)
    }
    swapped = len(find_swapped(scene.model, anchors)) > len(anchors) / 2
    if sum(name in anchors for name in _SHARP) < 4:
        anchors = anchors_from_points(IBUG68, landmarks)
    names = [name for name in _SHARP if name in anchors]
    points = anchor_points(anchors, names) @ (1, 1j)
    apart = _APART * (2 if hard and resemblance > UNLIKE else 1)

    def gap(face: DetectedFace) -> float:
        return float(np.median(np.abs(points - anchor_points(face.anchors(names)) @ (1, 1j)))) / _scale(face)

    # One face that agrees is enough, and a search for all of them takes as long as the fit.
    known = known_face(photo)
    believed = resemblance > ALIKE or (known is not None and gap(known) < apart)
    if not swapped and (believed or _seen_at_a_glance(scene, photo, landmarks, names, points)):
        return None

    faces = detect_faces(photo)
    found = [(anchor_points(face.anchors(names)) @ (1, 1j), _scale(face)) for face in faces]
    gaps = [gap(face) for face in faces]
    agreed = min(gaps, default=np.inf) < apart
    unseen = all(abs(np.mean(points - theirs)) > _BESIDE * scale for theirs, scale in found)
    if not swapped and (agreed or (unseen and resemblance > _LIKE_ENOUGH)):
        return None
    if not faces:
        if swapped:
            return Doubt("mirrored", f"The anchors {MIRRORED}. Swap them back.")
        text = "No face can be seen under the anchors. Place them on one, or load this photo's own."
        return None if hard else Doubt("no_face", text)
    ways = [displacement(points, *each) for each in found]
    # In a group, they were meant for the face whose shape they have, or else for the nearest.
    best = int(np.argmin([way.left_over + gap / _BESIDE / 2 for way, gap in zip(ways, gaps, strict=True)]))
    cause, words, _ = ways[best]
    if swapped and cause == "other_photo":
        cause, words = "mirrored", MIRRORED
    text = f"{_NOT_HERE}: they {words}. Use the detector's points, or load the right ones."
    return Doubt(cause, text, offer=Offer(faces[best], best + 1))


def _seen_at_a_glance(scene: Scene, photo: Photo, landmarks: Array, names: list[str], points: Array) -> bool:
    """One look by the smallest network, at a hundredth of a search's cost."""
    camera = scene.parameters.camera
    look = align_in(Cropper(photo.pixels), profile_window(landmarks, camera.angles[2]))
    theirs = look.points[[ALL_NAMES.index(name) for name in names]] @ (1, 1j)
    return bool(look.logit > 0 and np.median(np.abs(points - theirs)) < _AT_A_GLANCE * camera.scale)


def _scale(face: DetectedFace) -> float:
    points = anchor_points(face.anchors()) @ (1, 1j)
    return float(abs(points[48:].mean() - points[36:48].mean())) / _EYES_TO_MOUTH


def strays(scene: Scene, inputs: FitInputs) -> Doubt | None:
    """Anchors that the fitted face could not reach."""
    misses = anchor_misses(scene, inputs)
    usual = np.median([misses[name] for name in misses if name not in OUTLINE] or list(misses.values()))
    if usual > _FURTHEST_ANCHORS:
        text = f"The face misses its anchors by {usual:.0f} mm: they may be swapped or out of order."
        return Doubt("scattered", f"{text} Check them in Annotate, or detect them again.")

    def excess(name: str) -> float:
        return misses[name] / (
            _FURTHEST_ON_OUTLINE if name in OUTLINE else _FURTHEST_FEATURE * vagueness(name) ** 0.5
        )

    if excess(worst := max(misses, key=excess)) <= 1:
        return None
    text = f"One anchor does not belong to the face in this photo: it is {misses[worst]:.0f} mm off"
    return Doubt("stray", f"{text} ({describe(worst).lower()}). Move it, or hide it.")
