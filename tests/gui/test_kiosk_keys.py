"""No way leads from the kiosk to the rest of the app."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from symgui.gui.dialogs.evaluation.dialog import EvaluationDialog


def test_the_kiosk_offers_no_way_to_save_or_to_the_owners_window(qtbot, fitted, window, start_kiosk):
    kiosk = start_kiosk()
    qtbot.waitUntil(lambda: kiosk.pages.subject is not None)
    QTest.keyClick(kiosk.windowHandle(), Qt.Key.Key_1, Qt.KeyboardModifier.ControlModifier)
    assert fitted.view.workspace == "Fit" and window.isHidden()
    assert {entry.menu.split("/")[0] for entry in kiosk.session.actions.entries} == {"Edit", "Present"}
    words = set()
    for index in range(len(kiosk.pages.chapters)):
        kiosk.pages.show_chapter(index)
        words |= {button.text() for button in kiosk.findChildren(QAbstractButton) if button.isVisible()}
    assert "No shadows" in words and not [text for text in words if "Save" in text or "home" in text]


def test_closing_the_kiosk_does_not_show_the_owners_window(opened, window, start_kiosk):
    assert start_kiosk().close() and window.isHidden()
    window.show()


def test_dialogs_that_were_open_are_not_left_to_visitors(opened, window, settle, start_kiosk):
    opened.actions.named("Evaluate a Data Set").trigger()
    settle(opened)
    start_kiosk()
    assert not window.findChild(EvaluationDialog).isVisible()
