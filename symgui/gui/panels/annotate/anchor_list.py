"""The Anchors panel: every point of the scheme, how it got there, and how far it is from the 3D face."""

from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
)
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QToolBar, QWidget

from symgui.annotation.anchor_checks import Review
from symgui.gui import theme
from symgui.gui.anchors import selection
from symgui.gui.anchors.commands import bind_keys
from symgui.gui.anchors.markers import glyph, readable
from symgui.gui.anchors.state import annotation_of
from symgui.gui.session.session import Session
from symgui.gui.timers import Later
from symgui.gui.widgets.controls import in_a_column
from symgui.gui.widgets.row_table import show_as_rows
from symgui.landmarks.anchors import Anchor
from symgui.project.second_set import Compared

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_TITLES = ("#", "Point", "Off by", "Apart")
_OFF, _APART = 2, 3
_TOOLS = (
    *("Hide or Show", "Pin or Release", "Delete Points"),
    *("Load Anchors", "Save Anchors", "Load Anchors for All", "Export Points"),
)
_REFRESH_MS = 120


class AnchorTable(QAbstractTableModel):
    """Sorted when asked and for each new face, not at each edit, so that rows do not jump about."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._annotation = annotation_of(session)
        self.rows: list[str] = []
        self._numbers: dict[str, int] = {}
        self._sorting = (0, Qt.SortOrder.AscendingOrder)
        self._sorted_for: object = None
        self._review: Review | None = None
        self._compared: Compared | None = None

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(_TITLES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return (
            _TITLES[section]
            if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
            else None
        )

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        name, column = self.rows[index.row()], index.column()
        anchor = self._annotation.anchors.get(name)
        if role == Role.DisplayRole:
            return (self._numbers[name], readable(name), self._offset(name, anchor), self._gap(name))[column]
        if role == Role.DecorationRole and column == 1:
            ratio = QGuiApplication.primaryScreen().devicePixelRatio()
            return anchor and glyph(anchor.origin == "placed", anchor.hidden, 4, ratio)
        if role == Role.ForegroundRole:
            if self._review and name in self._review.suspects:
                return theme.colour("error")
            return theme.colour("muted") if column == 0 or not anchor or anchor.hidden else None
        if role == Role.TextAlignmentRole and column != 1:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return theme.as_tooltip(self._annotation.scheme.note(name)) if role == Role.ToolTipRole else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting, self._sorted_for = (column, order), None
        self.refresh()

    def refresh(self) -> None:
        annotation, session = self._annotation, self._annotation.session
        self._review, self._compared = annotation.review(), annotation.compared
        names = annotation.names if session.path else ()
        column, order = self._sorting
        measured = self._compared if column == _APART else self._review
        subject = (names, (session.face_ref, bool(measured)) if column >= _OFF else None)
        if subject != self._sorted_for:
            self.beginResetModel()
            self._sorted_for, self._numbers = subject, {name: number for number, name in enumerate(names, 1)}
            distances = measured.distances if measured else {}
            keys: Any = (self._numbers, {name: name for name in names}, distances, distances)[column]
            self.rows = sorted(
                names, key=lambda name: keys.get(name, -1), reverse=order == order.DescendingOrder
            )
            self.endResetModel()
        elif names:
            self.dataChanged.emit(self.index(0, 0), self.index(len(names) - 1, len(_TITLES) - 1))

    def _gap(self, name: str) -> str:
        if (compared := self._compared) is None or name not in compared.distances:
            return ""
        mark = "\N{CHECK MARK} " if name in compared.face.settled else ""
        return mark + compared.in_words(compared.distances[name])

    def _offset(self, name: str, anchor: Anchor | None) -> str:
        if anchor is None or anchor.hidden:
            return "hidden" if anchor else "missing"
        if self._review is None or name not in self._review.distances:
            return ""
        mark = "! " if name in self._review.suspects else ""
        return f"{mark}{self._review.distances[name] / self._review.scale:.1f} mm"


class AnchorsPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._annotation = session, annotation_of(session)
        self._following = False
        self.model = AnchorTable(session, self)
        self.table = self._make_table()
        bind_keys(session, self.table)
        self._bar = bar = QToolBar("Anchor list tools")
        bar.setIconSize(QSize(18, 18))
        bar.addActions([session.actions.named(text) for text in _TOOLS])
        in_a_column(self, bar, self.table)

        # The figures need not keep up with a drag, and redrawing them would halve its pace.
        self._soon = Later(self, self._refresh)
        self._annotation.changed.connect(self._refresh_soon)
        self.table.horizontalHeader().sortIndicatorChanged.connect(self._refresh_soon)
        self.table.selectionModel().selectionChanged.connect(self._rows_chosen)
        session.view.changed.connect(self._offer_editing)
        self._offer_editing("workspace")

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _make_table(self) -> QTableView:
        table = QTableView()
        table.setModel(self.model)
        show_as_rows(table, "Anchors")
        # Neighbouring names differ in their last word.
        table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header = table.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        for column, widest in ((0, "000"), (_OFF, "! 00.0 mm "), (_APART, "! 00.00 mm ")):
            header.resizeSection(column, self.fontMetrics().horizontalAdvance(widest) + 8)
        table.setSortingEnabled(True)
        return table

    def _offer_editing(self, changed: str) -> None:
        if changed == "workspace":
            action = self._session.actions.named("Edit Beside the Fit")
            self._bar.removeAction(action)
            if self._session.view.workspace == "Fit":
                self._bar.insertAction(self._bar.actions()[0], action)

    def _refresh_soon(self) -> None:
        if self.isVisible() and not self._soon.isActive():
            self._soon.start(_REFRESH_MS if self._annotation.dragging else 0)

    def _refresh(self) -> None:
        annotation, model, picker = self._annotation, self.model, self.table.selectionModel()
        model.refresh()
        self.table.setColumnHidden(_APART, annotation.blind or not annotation.has_second_set)
        chosen = {annotation.wanted} if annotation.mode == "point by point" else set(annotation.selected)
        rows = [row for row, name in enumerate(model.rows) if name in chosen]
        if rows == sorted(index.row() for index in picker.selectedRows()):
            return
        ranges = QItemSelection()
        for row in rows:
            ranges.select(model.index(row, 0), model.index(row, len(_TITLES) - 1))
        self._following = True
        picker.select(ranges, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if len(rows) == 1:
            picker.setCurrentIndex(model.index(rows[0], 1), QItemSelectionModel.SelectionFlag.NoUpdate)
        self._following = False

    def _rows_chosen(self) -> None:
        if not self._following:
            self._annotation.come_into_view()
            rows = self.table.selectionModel().selectedRows()
            selection.choose(self._annotation, *(self.model.rows[index.row()] for index in rows))
