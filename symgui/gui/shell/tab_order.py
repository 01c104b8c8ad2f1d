"""Tab goes through the window as it is laid out now, whatever order its panels were built or docked in."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QStatusBar, QToolBar, QWidget


def move_focus(window: QMainWindow, pages: QStackedWidget, forward: bool) -> None:
    """The toolbar, then the panels column by column, and each panel's controls in reading order."""

    def column_first(part: QWidget) -> tuple[bool, bool, int, int]:
        return not isinstance(part, QToolBar), isinstance(part, QStatusBar), part.x(), part.y()

    bars = [child for child in _shown_children(window) if child is not pages]
    parts = sorted([*bars, *_shown_children(pages.currentWidget() or pages)], key=column_first)
    stops = [stop for part in parts for stop in _stops(part)]
    current: QWidget | None = window.focusWidget()
    while current is not None and current not in stops:
        current = current.parentWidget()
    index = stops.index(current) + (1 if forward else -1) if current else 0
    reason = Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason
    stops[index % len(stops)].setFocus(reason)


def _shown_children(widget: QWidget) -> list[QWidget]:
    children = (child for child in widget.children() if isinstance(child, QWidget))
    return [child for child in children if child.isVisible() and child.isEnabled() and not child.isWindow()]


def _stops(widget: QWidget) -> Iterator[QWidget]:
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.focusProxy() is None:
        yield widget
    rows: list[list[QWidget]] = []
    for child in sorted(_shown_children(widget), key=QWidget.y):
        if rows and child.geometry().center().y() <= rows[-1][0].geometry().bottom():
            rows[-1].append(child)
        else:
            rows.append([child])
    for row in rows:
        for child in sorted(row, key=QWidget.x):
            yield from _stops(child)
