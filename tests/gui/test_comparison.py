from dataclasses import replace

import msgspec
import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer

from symgui.analysis.metrics import compare
from symgui.gui.panels.comparison.panel import ComparisonPanel
from symgui.gui.view3d.reconstruction import draw_frame
from symgui.photo.photo import Photo
from symgui.render.scene import Scene
from tests.gui.panels import pixels_of, show
from tests.rendered import rendered_face


def drawn(qtbot, panel):
    """The photo's view, once the sharp picture has taken the draft's place."""
    renders = panel.renders
    qtbot.waitUntil(lambda: not renders.busy and renders.frame is not None and renders.frame.sharp)
    return pixels_of(panel.views.photo)


def after_a_blink(qtbot, views):
    """Polling could miss a blink."""
    qtbot.waitSignal(
        views.findChild(QTimer, options=Qt.FindChildOption.FindDirectChildrenOnly).timeout
    ).wait()
    return views.photo.caption, pixels_of(views.photo)[160]


@pytest.mark.parametrize("longest", [1000, 200, 130])
def test_a_small_frame_lies_exactly_on_the_photo(model, longest):
    face = rendered_face(model, seed=1, angles=(20, 0, 5))
    assert draw_frame(Scene(model, face.truth), face.photo, longest).l1 < 0.05
    shifted = Photo(np.roll(face.photo.pixels, 2, axis=1))
    exact = compare(Scene(model, face.truth), shifted.pixels).l1
    assert draw_frame(Scene(model, face.truth), shifted, longest).l1 == pytest.approx(exact, rel=0.05)


def test_a_face_outside_the_photo_gives_an_empty_frame(model):
    face = rendered_face(model)
    outside = face.truth.with_blocks({"position": np.array([-900, 50])})
    frame = draw_frame(Scene(model, outside), face.photo, 200)
    assert not frame.reconstruction.pixels.any()


def test_the_modes_and_figures_follow_the_timeline(qtbot, fitted):
    panel = show(qtbot, ComparisonPanel(fitted))
    views, assessment = panel.views, fitted.display.assessment
    drawn(qtbot, panel)
    assert panel.figures.text().startswith(f"L1 {assessment.l1:.1f}")
    assert f"mouth {assessment.region_l1['mouth']:.1f}" in panel.figures.text()
    lit = next(row for row, step in enumerate(fitted.display.history) if step.stage == 2)
    for row in range(lit + 1):
        fitted.display.seek(row)
    drawn(qtbot, panel)
    assert views.frame.parameters is fitted.display.history[lit].parameters
    assert views.frame.l1 > 1.5 * assessment.l1
    assert panel.figures.text().startswith(f"L1 {views.frame.l1:.1f}")

    panel.mode_actions["blink"].trigger()
    (first, reconstruction), (second, photo) = after_a_blink(qtbot, views), after_a_blink(qtbot, views)
    assert (first, second) == ("Reconstruction", "Input")
    panel.mode_actions["wipe"].trigger()
    qtbot.keyClick(views.wipe, Qt.Key.Key_Left)
    wiped, border = pixels_of(views.photo)[160], views.wipe.border
    left, right = slice(border - 50, border - 2), slice(border + 2, border + 50)
    assert np.abs(photo - reconstruction)[right].mean() > 3
    assert np.array_equal(wiped[left], photo[left])
    assert np.abs(wiped - reconstruction)[right].mean() < 1
    assert not views.difference.isVisible()


def test_every_layer_draws_and_a_misplaced_anchor_gets_the_longest_arrow(qtbot, opened, settle):
    pixels = opened.photo.pixels.copy()
    tip = opened.face.anchors["nose_tip"]
    pixels[round(tip.y) - 14 : round(tip.y) - 6, round(tip.x) - 4 : round(tip.x) + 4] = 255
    anchors = {**opened.face.anchors, "nose_tip": msgspec.structs.replace(tip, x=tip.x + 25)}
    opened.importer.open_pixels(Photo(pixels))
    settle(opened)
    opened.edit_face("", lambda face: replace(face, anchors=anchors))
    opened.fitting.start()
    settle(opened)
    panel = show(qtbot, ComparisonPanel(opened))
    panel.mode_actions["wipe"].trigger()
    settle(opened)
    bare = drawn(qtbot, panel)
    changed = {}
    for name, action in panel.layer_actions.items():
        action.trigger()
        # The key, in the bottom left corner, does not count.
        changed[name] = (drawn(qtbot, panel) != bare).any(axis=2)[:, 200:]
        opened.actions.named("No Layers").trigger()
    # The outline is matched only on a turned face.
    assert [name for name, pixels in changed.items() if not pixels.any()] == ["outline_matches"]
    x, y = panel.views.photo.projection.to_widget((tip.x + 14, tip.y)).astype(int)
    assert changed["anchors"][y - 4 : y + 5, x - 200].any()
    assert np.array_equal(drawn(qtbot, panel), bare)
