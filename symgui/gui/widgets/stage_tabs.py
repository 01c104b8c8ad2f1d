"""A tab for each stage of a recipe."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QTabBar

_SHEET = """
QTabBar::tab { padding: 3px 7px; margin: 2px 0; border: 1px solid transparent; border-radius: 5px; }
QTabBar::tab:hover { border-color: palette(mid); }
QTabBar::tab:selected { background: palette(base); border-color: palette(highlight); }
"""


class StageTabs(QTabBar):
    chosen = Signal(object)
    """The user chose a stage, counted from 0, or None for the overview."""

    def __init__(self, overview: str = "") -> None:
        """With an `overview`, a tab of that name comes first."""
        super().__init__()
        self._leading = [overview] if overview else []
        self.setDrawBase(False)
        self.setExpanding(False)
        self.setUsesScrollButtons(False)
        self.setElideMode(Qt.TextElideMode.ElideRight)
        self.setStyleSheet(_SHEET)
        self.setAccessibleName("Stage")
        self.currentChanged.connect(lambda _: self.chosen.emit(self.stage))
        self.tabBarClicked.connect(self._clicked)

    def _clicked(self, tab: int) -> None:
        if tab == self.currentIndex():
            self.chosen.emit(self.stage)

    @property
    def stage(self) -> int | None:
        stage = self.currentIndex() - len(self._leading)
        return stage if stage >= 0 else None

    def show_stages(self, names: Sequence[str], stage: int | None) -> None:
        """Where there is no tab for `stage`, the first is chosen."""
        titles = [
            *self._leading,
            *(f"{number} {name}".replace("&", "&&") for number, name in enumerate(names, 1)),
        ]
        with QSignalBlocker(self):
            if titles != [self.tabText(index) for index in range(self.count())]:
                while self.count():
                    self.removeTab(0)
                for title in titles:
                    self.addTab(title)
            self.setCurrentIndex(0 if stage is None or stage >= len(names) else stage + len(self._leading))
