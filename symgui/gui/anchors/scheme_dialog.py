"""The dialog in which the user makes a scheme of their own, by picking named points on the 3D face."""

from itertools import count
from typing import NamedTuple

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from symgui.annotation.places import place_of_vertex
from symgui.errors import InputError
from symgui.gui.anchors.guide_face import GuideFace
from symgui.gui.anchors.markers import readable
from symgui.gui.anchors.scheme_change import use_scheme
from symgui.gui.anchors.state import Annotation
from symgui.gui.widgets.controls import choice_box, described, in_a_column, in_a_row, plain_label, push_button
from symgui.gui.widgets.remark import Remark
from symgui.landmarks.catalogue import SCHEMES
from symgui.landmarks.scheme import Scheme
from symgui.landmarks.schemes import ALL_NAMES, FIVE_POINT
from symgui.model.morphable import MorphableModel
from symgui.project.document import Document
from symgui.project.own_schemes import with_own_scheme

_VERTEX = Qt.ItemDataRole.UserRole
_ONLY = QItemSelectionModel.SelectionFlag.ClearAndSelect
_HELP = (
    "Click the face to add a point, then type its name. Drag the rows into the order that files should have."
)


class OwnPoint(NamedTuple):
    name: str
    vertex: int | None
    """None for a built-in point."""


class SchemeDialog(QDialog):
    """Starts from the project's own scheme if it uses one, and else from the five points that a fit needs."""

    def __init__(self, model: MorphableModel, document: Document, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Own Scheme")
        self.resize(860, 580)
        self._model, self._document = model, document
        own = document.scheme in document.own_schemes
        self.face = GuideFace()
        self.title = described(QLineEdit(document.scheme if own else "My points"), name="Scheme name")
        self.points = described(QListWidget(), name="Points")
        self.points.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.points.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.known = choice_box("Built-in points")
        self.known.addItem("Add built-in points…", [])
        for scheme in SCHEMES.values():
            self.known.addItem(f"All of {scheme.title}", list(scheme.names))
        for name in sorted(ALL_NAMES):
            self.known.addItem(readable(name), [name])
        self.remove = push_button("Remove Selected", "Take these points out", self._remove_selected)
        self.problem = Remark("error")
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self._lay_out()
        for name in document.scheme_names if own else FIVE_POINT:
            self._add(name, None if name in ALL_NAMES else document.own_points.get(name))

        self.face.vertex_clicked.connect(self.pick)
        self.known.activated.connect(self._add_known)
        for signal in (self.title.textChanged, self.points.itemChanged, self.points.currentItemChanged):
            signal.connect(self._refresh)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._refresh()

    def applied_to(self, document: Document) -> Document:
        """Raises `InputError` if the scheme cannot be used as it stands."""
        points = self._points()
        places = {name: place_of_vertex(self._model, vertex) for name, vertex in points if vertex is not None}
        scheme = Scheme(self.title.text().strip(), tuple(point.name for point in points), places=places)
        return with_own_scheme(document, scheme, self._model)

    def pick(self, vertex: int) -> None:
        """Give a place to the current point if it has none, as after a change of model; else add a point."""
        item = self.points.currentItem()
        if item and item.text() not in ALL_NAMES and item.data(_VERTEX) is None:
            item.setData(_VERTEX, vertex)
            return
        taken = {*self._document.own_points, *(point.name for point in self._points())}
        item = self._add(next(name for n in count(1) if (name := f"point_{n}") not in taken), vertex)
        self.points.setCurrentItem(item, _ONLY)
        self.points.editItem(item)

    def _lay_out(self) -> None:
        side = in_a_column(
            None, self.title, plain_label(_HELP), self.points, self.known, self.remove, spacing=6
        )
        top, bottom = in_a_row(side), in_a_row(self.problem, self.buttons, grow=self.problem)
        top.insertWidget(0, self.face, 2)
        top.setStretchFactor(side, 1)
        in_a_column(self, top, bottom, spacing=6, margins=(10, 10), grow=top)

    def _points(self) -> list[OwnPoint]:
        items = map(self.points.item, range(self.points.count()))
        return [OwnPoint("_".join(item.text().split()), item.data(_VERTEX)) for item in items]

    def _add(self, name: str, vertex: int | None) -> QListWidgetItem:
        item = QListWidgetItem(name)
        item.setData(_VERTEX, vertex)
        if name not in ALL_NAMES:
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        self.points.addItem(item)
        return item

    def _add_known(self) -> None:
        present = {point.name for point in self._points()}
        for name in self.known.currentData():
            if name not in present:
                self.points.setCurrentItem(self._add(name, None), _ONLY)
        self.known.setCurrentIndex(0)

    def _remove_selected(self) -> None:
        for item in self.points.selectedItems():
            self.points.takeItem(self.points.row(item))
        self._refresh()

    def _refresh(self) -> None:
        points, row = self._points(), self.points.currentRow()
        picked = {point.name: point.vertex for point in points if point.vertex is not None}
        names = [point.name for point in points]
        self.face.show_points(self._model, names, picked, names[row] if 0 <= row < len(names) else None)
        try:
            self.applied_to(self._document)
            self.problem.say("")
        except InputError as error:
            self.problem.say(str(error))
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(not self.problem.text())


def edit_own_scheme(annotation: Annotation) -> None:
    session = annotation.session
    if session.model is None:
        return
    dialog = SchemeDialog(session.model, session.document, QApplication.activeWindow())
    if dialog.exec():
        use_scheme(annotation, dialog.applied_to(session.document))
    dialog.deleteLater()
