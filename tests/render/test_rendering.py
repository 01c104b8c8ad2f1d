from dataclasses import replace

import numpy as np
import pytest

from symgui.mesh.lines import line_coverage
from symgui.mesh.raster import rasterise
from symgui.mesh.vectors import unit
from symgui.model.morphable import Part
from symgui.model.normals import tangent_operators
from symgui.render import picture
from symgui.render.camera import Camera
from symgui.render.colour import ColourTransform, decode, encode
from symgui.render.lighting import Illumination, Light
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from tests.rendered import rendered_face


def at(model, *names):
    return model.anchor_points(names).nearest_vertices()


@pytest.mark.parametrize("seed", range(5))
def test_the_matrix_projects_as_the_camera_does(seed):
    rng = np.random.default_rng(seed)
    camera = Camera(
        rng.uniform(-60, 60, 3),
        rng.uniform(0, 900, 2),
        3.0,
        rng.uniform(0.1, 4),
        rng.uniform(0, 900, 2),
        (900, 900),
    )
    points = rng.uniform(-80, 80, (20, 3))
    seen = np.column_stack([points, np.ones(20)]) @ camera.matrix.T
    assert seen[:, :2] / seen[:, 2:] == pytest.approx(camera.project(points))
    assert camera.project(np.zeros((1, 3)))[0] == pytest.approx(camera.position)


def test_angles_turn_the_way_they_are_documented():
    def seen(angles, point):
        return Camera(np.array(angles), np.zeros(2), 1.0, 0.1, np.zeros(2), (1, 1)).project(
            np.array([point], float)
        )[0]

    assert seen((20, 0, 0), (0, 0, 50))[0] > 10
    assert seen((0, 20, 0), (0, 0, 50))[1] > 10
    assert seen((0, 0, 20), (0, 50, 0))[0] < -10


def test_a_pixel_is_covered_when_its_centre_is_and_the_nearest_triangle_wins():
    square = np.array([(1, 1), (3.4, 1), (3.4, 3.6), (1, 3.6)])
    triangles = np.array([(0, 1, 2), (0, 2, 3), (4, 5, 6), (4, 6, 7)])
    raster = rasterise(np.vstack([square, square]), np.repeat([9.0, 5.0], 4), triangles, (5, 5))
    assert np.argwhere(raster.mask).tolist() == [[y, x] for y in (1, 2, 3) for x in (1, 2)]
    assert raster.depth[raster.mask] == pytest.approx(5)


def test_interpolation_allows_for_perspective():
    camera = Camera(np.zeros(3), np.full(2, 50.0), 1.0, 5.0, np.full(2, 50.0), (100, 100))
    points = np.array([(-40, -40, -90), (30, -20, 90), (0, 40, 0)], float)
    raster = rasterise(camera.project(points), camera.depth(points), np.array([(0, 1, 2)]), camera.size)
    assert camera.project(raster.surface.of(points)) == pytest.approx(
        np.argwhere(raster.mask)[:, ::-1] + 0.5, abs=1e-3
    )


def test_light_and_colour_follow_the_papers_equations():
    normal, view = unit(np.array([[0.3, 0.1, 1.0]])), unit(np.array([[0.1, 0.0, 1.0]]))
    light = Light(np.array([40.0, 10]), np.array([0.2, 0.3, 0.1]), np.array([0.9, 0.7, 0.8]), 0.3, 8.0)
    colour = ColourTransform(np.array([1.1, 0.9, 1.2]), np.array([0.01, 0.02, -0.03]), 0.6)
    albedo = np.array([[0.7, 0.5, 0.4]])

    incidence = normal[0] @ light.direction
    reflected = 2 * incidence * normal[0] - light.direction
    phong = (
        albedo[0] * (light.ambient + light.directed * incidence)
        + 0.3 * (view[0] @ reflected) ** 8 * light.directed
    )
    expected = colour.gain * (0.6 * phong + 0.4 * phong @ (0.3, 0.59, 0.11)) + colour.offset
    radiance = Illumination(light, normal, view, np.ones(1)).radiance(colour.reflectance(albedo))
    assert colour.apply(radiance)[0] == pytest.approx(expected)


