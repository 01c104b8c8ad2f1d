"""Networks may be run from any thread."""

import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np

from symgui.landmarks.detector.networks import FINDER_SIZE, find_boxes
from symgui.runtime import networks


def test_two_threads_never_read_networks_at_once(monkeypatch):
    """OpenCV's race is too rare to provoke, so its reader is slowed, and fails if it is entered twice."""
    real, inside = cv2.dnn.readNetFromTFLite, threading.Lock()

    def read(content):
        assert inside.acquire(blocking=False)
        time.sleep(0.05)
        network = real(content)
        inside.release()
        return network

    monkeypatch.setattr(cv2.dnn, "readNetFromTFLite", read)
    monkeypatch.setattr(networks, "_idle", defaultdict(list))
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(find_boxes, np.zeros((2, FINDER_SIZE, FINDER_SIZE, 3)))
    assert np.array_equal(first[0], second[0])
