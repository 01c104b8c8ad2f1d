"""One seeded head, and a place on it."""

import numpy as np
import pytest

from tests.appearance.faces import (
    SIZE,
)
from tests.rendered import rendered_face


@pytest.fixture(scope="module")
def model(fixed_model):
    return fixed_model


@pytest.fixture(scope="module")
def front(model):
    return rendered_face(model, 1, angles=(0, 0, 0), light=(0, 10), size=SIZE)


@pytest.fixture(scope="module")
def cheek(model):
    """A vertex in the middle of the left cheek."""
    target = model.anchor_points(["left_cheekbone_3", "left_smile_line_2"]).of(model.shape.mean).mean(axis=0)
    return int(np.linalg.norm(model.shape.mean - target + (-4, 0, 0), axis=1).argmin())