def test_a_surface_turned_from_the_light_gets_only_ambient():
    lit = Illumination(
        Light(np.array([90.0, 0])), unit(np.array([[-1.0, 0, 0.2]])), np.array([[0, 0, 1.0]]), np.ones(1)
    )
    assert lit.radiance(np.ones((1, 3)))[0] == pytest.approx(Light().ambient)


def test_encoding_undoes_decoding():
    values = np.linspace(0, 1, 11)
    assert encode(decode(values, 2.2), 2.2) == pytest.approx(values, abs=1e-9)


def test_normals_of_a_tilted_plane_are_exact_even_on_its_border():
    x, y = np.mgrid[:4, :4].reshape(2, -1)
    corners = np.flatnonzero((x < 3) & (y < 3))[:, None]
    triangles = np.vstack([corners + np.array([0, 4, 5]), corners + np.array([0, 5, 1])])
    across, along = tangent_operators(np.column_stack([x, y, 0 * x]).astype(float), triangles)
    tilted = np.column_stack([x, y, 0.5 * x - 0.2 * y])
    assert unit(np.cross(across @ tilted, along @ tilted)) == pytest.approx(
        np.tile(unit(np.array([-0.5, 0.2, 1])), (16, 1)), abs=1e-5
    )


def test_the_far_cheek_is_hidden_and_the_nose_casts_a_shadow(model):
    mean = Parameters.mean(model, Camera.framing(model.shape.mean, (300, 300), (70, 0, 0)))
    assert Scene(model, mean).visible[at(model, "right_cheekbone_3", "left_cheekbone_3")].tolist() == [
        True,
        False,
    ]

    frontal = replace(
        mean.with_blocks({"rotation": (0, 0, 0)}), light=Light(np.array([75.0, 0]), shadows=True)
    )
    scene = Scene(model, frontal)
    beside_nose = scene.lit[at(model, "left_smile_line_1", "right_smile_line_1")]
    assert beside_nose[0] > 0.9 > 0.1 > beside_nose[1]


def test_the_face_region_is_solid_and_large_enough(model):
    mean = Parameters.mean(model, Camera.framing(model.shape.mean, (400, 400)))
    alpha = picture.render(model, mean)[..., 3]
    pupils = Scene(model, mean).pixels[at(model, "left_pupil", "right_pupil")]
    assert set(np.unique(alpha)) == {0, 255}
    assert (alpha > 0).sum() >= 2.5 * np.sum((pupils[0] - pupils[1]) ** 2)
    assert all(alpha[int(y), int(x)] for x, y in pupils)


def test_bands_join_without_a_trace(model, monkeypatch):
    truth = rendered_face(model).truth
    whole = picture.render(model, truth)
    monkeypatch.setattr(picture, "_BAND_PIXELS", 3000)
    assert np.abs(picture.render(model, truth).astype(int) - whole).max() <= 1


def test_parameters_survive_plain_form_exactly(model):
    truth = rendered_face(model).truth
    again = Parameters.from_plain(truth.to_plain())
    assert again.fault(model) is None
    assert np.array_equal(picture.render(model, again), picture.render(model, truth))


def test_little_light_gets_between_lips_that_are_almost_shut(model):
    shut = replace(
        Parameters.mean(model, Camera.framing(model.shape.mean, (64, 64))), light=Light(shadows=True)
    )
    opened = shut.with_blocks({"expression": 0.4 * (np.array(model.expressions.names) == "jaw_open")})
    dark, bright = (
        Scene(model, face).colours[model.parts == Part.MOUTH_INSIDE].max() for face in (shut, opened)
    )
    assert dark < 0.2 and bright > 0.5


def test_a_line_covers_a_pixel_for_each_step_along_it_and_none_outside_the_picture():
    points = np.array([(1.0, 2.25), (7.0, 2.25), (9.5, -50), (9.5, 1e9), (np.nan, 0)])
    covered = line_coverage(points, np.array([(0, 1), (3, 2), (0, 4), (1, 1)]), (12, 5))
    expected = np.zeros((5, 12))
    expected[1, 1:7], expected[2, 1:7], expected[:, 9] = 0.25, 0.75, 1
    assert covered == pytest.approx(expected)
