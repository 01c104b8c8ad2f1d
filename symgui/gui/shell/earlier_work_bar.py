"""Offers the other projects that hold work on the photos that were just opened."""

import time
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QToolBar, QWidget

from symgui.gui import theme
from symgui.gui.session.earlier_work import EarlierWork
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import choice_box, in_a_row, push_button
from symgui.gui.widgets.remark import Remark
from symgui.gui.wording import counted


class EarlierWorkBar(QToolBar):
    """It stays until it is answered, so that nobody does a day's work again for having missed it."""

    def __init__(self, session: Session) -> None:
        super().__init__("Earlier work", movable=False)
        self.setObjectName("offer")
        self._session = session
        self.found: list[EarlierWork] = []
        self._words = Remark("text")
        self._words.say("There is earlier work on these photos in")
        self.projects = choice_box("Earlier work", "Projects with work on these photos")
        self.projects.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.accept = push_button("Open It", "Put this project away, and open that one", self._open)
        decline = push_button("Not Now", "Carry on here. The other project stays", partial(self._offer, []))
        row = QWidget()
        row.setLayout(in_a_row(self._words, self.projects, self.accept, decline, None, spacing=8))
        self.addWidget(row)
        session.importer.found_earlier_work.connect(self._offer)
        session.store.replaced.connect(partial(self._offer, []))

    def _offer(self, found: list[EarlierWork]) -> None:
        self.found = found
        self.projects.clear()
        for row, work in enumerate(found):
            saved = ""
            with suppress(OSError):
                saved = time.strftime(", saved %d %b %Y %H:%M", time.localtime(work.project.stat().st_mtime))
            title = self._session.project.title_of(work.project)
            self.projects.addItem(f"{title[:40]}: {counted(work.marked, 'photo')} marked{saved}")
            self.projects.setItemData(row, theme.as_tooltip(str(work.project)), Qt.ItemDataRole.ToolTipRole)
        self.setVisible(bool(found))

    def _open(self) -> None:
        self._session.importer.open_earlier(self.found[self.projects.currentIndex()].project)
