"""From a detected face to the points that are proposed, and from a checked face to an example."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from symgui.annotation.learning.convention import Convention, Example
from symgui.annotation.learning.look import INDEX, Look, frame_of, look_at
from symgui.annotation.learning.outer_points import OUTER_NAMES, shipped_descent
from symgui.landmarks.anchors import Anchor, Anchors, anchor_points, anchors_at
from symgui.landmarks.detector.faces import DetectedFace, detect_faces, detect_largest_face
from symgui.landmarks.schemes import ALL_NAMES
from symgui.photo.photo import Photo

_USUAL_ROUGHNESS = 0.011
"""Of a studio photo."""
_ON_THE_FACE = 1.0
"""Pupil distances from the marks' middle to the face's. Marks on one ear may be three times as far."""

# While a photo is on show, its face is proposed afresh and then learnt from, with one search.
_faces: WeakKeyDictionary[Photo, list[DetectedFace]] = WeakKeyDictionary()
_looks: WeakKeyDictionary[DetectedFace, Look] = WeakKeyDictionary()


@dataclass(frozen=True)
class Proposal:
    anchors: dict[str, Anchor]
    expected_misses: dict[str, int]
    """In thousandths of the pupil distance."""


def faces_in(photo: Photo) -> list[DetectedFace]:
    if photo not in _faces:
        _faces[photo] = detect_faces(photo)
    return _faces[photo]


def refined_look(photo: Photo, face: DetectedFace) -> Look:
    if face not in _looks:
        _looks[face] = shipped_descent().refined(look_at(photo, face))
    return _looks[face]


def refined_anchors(photo: Photo, face: DetectedFace) -> Anchors:
    """`ALL_NAMES`, with the outer points as they are found in the photo."""
    return propose(photo, face, ALL_NAMES, None).anchors


def propose(
    photo: Photo, face: DetectedFace, names: Sequence[str], convention: Convention | None
) -> Proposal:
    """Those of `names` that are built in or have been learnt."""
    points, hidden = dict(face.landmarks), set(face.hidden)
    variances = dict(zip(ALL_NAMES, np.square(shipped_descent().spreads).sum(axis=1), strict=True))
    nearest = dict(INDEX)
    if convention or not OUTER_NAMES.isdisjoint(names):
        look = refined_look(photo, face)
        points.update(zip(ALL_NAMES, look.to_photo(look.places), strict=True))
    if convention:
        points.update(zip(convention.names, look.to_photo(convention.places(look)), strict=True))
        variances.update(zip(convention.names, 2 * convention.variances, strict=True))
        nearest = dict(zip(convention.names, convention.neighbours[:, 0], strict=True)) | nearest
        hidden.update(name for name in convention.names if look.hidden[nearest[name]])
    known = [name for name in names if name in points]
    # A point's usual miss grows on a hard face, and where the detector's crops disagree.
    scatter = face.scatter[[nearest[name] for name in known]] / abs(frame_of(face)[1])
    usual = np.array([variances[name] for name in known])
    misses = np.sqrt(usual * face.roughness / _USUAL_ROUGHNESS + 2 * scatter**2)
    return Proposal(
        anchors_at({name: points[name] for name in known}, "detected", hidden),
        dict(zip(known, np.rint(1000 * misses).astype(int).tolist(), strict=True)),
    )


def look_under(photo: Photo, anchors: Anchors) -> Look | None:
    """Of the face that the anchors mark. None if the detector finds none there."""
    middle = np.median(anchor_points(anchors), axis=0)

    def gap(face: DetectedFace) -> float:
        points = np.array(list(face.landmarks.values()))
        return float(np.linalg.norm(points.mean(axis=0) - middle) / abs(frame_of(face)[1]))

    # The largest face is found several times sooner than all are.
    face = None if photo in _faces else detect_largest_face(photo)
    if face is None or gap(face) > _ON_THE_FACE:
        face = min(faces_in(photo), key=gap, default=None)
    return refined_look(photo, face) if face and gap(face) < 3 * _ON_THE_FACE else None


def example_of(look: Look, anchors: Anchors) -> Example:
    """Hidden points are guesses, and teach nothing."""
    names = [name for name, anchor in anchors.items() if not anchor.hidden]
    return Example(look, dict(zip(names, look.from_photo(anchor_points(anchors, names)), strict=True)))
