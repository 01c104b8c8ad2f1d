import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from symgui.analysis.shape_score import SCORED_ANCHORS, Scan, scan_error
from tests.shape_score import shape_distance


def moved(vertices):
    return 1.3 * Rotation.from_euler("yx", (25, 10), degrees=True).apply(vertices) + (5, -40, 200)


@pytest.fixture(scope="module")
def other(model):
    return model.shape.sample(np.random.default_rng(0).normal(size=model.shape.count))


def test_only_the_shape_counts_against_a_scan(model, other):
    scan = Scan(other, model.triangles, model.anchor_points(SCORED_ANCHORS).of(other))
    assert scan_error(scan, model, moved(other)) < 0.01
    assert 0.6 < scan_error(scan, model, moved(model.shape.mean)) < 2.5


def test_only_the_shape_counts_between_two_fits(model, other):
    assert shape_distance(model, moved(other), other) < 1e-3
    assert shape_distance(model, moved(model.shape.mean), other) > 1
