"""Every fitted value, in groups, with a lock beside each."""

from collections.abc import Collection, Mapping

import numpy as np
from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from symgui.analysis.doubts.doubt import Doubt
from symgui.fitting.inputs import Lock
from symgui.gui import theme
from symgui.gui.widgets.number_entry import parse_number
from symgui.model.morphable import REGIONS, MorphableModel
from symgui.render.parameters import BLOCKS, Parameters

NAME, VALUE, LOCK = range(3)
_GROUPS = {"camera": "Pose", "light": "Light", "colour": "Colour transform"}
"""By the block's owner. Any other block is a group by itself."""
_UNITS = {"rotation": "°", "light_direction": "°", "position": " px", "shape": " sd", "albedo": " sd"}
_LARGEST_TYPED = {"shape": 100, "albedo": 100, "expression": 100, "position": 1e6}
_BAR_DEVIATIONS = 4
_DEVIATIONS = Qt.ItemDataRole.UserRole


class _ValueDelegate(QStyledItemDelegate):
    """Only values can be edited, and a coefficient has a bar behind it."""

    def createEditor(
        self, parent: QWidget, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QWidget:
        editor = super().createEditor(parent, option, index)
        editor.setStyleSheet("padding: 0")
        return editor

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        if (deviations := index.data(_DEVIATIONS)) is not None:
            cell, colour = QRectF(option.rect), theme.colour("accent")
            reach = float(np.clip(deviations / _BAR_DEVIATIONS, -1, 1)) * cell.width() / 2
            colour.setAlpha(70)
            painter.fillRect(
                QRectF(cell.center().x(), cell.top() + 2, reach, cell.height() - 4).normalized(), colour
            )


class ParameterTree(QTreeWidget):
    """Only open groups are kept up to date, so hundreds of coefficients cost nothing while scrubbing."""

    edited = Signal(object, float)
    locked = Signal(object, bool)
    """With a list of `Lock`: one value, or all of a group."""

    def __init__(self) -> None:
        super().__init__()
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.rows: dict[Lock, QTreeWidgetItem] = {}
        self._groups: dict[QTreeWidgetItem, list[Lock]] = {}
        self._model: MorphableModel | None = None
        self._shown: tuple[Parameters, Mapping[Lock, float], Collection[Doubt], Collection[Lock]] | None = (
            None
        )
        self.setAccessibleName("Fitted values")
        # The style's own empty box cannot be seen on a dark background.
        self.setStyleSheet(
            "QTreeView::indicator:unchecked { border: 1px solid palette(mid); border-radius: 2px; }"
        )
        self.setHeaderLabels(["Parameter", "Value", "Lock"])
        self.headerItem().setToolTip(
            VALUE, "Double-click a value, or press F2, to edit it. sd is standard deviations."
        )
        self.headerItem().setToolTip(LOCK, "Hold a value where it is, in every stage of the next fits")
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(VALUE, self.fontMetrics().horizontalAdvance("-0000.00 px") + 12)
        self.setColumnWidth(LOCK, self.fontMetrics().horizontalAdvance("Lock") + 14)
        self.setItemDelegateForColumn(VALUE, _ValueDelegate(self))
        self.itemChanged.connect(self._item_changed)
        self.itemExpanded.connect(self._refresh)

    def edit(self, index: QModelIndex, trigger: QTreeWidget.EditTrigger, event: object) -> bool:  # type: ignore[override]
        """Asking to edit a name edits its value."""
        asked = trigger in (
            self.EditTrigger.DoubleClicked,
            self.EditTrigger.EditKeyPressed,
            self.EditTrigger.AnyKeyPressed,
        )
        if asked and index.column() == LOCK and trigger == self.EditTrigger.DoubleClicked:
            return False
        return super().edit(
            index.siblingAtColumn(VALUE) if asked and index.column() == NAME else index, trigger, event
        )  # type: ignore[call-overload]

    def show_values(
        self,
        model: MorphableModel,
        parameters: Parameters,
        locks: Mapping[Lock, float],
        doubts: Collection[Doubt],
        edited: Collection[Lock],
    ) -> None:
        if model is not self._model:
            self._build(model, parameters)
        self._shown = parameters, locks, doubts, edited
        self._refresh()

    def reveal(self, lock: Lock) -> None:
        self.scrollToItem(self.rows[lock], self.ScrollHint.PositionAtCenter)
        self.setCurrentItem(self.rows[lock], VALUE)

    def _build(self, model: MorphableModel, parameters: Parameters) -> None:
        self._model, self.rows, self._groups = model, {}, {}
        groups: dict[str, QTreeWidgetItem] = {}
        with QSignalBlocker(self):
            self.clear()
            for name, block in sorted(BLOCKS.items(), key=lambda entry: entry[1].owner not in _GROUPS):
                title = _GROUPS.get(block.owner or "", block.title)
                for index in range(len(parameters.block(name))):
                    if title not in groups:
                        groups[title] = QTreeWidgetItem(self, [title])
                        groups[title].setCheckState(LOCK, Qt.CheckState.Unchecked)
                    row = self.rows[name, index] = QTreeWidgetItem(
                        groups[title], [_label(model, name, index)]
                    )
                    row.setFlags(row.flags() | Qt.ItemFlag.ItemIsEditable)
                    row.setTextAlignment(VALUE, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                    self._groups.setdefault(groups[title], []).append((name, index))
            for title in ("Pose", "Light"):
                groups[title].setExpanded(True)

    def _refresh(self) -> None:
        if self._shown is None:
            return
        parameters, locks, doubts, edited = self._shown
        warned = {(doubt.block, doubt.index): doubt.text for doubt in doubts}
        values = {name: parameters.block(name).tolist() for name in BLOCKS}
        with QSignalBlocker(self):
            for group, members in self._groups.items():
                held = sum(lock in locks for lock in members) if locks else 0
                group.setCheckState(LOCK, Qt.CheckState(2 if held == len(members) else min(held, 1)))
                _warn(group, next((text for lock, text in warned.items() if lock in members), ""))
                if (name := members[0][0]) in ("shape", "albedo"):
                    group.setText(VALUE, f"rms {np.sqrt(np.mean(np.square(values[name]))):.2f} sd")
                for lock in members if group.isExpanded() else ():
                    self._show_row(parameters, lock, values[lock[0]][lock[1]], lock in locks, lock in edited)
                    _warn(self.rows[lock], warned.get(lock, ""))

    def _show_row(self, parameters: Parameters, lock: Lock, value: float, held: bool, edited: bool) -> None:
        row, (name, index) = self.rows[lock], lock
        row.setText(VALUE, f"{value:.{2 if name in _UNITS else 3}f}{_UNITS.get(name, '')}")
        row.setCheckState(LOCK, Qt.CheckState.Checked if held else Qt.CheckState.Unchecked)
        if row.font(VALUE).bold() != edited:
            font = self.font()
            font.setBold(edited)
            row.setFont(VALUE, font)
        if name in ("shape", "albedo"):
            row.setData(VALUE, _DEVIATIONS, value)
            regional = value + getattr(parameters.identity, f"region_{name}")[:, index]
            row.setToolTip(
                VALUE, ", ".join(f"{region} {own:.2f}" for region, own in zip(REGIONS, regional, strict=True))
            )

    def _item_changed(self, item: QTreeWidgetItem, column: int) -> None:
        locks = self._groups.get(item) or [lock for lock, row in self.rows.items() if row is item]
        if column == LOCK:
            self.locked.emit(locks, item.checkState(LOCK) == Qt.CheckState.Checked)
        elif column == VALUE:
            name = locks[0][0]
            block, largest = BLOCKS[name], _LARGEST_TYPED.get(name, 1000)
            typed = item.text(VALUE).strip().removesuffix(_UNITS.get(name, "").strip())
            try:
                value = parse_number(typed, max(block.lowest, -largest), min(block.highest, largest))
            except ValueError as error:
                QToolTip.showText(
                    self.viewport().mapToGlobal(self.visualItemRect(item).bottomLeft()), str(error), self
                )
            else:
                self.edited.emit(locks[0], value)
        self._refresh()


def _label(model: MorphableModel, name: str, index: int) -> str:
    block = BLOCKS[name]
    if name == "expression":
        return model.expressions.names[index]
    if not block.labels:
        return f"{block.title} {index + 1}"
    if name in ("rotation", "light_direction"):
        return block.labels[index].capitalize()
    return block.title if len(block.labels) == 1 else f"{block.title}, {block.labels[index]}"


def _warn(item: QTreeWidgetItem, warning: str) -> None:
    tip = theme.as_tooltip(warning) if warning else ""
    if item.toolTip(NAME) != tip:
        item.setToolTip(NAME, tip)
        item.setData(
            NAME, Qt.ItemDataRole.DecorationRole, theme.icon("alert", "warning") if warning else None
        )
