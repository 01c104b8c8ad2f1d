"""The dialog in which the user makes a scheme of their own: named points on the 3D face, lines and curves."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial, reduce

from PySide6.QtCore import QItemSelectionModel, QSignalBlocker
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QListWidget,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from symgui.annotation import scheme_edits as edits
from symgui.annotation.places import place_of_vertex
from symgui.errors import InputError
from symgui.gui.anchors import scheme_files
from symgui.gui.anchors.curve_form import as_name, ask_for_curve
from symgui.gui.anchors.guide_face import GuideFace
from symgui.gui.anchors.markers import readable
from symgui.gui.anchors.scheme_change import use_scheme
from symgui.gui.anchors.state import Annotation
from symgui.gui.dialogs.questions import ask
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import choice_box, described, in_a_column, in_a_row, plain_label, push_button
from symgui.gui.widgets.remark import Remark
from symgui.gui.widgets.row_table import show_as_rows
from symgui.gui.wording import counted
from symgui.landmarks.catalogue import SCHEMES
from symgui.landmarks.scheme import Scheme
from symgui.landmarks.schemes import ALL_NAMES, FIVE_POINT
from symgui.model.morphable import MorphableModel
from symgui.project.document import Document
from symgui.project.own_schemes import with_own_scheme

_COLUMNS = ("Name", "Partner", "Note")
_ADD_ROW = QItemSelectionModel.SelectionFlag.Select | QItemSelectionModel.SelectionFlag.Rows
_HELP = "Click the face to add a point. Double-click a cell to change it. Files have the order of the rows."


class SchemeDialog(QDialog):
    """Starts from the project's own scheme if it uses one, and else from the five points that a fit needs."""

    def __init__(self, session: Session, model: MorphableModel, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Own Scheme")
        self.resize(1080, 620)
        self._session, self._model, document = session, model, session.document
        self._taken = {name for scheme in document.own_schemes.values() for name in scheme.names}
        self.scheme = document.own_schemes.get(document.scheme, Scheme("My points", FIVE_POINT))
        self._unchanged = self.scheme
        self._first_names = {name: name for name in self.scheme.names}
        self._selected: tuple[str, ...] = ()
        """In the order in which they were selected, which is that of a line through them."""
        self.face = GuideFace(with_lines=True)
        self.title = described(QLineEdit(), "The scheme's name", "Scheme name")
        self.points = QTableWidget(0, len(_COLUMNS))
        show_as_rows(self.points, "Points")
        self.points.setHorizontalHeaderLabels(_COLUMNS)
        self.points.verticalHeader().show()
        self.points.horizontalHeader().setDefaultSectionSize(150)
        self.points.horizontalHeader().setStretchLastSection(True)
        self.runs = described(QListWidget(), name="Lines and curves")
        self.runs.setFixedHeight(5 * self.fontMetrics().lineSpacing())
        self.known = choice_box("Built-in points", "Add points that the detector knows")
        self.known.addItem("Add built-in points…", "")
        for key, scheme in SCHEMES.items():
            self.known.addItem(f"All of {scheme.title}", key)
        for name in sorted(ALL_NAMES):
            self.known.addItem(readable(name), name)
        self.known.setSizeAdjustPolicy(self.known.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.mover = push_button("Mo&ve", "Then click the selected point's new place on the face", None, True)
        self.remove = self._button("&Remove", "Take the selected points out", self._without_selected)
        self.problem = Remark()
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self._lay_out()

        self.face.vertex_clicked.connect(self.pick)
        self.known.activated.connect(self._add_known)
        self.title.textEdited.connect(self._retitle)
        self.points.itemChanged.connect(self._take_cell)
        self.points.itemSelectionChanged.connect(self._follow_selection)
        self.runs.itemClicked.connect(lambda: self._select(self._all_runs()[self.runs.currentRow()]))
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._show(self.scheme)

    @property
    def renames(self) -> dict[str, str]:
        return {old: new for new, old in self._first_names.items() if old != new and new in self.scheme.names}

    def applied_to(self, document: Document) -> Document:
        """Raises `InputError` if the scheme cannot be used as it stands."""
        return with_own_scheme(document, self.scheme, self._model)

    def pick(self, vertex: int) -> None:
        """Add a point, or give the selected one this place if it is to be moved or has none."""
        place, name = place_of_vertex(self._model, vertex), next(iter(self._selected), "")
        if name and (self.mover.isChecked() or not edits.place_of(self.scheme, name)):
            self.mover.setChecked(False)
            self._change(lambda scheme: edits.with_points(scheme, (), {name: place}))
            return
        name = edits.free_name(self.scheme, "point", self._taken)
        self._change(lambda scheme: edits.with_points(scheme, [name], {name: place}))
        self.points.setCurrentCell(len(self.scheme.names) - 1, 0)
        self.points.edit(self.points.currentIndex())

    def reject(self) -> None:
        """Esc also ends the editing of a cell, so it is easily pressed once too often."""
        if self.scheme == self._unchanged or ask(
            "Own Scheme", "Discard the changes to the scheme?", ["Discard"]
        ):
            super().reject()

    def _button(self, text: str, tip: str, change: Callable[[Scheme], Scheme]) -> QPushButton:
        return push_button(text, tip, partial(self._change, change))

    def _lay_out(self) -> None:
        button, session = self._button, self._session
        # fmt: off
        for_points = in_a_row(
            self.known,
            button("&Mirror", "Add each selected point's partner on the other side",
                   lambda scheme: reduce(edits.with_mirror_image, self._selected, scheme)),
            self.mover,
            button("&Up", "Put the selected points earlier", lambda s: edits.shifted(s, self._selected, -1)),
            button("&Down", "Put the selected points later", lambda s: edits.shifted(s, self._selected, 1)),
            self.remove, grow=self.known,
        )
        for_runs = in_a_row(
            button("Add &Curve…", "Evenly spaced points, shaped by a few handles",
                   lambda scheme: ask_for_curve(scheme, self._model, self._selected, self._taken)),
            button("Add &Line", "Join the selected points, in the order in which you selected them",
                   self._with_line),
            button("Remove Line or Curve", "Its points stay", self._without_run), None,
        )
        bottom = in_a_row(
            push_button("&Open…", "Read a scheme file",
                        partial(self._ask_file, partial(scheme_files.open_scheme, session, self))),
            push_button("&From Landmarks…", "Make the scheme from a landmark file and its photo",
                        partial(self._ask_file, partial(scheme_files.from_landmarks, session, self))),
            button("&Save…", "Write the scheme to a file, to share", self._saved),
            self.problem, self.buttons, grow=self.problem,
        )
        # fmt: on
        parts = self.title, plain_label(_HELP), self.points, for_points, self.runs, for_runs
        side = in_a_column(None, *parts, spacing=6, grow=self.points)
        top = in_a_row(self.face, side, spacing=10)
        top.setStretchFactor(self.face, 2)
        top.setStretchFactor(side, 3)
        in_a_column(self, top, bottom, spacing=10, margins=(10, 10), grow=top)

    def _change(self, change: Callable[[Scheme], Scheme], selected: Iterable[str] | None = None) -> None:
        """Points that it adds come selected. If it cannot be made, the reason is shown."""
        try:
            scheme = change(self.scheme)
        except InputError as error:
            self._show(self.scheme)
            self.problem.say(str(error), "error")
            return
        added = [name for name in scheme.names if name not in self.scheme.names]
        self._selected = tuple(selected or added or self._selected)
        self._show(scheme)

    def _ask_file(self, choose: Callable[[scheme_files.Take, scheme_files.Complain], None]) -> None:
        def take(scheme: Scheme) -> None:
            self._first_names, self._selected = {}, ()
            self._show(scheme)

        choose(take, lambda error: self.problem.say(str(error), "error"))

    def _saved(self, scheme: Scheme) -> Scheme:
        scheme_files.save_scheme(self._session, self, scheme)
        return scheme

    def _without_selected(self, scheme: Scheme) -> Scheme:
        return edits.without(scheme, self._selected)

    def _with_line(self, scheme: Scheme) -> Scheme:
        if not self._selected[1:]:
            raise InputError("Select two or more points first, with Ctrl or Shift.")
        return replace(scheme, lines=(*scheme.lines, self._selected))

    def _all_runs(self) -> list[tuple[str, ...]]:
        return [*(curve.points for curve in self.scheme.curves), *self.scheme.lines]

    def _without_run(self, scheme: Scheme) -> Scheme:
        row = self.runs.currentRow()
        curves = tuple(curve for i, curve in enumerate(scheme.curves) if i != row)
        lines = tuple(line for i, line in enumerate(scheme.lines, len(scheme.curves)) if i != row)
        return replace(scheme, curves=curves, lines=lines)

    def _add_known(self) -> None:
        key = self.known.currentData()
        self.known.setCurrentIndex(0)
        if key:
            known = SCHEMES.get(key, Scheme("", (key,)))
            self._change(lambda scheme: edits.with_points(scheme, known.names, known.places))

    def _retitle(self, text: str) -> None:
        self.scheme = replace(self.scheme, title=text.strip())
        self._judge()

    def _take_cell(self, item: QTableWidgetItem) -> None:
        name, text = self.scheme.names[item.row()], item.text().strip()
        if item.column() == 0:
            self._change(lambda scheme: edits.renamed(scheme, name, as_name(text)))
            if name in self._first_names and name not in self.scheme.names:
                self._first_names[as_name(text)] = self._first_names.pop(name)
        elif item.column() == 1:
            self._change(lambda scheme: edits.paired(scheme, name, as_name(text)))
        else:
            self._change(lambda scheme: edits.with_note(scheme, name, text))

    def _follow_selection(self) -> None:
        rows = sorted(index.row() for index in self.points.selectionModel().selectedRows())
        now = [self.scheme.names[row] for row in rows]
        self._selected = tuple(dict.fromkeys((*(name for name in self._selected if name in now), *now)))
        self._show_selection()

    def _show(self, scheme: Scheme) -> None:
        self.scheme = scheme
        if self.title.text().strip() != scheme.title:
            self.title.setText(scheme.title)
        with QSignalBlocker(self.points):
            self.points.setRowCount(len(scheme.names))
            for row, name in enumerate(scheme.names):
                partner, note = scheme.partner(name), scheme.note(name)
                cells = name, partner * (name != partner in scheme.names), note * (note != name)
                for column, text in enumerate(cells):
                    # An item stays while its own signal is being handled.
                    if (item := self.points.item(row, column)) is None:
                        self.points.setItem(row, column, item := QTableWidgetItem())
                    item.setText(text)
        kinds = [f"{'Closed curve' if curve.closed else 'Curve'} {curve.name}" for curve in scheme.curves]
        self.runs.clear()
        for kind, run in zip([*kinds, *["Line"] * len(scheme.lines)], self._all_runs(), strict=True):
            self.runs.addItem(f"{kind}: {counted(len(run), 'point')}, {run[0]} to {run[-1]}")
        self._select(self._selected)
        self._judge()

    def _select(self, names: Iterable[str]) -> None:
        self._selected = tuple(dict.fromkeys(name for name in names if name in self.scheme.names))
        picker, column = self.points.selectionModel(), max(self.points.currentColumn(), 0)
        with QSignalBlocker(self.points):
            picker.clearSelection()
            for name in self._selected:
                picker.select(
                    index := self.points.model().index(self.scheme.names.index(name), column), _ADD_ROW
                )
            if self._selected:
                picker.setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
        self._show_selection()

    def _show_selection(self) -> None:
        self.mover.setEnabled(len(self._selected) == 1 and self._selected[0] not in ALL_NAMES)
        self.mover.setChecked(self.mover.isChecked() and self.mover.isEnabled())
        self.face.show_points(self._model, self.scheme, self.scheme.names, self._selected)

    def _judge(self) -> None:
        try:
            self.applied_to(self._session.document)
            self.problem.say(counted(len(self.scheme.names), "point"), "muted")
        except InputError as error:
            self.problem.say(str(error), "error")
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(self.problem.ink != "error")


def edit_own_scheme(annotation: Annotation) -> None:
    session = annotation.session
    if session.model is None:
        return
    dialog = SchemeDialog(session, session.model, QApplication.activeWindow())
    if dialog.exec():
        use_scheme(annotation, dialog.applied_to(session.document), dialog.renames)
    session.jobs.cancel(scheme_files.JOB)
    dialog.deleteLater()
