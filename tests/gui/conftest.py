import gc
import threading
from functools import partialmethod
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget
from pytestqt.qtbot import QtBot

from symgui.gui import theme
from symgui.gui.session.session import Session
from symgui.io.samples import sample_portrait
from tests.gui.work import PATIENCE_SECONDS

_PATIENCE_MS = 1000 * PATIENCE_SECONDS
_QUIET_TURNS = 5
"""A change takes several turns of the event loop to be looked at, laid out and painted."""


class _PatientBot(QtBot):
    waitActive = partialmethod(QtBot.waitActive, timeout=_PATIENCE_MS)
    waitExposed = partialmethod(QtBot.waitExposed, timeout=_PATIENCE_MS)
    waitSignal = partialmethod(QtBot.waitSignal, timeout=_PATIENCE_MS)
    waitUntil = partialmethod(QtBot.waitUntil, timeout=_PATIENCE_MS)


@pytest.fixture
def qtbot(qapp, request):
    # Qt takes the modifiers of the last test's last shortcut to be held until another key comes.
    QTest.keyClick(QWidget(), Qt.Key.Key_A)
    return _PatientBot(request)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item, nextitem):
    """As in the app, only the GUI thread collects garbage: Qt objects freed on another crash the process."""
    if Path(__file__).parent not in item.path.parents:
        return (yield)
    gc.disable()
    try:
        return (yield)
    finally:
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if nextitem and nextitem.path == item.path:
            gc.collect(1)
        else:
            gc.collect()
            gc.enable()


@pytest.fixture(autouse=True)
def no_leaked_threads():
    before = set(threading.enumerate())
    yield
    # The 3D renderer's thread is shared, and lives as long as the process. Qt's threads appear as dummies.
    new = set(threading.enumerate()) - before
    assert [thread.name for thread in new if not thread.name.startswith(("head-renderer", "Dummy"))] == []


@pytest.fixture
def settle(qtbot):
    """`settle(session)` waits until its jobs and its fit have ended, and those that the views then start.

    It does not wait for timers that have a delay, such as the autosave's or that for a finer picture.
    """

    def is_quiet(session):
        for _ in range(_QUIET_TURNS):
            QApplication.processEvents()
            if session.jobs.running or session.fitting.busy or session.playback.state == "playing":
                return False
        return True

    return lambda session: qtbot.waitUntil(lambda: is_quiet(session))


@pytest.fixture
def make_session(qtbot, home, no_leaked_threads):
    """Each session lists the errors that it showed in `.messages`. An unexpected one fails the test."""
    sessions, crashes = [], []

    def make():
        session = Session(home)
        session.playback.pace = "Instant"
        session.messages = []
        session.notices.failed.connect(session.messages.append)
        session.notices.crashed.connect(crashes.append)
        sessions.append(session)
        return session

    make.crashes = crashes
    yield make
    for session in sessions:
        session.close()
    if crashes:
        raise crashes[0]


@pytest.fixture
def session(make_session, settle):
    """Empty, with the built-in model loaded and live refit off."""
    session = make_session()
    session.fitting.set_live(False)
    settle(session)
    return session


@pytest.fixture
def opened(session, settle):
    """The session, showing the sample portrait with detected anchors."""
    session.importer.open([sample_portrait()])
    settle(session)
    return session


@pytest.fixture
def fitted(opened, settle):
    """The session, with the sample portrait fitted, assessed and textured."""
    opened.fitting.start()
    settle(opened)
    return opened


@pytest.fixture
def window(qtbot, session, settle):
    """Active, with all its panels built."""
    from symgui.gui.shell.window import MainWindow

    palette = QApplication.palette()
    window = MainWindow(session)
    window.resize(1366, 768)
    with qtbot.waitExposed(window):
        window.show()
    window.activateWindow()
    qtbot.waitUntil(lambda: window.isActiveWindow() and window.workspaces.built)
    settle(session)
    yield window
    window.close()
    window.deleteLater()
    theme.set_dark(False)
    QApplication.setPalette(palette)


@pytest.fixture
def start_kiosk(qtbot, window, make_session):
    """Returns the kiosk's window, with its clock stopped so that tests move time themselves."""

    def start():
        window.session.actions.named("Kiosk Mode").trigger()
        window.kiosk.pages.ticker.blockSignals(True)
        qtbot.waitUntil(window.kiosk.isActiveWindow)
        return window.kiosk

    yield start
    if window.isHidden():
        window.kiosk.leave()


@pytest.fixture
def present(qtbot, window):
    """The workspace with its clock stopped, so that tests move time themselves."""
    workspace = window.workspaces.panel("Present")
    workspace.ticker.blockSignals(True)  # Stopping would not last: each showing starts it again.
    window.session.view.workspace = "Present"
    qtbot.waitUntil(workspace.isVisible)
    return workspace
