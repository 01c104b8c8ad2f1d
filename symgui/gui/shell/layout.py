"""One workspace's arrangement of docks around its centre."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget

from symgui.gui.panel_table import PANELS
from symgui.gui.widgets.controls import in_a_column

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
"""Fractions of the window."""
_WIDEST = 1650
"""In a wider window, all the extra room goes to the pictures."""


def _holder() -> QWidget:
    holder = QWidget()
    in_a_column(holder)
    return holder


class Layout(QMainWindow):
    """Each workspace has its own. When one QMainWindow is rearranged for another workspace, Qt leaves tab
    bars and docks of the old arrangement on the screen. These are hidden with their parent.
    """

    def __init__(self, workspace: str) -> None:
        super().__init__()
        self.workspace, self.arranged, self.rearranging = workspace, False, False
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.setDockOptions(self.DockOption.AllowTabbedDocks | self.DockOption.AllowNestedDocks)
        self.setCorner(Qt.Corner.BottomLeftCorner, _Area.LeftDockWidgetArea)
        self.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
        self.docks = {
            p.title: QDockWidget(p.title, self) for p in PANELS if "centre" not in p.places.values()
        }
        for title, dock in self.docks.items():
            dock.setObjectName(title)
            dock.setWidget(_holder())  # A dock whose own widget is hidden would have no size.
            dock.dockLocationChanged.connect(self.hide_repeated_titles, Qt.ConnectionType.QueuedConnection)
            self.addDockWidget(_Area.RightDockWidgetArea, dock)
            dock.hide()

    def reset(self) -> None:
        tops: dict[str, QDockWidget] = {}
        for panel in PANELS:
            if dock := self.docks.get(panel.title):
                dock.setFloating(False)
                self.removeDockWidget(dock)
        for place, area in _AREAS.items():
            for dock in (self.docks[p.title] for p in PANELS if p.places.get(self.workspace) == place):
                self.addDockWidget(area, dock, Qt.Orientation.Vertical)
                if tops.setdefault(place, dock) is not dock:
                    self.tabifyDockWidget(tops[place], dock)
                dock.show()
        for panel in PANELS:
            if panel.title in self.docks and self.workspace not in panel.places:
                self.addDockWidget(_AREAS[next(iter(panel.places.values()))], self.docks[panel.title])
        for fractions, extent, direction in (
            (_WIDTHS, min(self.window().width(), _WIDEST), Qt.Orientation.Horizontal),
            (_HEIGHTS, self.window().height(), Qt.Orientation.Vertical),
        ):
            if places := [place for place in tops if place in fractions]:
                sizes = [round(fractions[place] * extent) for place in places]
                self.resizeDocks([tops[place] for place in places], sizes, direction)
        for dock in tops.values():
            dock.raise_()
        self.hide_repeated_titles()

    def hide_repeated_titles(self) -> None:
        """A tab already names its panel, so its title bar shows only when it is needed as a handle."""
        for dock in self.docks.values():
            tabbed = any(not other.isHidden() for other in self.tabifiedDockWidgets(dock))
            blank, hidden = dock.titleBarWidget(), tabbed and not self.rearranging and not dock.isFloating()
            if hidden and not blank:
                dock.setTitleBarWidget(_holder())
            elif blank and not hidden:
                dock.setTitleBarWidget(None)  # type: ignore[arg-type]
                blank.deleteLater()
