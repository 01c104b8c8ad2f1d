import threading

import pytest

from symgui.gui.session import Session
from symgui.io.samples import sample_portrait


@pytest.fixture(autouse=True)
def no_leaked_threads():
    before = set(threading.enumerate())
    yield
    # The 3D renderer's thread is shared, and lives as long as the process. Qt's threads appear as dummies.
    new = set(threading.enumerate()) - before
    assert [thread.name for thread in new if not thread.name.startswith(("head-renderer", "Dummy"))] == []


@pytest.fixture
def settle(qtbot):
    """`settle(session)` waits until its jobs and its fit have ended."""

    def wait(session):
        qtbot.waitUntil(lambda: not (session.jobs.running or session.fitting.busy), timeout=120_000)

    return wait


@pytest.fixture
def make_session(qtbot, home, no_leaked_threads):
    """Each session lists the errors that it showed in `.messages`. An unexpected one fails the test."""
    sessions, crashes = [], []

    def make():
        session = Session(home)
        session.messages = []
        session.failed.connect(session.messages.append)
        session.crashed.connect(crashes.append)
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
    session.intake.open([sample_portrait()])
    settle(session)
    return session


@pytest.fixture
def fitted(opened, settle):
    """The session, with the sample portrait fitted, assessed and textured."""
    opened.fitting.start()
    settle(opened)
    return opened


@pytest.fixture
def window(qtbot, session):
    from symgui.gui.shell.window import MainWindow

    window = MainWindow(session)
    window.resize(1366, 768)
    with qtbot.waitExposed(window):
        window.show()
    window.activateWindow()
    yield window
    window.close()
    window.deleteLater()
