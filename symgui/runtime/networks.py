"""Runs the shipped neural networks: MediaPipe's through LiteRT, and our own through OpenCV."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.resources import resource_path

_Network = Callable[[Array, tuple[str, ...]], Sequence[Array]]

_idle: defaultdict[str, list[_Network]] = defaultdict(list)
"""A network keeps its input and every layer's output inside itself, so each thread takes one of its own."""
_reading = threading.Lock()
"""OpenCV fills its table of operators while it first reads a network. A second reader would find gaps."""
_GREETING = b"INFO: Created TensorFlow Lite XNNPACK delegate for CPU."


def run_network(name: str, crop: Array, outputs: tuple[str, ...]) -> list[Array]:
    """`name` is a file among the resources, and `crop` is (height, width, 3)."""
    try:
        network = _idle[name].pop()
    except IndexError:
        network = _network(name)
    answers = [np.array(values, dtype=float) for values in network(crop[None], outputs)]
    _idle[name].append(network)
    return answers


def _network(name: str) -> _Network:
    path = resource_path(name)
    if not path.is_file():
        raise InputError(f"{path}: this network is missing; install symgui again")
    content = path.read_bytes()  # Neither library can open every path on Windows.
    with _reading:
        return _in_opencv(content) if path.suffix == ".onnx" else _in_litert(content)


def _in_opencv(content: bytes) -> _Network:
    network = cv2.dnn.readNetFromONNX(np.frombuffer(content, np.uint8))

    def answer(crops: Array, outputs: tuple[str, ...]) -> Sequence[Array]:
        network.setInput(np.ascontiguousarray(crops.transpose(0, 3, 1, 2), dtype=np.float32))
        return network.forward(outputs)

    return answer


def _in_litert(content: bytes) -> _Network:
    """The same numbers as OpenCV gives, two to five times as fast."""
    from ai_edge_litert.interpreter import Interpreter

    with _without_greeting():
        network = Interpreter(model_content=content, num_threads=1)
        network.allocate_tensors()
    entry = network.get_input_details()[0]["index"]
    exits = {output["name"]: output["index"] for output in network.get_output_details()}

    def answer(crops: Array, outputs: tuple[str, ...]) -> Sequence[Array]:
        if network.tensor(entry)().shape != crops.shape:
            network.resize_tensor_input(entry, crops.shape)
            network.allocate_tensors()
        network.tensor(entry)()[:] = crops
        network.invoke()
        return [network.get_tensor(exits[name]) for name in outputs]

    return answer


@contextmanager
def _without_greeting() -> Iterator[None]:
    """LiteRT announces itself on standard error, and has no setting against it. All else is passed on."""
    with ExitStack() as undo:
        with suppress(OSError):  # A program without a console has no standard error.
            real = os.dup(2)
            undo.callback(os.close, real)
            reader, writer = os.pipe()
            undo.callback(_pass_on, reader)
            undo.callback(os.dup2, real, 2)
            os.dup2(writer, 2)
            os.close(writer)
        yield


def _pass_on(reader: int) -> None:
    with suppress(OSError), open(reader, "rb", buffering=0) as said:
        os.write(2, b"".join(line for line in said.read(65536).splitlines(True) if _GREETING not in line))
