"""Passing remarks, the progress of background jobs with a way to cancel, and whether the work is saved."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QProgressBar, QStatusBar, QToolButton

from symgui.gui import theme
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.gui.timers import Later
from symgui.gui.widgets.controls import described

_REMARK_MS = 8000
_POLL_MS = 200
_STEPS = 1000


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._job: Job | None = None
        self.setSizeGripEnabled(False)
        self.job_title, self.saved = QLabel(), QLabel()
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedSize(140, 8)
        self._bar.setAccessibleName("Progress")
        self.cancel = QToolButton(autoRaise=True)
        self.cancel.setIcon(theme.icon("close-circle-outline"))
        described(self.cancel, "Cancel", "Cancel the job")
        self.cancel.clicked.connect(lambda: self._job and self._job.cancel())
        self.saved.setObjectName("muted")
        self.saved.setContentsMargins(12, 0, 8, 0)
        for label in (self.job_title, self.saved):
            label.setTextFormat(Qt.TextFormat.PlainText)
        for widget in (self.job_title, self._bar, self.cancel, self.saved):
            self.addPermanentWidget(widget)
        self.setFixedHeight(self.sizeHint().height())

        # Polling also keeps jobs that end at once from flickering here.
        self._timer = Later(self, self._show_job, _POLL_MS)
        session.jobs.changed.connect(self._timer.throttle)
        session.notices.said.connect(self._remark)
        session.project.changed.connect(self._show_saved)
        session.photo_changed.connect(self._show_saved)
        self._show_job()
        self._show_saved()

    def _remark(self, text: str) -> None:
        self.showMessage(text, _REMARK_MS)

    def _show_job(self) -> None:
        jobs = [job for job in self._session.jobs.running if job.title]
        job = self._job = jobs[-1] if jobs else None
        for widget in (self.job_title, self._bar, self.cancel):
            widget.setVisible(job is not None)
        if job is None:
            return
        self._timer.throttle()
        detail = "cancelling" if job.should_stop() else job.detail
        more = f" (and {len(jobs) - 1} more)" if jobs[1:] else ""
        text = f"{job.title}: {detail}{more}" if detail else f"{job.title}{more}"
        self.job_title.setText(
            self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, self.width() // 2)
        )
        self._bar.setRange(0, _STEPS)
        self._bar.setValue(int(_STEPS * job.done / job.total) if job.total else 0)

    def _show_saved(self) -> None:
        session, project = self._session, self._session.project
        if session.path in session.photos.unsaved:
            text = "This photo is not kept"
        elif project.problem:
            text = "Not saved"
        elif session.document.photos:
            text = "Saved as you work" if project.path else "Untitled, saved as you work"
        else:
            text = ""
        self.saved.setText(text)
        self.saved.setToolTip(
            theme.as_tooltip(project.problem or str(project.path or "File > Save gives it a name"))
        )
