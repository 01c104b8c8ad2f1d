"""What the status bar would say, for when full screen hides it."""

from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QSizePolicy, QWidget

from symgui.gui.present.style import button, label
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session

_QUIET_SECONDS = 0.7
"""A job that ends sooner is not worth a mention."""
_REMARK_SECONDS = 6.0


class ProgressStrip(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._job: Job | None = None
        self._job_seconds = self._remark_seconds = 0.0
        self.words, self._bar = label(role="aside", centred=True), QProgressBar(textVisible=False)
        self.words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._bar.setFixedHeight(8)
        self.cancel = button(
            "Cancel", "Stop, and leave no file", lambda: self._job.cancel() if self._job else None
        )
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget, stretch in ((self.words, 2), (self._bar, 1), (self.cancel, 0)):
            row.addWidget(widget, stretch)
        session.notices.said.connect(self._remark)
        self.hide()

    def advance(self, seconds: float) -> None:
        job = next((job for job in reversed(self._session.jobs.running) if job.title), None)
        self._job_seconds = self._job_seconds + seconds if job is self._job else 0.0
        self._job, self._remark_seconds = job, self._remark_seconds - seconds
        busy = job is not None and self._job_seconds > _QUIET_SECONDS
        if job and busy:
            self.words.setText(f"{job.title}: {job.detail}" if job.detail else job.title)
            self._bar.setValue(round(100 * job.done / job.total) if job.total else 0)
        self._bar.setVisible(busy)
        self.cancel.setVisible(busy)
        self.setVisible(self.window().isFullScreen() and (busy or self._remark_seconds > 0))

    def _remark(self, text: str) -> None:
        self.words.setText(text)
        self._remark_seconds = _REMARK_SECONDS
