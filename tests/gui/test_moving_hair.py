"""While a head moves, the painters leave out triangles that face away."""

import os
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QOpenGLContext

from symgui.api.fitter import fit_photo
from symgui.gui.view3d.renderer import _gl_painter, _offscreen_surface
from symgui.render.camera import Camera
from symgui.render.cpu_painter import CpuPainter
from symgui.render.surface import Surface


@pytest.fixture(params=["CPU", "OpenGL"])
def painter(request, qapp):
    if request.param == "CPU":
        yield CpuPainter()
        return
    context, surface = QOpenGLContext(), _offscreen_surface()
    if not ((painter := _gl_painter(context, surface)) or os.environ.get("CI")):
        pytest.skip("this display has no OpenGL")
    yield painter
    context.doneCurrent()


def test_no_gap_opens_between_a_moving_face_and_its_hair(painter, data):
    face = fit_photo(data / "everyday/afw-001.jpg")
    camera = replace(Camera.framing(face.hair.on(face.vertices), (300, 300)), angles=np.array([-20.0, 0, 0]))
    seen = face.scene.wearing(face.hair).seen_by(camera)
    surface = Surface(0.0, face.texture, hair=Surface(0.0, face.hair.texture))
    still, moving = (
        painter.draw(seen, surface, np.zeros(2), np.ones(2), camera.size, backs)[..., 3] > 200
        for backs in (True, False)
    )
    assert still.mean() > 0.2 and (still & ~moving).sum() < 20
