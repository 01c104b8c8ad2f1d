"""The dialog in which the user makes a scheme of their own, by picking named points on the 3D face."""

from itertools import count

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from symgui.errors import InputError
from symgui.gui.panels.annotate.guide_face import GuideFace
from symgui.gui.panels.annotate.markers import readable
from symgui.gui.panels.annotate.scheme_change import use_scheme
from symgui.gui.panels.annotate.state import Annotation
from symgui.gui.widgets.remark import Remark
from symgui.landmarks.schemes import ALL_NAMES, FIVE_POINT, SCHEME_TITLES, SCHEMES
from symgui.model.morphable import MorphableModel
from symgui.project.document import Document
from symgui.project.own_schemes import OwnPoint, with_own_scheme

_VERTEX = Qt.ItemDataRole.UserRole
_ONLY = QItemSelectionModel.SelectionFlag.ClearAndSelect
_HELP = (
    "Click the face to add a point, then type its name. Drag the rows into the order that files should have."
)


class SchemeDialog(QDialog):
    """Starts from the project's own scheme if it uses one, and else from the five points that a fit needs."""

    def __init__(self, model: MorphableModel, document: Document, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Own Scheme")
        self.resize(860, 580)
        self._model, self._document = model, document
        own = document.scheme in document.own_schemes
        self.face = GuideFace()
        self.title = QLineEdit(document.scheme if own else "My points")
        self.points = QListWidget()
        self.points.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.points.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.known = QComboBox()
        self.known.addItem("Add built-in points…", [])
        for key, title in SCHEME_TITLES.items():
            self.known.addItem(f"All of {title}", list(SCHEMES[key]))
        for name in sorted(ALL_NAMES):
            self.known.addItem(readable(name), [name])
        self.remove = QPushButton("Remove Selected")
        self.remove.setAutoDefault(False)
        self.problem = Remark("error")
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self._lay_out()
        for name in document.scheme_names if own else FIVE_POINT:
            self._add(name, None if name in ALL_NAMES else document.own_points.get(name))

        self.face.vertex_clicked.connect(self.pick)
        self.known.activated.connect(self._add_known)
        self.remove.clicked.connect(self._remove_selected)
        for signal in (self.title.textChanged, self.points.itemChanged, self.points.currentItemChanged):
            signal.connect(self._refresh)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._refresh()

    def applied_to(self, document: Document) -> Document:
        """Raises `InputError` if the scheme cannot be used as it stands."""
        return with_own_scheme(document, self.title.text().strip(), self._points())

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
        advice = QLabel(_HELP)
        advice.setWordWrap(True)
        side = QVBoxLayout()
        for widget, name in (
            (self.title, "Scheme name"),
            (self.points, "Points"),
            (self.known, "Built-in points"),
        ):
            widget.setAccessibleName(name)
        for part in (self.title, advice, self.points, self.known, self.remove):
            side.addWidget(part)
        top, bottom, column = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        top.addWidget(self.face, 2)
        top.addLayout(side, 1)
        bottom.addWidget(self.problem, 1)
        bottom.addWidget(self.buttons)
        column.addLayout(top, 1)
        column.addLayout(bottom)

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
