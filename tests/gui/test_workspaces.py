from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabBar


def test_a_workspace_leaves_no_tabs_behind(window, opened, settle):
    def tabs_on_show(workspace):
        opened.view.workspace = workspace
        settle(opened)
        bars = window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly)
        shown = [bar for bar in bars if bar.isVisible() and bar.geometry().intersects(window.rect())]
        return sorted(bar.tabText(0) for bar in shown)

    for workspace in ("Present", "Annotate", "Present", "Annotate"):
        assert tabs_on_show("Fit") == ["Anchors", "Stage weights"]
        assert tabs_on_show(workspace) == []
