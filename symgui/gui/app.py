"""Starts the window, and looks after what belongs to the whole process."""

import gc
import os
import signal
import sys
from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from symgui.gui.session.session import Session
from symgui.gui.shell.housekeeping import Housekeeping, prepare_process
from symgui.gui.shell.log import start_log
from symgui.gui.shell.style import app_icon
from symgui.gui.shell.warm_up import warm_up
from symgui.gui.shell.window import MainWindow

_SWITCH_SECONDS = 0.0005


def run_window(begin: Callable[[MainWindow], object]) -> int:
    """Show the window, let `begin` give it something to do, and return the exit status once it has closed."""
    # A busy worker hands over the interpreter's lock only this often, and one repaint asks for it many times.
    sys.setswitchinterval(_SWITCH_SECONDS)
    prepare_process()
    app = QApplication(sys.argv[:1])
    app.setApplicationName("symgui")
    app.setDesktopFileName("symgui")
    session = Session()
    start_log(session)
    sys.excepthook = lambda _, error, __: session.jobs.post(lambda: session.report(error))
    window = MainWindow(session)
    app.setWindowIcon(app_icon())
    window.show()

    def interrupt(number: int, _: object) -> None:
        signal.signal(number, lambda *_: os._exit(128 + number))  # A second Ctrl-C does not wait.
        app.exit(128 + number)

    signal.signal(signal.SIGINT, interrupt)
    signal.signal(signal.SIGTERM, interrupt)
    Housekeeping(session)
    window.workspaces.all_built.connect(gc.freeze)
    window.workspaces.all_built.connect(lambda: warm_up(session))

    QTimer.singleShot(0, lambda: begin(window))
    status = app.exec()
    window.hide()
    session.close()
    return status
