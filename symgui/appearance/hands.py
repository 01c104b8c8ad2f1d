"""Takes hands out of what a photo says of the head.

Our own networks learnt from few real ones, and take some for the face's skin, or for fair hair.
"""

from dataclasses import replace

import cv2
import numpy as np

from symgui.appearance.view import View, filled
from symgui.arrays import Array
from symgui.landmarks.detector.crops import Cropper
from symgui.landmarks.detector.hands import KNUCKLE, WRIST, find_hands
from symgui.mesh.vectors import unit
from symgui.model.morphable import MorphableModel
from symgui.visibility.segmentation import head_box

_AROUND = 370.0
"""Millimetres across the square that is searched."""
_PALM, _FINGER, _ARM, _FOREARM = 45.0, 15.0, 30.0, 110.0
"""Millimetres: the least palm; from a joint to past the skin; an arm's radius, and how far it is followed."""
_CIRCLE = np.array([(np.cos(angle), np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 12)])
_COVERED = -6.0
"""The visibility map's log odds under a hand."""


def without_hands(model: MorphableModel, view: View) -> View:
    """With their outlines, and with those covered in the visibility map. The brush overrules the map."""
    camera, visibility = view.parameters.camera, view.visibility
    window = replace(head_box(model, camera), side=_AROUND * camera.scale)
    found = find_hands(Cropper(view.photo.pixels), window, _PALM * camera.scale)
    if not found:
        return view
    face = cv2.convexHull(camera.project(model.shape.mean[model.face_mask]).astype(np.float32))
    hands = [outline for joints in found for outline in _hand_and_arm(joints, face, camera.scale)]
    odds = np.where(filled(hands, visibility.box, len(visibility.log_odds)), _COVERED, visibility.log_odds)
    return view._replace(hands=hands, visibility=replace(visibility, log_odds=odds))


def _hand_and_arm(joints: Array, face: Array, scale: float) -> list[Array]:
    """Convex outlines, so the hand's takes in some of what it holds."""
    elbow = joints[WRIST] + _FOREARM * scale * unit(joints[WRIST] - joints[KNUCKLE])
    hand, arm = (
        cv2.convexHull((points[:, None] + radius * scale * _CIRCLE).reshape(-1, 2).astype(np.float32))[:, 0]
        for points, radius in ((joints, _FINGER), (np.array([joints[WRIST], elbow]), _ARM))
    )
    wrist_in, elbow_in = (
        cv2.pointPolygonTest(face, end.tolist(), False) > 0 for end in (joints[WRIST], elbow)
    )
    # An arm that leads from a hand on the shoulder to the face passes behind the head.
    return [hand] if elbow_in and not wrist_in else [hand, arm]
