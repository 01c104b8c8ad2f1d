"""Shows a dock's panel only while it can be seen.

Qt counts a panel behind another's tab as visible, so it would go on working for nobody.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QDockWidget, QVBoxLayout, QWidget

_REVEAL_MS = 5


class DockContents(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._on_top: dict[QDockWidget, bool] = {}
        self._panels: dict[QDockWidget, QWidget] = {}
        self._held = False
        self._timer = QTimer(self, interval=_REVEAL_MS)
        self._timer.timeout.connect(self._reveal_next)

    def watch(self, dock: QDockWidget) -> None:
        self._on_top[dock] = False
        dock.visibilityChanged.connect(partial(self._note, dock))

    def fill(self, dock: QDockWidget, panel: QWidget) -> None:
        """A dock whose own widget is hidden has no size, so the panel gets a holder that stays."""
        holder = QWidget()
        layout = QVBoxLayout(holder)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(panel)
        dock.setWidget(holder)
        holder.show()
        self._panels[dock] = panel
        self._apply(dock)

    @contextmanager
    def rearranged(self, gradually: bool) -> Iterator[None]:
        """Panels come up after the block. Their first painting, all at once, would stall the window."""
        self._held = True
        try:
            yield
        finally:
            self._held = False
        for dock, on_top in self._on_top.items():
            if not (gradually and on_top):
                self._apply(dock)
        self._timer.start()

    def _note(self, dock: QDockWidget, on_top: bool) -> None:
        self._on_top[dock] = on_top
        if not self._held:
            self._apply(dock)

    def _apply(self, dock: QDockWidget) -> None:
        if panel := self._panels.get(dock):
            panel.setVisible(self._on_top[dock])

    def _reveal_next(self) -> None:
        for dock, panel in self._panels.items():
            if self._on_top[dock] and panel.isHidden():
                panel.show()
                return
        self._timer.stop()
