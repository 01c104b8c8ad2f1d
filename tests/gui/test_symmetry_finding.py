import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from symgui.io.samples import SIDE_LIT, sample_portrait
from symgui.presentation.symmetry_lessons import Lesson, Skin
from tests.gui.heads import finished
from tests.gui.panels import pixels_of
from tests.gui.test_present import chapter, drop, next_subject


@pytest.mark.parametrize(
    ("without", "with_it", "verdict"), [(0.05, 0.01, 1), (0.05, 0.045, 0), (0.01, 0.05, -1)]
)
def test_only_a_difference_that_can_be_seen_is_claimed(without, with_it, verdict):
    assert Lesson(Skin(None, None, without), Skin(None, None, with_it)).verdict == verdict


def test_a_side_lit_face_stands_in_for_an_evenly_lit_one(qtbot, window, present, settle):
    session = window.session
    drop(window, sample_portrait())
    subject, why = next_subject(qtbot, present), chapter(present, "Why symmetry")
    qtbot.waitUntil(lambda: why.lesson is not None)
    assert why.shown.ref.photo == SIDE_LIT.path and list(session.document.photos) == [sample_portrait()]
    assert why.lesson.with_it.asymmetry < why.lesson.without.asymmetry / 3
    assert "test head" in why.caption.text() and why.lesson.without.scene.model.name == "built-in-shaded"
    pictures = [finished(qtbot, head) for head in why.heads]
    for share, expected in zip((0.97, 0.03), pictures, strict=True):
        why.wipe.handle.move_to(share)
        middle = np.s_[:, expected.shape[1] // 2 - 80 : expected.shape[1] // 2 + 80]
        assert (pixels_of(why.wipe)[middle] == expected[middle]).all()

    QTest.mouseClick(why.tricks[1], Qt.MouseButton.LeftButton)
    settle(session)
    assert "copied" in why.caption.text()
    shadowed, bare = (finished(qtbot, head) for head in why.heads[::-1])
    assert shadowed.mean() < bare.mean() - 5
    QTest.mouseClick(why.use_sample, Qt.MouseButton.LeftButton)
    settle(session)
    assert why.lesson.with_it.look.look.texture is subject.texture
