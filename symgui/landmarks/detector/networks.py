"""The networks. Each takes a square RGB crop from 0 to 1, and answers in fractions of its side."""

from functools import lru_cache

import numpy as np

from symgui.arrays import Array
from symgui.runtime.networks import run_network

FINDER_SIZE, FINDER_STRIDE = 128, 16
MESH_SIZE = 192
EYE_SIZE = 64
PROFILE_SIZE = 96
PALMS_SIZE, HAND_SIZE = 192, 224


@lru_cache(maxsize=4)
def _cell_centres(height: int, width: int) -> Array:
    """(n, 2) pixels: two boxes for each fine cell, then six for each coarse one."""
    grids = []
    for stride, repeats in ((8, 2), (FINDER_STRIDE, 6)):
        y, x = (np.mgrid[: height // stride, : width // stride] + 0.5) * stride
        grids.append(np.repeat(np.column_stack([x.ravel(), y.ravel()]), repeats, axis=0))
    return np.vstack(grids)


def find_boxes(crop: Array) -> tuple[Array, Array, Array, Array]:
    """Each box's logit, centre (2,), side, and keypoints (4, 2): eyes, nose and mouth.

    The finder is fully convolutional, so its crop may have any multiples of `FINDER_STRIDE` for sides. It
    answers in fractions of the longer.
    """
    guesses, logits = run_network(
        "fetched/face_detection.tflite", crop * 2 - 1, ("regressors", "classificators")
    )
    return _boxes(guesses, logits, *crop.shape[:2])


def find_palms(crop: Array) -> tuple[Array, Array, Array, Array]:
    """As `find_boxes`. The keypoints are the wrist and the first three knuckles."""
    guesses, logits = run_network("fetched/palm_detection.tflite", crop, ("Identity", "Identity_1"))
    logits, centres, sides, keypoints = _boxes(guesses, logits, PALMS_SIZE, PALMS_SIZE)
    return logits, centres, sides, keypoints + _cell_centres(PALMS_SIZE, PALMS_SIZE)[:, None] / PALMS_SIZE


def _boxes(guesses: Array, logits: Array, height: int, width: int) -> tuple[Array, Array, Array, Array]:
    guesses = guesses.reshape(logits.size, -1, 2) / max(height, width)
    centres = _cell_centres(height, width) / max(height, width) + guesses[:, 0]
    return logits.ravel(), centres, guesses[:, 1, 0], guesses[:, 2:6]


def find_joints(crop: Array) -> tuple[Array, float]:
    """(21, 2) for an upright hand, and the chance that the crop holds one."""
    joints, chance = run_network("fetched/hand_landmark.tflite", crop, ("Identity", "Identity_1"))
    return joints.reshape(-1, 3)[:, :2] / HAND_SIZE, chance.item()


def find_mesh(crop: Array) -> tuple[Array, float]:
    """(468, 3) points, z away from the camera, and the logit that the crop holds an upright face."""
    points, logit = run_network("fetched/face_landmark.tflite", crop, ("conv2d_21", "conv2d_31"))
    return points.reshape(-1, 3) / MESH_SIZE, logit.item()


def find_eye(crop: Array) -> Array:
    """(21, 2) for a right eye: lower lid and corners (9), upper lid (7), pupil, and the iris's rim (4)."""
    lids, iris = run_network(
        "fetched/iris_landmark.tflite", crop, ("output_eyes_contours_and_brows", "output_iris")
    )
    return np.vstack([lids.reshape(-1, 3)[:16, :2], iris.reshape(-1, 3)[:, :2]]) / EYE_SIZE


def find_profile(crop: Array) -> tuple[Array, Array, Array]:
    """Our own network's points (n, 2), logits (n,) and summary (5,). `training.profiles` describes them."""
    points, hidden, summary = run_network("profile.onnx", crop, ("points", "hidden", "summary"))
    return points.reshape(-1, 2), hidden.ravel(), summary.ravel() - (0, 0, 0, 0, 4)
