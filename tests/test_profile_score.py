import numpy as np

from tests.profile_score import line_error, mesh_profile, profile_error, read_profile


def test_a_shape_matches_its_own_profile_however_that_is_placed(model):
    vertices = model.shape.sample(np.random.default_rng(0).normal(size=model.shape.count))
    line = mesh_profile(model, vertices, turn=8)
    placed = line[(line[:, 1] > -55) & (line[:, 1] < 68)][::2] @ (1, 1j) * 1.1 * np.exp(0.1j) + 2
    line = np.column_stack([placed.real, placed.imag])
    assert profile_error(line, model, vertices) < 0.06
    assert profile_error(line, model, model.shape.mean) > 0.3


def test_a_persons_two_profiles_are_more_alike_than_two_peoples(data):
    left, right, other = (
        read_profile(data / "london" / "views" / f"{name}.jpg") for name in ("002_01", "002_05", "004_05")
    )
    assert line_error(left, right) < 0.4 < 0.8 < line_error(left, other)
