from collections import Counter
from dataclasses import replace

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication, QImage
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QMainWindow,
    QMenu,
    QTabBar,
    QWidget,
)

from symgui.errors import InputError
from symgui.gui import theme
from symgui.gui.actions import plain_text
from symgui.gui.panel_table import WORKSPACES
from symgui.gui.shell.window import MainWindow
from symgui.io.photo.file import read_photo
from symgui.landmarks.anchors import Anchor
from tests.gui.random_user import RandomUser, users_work
from tests.gui.work import answer, hurry, portraits


@pytest.fixture
def built(window, session):
    hurry(session)
    return window


def drop(window, *paths):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    how = Qt.DropAction.CopyAction, content, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(window, QDragEnterEvent(window.rect().center(), *how))
    QApplication.sendEvent(window, QDropEvent(QPointF(window.rect().center()), *how))


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")
def test_a_newcomers_drop_is_fitted_and_presented_with_no_other_click(built, session, settle, tmp_path):
    assert built.welcome.isVisible() and len(built.welcome.samples) == 3
    drop(built, *portraits(tmp_path, 1))
    settle(session)
    assert session.face.status == "fitted" and built.workspaces.panel("Present").isVisible()
    session.view.workspace = "Fit"
    assert built.toolbar.hint.text().startswith("Fitted") and not built.toolbar.buttons["Stop"].isEnabled()

    session.edit_face(
        "Spoil", lambda face: replace(face, anchors={**face.anchors, "nose_tip": Anchor(60.0, 60.0)})
    )
    assert built.toolbar.hint.text().startswith("Stale from stage 1: the anchors")
    built.toolbar.buttons["Fit"].click()
    settle(session)
    assert "Doubtful. One anchor" in built.toolbar.hint.text()


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")
def test_pasting_keeps_the_pixels_and_bad_drops_get_a_plain_message(window, session, settle, tmp_path):
    session.view.workspace = "Annotate"
    session.preferences.remember("has_picked_workspace", True)
    (photo,) = portraits(tmp_path, 1)
    QGuiApplication.clipboard().setImage(QImage(str(photo)))
    session.actions.named("Paste Photo").trigger()
    settle(session)
    QGuiApplication.clipboard().clear()
    assert (session.photo.pixels == read_photo(photo).pixels).all() and session.path.is_file()
    (landmarks := tmp_path / "five.txt").write_text("80 90\n125 92\n103 115\n82 135\n122 137\n")
    drop(window, landmarks)
    settle(session)
    assert len(session.face.anchors) == 5
    (bad := tmp_path / "<b>notes.jpg").write_text("not a photo")
    drop(window, bad, photo)
    settle(session)
    assert session.path == photo and "<b>notes.jpg" in window.message_bar.label.text()
    assert window.message_bar.label.textFormat() == Qt.TextFormat.PlainText


def test_every_action_has_a_menu_entry_a_tooltip_and_a_key_of_its_own(built, fitted):
    session = fitted
    in_menus = {action for menu in built.findChildren(QMenu) for action in menu.actions()}
    entries = session.actions.entries
    assert [e.action.text() for e in entries if e.action not in in_menus or not e.action.whatsThis()] == []
    for workspace in WORKSPACES:
        session.view.workspace = workspace
        live = [e for e in entries if e.action.isEnabled()]
        scopes = {widget for e in live if e.scoped for widget in e.action.associatedObjects()}
        for scope in [w for w in scopes if isinstance(w, QWidget) and w.isVisible()]:
            rivals = {e.action for e in live if not e.scoped} | set(scope.actions())
            keys = Counter(key.toString() for action in rivals for key in action.shortcuts())
            assert not (shared := [key for key, count in keys.items() if count > 1]), (workspace, shared)
    session.actions.named("Shortcuts").trigger()
    (dialog,) = [dialog for dialog in built.findChildren(QDialog) if dialog.isVisible()]
    listed = dialog.page.toPlainText()
    assert all(plain_text(e.action) in listed for e in entries if e.action.shortcuts())
    session.actions.named("About symgui").trigger()
    assert "Kittler" in built.findChildren(QDialog)[-1].page.toPlainText()


