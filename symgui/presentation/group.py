"""Which faces of a photo belong to the group that posed for it, and which are only in its background."""

from collections.abc import Sequence

import numpy as np

from symgui.landmarks.anchors import anchor_points
from symgui.project.document import Face
from symgui.project.triage import can_be_fitted

MOST_HEADS = 12
_SMALLEST, _FOREGROUND = 0.35, 0.6
"""Of the largest face. A baby's is half a parent's, so only one that is much further off is smaller."""
_FEWEST_PIXELS = 40
_LEAST_CONFIDENCE, _CONFIDENCE_IF_DOUBTED = 0.75, 0.95
_LEAST_WITHIN = 0.8
"""The share of its anchors that lie in the photo. Somebody who is cut in half was not meant to be in it."""


def group_of(faces: Sequence[Face], size: tuple[int, int]) -> list[Face]:
    """From left to right. One whose fit is doubted stays only if it is plainly in the foreground."""
    sizes = {face.id: _size(face) for face in faces if can_be_fitted(face) and not face.failure}
    sure = [face for face in faces if face.id in sizes and _is_sure(face) and _is_within(face, size)]
    largest = max((sizes[face.id] for face in sure), default=0)

    def least(face: Face) -> float:
        return max(largest * (_FOREGROUND if _is_doubted(face) else _SMALLEST), _FEWEST_PIXELS)

    posing = sorted((face for face in sure if sizes[face.id] >= least(face)), key=lambda at: -sizes[at.id])
    return sorted(posing[:MOST_HEADS], key=lambda face: anchor_points(face.anchors)[:, 0].mean())


def _is_sure(face: Face) -> bool:
    least = _CONFIDENCE_IF_DOUBTED if _is_doubted(face) else _LEAST_CONFIDENCE
    return face.confidence is None or face.confidence >= least or bool(face.own_anchors)


def _is_doubted(face: Face) -> bool:
    return bool(face.verdict and face.verdict.doubts)


def _is_within(face: Face, size: tuple[int, int]) -> bool:
    points = anchor_points(face.anchors)
    return bool(((points >= 0) & (points <= size)).all(axis=1).mean() >= _LEAST_WITHIN)


def _size(face: Face) -> float:
    return float(np.ptp(anchor_points(face.anchors), axis=0).max())
