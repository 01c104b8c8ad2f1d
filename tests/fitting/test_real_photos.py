"""Accuracy on real data. These people and this head were used in development, so this only guards it."""

import numpy as np
import pytest

import symgui
from symgui.analysis.shape_score import scan_error
from symgui.mesh.vectors import degrees_between
from symgui.render.lighting import direction_from_angles
from tests.shape_score import read_scan


@pytest.mark.parametrize(("person", "azimuth", "elevation"), [(1, 50, 0), (2, -70, 0), (3, -35, 15)])
def test_the_light_is_found_on_yale_b(data, person, azimuth, elevation):
    name = f"yaleB{person:02}/yaleB{person:02}_P00A{azimuth:+04}E{elevation:+03}.pgm"
    found = symgui.fit_photo(data / "yale-b" / name).parameters.light.direction
    # Yale counts azimuth towards the image's left. A frontal guess would miss by 38 degrees or more.
    error = degrees_between(found, direction_from_angles(np.array([-azimuth, elevation])))
    assert error < 10


def test_a_side_lit_view_gives_a_truer_shape_than_the_mean_face(data, model):
    scan = read_scan(data / "scan")
    fitted = symgui.fit_photo(data / "scan" / "yaw+30_A+050E+10.png").vertices
    assert scan_error(scan, model, fitted) < 0.8 * scan_error(scan, model, model.shape.mean)
