import numpy as np
import pytest

from symgui.project.vertex_picking import vertex_at, vertices_along, vertices_inside
from symgui.render.camera import Camera
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene


def seen_from(model, yaw):
    return Scene(model, Parameters.mean(model, Camera.framing(model.shape.mean, (600, 600), (yaw, 0, 0))))


@pytest.mark.parametrize("yaw", [0, 50, 180])
def test_a_click_finds_the_vertex_under_it_and_never_one_behind(model, yaw):
    scene = seen_from(model, yaw)
    rng = np.random.default_rng(0)
    for vertex in rng.choice(np.flatnonzero(scene.visible & (scene.facing > 0.7)), 15):
        found = vertex_at(scene, scene.pixels[vertex])
        assert np.linalg.norm(scene.vertices[found] - scene.vertices[vertex]) < 2
    furthest = scene.depth.argmax()
    assert scene.depth[vertex_at(scene, scene.pixels[furthest] + (0, 0.1))] < scene.depth[furthest] - 50
    assert vertex_at(scene, np.array([2.0, 2.0])) is None


def test_brush_and_lasso_do_not_reach_through_the_head(model):
    scene = seen_from(model, 90)
    brushed = vertices_along(scene, np.array([250.0, 330]), np.array([400.0, 330]), 40)
    looped = vertices_inside(scene, np.array([[250.0, 290], [400, 290], [400, 370], [250, 370]]))
    assert len(looped) > 50
    assert set(looped) < set(brushed)
    assert (scene.vertices[brushed, 0] < 0).all()


def test_a_lasso_leaves_out_its_hollow(model):
    scene = seen_from(model, 0)
    inside = vertices_inside(
        scene, np.array([[200.0, 200], [400, 200], [400, 300], [310, 300], [310, 400], [200, 400]])
    )
    x, y = scene.pixels.T
    square = scene.visible & (x > 200) & (x < 400) & (y > 200) & (y < 400)
    assert set(inside) == set(np.flatnonzero(square & ~((x > 310) & (y > 300))))
