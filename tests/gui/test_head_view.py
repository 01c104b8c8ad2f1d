import os
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QOpenGLContext

from symgui.appearance.texture import recover_texture
from symgui.appearance.view import View
from symgui.gui import theme
from symgui.gui.anchors.guide_face import GuideFace
from symgui.gui.view3d.head_view import HeadView
from symgui.gui.view3d.layers import LAYERS
from symgui.gui.view3d.marks import Marks
from symgui.gui.view3d.renderer import Renderer
from symgui.landmarks.catalogue import SCHEMES
from symgui.landmarks.schemes import IBUG68
from symgui.render.orbit import Orbit
from symgui.render.picture import paint
from symgui.render.scene import Scene
from tests.gui.heads import drag_through, finished, point
from tests.gui.panels import pixels_of
from tests.rendered import rendered_face


@pytest.fixture(scope="module")
def face(model):
    face = rendered_face(model, 3, angles=(20, 5, -8), light=(-50, 20))
    face.truth = face.truth.with_blocks(
        {"gain": [1.1, 0.95, 0.85], "offset": [0.02, 0, 0.03], "contrast": [0.8], "gamma": [1.9]}
    )
    return face


@pytest.fixture
def make_view(qtbot):
    def make(renderer=None):
        view = HeadView(renderer=renderer)
        qtbot.addWidget(view)
        view.resize(300, 320)
        view.show()
        return view

    return make


@pytest.fixture
def cpu(qapp):
    renderer = Renderer(opengl=False)
    yield renderer
    renderer.close()


def test_opengl_and_the_cpu_draw_the_same_picture(qtbot, make_view, cpu, model, face):
    if not (QOpenGLContext().create() or os.environ.get("CI")):
        pytest.skip("this display has no OpenGL")
    views, texture = (
        (make_view(), make_view(cpu)),
        recover_texture(model, [View(face.photo, face.truth)], 512),
    )
    for skin, yaw in ((None, 0), (texture, 0), (texture, 140)):
        for view in views:
            view.show_face(model, face.truth, texture=skin)
            view.set_orbit(Orbit(yaw=yaw))
        by_opengl, by_cpu = (finished(qtbot, view) for view in views)
        assert [view.frame.painter for view in views] == ["OpenGL", "CPU"]
        assert by_opengl.std() > 20
        assert np.percentile(np.abs(by_opengl - by_cpu), 99.9) <= 3


@pytest.mark.parametrize("level", [None, 40, 110, 200])
def test_the_picture_is_the_fit_s_own_rendering_whatever_the_texture(qtbot, make_view, model, face, level):
    """A texture is lit along a line for each vertex, which misses a little under this response curve."""
    view = make_view()
    view.show_face(model, face.truth, texture=level and np.full((8, 8, 3), level, np.uint8))
    shown = finished(qtbot, view)
    scene = Scene(model, face.truth)
    expected = paint(view.frame.seen, scene.shade(np.full((1, 3), level / 255)) if level else scene.colours)
    assert np.abs(shown - expected[..., :3])[expected[..., 3] > 0].mean() < (6 if level else 2)


def test_the_home_view_is_the_photo_s_camera_even_at_the_photo_s_edge(model, face):
    photo = replace(face.truth.camera, centre=np.array([900.0, -300]), nearness=2.5)
    in_photo, in_view = (
        camera.project(model.shape.mean) for camera in (photo, Orbit().camera(model, photo, (300, 320)))
    )
    in_photo, in_view = (
        (points - points.mean(axis=0)) / points.std(axis=0).mean() for points in (in_photo, in_view)
    )
    assert in_view == pytest.approx(in_photo, abs=1e-3)


def test_the_outline_is_smooth(qtbot, make_view, model):
    view = make_view()
    view.show_face(model, layer="albedo")
    crown = finished(qtbot, view)[:70, :, 0]
    backdrop, skin = crown[0, 0], crown[-1, 150]
    assert ((crown > backdrop + 15) & (crown < (backdrop + skin) / 2 + 15)).sum() > 50


