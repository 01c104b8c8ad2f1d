"""The row of chapters, and the few buttons that belong to none of them."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from symgui.gui.actions import plain_text
from symgui.gui.present.style import button
from symgui.gui.widgets.controls import in_a_row


class TopBar(QWidget):
    def __init__(
        self, titles: Sequence[str], show_chapter: Callable[[int], None], forget: Callable[[], None]
    ) -> None:
        super().__init__()
        self.tabs = [
            button(title, f"{title} ({index + 1})", partial(show_chapter, index), role="quiet", switch=True)
            for index, title in enumerate(titles)
        ]
        self.new_photo = button(
            "New photo", "Open, paste or take a photo, or try a sample", icon="camera-plus-outline"
        )
        self.photo_menu = QMenu(self.new_photo)
        self.new_photo.setMenu(self.photo_menu)
        self.forget = button("Forget me", "Delete your photo and your head from symgui", forget, "eraser")
        self._row = in_a_row(*self.tabs, None, self.new_photo, self.forget, spacing=2)
        self.setLayout(self._row)

    def add_switch(self, action: QAction, icon: str) -> QPushButton:
        switch = button("", action.toolTip(), action.trigger, icon, "icon")
        switch.setAccessibleName(plain_text(action))
        self._row.addWidget(switch)
        return switch
