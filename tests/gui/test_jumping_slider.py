import pytest
from PySide6.QtCore import QPoint, Qt

from symgui.gui.present.style import slider
from tests.gui.panels import show


def test_a_press_brings_the_knob_and_starts_a_drag(qtbot):
    values = []
    dial = show(qtbot, slider("Smile", 100, values.append), (400, 24))
    qtbot.mousePress(dial, Qt.MouseButton.LeftButton, pos=QPoint(300, 12))
    assert values == [pytest.approx(75, abs=3)] and dial.isSliderDown()
    qtbot.mouseRelease(dial, Qt.MouseButton.LeftButton, pos=QPoint(300, 12))