def test_dragging_turns_the_head_and_one_key_brings_it_back(qtbot, make_view, model, face):
    view = make_view()
    view.show_face(model, face.truth)
    before, nose = finished(qtbot, view), model.shape.mean[:, 2].argmax()
    start = view.frame.seen.pixels[nose]
    with qtbot.assertNotEmitted(view.vertex_clicked):
        drag_through(view, [(100, 100), (120, 110), (140, 120)])
    finished(qtbot, view)
    assert (view.frame.seen.pixels[nose] > start + 10).all()
    qtbot.keyClick(view, Qt.Key.Key_Plus)
    qtbot.keyClick(view, Qt.Key.Key_0)
    assert (finished(qtbot, view) == before).all()


def test_a_click_names_its_vertex_and_hidden_marks_are_not_drawn(qtbot, make_view, cpu, small_model, model):
    for shown in (small_model, model):
        view = make_view(cpu)
        view.show_face(shown)
        plain, nose = finished(qtbot, view), shown.shape.mean[:, 2].argmax()
        with qtbot.waitSignal(view.vertex_clicked) as clicked:
            qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=point(view.frame.seen.pixels[nose]))
        assert np.linalg.norm(shown.shape.mean[clicked.args[0]] - shown.shape.mean[nose]) < 2
    view.set_marks([Marks(np.array([model.shape.mean[:, 2].argmin()]), "#00ff00")])
    assert (pixels_of(view) == plain).all()
    view.set_marks([Marks(np.array([nose]), "#00ff00")])
    x, y = view.frame.seen.pixels[nose].astype(int)
    assert pixels_of(view)[y, x].tolist() == [0, 255, 0]


def test_the_viewer_panel_follows_the_timeline_and_shows_every_layer(qtbot, fitted):
    from symgui.gui.panels.view3d import ViewerPanel

    panel = ViewerPanel(fitted)
    qtbot.addWidget(panel)
    panel.resize(240, 260)
    panel.show()
    pictures = []
    for layer in LAYERS.values():
        fitted.actions.named(layer.title).trigger()
        pictures.append(finished(qtbot, panel.view).tobytes())
    assert len(set(pictures)) == len(LAYERS) >= 9

    panel.layers.setCurrentIndex(0)
    finished(qtbot, panel.view)
    assert panel.view.frame.shot.look.texture is fitted.display.texture is not None
    fitted.display.seek(2)
    finished(qtbot, panel.view)
    assert panel.view.frame.shot.scene.parameters is fitted.display.history[2].parameters
    assert panel.view.frame.shot.look.texture is None


def test_one_switch_takes_the_hair_off_and_both_painters_draw_it_alike(qtbot, fitted, make_view, cpu):
    from symgui.gui.panels.view3d import ViewerPanel

    panel, other = ViewerPanel(fitted), make_view(cpu)
    qtbot.addWidget(panel)
    panel.show()
    qtbot.waitUntil(lambda: fitted.display.texture is not None, timeout=60_000)
    dressed, shot = finished(qtbot, panel.view), panel.view.frame.shot
    assert shot.scene.hair is fitted.display.hair is not None
    fitted.actions.named("Hair and Headwear").trigger()
    assert np.abs(finished(qtbot, panel.view) - dressed).mean() > 3 and fitted.display.hair is None

    views = make_view(), other
    for view in views:
        view.show_scene(shot.scene, shot.look)
        view.set_orbit(Orbit(yaw=50))
    first, second = (finished(qtbot, view) for view in views)
    assert np.percentile(np.abs(first - second), 99.5) <= 4


def test_the_guide_shows_every_point_from_the_front_and_none_from_behind(qtbot, model):
    guide, scheme, names = GuideFace(), SCHEMES["ibug-68"], (*IBUG68, "right_pupil", "left_pupil")
    qtbot.addWidget(guide)
    guide.resize(300, 320)
    guide.show()

    def shows(name):
        guide.show_points(model, scheme, names, [name])
        return (finished(qtbot, guide) == theme.colour("selected").getRgb()[:3]).all(axis=2).any()

    assert [name for name in names if not shows(name)] == []
    guide.set_orbit(replace(guide.home, yaw=180))
    assert not any(map(shows, names[17:]))
