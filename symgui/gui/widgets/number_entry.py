"""A box for one number, typed exactly."""

from typing import cast

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QToolTip, QWidget


def parse_number(text: str, lowest: float, highest: float) -> float:
    """Takes a decimal point or comma, and exponents. Raises ValueError saying what is wanted."""
    whole, _, fraction = text.strip().partition(",")
    if len(fraction) == 3 and fraction.isdigit() and whole.strip("+-0"):
        raise ValueError(
            f"{text.strip()} could be {whole}{fraction} or {whole}.{fraction}: type one of those."
        )
    try:
        if lowest <= (number := float(text.replace(",", "."))) <= highest:
            return number
    except ValueError:
        pass
    raise ValueError(f"Type a number from {lowest:g} to {highest:g}.")


class NumberEntry(QLineEdit):
    """Unlike a spin box, it neither rounds to fixed decimals nor takes the wheel from a scroll area."""

    entered = Signal(float)

    def __init__(self, lowest: float, highest: float) -> None:
        super().__init__()
        self._range = lowest, highest
        self.number = lowest
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setStyleSheet("QLineEdit { padding: 0 2px; }")
        self.editingFinished.connect(self.commit)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0.0001") + 14, self.fontMetrics().height() + 6)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def event(self, event: QEvent) -> bool:
        """Once a number has been entered, Undo is the document's again."""
        if event.type() == QEvent.Type.ShortcutOverride and not self.isModified():
            key = cast(QKeyEvent, event)
            if key.matches(QKeySequence.StandardKey.Undo) or key.matches(QKeySequence.StandardKey.Redo):
                return False
        return super().event(event)

    def show_number(self, number: float) -> None:
        """What is being typed is left alone, unless the number has changed."""
        if number != self.number or not self.isModified():
            self.number = number
            self.setText(f"{number:.10g}")
            self.setCursorPosition(0)

    def commit(self) -> None:
        """Take what has been typed, or say why not and go back."""
        if not self.isModified():
            return
        self.setModified(False)
        try:
            self.show_number(parse_number(self.text(), *self._range))
        except ValueError as error:
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), str(error), self)
            self.show_number(self.number)
        else:
            self.entered.emit(self.number)


class _WheelFilter(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False


def ignore_wheel(control: QWidget) -> None:
    """Scrolling a list of settings must not change the one that passes under the mouse."""
    control.installEventFilter(_WheelFilter(control))
