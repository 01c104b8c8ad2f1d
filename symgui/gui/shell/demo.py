"""Fits the sample photo in the window, and on request writes the fit and a screenshot and quits."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from symgui.gui.dialogs.view_files import png_of
from symgui.gui.session.jobs import Job
from symgui.gui.shell.window import MainWindow
from symgui.gui.timers import ticker
from symgui.gui.view3d.head_canvas import HeadCanvas
from symgui.io.samples import sample_portrait
from symgui.presentation.face import ExportedFace
from symgui.results.demo_files import DemoFiles

_POLL_MS = 200
_QUIET_POLLS = 3
"""The 3D view draws on a thread of its own, a moment after the last job has ended."""


class Demo(QObject):
    def __init__(self, window: MainWindow, out: DemoFiles | None) -> None:
        super().__init__(window)
        self._window, self._session, self._out = window, window.session, out
        self.written = False
        self.problem = ""
        self._quiet = 0
        self._timer = ticker(self, self._begin, _POLL_MS)
        self._timer.start()
        self._session.view.workspace = "Fit"
        self._session.project.new()
        self._session.importer.open([sample_portrait()])
        if out:
            self._session.notices.failed.connect(self._give_up)
            self._session.notices.crashed.connect(self._give_up)

    def _begin(self) -> None:
        """Once there are panels to watch it in."""
        if self._window.workspaces.built and self._session.path:
            self._timer.timeout.disconnect()
            self._timer.timeout.connect(self._write_when_done) if self._out else self._timer.stop()
            self._session.fitting.start()

    def _write_when_done(self) -> None:
        session, out = self._session, self._out
        drawing = any(head.isVisible() and not head.settled for head in self._window.findChildren(HeadCanvas))
        if session.playback.state == "paused":  # Nobody is there to step.
            session.playback.skip()
        busy = session.jobs.running or session.fitting.busy or session.playback.state != "off"
        self._quiet = 0 if drawing or busy else self._quiet + 1
        model, photo, result = session.model, session.photo, session.display.result
        if self._quiet < _QUIET_POLLS or not (out and model and photo and result):
            return
        self._timer.stop()
        screenshot = self._window.grab().toImage()

        def work(_: Job) -> Path:
            return out.write(ExportedFace(model, photo, result, sample_portrait()), png_of(screenshot))

        def done(folder: Path) -> None:
            self.written = True
            print(f"The fit is in {folder}, and a picture of the window in {out.picture}.")
            QApplication.exit()

        session.jobs.run("Writing the fit", work, done)

    def _give_up(self, problem: object) -> None:
        self.problem = str(problem)
        QApplication.exit()
