"""Starts the window, and looks after what belongs to the whole process."""

import gc
import os
import signal
import sys
from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from symgui.gui.panel_table import load
from symgui.gui.session.session import Session
from symgui.gui.shell.housekeeping import collect_garbage_here
from symgui.gui.shell.log import start_log
from symgui.gui.shell.style import app_icon
from symgui.gui.shell.window import MainWindow
from symgui.io.folders import data_folder
from symgui.runtime.kernel_cache import filling_cache


@filling_cache()
def run_window(begin: Callable[[MainWindow], object]) -> int:
    """Show the window, let `begin` give it something to do, and return the exit status once it has closed."""
    app = QApplication(sys.argv[:1])
    app.setApplicationName("symgui")
    app.setDesktopFileName("symgui")
    # Painting takes the interpreter's lock back after every call into Qt. At the default of 5 ms a wait, a
    # fit's first frame stalls the window for about half as long again.
    sys.setswitchinterval(0.001)
    collect_garbage_here(app)
    start_log()
    session = Session(data_folder())
    sys.excepthook = lambda _, error, __: session.jobs.post(lambda: session.report(error))
    window = MainWindow(session)
    app.setWindowIcon(app_icon())
    window.show()

    def interrupt(number: int, _: object) -> None:
        signal.signal(number, lambda *_: os._exit(128 + number))  # A second Ctrl-C does not wait.
        app.exit(128 + number)

    signal.signal(signal.SIGINT, interrupt)
    signal.signal(signal.SIGTERM, interrupt)
    window.workspaces.all_built.connect(gc.freeze)
    window.workspaces.all_built.connect(lambda: load("shell.warm_up:warm_up")(session))

    QTimer.singleShot(0, lambda: begin(window))
    status = app.exec()
    window.hide()
    session.close()
    return status
