"""Two heads in one place, with a line that is dragged across to show one or the other."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from symgui.gui.present.style import label
from symgui.gui.widgets.wipe import WipeHandle


class Wipe(QWidget):
    def __init__(self, left: QWidget, right: QWidget) -> None:
        super().__init__()
        self._left, self._right = left, right
        right.setParent(self)
        self._window = QWidget(self)
        left.setParent(self._window)
        self._words = [label(role="title"), label(role="title")]
        self.handle = WipeHandle(self, "Drag sideways to compare (comma and full stop)", 20)
        self.handle.moved.connect(self._divide)
        for words_label in self._words:
            words_label.setParent(self)

    def name_sides(self, left: str, right: str) -> None:
        self._words[0].setText(left)
        self._words[1].setText(right)
        self._divide()

    def _divide(self) -> None:
        self._window.setGeometry(0, 0, self.handle.border, self.height())
        for words in self._words:
            words.adjustSize()
        # The words stand clear of the head, one on each side.
        aside = min(self.height() // 2, self.width() // 2 - self._words[0].width())
        self._words[0].move(self.width() // 2 - aside - self._words[0].width(), self.height() // 6)
        self._words[1].move(self.width() // 2 + aside, self.height() // 6)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for picture in (self._left, self._right):
            picture.setGeometry(self.rect())
