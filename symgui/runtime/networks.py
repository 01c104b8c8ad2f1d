"""Runs the shipped neural networks, through OpenCV."""

import threading
from collections import defaultdict

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.resources import resource_path

_idle: defaultdict[str, list[cv2.dnn.Net]] = defaultdict(list)
"""A network keeps its input and every layer's output inside itself, so each thread takes one of its own."""
_reading = threading.Lock()
"""OpenCV fills its table of operators while it first reads a network. A second reader would find gaps."""


def _network(name: str) -> cv2.dnn.Net:
    path = resource_path(name)
    if not path.is_file():
        raise InputError(f"{path}: this network is missing; install symgui again")
    # OpenCV cannot open every path on Windows, so it is handed the bytes.
    read = cv2.dnn.readNetFromONNX if path.suffix == ".onnx" else cv2.dnn.readNetFromTFLite
    with _reading:
        return read(np.fromfile(path, np.uint8))


def run_network(name: str, crop: Array, outputs: tuple[str, ...]) -> list[Array]:
    """`name` is a file among the resources, and `crop` is (height, width, 3)."""
    try:
        network = _idle[name].pop()
    except IndexError:
        network = _network(name)
    network.setInput(np.ascontiguousarray(crop.transpose(2, 0, 1)[None], dtype=np.float32))
    answers = [np.array(values, dtype=float) for values in network.forward(outputs)]
    _idle[name].append(network)
    return answers
