from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tests.gui.annotator import LEFT, Annotator, Held, Key
from tests.gui.work import portraits


def test_faces_are_labelled_and_found_again(qtbot, window, session, settle, tmp_path):
    user, photos = Annotator(qtbot, window, session, settle), portraits(tmp_path, 4)
    session.detection.automatic = False
    user.open(*photos[:3])
    panel = window.workspaces.panel("Images")

    def type_in(*keys):
        for key in keys:
            target = QApplication.focusWidget()
            (qtbot.keyClicks if isinstance(key, str) else qtbot.keyClick)(target, key)

    def remark(*keys):
        def fill():
            dialog = QApplication.activeModalWidget()
            dialog.activateWindow()
            qtbot.waitUntil(dialog.isActiveWindow)
            type_in(*keys, Key.Key_Return)
            if dialog.isVisible():
                dialog.reject()

        QTimer.singleShot(0, fill)
        user.key(Key.Key_M, Held.ControlModifier)
        user.focus()
        return session.face.label, session.face.note

    def click(view, row):
        qtbot.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(row, 0)).center())

    def find(text):
        user.key(Key.Key_F, Held.ControlModifier)
        type_in(text)
        found = panel.model.paths
        user.focus()
        return found

    assert remark("Group 10", Key.Key_Tab, "glasses") == ("Group 10", "glasses")
    user.key(Key.Key_PageDown)
    assert remark("Group 1") == ("Group 1", "")
    user.key(Key.Key_PageDown)
    assert remark("Grope", Key.Key_Tab, "Redo the JAW") == ("Grope", "Redo the JAW")
    assert remark("Group 1") == ("Group 1", "Redo the JAW")

    assert find("jaw ") == [photos[2]]
    assert find("glasses") == [photos[0]]
    assert find(" ") == photos[:3]
    panel.status.showPopup()
    panel.status.view().setCurrentIndex(
        panel.status.model().index(panel.status.findText("Label: Group 1"), 0)
    )
    qtbot.keyClick(panel.status.view(), Key.Key_Return)
    assert panel.model.paths == photos[1:3] and session.path == photos[2]

    # While a photo that is not listed is on show, no row is marked, and a click on any goes to it.
    user.open(photos[3])
    assert session.path == photos[3] and not panel.list.selectedIndexes()
    click(panel.list, 1)
    assert session.path == photos[2]
