"""Three layouts of the same panels, which are built only after the window is on the screen."""

from functools import partial

from PySide6.QtCore import QByteArray, Signal
from PySide6.QtWidgets import QDockWidget, QStackedWidget, QWidget

from symgui.gui.panel_table import EXTENSIONS, PANELS, WORKSPACES, Panel, load
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.gui.shell.layout import Layout
from symgui.gui.timers import Later, ticker

_LAYOUT_VERSION = 1


class Workspaces(QStackedWidget):
    all_built = Signal()

    def __init__(self, session: Session, welcome: QWidget) -> None:
        super().__init__()
        self._session, self._welcome = session, welcome
        self.built = False
        self.titles = [panel.title for panel in PANELS]
        self._layouts = {name: Layout(name) for name in WORKSPACES}
        self._panels: dict[str, QWidget] = {}
        self._on_top: dict[str, QDockWidget] = {}
        self._revealed: set[str] = set()
        self._reveal = Later(self, self._reveal_next, 5)
        self._floating: list[QDockWidget] = []
        self._unbuilt: list[Panel | str] = [*PANELS, *EXTENSIONS]
        self._imported: list[Panel | str] = []
        self.addWidget(welcome)
        for layout in self._layouts.values():
            self.addWidget(layout)
            for title, dock in layout.docks.items():
                dock.visibilityChanged.connect(partial(self._note_visibility, title, dock))
        self._builder = ticker(self, self._build_next, 10)
        last = session.preferences.recall("workspace", "Fit")
        session.view.workspace = last if last in WORKSPACES else "Fit"
        session.view.changed.connect(self._follow)
        # Taking in the first photos and laying out the docks for them each get a turn of the event loop.
        soon = Later(self, self._follow)
        session.document_changed.connect(lambda change: soon.throttle() if change.listing else None)

    @property
    def docks(self) -> dict[str, QDockWidget]:
        return self._layout.docks

    @property
    def _layout(self) -> Layout:
        return self._layouts[self._session.view.workspace]

    def start(self) -> None:
        """Import the panels off the GUI thread, then build them one at a time between the user's actions."""
        waiting = list(self._unbuilt)

        def work(job: Job) -> None:
            while waiting:
                job.check()
                waiting.remove(item := self._most_urgent(waiting))
                load(item if isinstance(item, str) else item.widget)
                job.send(item)

        def imported(*items: Panel | str) -> None:
            self._imported += items
            self._builder.start()

        # After an import has failed, the other panels are still built.
        self._session.jobs.run("", work, on_item=imported, on_end=lambda: imported(*self._unbuilt))

    def panel(self, title: str) -> QWidget:
        """Built now if it has not been."""
        if title not in self._panels:
            self._build(next(panel for panel in PANELS if panel.title == title))
        return self._panels[title]

    def show_panel(self, title: str) -> None:
        if self.currentWidget() is self._welcome:
            self._session.say("Open a photo first.")
            return
        self._revealed.add(title)
        self.docks[title].show()
        self.docks[title].raise_()
        self.panel(title).setFocus()
        self._layout.hide_repeated_titles()

    def set_rearranging(self, rearranging: bool) -> None:
        for layout in self._layouts.values():
            layout.rearranging = rearranging
            layout.hide_repeated_titles()

    def reset_layout(self) -> None:
        self._layout.reset()

    def stop(self) -> None:
        """Build no more, and remember the layouts."""
        self._builder.stop()
        preferences = self._session.preferences
        if preferences.recall("has_picked_workspace", False):
            preferences.remember("workspace", self._session.view.workspace)
        for name, layout in self._layouts.items():
            if layout.arranged:
                preferences.remember(f"layout/{name}", layout.saveState(_LAYOUT_VERSION))

    def _follow(self) -> None:
        """The welcome screen stays until there is something to show, and a panel to show it in."""
        layout = self._layout
        ready = layout.centralWidget() and (self._session.document.photos or layout.workspace == "Present")
        page = layout if ready else self._welcome
        if page is self.currentWidget():
            return
        # Floating docks are windows of their own, which their parent does not hide.
        for dock in self.findChildren(QDockWidget):
            if dock.isFloating() and dock.isVisible():
                self._floating.append(dock)
                dock.hide()
            elif dock in self._floating and dock.parent() is page:
                self._floating.remove(dock)
                dock.show()
        if ready and not layout.arranged:
            layout.arranged = True
            layout.resize(self.size())
            saved = self._session.preferences.recall(f"layout/{layout.workspace}", QByteArray())
            layout.hide_repeated_titles() if layout.restoreState(saved, _LAYOUT_VERSION) else layout.reset()
        self.setCurrentWidget(page)
        ((ready and layout.centralWidget()) or page).setFocus()

    def _note_visibility(self, title: str, dock: QDockWidget, on_top: bool) -> None:
        if on_top:
            self._on_top[title] = dock
        elif self._on_top.get(title) is dock:
            del self._on_top[title]
        self._place(title)

    def _place(self, title: str) -> None:
        """Qt counts a panel behind another's tab as visible, so it would go on working for nobody."""
        if panel := self._panels.get(title):
            dock = self._on_top.get(title)
            if dock and not dock.isAncestorOf(panel):
                dock.widget().layout().addWidget(panel)  # type: ignore[union-attr]
            panel.setVisible(dock is not None and title in self._revealed)
            self._reveal.throttle()

    def _reveal_next(self) -> None:
        """Showing all the panels for the first time at once would stall the window for 50 to 80 ms."""
        if title := next((t for t in self._on_top if t in self._panels and t not in self._revealed), None):
            self._revealed.add(title)
            self._place(title)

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
            load(item)(self._session, self.window())
            return
        panel = self._panels[item.title] = load(item.widget)(self._session)
        panel.setAccessibleName(panel.accessibleName() or item.title)
        workspace, place = next(iter(item.places.items()))
        if place == "centre":
            self._layouts[workspace].setCentralWidget(panel)
            self._follow()
        else:
            self._layouts[workspace].docks[item.title].widget().layout().addWidget(panel)  # type: ignore[union-attr]
            self._place(item.title)
