from itertools import permutations

from PySide6.QtWidgets import QDockWidget, QTabBar

from symgui.gui.panel_table import PANELS, WORKSPACES
from tests.gui.work import run_events


def test_a_workspace_leaves_no_panel_or_tab_behind_however_fast_it_is_left(qtbot, window, opened, settle):
    def on_show(kind):
        return [widget for widget in window.findChildren(kind) if not widget.visibleRegion().isEmpty()]

    opened.view.workspace = "Fit"
    settle(opened)
    window.workspaces.docks["Images"].setFloating(True)
    for *passed, last in permutations(WORKSPACES):
        for workspace in (*passed, last):
            opened.view.workspace = workspace
            window.resize(window.width() - 1, window.height())
        run_events(30)
        qtbot.waitUntil(
            lambda last=last: window.workspaces.panel("Images").isVisible() == (last != "Present")
        )
        own = {panel.title for panel in PANELS if last in panel.places}
        assert {dock.windowTitle() for dock in on_show(QDockWidget)} <= own
        assert sum(dock.isFloating() for dock in on_show(QDockWidget)) == (last == "Fit")
        tabs = sorted(bar.tabText(0) for bar in on_show(QTabBar) if not bar.accessibleName())
        assert tabs == (["Anchors", "Stage weights"] if last == "Fit" else [])
