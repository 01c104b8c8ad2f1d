"""A small photo with made-up landmarks, for tests of the landmark formats."""

import numpy as np
from PIL import Image

from symgui.landmarks.anchors import anchors_from_points
from symgui.landmarks.schemes import IBUG68

SIZE = (300, 400)


def blank_photo(path, size=SIZE):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("L", size).save(path)
    return path


def scattered_face(names=IBUG68, seed=0):
    return anchors_from_points(names, np.random.default_rng(seed).uniform(5, 295, (len(names), 2)))
