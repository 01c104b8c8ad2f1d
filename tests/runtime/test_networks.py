"""Networks may be run from any thread."""

import os
import subprocess
import sys
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np

from symgui.landmarks.detector.networks import PROFILE_SIZE, find_profile
from symgui.resources import resource_path
from symgui.runtime import networks


def test_two_threads_never_read_networks_at_once(monkeypatch):
    """OpenCV's race is too rare to provoke, so its reader is slowed, and fails if it is entered twice."""
    real, inside = cv2.dnn.readNetFromONNX, threading.Lock()

    def read(content):
        assert inside.acquire(blocking=False)
        time.sleep(0.05)
        network = real(content)
        inside.release()
        return network

    monkeypatch.setattr(cv2.dnn, "readNetFromONNX", read)
    monkeypatch.setattr(networks, "_idle", defaultdict(list))
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(find_profile, np.zeros((2, PROFILE_SIZE, PROFILE_SIZE, 3)))
    assert np.array_equal(first[0], second[0])


def test_a_network_answers_as_a_fresh_one_does_on_crops_of_changing_size():
    content = resource_path("fetched/face_detection.tflite").read_bytes()
    used, counts = networks._in_litert(content), []
    for size in ((128, 128), (160, 288), (128, 128)):
        given = np.random.default_rng(0).random((1, *size, 3)), ("classificators", "regressors")
        for again, fresh in zip(used(*given), networks._in_litert(content)(*given), strict=True):
            np.testing.assert_array_equal(again, fresh)
        counts.append(again.size)
    assert counts[1] / counts[0] == 160 * 288 / 128**2


def test_a_network_says_nothing_on_standard_error():
    script = "import numpy, symgui.landmarks.detector.networks as n; n.find_eye(numpy.zeros((64, 64, 3)))"
    assert subprocess.run([sys.executable, "-c", script], check=True, capture_output=True).stderr == b""


def test_what_others_say_while_a_network_is_read_is_passed_on(capfd):
    with networks._without_greeting():
        os.write(2, networks._GREETING + b"\nsymgui: a warning\n")
    os.write(2, b"and a later one\n")
    assert capfd.readouterr().err == "symgui: a warning\nand a later one\n"
