"""Calls that are made later, or again and again, on the GUI thread."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer


class Later(QTimer):
    """Makes one `call` for a burst of requests. With no delay, at the event loop's next turn."""

    def __init__(self, parent: QObject, call: Callable[[], object], milliseconds: int = 0) -> None:
        super().__init__(parent, interval=milliseconds, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self.timeout.connect(call)

    def debounce(self) -> None:
        """The delay counts from the last request."""
        self.start()

    def throttle(self) -> None:
        """The delay counts from the first."""
        if not self.isActive():
            self.start()


def ticker(parent: QObject, call: Callable[[], object], milliseconds: int) -> QTimer:
    """Once started, it calls until it is stopped."""
    timer = QTimer(parent, interval=milliseconds, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(call)
    return timer
