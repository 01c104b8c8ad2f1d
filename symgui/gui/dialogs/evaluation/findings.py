"""What a comparison found, for any two of its variants: every measure, and one of them photo by photo."""

from collections.abc import Sequence
from math import isnan

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QLabel,
    QStackedWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from symgui.evaluation.bench import Row
from symgui.evaluation.comparison_report import Comparison
from symgui.evaluation.measures import LESS_IS_BETTER, Measure
from symgui.evaluation.summary import READING, VERDICT_HEADINGS
from symgui.gui import theme
from symgui.gui.dialogs.evaluation.paired_plot import PairedPlot
from symgui.gui.widgets.controls import bold, choice_box, described, in_a_column, in_a_row, plain_label
from symgui.gui.widgets.remark import Remark

_INTRODUCTION = (
    "Fits every photo under each variant, on all cores, and shows what differs.\n\n"
    "To learn which fit is right, first attach a truth or render test photos, in Photos > Truth."
)
_RISE, _NOTE = 3, 4
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _PhotoItem(QTreeWidgetItem):
    """Sorts by its numbers. A photo that failed lies beyond the greatest, so that it is seen."""

    def __init__(self, rows: tuple[Row, Row], measure: Measure) -> None:
        a, b = (measure.of(row.figures) for row in rows)
        troubles = [
            (f"{side} failed: {row.failure}") for side, row in zip("AB", rows, strict=True) if row.failure
        ]
        troubles += [
            f"{side} is doubtful: {row.doubts[0]}" for side, row in zip("AB", rows, strict=True) if row.doubts
        ]
        name, note = rows[0].case.name, "\n".join([*troubles, *dict.fromkeys(rows[0].notes + rows[1].notes)])
        super().__init__(
            [name, measure.text(a), measure.text(b), measure.text(b - a, "+"), note.replace("\n", " ")]
        )
        failed = any(row.failure for row in rows)
        self.rows, self.failed = rows, failed
        if failed:
            self.setText(0, f"{name}: {troubles[0]}")
        self._keys = (
            name.casefold(),
            *((failed, not isnan(x), 0 if isnan(x) else x) for x in (a, b, b - a)),
            note,
        )
        self.setToolTip(0, theme.as_tooltip(f"{name}\nPerson: {rows[0].case.person}\n{note}".strip()))
        self.setToolTip(_NOTE, theme.as_tooltip(note) if note else "")
        if troubles:
            self.setIcon(0 if failed else _NOTE, theme.icon("alert", "error" if failed else "warning"))
        for column in range(1, _NOTE):
            self.setTextAlignment(column, _RIGHT)

    def __lt__(self, other: "_PhotoItem") -> bool:  # type: ignore[override]
        column = self.treeWidget().sortColumn()
        return self._keys[column] < other._keys[column]  # type: ignore[operator]


