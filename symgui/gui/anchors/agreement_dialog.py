"""The two annotators' agreement: sentences for a paper, and tables by point and by photo."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QHeaderView,
    QPlainTextEdit,
    QTableWidget,
    QTableWidgetItem,
    QTabWidget,
)

from symgui.analysis.agreement import common_unit
from symgui.errors import InputError
from symgui.gui.anchors.second import show_point
from symgui.gui.anchors.state import Annotation
from symgui.gui.dialogs.files import ask_save_path
from symgui.gui.widgets.controls import choice_box, described, in_a_column, in_a_row, push_button
from symgui.gui.widgets.remark import Remark
from symgui.gui.widgets.row_table import show_as_rows
from symgui.io.atomic import write_atomically
from symgui.results.agreement_report import AgreementReport

_FIGURES = {
    "n": "How many pairs of points",
    "Mean": "The mean distance between the two annotators' points",
    "SD": "The standard deviation of that distance",
    "Median": "The median distance",
    "Max": "The largest distance",
    "TEM": "Dahlberg's technical error of measurement, for one coordinate",
    "Bias x": "How far the second annotator's point lies to the right of yours, on average",
    "Bias y": "How far the second annotator's point lies below yours, on average",
}
_ICC = {"ICC": "ICC(2,1) of the point's Procrustes coordinates, x and y pooled"}
_KEY = Qt.ItemDataRole.UserRole


class _Figure(QTableWidgetItem):
    """It shows a rounded number, and sorts by the whole one."""

    def __init__(self, value: float | None) -> None:
        super().__init__("" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value))
        self.setData(_KEY, float("-inf") if value is None else value)
        self.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    def __lt__(self, other: QTableWidgetItem) -> bool:
        return bool(self.data(_KEY) < other.data(_KEY))


class _Table(QTableWidget):
    def __init__(self, subject: str, columns: dict[str, str]) -> None:
        super().__init__(0, len(columns) + 1)
        show_as_rows(self, f"Agreement by {subject.lower()}")
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        for column, (title, tip) in enumerate({subject: "Double-click a row to see it", **columns}.items()):
            self.setHorizontalHeaderItem(column, heading := QTableWidgetItem(title))
            heading.setToolTip(tip)
        header = self.horizontalHeader()
        header.setDefaultSectionSize(self.fontMetrics().horizontalAdvance("-000.0000") + 6)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setSortIndicator(2, Qt.SortOrder.DescendingOrder)

    def fill(self, rows: Iterable[tuple[object, str, Sequence[float | None]]]) -> None:
        self.setSortingEnabled(False)
        self.setRowCount(0)
        for row, (key, title, figures) in enumerate(rows):
            self.insertRow(row)
            first = QTableWidgetItem(title)
            first.setData(_KEY, key)
            for column, item in enumerate((first, *map(_Figure, figures))):
                self.setItem(row, column, item)
        self.setSortingEnabled(True)


class AgreementDialog(QDialog):
    def __init__(self, annotation: Annotation, report: AgreementReport) -> None:
        super().__init__(QApplication.activeWindow())
        self.setWindowTitle("Agreement")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(880, 600)
        self._annotation, self._report = annotation, report
        self.summary = described(QPlainTextEdit(report.summary(), readOnly=True), name="Summary")
        self.summary.setFixedHeight(8 * self.fontMetrics().lineSpacing())
        self.unit = choice_box("Unit", "The unit of the tables", {unit: unit for unit in report.by_unit})
        self.unit.setCurrentText(common_unit(report.faces))
        self.points, self.photos = _Table("Point", _FIGURES | _ICC), _Table("Photo", _FIGURES)
        tabs = QTabWidget()
        for table, title in ((self.points, "By &point"), (self.photos, "By p&hoto")):
            tabs.addTab(table, title)
            table.activated.connect(lambda index: self._go_to(index.siblingAtColumn(0).data(_KEY)))
        tabs.setCornerWidget(self.unit)
        note = Remark()
        note.say("These are the figures from before any disagreement was settled.")
        buttons = in_a_row(
            note,
            push_button("&Copy Text", "Copy the sentences above", self._copy),
            push_button("&Save Table…", "Write every figure, in every unit, as CSV", self._save),
            push_button("Close", "Close this window", self.close),
            grow=note,
        )
        in_a_column(self, self.summary, tabs, buttons, spacing=8, margins=(10, 10), grow=tabs)
        self.unit.currentIndexChanged.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        report = self._report
        _, by_point, by_face = report.by_unit[self.unit.currentData()]
        icc = report.shape.icc_by_point if report.shape else {}
        self.points.fill((name, name, (*spread, icc.get(name))) for name, spread in by_point.items())
        numbers = [f", face {number}" * (number > 1) for _, number in report.places]
        self.photos.fill((i, report.photo(i).name + numbers[i], spread) for i, spread in by_face.items())

    def _go_to(self, key: str | int) -> None:
        """To the widest disagreement on the point of this name, or on the face of this index."""
        unit = self.unit.currentData()
        _, index, name = max(
            (distance * face.units[unit], index, name)
            for index, face in enumerate(self._report.faces)
            for name, distance in face.distances.items()
            if key in (index, name) and unit in face.units
        )
        self.close()
        show_point(self._annotation, self._report.places[index][0], name)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.summary.toPlainText())

    def _save(self) -> None:
        session, table = self._annotation.session, self._report.table
        if path := ask_save_path(session, self, "Save Agreement", "agreement.csv", "CSV tables (*.csv)"):
            session.jobs.run(
                f"Saving {path.name}", lambda _: write_atomically(path, table()),
                lambda _: session.say(f"Saved {path.name}."), writes=True,
            )  # fmt: skip


def show_agreement(annotation: Annotation) -> None:
    session = annotation.session
    document, model = session.document, session.model

    def show(report: AgreementReport) -> None:
        if not report.faces:
            raise InputError(f"There is nothing to compare yet. {report.summary()}")
        AgreementDialog(annotation, report).open()

    session.jobs.run("Comparing", lambda _: AgreementReport.of(document, model), show, of_project=True)
