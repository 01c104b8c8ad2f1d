"""The pairs as a table that stays quick with thousands of rows."""

from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtWidgets import QHeaderView, QTableView

from symgui.arrays import Array
from symgui.gui.widgets.row_table import show_as_rows
from symgui.model.pairs import Pairs

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_COLUMNS = {
    "Left": "The vertex on the subject's left",
    "Right": "Its partner on the subject's right",
    "Weight": "How much this pair counts. Select rows, and change it below.",
    "Diff.": "Difference: how far apart the two fitted albedos are, from 0 to 255. Click to sort.",
}
_FORMATS = ("{:.0f}", "{:.0f}", "{:g}", "{:.1f}")
_DISPLAY, _ALIGNMENT = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.TextAlignmentRole
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class PairRows(QAbstractTableModel):
    """Sorts with numpy: a proxy model would call back into Python for every comparison."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.order = np.zeros(0, int)
        """The pair in each row."""
        self._values = np.zeros((0, len(_COLUMNS)))
        self._sorting = (-1, Qt.SortOrder.AscendingOrder)

    def show(self, pairs: Pairs, differences: Array | None) -> None:
        unknown = np.full(len(pairs), np.nan)
        self._arrange(
            np.column_stack(
                [pairs.left, pairs.right, pairs.weights, unknown if differences is None else differences]
            )
        )

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order
        self._arrange(self._values)

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            title, tip = list(_COLUMNS.items())[section]
            return title if role == _DISPLAY else tip if role == Qt.ItemDataRole.ToolTipRole else None
        return None

    def data(self, index: _Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            value = self._values[self.order[index.row()], index.column()]
            return "" if np.isnan(value) else _FORMATS[index.column()].format(value)
        return _RIGHT if role == _ALIGNMENT else None

    def _arrange(self, values: Array) -> None:
        column, order = self._sorting
        keys = values[:, column] if column >= 0 else np.zeros(len(values))
        self.beginResetModel()
        self._values = values
        self.order = np.argsort(keys if order == Qt.SortOrder.AscendingOrder else -keys, kind="stable")
        self.endResetModel()


class PairTable(QTableView):
    chosen = Signal(object)
    """The user selected these pairs: a frozenset of indices."""

    def __init__(self) -> None:
        super().__init__()
        self.rows = PairRows(self)
        self._selected: list[int] = []
        self._following = False
        self.setModel(self.rows)
        show_as_rows(self, "Symmetric pairs")
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setMinimumSectionSize(30)
        # The header would otherwise ask every selected row whether its whole column is selected.
        header.setSelectionModel(QItemSelectionModel(self.rows, header))
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.rows.modelReset.connect(self._restore_selection)
        self.selectionModel().selectionChanged.connect(self._report_selection)

    def select(self, pairs: list[int]) -> None:
        """Select the pairs' rows, and bring the first into sight."""
        if pairs != self._selected:
            self._selected = pairs
            if len(rows := self._restore_selection()):
                self.scrollTo(self.rows.index(int(rows[0]), 0))

    def _restore_selection(self) -> Array:
        rows = np.flatnonzero(np.isin(self.rows.order, self._selected))
        selection = QItemSelection()
        for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1) if len(rows) else ():
            selection.select(
                self.rows.index(int(run[0]), 0), self.rows.index(int(run[-1]), len(_COLUMNS) - 1)
            )
        self._following = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._following = False
        return rows

    def _report_selection(self) -> None:
        if not self._following:
            runs = [
                self.rows.order[run.top() : run.bottom() + 1]
                for run in self.selectionModel().selection().toList()
            ]
            self._selected = sorted({pair for run in runs for pair in run.tolist()})
            self.chosen.emit(frozenset(self._selected))