def test_each_workspace_fits_a_small_screen_names_its_controls_and_tabs_panel_by_panel(built, fitted, settle):
    kinds = (
        QAbstractButton,
        QAbstractItemView,
        QAbstractSlider,
        QAbstractSpinBox,
        QComboBox,
        QLineEdit,
        QTabBar,
    )
    panels = {title: built.workspaces.panel(title) for title in built.workspaces.titles}
    nameless = set()
    for workspace in WORKSPACES:
        fitted.view.workspace = workspace
        for dock in [None, *reversed(built.workspaces.docks.values())]:
            (dock or built).raise_()
            settle(fitted)
            nameless |= {
                (workspace, type(control.parent()).__name__, type(control).__name__, control.toolTip())
                for control in built.findChildren(QWidget)
                if isinstance(control, kinds) and not isinstance(control.parent(), (*kinds, QMainWindow))
                if control.isVisible() and control.focusPolicy() & Qt.FocusPolicy.TabFocus
                if not (control.accessibleName() or (isinstance(control, QAbstractButton) and control.text()))
            }
        assert built.size().toTuple() == (1366, 768) and built.minimumSizeHint().height() <= 700
    assert not nameless, str(nameless)
    fitted.view.workspace = "Fit"
    settle(fitted)
    built.toolbar.buttons["Open"].setFocus()
    order = []
    for _ in range(300):
        built.focusNextPrevChild(True)
        if (widget := built.focusWidget()) is built.toolbar.buttons["Open"]:
            break
        order += [
            title for title, panel in panels.items() if panel.isAncestorOf(widget) and order[-1:] != [title]
        ]
    assert order == ["Images", "Anchors", "Comparison", "Convergence", "3D Viewer", "Stage weights"]


def test_the_layout_and_the_theme_are_remembered(built, opened, make_session, settle, qtbot):
    opened.actions.named("Annotate Workspace").trigger()
    opened.actions.named("Dark").trigger()
    built.workspaces.docks["Guide"].close()
    built.close()
    session = make_session()
    again = MainWindow(session)
    qtbot.addWidget(again)
    again.show()
    session.importer.open([opened.path])
    qtbot.waitUntil(again.workspaces.docks["Images"].isVisible)
    assert session.view.workspace == "Annotate" and theme.is_dark()
    assert not again.workspaces.docks["Guide"].isVisible()
    session.actions.named("Reset Layout").trigger()
    session.actions.named("Light").trigger()
    assert again.workspaces.docks["Guide"].isVisible() and not theme.is_dark()


def test_an_unexpected_error_can_be_copied_and_is_logged(window, session, make_session, caplog):
    session.actions.add("Help", "Break", "Fails", lambda: {}["absent"]).trigger()
    make_session.crashes.clear()
    window.error_dialog.copy.click()
    assert window.error_dialog.isVisible() and "KeyError: 'absent'" in QGuiApplication.clipboard().text()
    assert "KeyError: 'absent'" in caplog.text


def test_the_window_stays_open_while_work_cannot_be_saved(window, session, monkeypatch):
    def fail():
        raise InputError("the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(session.project, "flush", fail)
        answer(patch, "Cancel")
        assert not window.close()
    assert window.close()


def test_a_random_user_breaks_nothing_and_can_undo_it_all(built, session, settle, qtbot, tmp_path):
    session.importer.open(portraits(tmp_path, 2))
    for work in (session.batch.fit_all, session.store.undo_stack.clear):
        settle(session)
        work()
    start, user = users_work(session.document), RandomUser(built, seed=0)

    def rest():
        """The user picks from what is on show, so only a window at rest gives the same walk each time."""
        user.cancel_dialogs()
        settle(session)
        qtbot.waitUntil(built.statusBar().cancel.isHidden)

    rest()
    user.run(100, rest)
    session.fitting.set_live(False)
    settle(session)
    assert session.store.undo_stack.count() > 0
    session.store.undo_stack.setIndex(0)
    assert users_work(session.document) == start
