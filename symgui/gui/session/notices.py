"""What the user is told."""

import logging

from PySide6.QtCore import QObject, Signal

from symgui.errors import Cancelled, InputError


class Notices(QObject):
    said = Signal(str)
    """With a passing remark for the status bar."""
    failed = Signal(str)
    """With a message that has to be read."""
    withdrawn = Signal(str)
    """With an earlier message of `failed` that no longer holds."""
    crashed = Signal(object)
    """With an exception that is the app's own fault."""

    def say(self, remark: str) -> None:
        self.said.emit(remark)

    def warn(self, message: str) -> None:
        if message:
            self.failed.emit(message)

    def report(self, error: BaseException) -> None:
        """Show an `InputError` as a message, and anything else as an unexpected error."""
        if isinstance(error, InputError):
            self.warn(str(error))
        elif not isinstance(error, Cancelled):
            logging.getLogger("symgui").error("Unexpected error", exc_info=error)
            self.crashed.emit(error)
