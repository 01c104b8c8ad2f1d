"""The three networks. Each takes a square RGB crop from 0 to 1, and answers in shares of its side."""

import threading
from functools import cache

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.resources import resource_path

FINDER_SIZE = 128
MESH_SIZE = 192
EYE_SIZE = 64

_turn = threading.Lock()
"""A network keeps its input and outputs inside itself, so only one thread may use it at a time."""


@cache
def _network(name: str) -> cv2.dnn.Net:
    path = resource_path("fetched", f"{name}.tflite")
    if not path.is_file():
        raise InputError(f"{path}: the detector's network is missing; install symgui again")
    # OpenCV cannot open every path on Windows, so it is handed the bytes.
    return cv2.dnn.readNetFromTFLite(np.fromfile(path, np.uint8))


def _run(name: str, crop: Array, outputs: tuple[str, ...]) -> list[Array]:
    with _turn:
        network = _network(name)
        network.setInput(np.ascontiguousarray(crop.transpose(2, 0, 1)[None], dtype=np.float32))
        return [np.array(values, dtype=float) for values in network.forward(outputs)]


def _cell_centres(cells: int, repeats: int) -> Array:
    y, x = (np.mgrid[:cells, :cells] + 0.5) / cells
    return np.repeat(np.column_stack([x.ravel(), y.ravel()]), repeats, axis=0)


_FINDER_CELLS = np.vstack([_cell_centres(16, 2), _cell_centres(8, 6)])


def find_boxes(crop: Array) -> tuple[Array, Array, Array, Array]:
    """896 guesses: each one's logit, centre (2,), side, and vector (2,) from the right eye to the left."""
    guesses, logits = _run("face_detection", crop * 2 - 1, ("regressors", "classificators"))
    guesses = guesses.reshape(-1, 8, 2) / FINDER_SIZE
    return logits.ravel(), _FINDER_CELLS + guesses[:, 0], guesses[:, 1, 0], guesses[:, 3] - guesses[:, 2]


def find_mesh(crop: Array) -> tuple[Array, float]:
    """(468, 3) points, z away from the camera, and the logit that the crop holds an upright face."""
    points, logit = _run("face_landmark", crop, ("conv2d_21", "conv2d_31"))
    return points.reshape(-1, 3) / MESH_SIZE, logit.item()


def find_eye(crop: Array) -> Array:
    """(21, 2) for a right eye: lower lid and corners (9), upper lid (7), pupil, and the iris's rim (4)."""
    lids, iris = _run("iris_landmark", crop, ("output_eyes_contours_and_brows", "output_iris"))
    return np.vstack([lids.reshape(-1, 3)[:16, :2], iris.reshape(-1, 3)[:, :2]]) / EYE_SIZE
