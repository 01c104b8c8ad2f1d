"""The look that tables of selectable rows share."""

from PySide6.QtWidgets import QTableView


def show_as_rows(table: QTableView, accessible_name: str) -> None:
    """Compact whole rows with no grid. Tab leaves the table."""
    table.setAccessibleName(accessible_name)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setTabKeyNavigation(False)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 5)
