from dataclasses import replace

import numpy as np

from symgui.gui.panels.comparison.panel import ComparisonPanel
from symgui.gui.panels.images.rows import describe
from symgui.gui.panels.view3d import ViewerPanel
from symgui.gui.shell.guidance import next_step
from symgui.landmarks.anchors import Anchor, anchor_points
from symgui.project.document import Face


def shifted(anchors, widths):
    shift = widths * np.ptp(anchor_points(anchors)[:, 0])
    return {name: Anchor(at.x + shift, at.y) for name, at in anchors.items()}


def test_one_click_puts_doubted_anchors_on_the_face_and_undo_takes_it_back(window, opened, settle):
    right = opened.face.anchors
    wrong = shifted(right, 0.2)
    opened.edit_face("Load", lambda face: replace(face, anchors=wrong, checked=True))
    opened.fitting.start()
    settle(opened)
    for workspace in ("Annotate", "Fit"):
        opened.actions.named(f"{workspace} Workspace").trigger()
        assert next_step(opened).tone == "warning" and "do not belong" in window.toolbar.hint.text()
    panel = window.findChild(ComparisonPanel)
    assert "shifted" in panel.verdict.text()
    settle(opened)
    assert panel.verdict.height() >= panel.verdict.heightForWidth(panel.verdict.width())
    assert panel.figures.width() >= panel.figures.sizeHint().width()
    assert describe(opened.entry, None)[0] == "doubtful" and window.toolbar.offer.isVisible()

    window.toolbar.offer.click()
    settle(opened)
    assert opened.face.anchors == right and next_step(opened).tone == "good"
    assert not window.toolbar.offer.isVisible()
    opened.store.undo_stack.undo()
    assert opened.face.anchors == wrong


def test_a_face_that_is_marked_already_is_not_marked_twice(window, opened, settle):
    faces = (opened.face, Face(shifted(opened.face.anchors, 0.6)))
    opened.edit("Load", lambda document: document.with_faces(opened.path, faces))
    opened.select(opened.path, 1)
    opened.fitting.start()
    settle(opened)
    window.toolbar.offer.click()
    settle(opened)
    assert [face.id for face in opened.entry.faces] == [faces[0].id] and not opened.face.verdict.doubts


def test_a_fit_is_not_called_good_before_it_is_judged(window, fitted):
    fitted.actions.named("Fit Workspace").trigger()
    fitted.selection.record_face(lambda face: replace(face, verdict=None))
    assert next_step(fitted).tone == "muted" and describe(fitted.entry, None)[0] == "unjudged"


def test_the_radii_and_the_map_are_shown_for_the_finished_fit_only(qtbot, window, fitted):
    fitted.actions.named("Fit Workspace").trigger()
    fitted.actions.named("Known shape").trigger()
    line, view = window.findChild(ComparisonPanel).verdict, window.findChild(ViewerPanel).view
    qtbot.waitUntil(lambda: f"shape ±{fitted.display.uncertainty.shape_mm:.1f} mm" in line.text())
    qtbot.waitUntil(lambda: bool(view.frame) and view.frame.shot.look.shape_known is not None)
    fitted.display.seek(3)
    qtbot.waitUntil(lambda: not line.text() and view.frame.shot.look.shape_known is None)
