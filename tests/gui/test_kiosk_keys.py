"""No way leads from the kiosk to the rest of the app."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from symgui.gui.dialogs.evaluation.dialog import EvaluationDialog


def test_shortcuts_stay_off_after_a_click_on_a_message(qtbot, opened, window):
    opened.actions.named("Kiosk Mode").trigger()
    qtbot.waitUntil(window.isActiveWindow)
    opened.failed.emit("There is no picture or file to paste.")
    window.message_bar.label.setFocus()
    QTest.keyClick(window.windowHandle(), Qt.Key.Key_2, Qt.KeyboardModifier.ControlModifier)
    assert opened.view.workspace == "Present"


def test_dialogs_that_were_open_are_not_left_to_visitors(opened, window):
    opened.actions.named("Evaluate a Data Set").trigger()
    opened.actions.named("Kiosk Mode").trigger()
    assert not window.findChild(EvaluationDialog).isVisible()