class Findings(QStackedWidget):
    chosen = Signal(object, object)
    """A photo's two rows, to be seen side by side."""

    def __init__(self) -> None:
        super().__init__()
        self._comparison: Comparison | None = None
        self._plotted: list[_PhotoItem] = []
        self.sides = [choice_box(f"Variant {side}", "The variant to show") for side in "AB"]
        self.headline, self._caution = bold(Remark("text")), plain_label()
        self.measures = _table("Measures", VERDICT_HEADINGS)
        self.measures.headerItem().setToolTip(3, READING)
        self.photos = _table("Photos", ["Photo", "A", "B", "B minus A", "Note"])
        self.photos.setToolTip(
            "Click a heading to sort. Double-click a photo, or press Return, to see both fits"
        )
        self.photos.sortByColumn(_RISE, Qt.SortOrder.DescendingOrder)
        self.photos.setSortingEnabled(True)
        self.plot = PairedPlot()
        for box in self.sides:
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.currentIndexChanged.connect(self._show_pair)
        top = in_a_row(bold(QLabel("A")), self.sides[0], bold(QLabel("B")), self.sides[1])
        lower = in_a_row(self.plot, self.photos)
        for row, widgets in ((top, self.sides), (lower, (self.plot, self.photos))):
            for widget in widgets:
                row.setStretchFactor(widget, 1)
        sheet, introduction = QWidget(), plain_label(_INTRODUCTION)
        column = in_a_column(sheet, top, self.headline, self._caution, self.measures, lower, spacing=6)
        column.setStretchFactor(self.measures, 4)
        column.setStretchFactor(lower, 5)
        introduction.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.addWidget(introduction)
        self.addWidget(sheet)
        self.measures.currentItemChanged.connect(self._show_measure)
        self.photos.currentItemChanged.connect(self._ring)
        self.photos.activated.connect(self._open)
        self.plot.chosen.connect(self._choose_point)

    def show_comparison(self, comparison: Comparison | None) -> None:
        self._comparison = comparison
        self.setCurrentIndex(comparison is not None)
        if comparison:
            for number, box in enumerate(self.sides):
                with QSignalBlocker(box):
                    box.clear()
                    box.addItems(comparison.variants)
                    box.setCurrentIndex(number)
            self._caution.setText(f"{comparison.description}\n{comparison.caution}")
            with QSignalBlocker(self.measures):
                self.measures.clear()
            self._show_pair()

    def _names(self, comparison: Comparison) -> list[str]:
        return [comparison.variants[box.currentIndex()] for box in self.sides]

    def _show_pair(self) -> None:
        if not (comparison := self._comparison):
            return
        (a, b), shown = self._names(comparison), max(self.measures.currentIndex().row(), 0)
        with QSignalBlocker(self.measures):
            self.measures.clear()
            for row in comparison.summary.verdicts(b, a)[1:]:
                item = QTreeWidgetItem(self.measures, row)
                for column in range(1, len(row) - 1):
                    item.setTextAlignment(column, _RIGHT)
                if row[-1] in LESS_IS_BETTER:
                    item.setFont(len(row) - 1, self.headline.font())
        self.measures.setCurrentIndex(self.measures.model().index(shown, 0))

    def _show_measure(self) -> None:
        if not (comparison := self._comparison):
            return
        key, measure = list(comparison.summary.measures.items())[self.measures.currentIndex().row()]
        (a, b), rows = self._names(comparison), comparison.summary.rows
        found = comparison.difference(key, b, a)
        self.headline.say(f"B beside A. {comparison.finding(key, b, a)}")
        items = {pair: _PhotoItem(pair, measure) for pair in zip(rows[a], rows[b], strict=True)}
        self._plotted = [items[pair] for pair in found.pairs]
        with QSignalBlocker(self.photos):
            self.photos.clear()
            self.photos.addTopLevelItems(list(items.values()))
            for item in items.values():
                item.setFirstColumnSpanned(item.failed)
        self.photos.setColumnWidth(0, min(self.photos.sizeHintForColumn(0) + 8, self.photos.width() // 3))
        names = [first.case.name for first, _ in found.pairs]
        self.plot.show_points(found.points(measure), names, found, (f"A: {measure.title}", "B minus A"))

    def _ring(self, item: QTreeWidgetItem | None) -> None:
        self.plot.ring(next((index for index, each in enumerate(self._plotted) if each is item), None))

    def _choose_point(self, index: int) -> None:
        self.photos.setCurrentItem(self._plotted[index])
        self.chosen.emit(*self._plotted[index].rows)

    def _open(self, index: QModelIndex) -> None:
        if isinstance(item := self.photos.itemFromIndex(index), _PhotoItem):
            self.chosen.emit(*item.rows)


def _table(name: str, headings: Sequence[str]) -> QTreeWidget:
    table = described(QTreeWidget(), name=name)
    table.setRootIsDecorated(False)
    table.setUniformRowHeights(True)
    table.setHeaderLabels(list(headings))
    table.setStyleSheet("QTreeView::item { padding: 0 6px; }")
    for column in range(name == "Photos", len(headings) - 1):
        table.header().setSectionResizeMode(column, QHeaderView.ResizeMode.ResizeToContents)
    return table
