"""Three layouts of the same dockable panels, which are built only after the window is on the screen."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from PySide6.QtCore import QByteArray, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QDockWidget,
    QHBoxLayout,
    QMainWindow,
    QStackedWidget,
    QTabBar,
    QTabWidget,
    QWidget,
)

from symgui.gui.panel_table import EXTENSIONS, PANELS, WORKSPACES, Panel
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.gui.shell.dock_contents import DockContents

_Area = Qt.DockWidgetArea
_AREAS = {
    "left": _Area.LeftDockWidgetArea,
    "lower left": _Area.LeftDockWidgetArea,
    "right": _Area.RightDockWidgetArea,
    "lower right": _Area.RightDockWidgetArea,
    "bottom": _Area.BottomDockWidgetArea,
}
_WIDTHS = {"left": 0.185, "lower left": 0.185, "right": 0.255, "lower right": 0.255}
_HEIGHTS = {"left": 0.4, "lower left": 0.48, "right": 0.44, "lower right": 0.44, "bottom": 0.36}
"""Shares of the window."""
_WIDEST = 1650
"""In a wider window, all the extra room goes to the pictures."""
_LAYOUT_VERSION = 1


def _load(name: str) -> Any:
    module, attribute = name.split(":")
    return getattr(import_module(f"symgui.gui.{module}"), attribute)


def _no_title_bar() -> QWidget:
    blank = QWidget()
    QHBoxLayout(blank).setContentsMargins(0, 0, 0, 0)
    return blank


class Workspaces(QObject):
    all_built = Signal()

    def __init__(self, window: QMainWindow, session: Session, welcome: QWidget) -> None:
        super().__init__(window)
        self._window, self._session, self._welcome = window, session, welcome
        self.built = False
        self.titles = [panel.title for panel in PANELS]
        self.docks: dict[str, QDockWidget] = {}
        self._widgets: dict[str, QWidget] = {}
        self._unbuilt: list[Panel | str] = [*PANELS, *EXTENSIONS]
        self._imported: list[Panel | str] = []
        self._shown: str | None = None
        """The workspace that the docks are laid out for. None on the welcome screen."""
        self._rearranging = False
        self._contents = DockContents(self)
        self._centre = QStackedWidget()
        # A stack is otherwise as large as its largest page, on show or not, which would squeeze the docks.
        self._centre.setMinimumSize(480, 220)
        self._centre.addWidget(welcome)
        window.setCentralWidget(self._centre)
        window.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        window.setDockOptions(
            QMainWindow.DockOption.AllowTabbedDocks | QMainWindow.DockOption.AllowNestedDocks
        )
        window.setCorner(Qt.Corner.BottomLeftCorner, _Area.LeftDockWidgetArea)
        window.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
        for panel in PANELS:
            if "centre" not in panel.places.values():
                dock = self.docks[panel.title] = QDockWidget(panel.title, window)
                dock.setObjectName(panel.title)
                dock.dockLocationChanged.connect(
                    self._hide_repeated_titles, Qt.ConnectionType.QueuedConnection
                )
                self._contents.watch(dock)
                window.addDockWidget(_Area.RightDockWidgetArea, dock)
                dock.hide()
        self._builder = QTimer(self, interval=10)
        self._builder.timeout.connect(self._build_next)
        last = session.preferences.recall("workspace", "Fit")
        session.view.workspace = last if last in WORKSPACES else "Fit"
        session.view.changed.connect(self._follow)
        # Taking in the first photos and laying out the docks for them each get a turn of the event loop.
        soon = QTimer(self, singleShot=True)
        soon.timeout.connect(self._follow)
        session.document_changed.connect(lambda change: change.listing and soon.start(0))

    def start(self) -> None:
        """Import the panels off the GUI thread, then build them one at a time between the user's actions."""
        waiting = list(self._unbuilt)

        def work(job: Job) -> None:
            while waiting:
                job.check()
                waiting.remove(item := self._most_urgent(waiting))
                _load(item if isinstance(item, str) else item.widget)
                job.send(item)

        def imported(*items: Panel | str) -> None:
            self._imported += items
            self._builder.start()

        # After an import has failed, the other panels are still built.
        self._session.jobs.run("", work, on_item=imported, on_end=lambda: imported(*self._unbuilt))
        self._follow()

    def panel(self, title: str) -> QWidget:
        """Built now if it has not been."""
        if title not in self._widgets:
            self._build(next(panel for panel in PANELS if panel.title == title))
        return self._widgets[title]

    def show_panel(self, title: str) -> None:
        if self._shown is None:
            self._session.say("Open a photo first.")
            return
        self.docks[title].show()
        self.docks[title].raise_()
        self.panel(title).setFocus()
        self._hide_repeated_titles()

    def set_rearranging(self, rearranging: bool) -> None:
        self._rearranging = rearranging
        self._hide_repeated_titles()

    def reset_layout(self) -> None:
        if self._shown:
            self._arrange(self._shown)
            self._hide_repeated_titles()

    def remember(self) -> None:
        if self._session.preferences.recall("has_picked_workspace", False):
            self._session.preferences.remember("workspace", self._session.view.workspace)
        if self._shown:
            self._session.preferences.remember(
                f"layout/{self._shown}", self._window.saveState(_LAYOUT_VERSION)
            )

    def stop(self) -> None:
        self._builder.stop()
        self.remember()

    def _follow(self) -> None:
        name = self._session.view.workspace
        wanted = name if self._session.document.photos or name == "Present" else None
        if wanted == self._shown or not self._window.isVisible():
            return
        self.remember()
        from_welcome, self._shown = self._shown is None, wanted
        saved = self._session.preferences.recall(f"layout/{wanted}", QByteArray())
        with self._contents.rearranged(gradually=from_welcome), self._laid_out_once():
            if wanted is None or not self._window.restoreState(saved, _LAYOUT_VERSION):
                self._arrange(wanted or "")
            self._hide_repeated_titles()
        self._show_centre()

    @contextmanager
    def _laid_out_once(self) -> Iterator[None]:
        """Qt would lay the window out, and resize the page that is leaving, for each dock that it shows."""
        layout, leaving = self._window.layout(), self._centre.currentWidget()
        assert layout and leaving
        self._window.setUpdatesEnabled(False)
        layout.setEnabled(False)
        leaving.hide()
        try:
            yield
        finally:
            layout.setEnabled(True)
            layout.invalidate()
            layout.activate()
            self._hide_unused_tabs()
            # Painting gets a turn of the event loop to itself.
            QTimer.singleShot(0, self, lambda: self._window.setUpdatesEnabled(True))

    def _hide_unused_tabs(self) -> None:
        """Qt leaves the tab bar of docks that have gone floating over the new layout."""
        titles = {
            title for title, dock in self.docks.items() if self._is_tabbed(dock) and not dock.isHidden()
        }
        for bar in self._window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
            bar.setVisible(any(bar.tabText(tab) in titles for tab in range(bar.count())) and bar.isVisible())

    def _is_tabbed(self, dock: QDockWidget) -> bool:
        return any(not other.isHidden() for other in self._window.tabifiedDockWidgets(dock))

    def _show_centre(self) -> None:
        """Until the panel is built, the welcome screen stays."""
        titles = [panel.title for panel in PANELS if panel.places.get(self._shown or "") == "centre"]
        centre = self._widgets.get(titles[0], self._welcome) if titles else self._welcome
        self._centre.setCurrentWidget(centre)
        centre.show()
        centre.setFocus()

    def _arrange(self, workspace: str) -> None:
        window, tops = self._window, dict[str, QDockWidget]()
        for dock in self.docks.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
        for place, area in _AREAS.items():
            for panel in PANELS:
                if panel.places.get(workspace) == place:
                    dock = self.docks[panel.title]
                    window.addDockWidget(area, dock, Qt.Orientation.Vertical)
                    if tops.setdefault(place, dock) is not dock:
                        window.tabifyDockWidget(tops[place], dock)
                    dock.show()
        for panel in PANELS:
            if panel.title in self.docks and workspace not in panel.places:
                window.addDockWidget(_AREAS[next(iter(panel.places.values()))], self.docks[panel.title])
        for shares, extent, direction in (
            (_WIDTHS, min(window.width(), _WIDEST), Qt.Orientation.Horizontal),
            (_HEIGHTS, window.height(), Qt.Orientation.Vertical),
        ):
            if places := [place for place in tops if place in shares]:
                sizes = [round(shares[place] * extent) for place in places]
                window.resizeDocks([tops[place] for place in places], sizes, direction)
        for dock in tops.values():
            dock.raise_()

    def _hide_repeated_titles(self) -> None:
        """A tab already names its panel, so its title bar shows only when it is needed as a handle."""
        for dock in self.docks.values():
            blank = dock.titleBarWidget()
            hidden = self._is_tabbed(dock) and not self._rearranging and not dock.isFloating()
            if hidden and not blank:
                dock.setTitleBarWidget(_no_title_bar())
            elif blank and not hidden:
                dock.setTitleBarWidget(None)  # type: ignore[arg-type]
                blank.deleteLater()

    def _most_urgent(self, items: list[Panel | str]) -> Panel | str:
        workspace = self._session.view.workspace
        return min(items, key=lambda item: isinstance(item, str) or workspace not in item.places)

    def _build_next(self) -> None:
        if ready := [item for item in self._unbuilt if item in self._imported]:
            self._build(self._most_urgent(ready))
            return
        self._builder.stop()
        if not self._unbuilt and not self.built:
            self.built = True
            self.all_built.emit()

    def _build(self, item: Panel | str) -> None:
        self._unbuilt.remove(item)
        if isinstance(item, str):
            _load(item)(self._session, self._window)
            return
        widget = self._widgets[item.title] = _load(item.widget)(self._session)
        widget.setAccessibleName(widget.accessibleName() or item.title)
        if item.title in self.docks:
            self._contents.fill(self.docks[item.title], widget)
        else:
            self._centre.addWidget(widget)
            if item.places.get(self._shown or "") == "centre":
                self._show_centre()
