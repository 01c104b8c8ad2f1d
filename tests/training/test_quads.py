import numpy as np
import pytest

from symgui.training.head.quads import row_from_midline, subdivide

CORNERS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)
CUBE = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])


def test_a_cube_subdivides_to_catmull_and_clarks_points():
    matrix, quads = subdivide(CUBE)
    points = matrix @ CORNERS
    assert quads.shape == (24, 4)
    assert points[:8] == pytest.approx(CORNERS * 5 / 9)
    assert np.sort(abs(points[8:20])) == pytest.approx(np.tile([0, 0.75, 0.75], (12, 1)))
    assert np.sort(abs(points[20:])) == pytest.approx(np.tile([0, 0, 1], (6, 1)))


def test_an_open_border_stays_in_its_plane():
    matrix, _ = subdivide(CUBE[:-1])
    assert np.isclose((matrix @ CORNERS)[:, 2], 1).sum() == 8


def test_a_row_runs_round_the_mesh():
    matrix, quads = subdivide(CUBE)
    points = matrix @ CORNERS
    row = row_from_midline(quads, points, int(points[:, 2].argmax()))
    assert len(set(row)) == 8
    assert points[row, 1] == pytest.approx(0)
