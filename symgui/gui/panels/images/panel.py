"""The Images panel: the queue of photos, with its filter and its order."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QHeaderView,
    QLineEdit,
    QSizePolicy,
    QTableView,
    QWidget,
)

from symgui.gui.actions import action_button
from symgui.gui.panels.images.commands import QueueCommands
from symgui.gui.panels.images.people import PeopleCommands
from symgui.gui.panels.images.rows import ROW_HEIGHT, QueueModel, RowPainter
from symgui.gui.panels.images.thumbnails import Thumbnails
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import choice_box, described, in_a_column, in_a_row
from symgui.gui.widgets.remark import Remark
from symgui.project.change import Change
from symgui.project.remarks import filters_of
from symgui.project.triage import FILTERS, is_checked

_ORDERS = {
    "opened": "As opened",
    "name": "By name",
    "trust": "Least trustworthy first",
    "similarity": "Most like this photo",
    "apart": "Annotators furthest apart",
}


class _SearchBox(QLineEdit):
    def event(self, event: QEvent) -> bool:
        """Return, typed here, must not mark a face as checked."""
        asked = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if asked and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):  # type: ignore[attr-defined]
            event.accept()
            return True
        return super().event(event)


class _FilterBox(QComboBox):
    """Labels and checkers are gathered as it opens, since that goes through every photo."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        described(self, *2 * ["Show only photos with this status, label or checker"])
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.offer(FILTERS)

    def offer(self, keys: Iterable[str]) -> None:
        chosen = self._session.queue.status
        self.clear()
        for key in dict.fromkeys((*keys, chosen)):
            self.addItem(key[0].upper() + key[1:], key)
        self.setCurrentIndex(self.findData(chosen))

    def showPopup(self) -> None:
        self.offer((*FILTERS, *filters_of(self._session.document)))
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()


class ImagesPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._following = False
        self._checked = {path for path, entry in session.document.photos.items() if is_checked(entry)}
        self.model, thumbnails = QueueModel(session, self), Thumbnails(session, self)
        self.search = _SearchBox(placeholderText="Find by name, label or note", clearButtonEnabled=True)
        self.search.setAccessibleName("Find photos by name, label or note")
        self.status = _FilterBox(session)
        self.order = _chooser("The order of the photos", _ORDERS)
        self.list = self._make_list(thumbnails)
        self.count = Remark()
        self._commands = QueueCommands(session, self)
        self._people = PeopleCommands(session, self._selected)
        self.group = action_button(self._people.join, with_text=True)
        self.group.setAutoRaise(False)
        self.group.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._add_actions()
        self._lay_out()
        self.setFocusProxy(self.list)

        self.search.textEdited.connect(lambda text: session.queue.arrange(text=text))
        self.search.returnPressed.connect(self._go_to_first)
        self.search.returnPressed.connect(self.list.setFocus)
        self.status.activated.connect(lambda: self._arrange(status=self.status.currentData()))
        self.order.activated.connect(self._sort)
        self.list.selectionModel().currentRowChanged.connect(self._select)
        self.list.selectionModel().selectionChanged.connect(self._offer_grouping)
        thumbnails.arrived.connect(self.list.viewport().update)
        session.queue.changed.connect(self._reload)
        session.people.changed.connect(self._offer_grouping)
        session.photo_changed.connect(self._show_current)
        session.document_changed.connect(self._follow_document)
        self._reload()

    def _make_list(self, thumbnails: Thumbnails) -> QTableView:
        """A table, since a list view lays out every row, which takes too long for 100,000."""
        view = QTableView(showGrid=False)
        view.setTabKeyNavigation(False)
        view.setFrameShape(QFrame.Shape.NoFrame)
        view.setAccessibleName("Photos")
        view.setModel(self.model)
        view.setItemDelegate(RowPainter(self.model, thumbnails))
        view.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        view.horizontalHeader().setStretchLastSection(True)
        view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        view.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        view.horizontalHeader().hide()
        view.verticalHeader().hide()
        return view

    def _add_actions(self) -> None:
        add = partial(self._session.actions.add, "Photos")
        add(
            "Find by Name",
            "Type part of a name, a label, a note or a checker's name to list only those photos",
            lambda: self.search.setFocus(Qt.FocusReason.ShortcutFocusReason),  # This selects the last search.
            key="Ctrl+F",
            group="order",
        )
        add(
            "Least &Trustworthy First",
            "Sort failures and doubtful photos to the top",
            lambda: self._arrange(order="trust"),
            key="Ctrl+Shift+T",
            group="order",
        )
        add(
            "&Remove from Project",
            "Take the selected photos off the list. Their files stay",
            self._remove,
            key="Ctrl+Del",
            scope=self.list,
            group="last",
        )

    def _lay_out(self) -> None:
        choosers, commands = in_a_row(), self._commands
        choosers.addWidget(self.status, 1)
        choosers.addWidget(self.order, 1)
        buttons = map(action_button, (commands.check, commands.detect_all, commands.fit_all))
        footer = in_a_row(self.count, *buttons, spacing=0, grow=self.count)
        in_a_column(
            self,
            self.search,
            choosers,
            self.list,
            self.group,
            footer,
            spacing=4,
            margins=(6, 2),
            grow=self.list,
        )

    def _arrange(self, status: str | None = None, order: str | None = None) -> None:
        self._session.queue.arrange(status=status, order=order)
        if order in ("trust", "apart") or self._session.queue.row_of(self._session.path) is None:
            self._go_to_first()

    def _sort(self) -> None:
        order = self.order.currentData()
        if order == "similarity":
            self._reload()  # It shows as chosen once the ranking is in.
            self._commands.rank.trigger()
        else:
            self._arrange(order=order)

    def _go_to_first(self) -> None:
        if self._session.queue.paths:
            self._session.select(self._session.queue.paths[0])

    def _selected(self) -> list[Path]:
        spans = self.list.selectionModel().selection().toList()
        return [path for span in spans for path in self.model.paths[span.top() : span.bottom() + 1]]

    def _offer_grouping(self) -> None:
        """The button comes up for several photos, and separates them if they are one person's."""
        paths, members = self._selected(), {ref.photo for ref in self._session.people.members}
        is_one_person = self._people.separate.isEnabled() and members.issuperset(paths)
        self.group.removeAction(self.group.defaultAction())
        self.group.setDefaultAction(self._people.separate if is_one_person else self._people.join)
        self.group.setAccessibleName(self.group.text())
        self.group.setVisible(len(paths) > 1)

    def _remove(self) -> None:
        self._session.importer.remove(self._selected())

    def _select(self, current: QModelIndex) -> None:
        if current.isValid() and not self._following:
            self._session.select(self.model.paths[current.row()])

    def _reload(self) -> None:
        queue = self._session.queue
        self.model.reload()
        if self.search.text() != queue.text:
            self.search.setText(queue.text)
        self.status.offer(FILTERS)
        self.order.setCurrentIndex(self.order.findData(queue.order))
        self._show_current()
        self._offer_grouping()

    def _show_current(self) -> None:
        row = self._session.queue.row_of(self._session.path)
        if row is None:
            self.list.selectionModel().clear()
        elif row != self.list.currentIndex().row():
            self._following = True
            self.list.selectionModel().setCurrentIndex(
                self.model.index(row), QItemSelectionModel.SelectionFlag.ClearAndSelect
            )
            self._following = False
        self._show_count()

    def _follow_document(self, change: Change) -> None:
        photos = self._session.document.photos
        self._checked.difference_update(change.photos)
        self._checked.update(path for path in change.photos if path in photos and is_checked(photos[path]))
        self.list.viewport().update()
        self._show_count()

    def _show_count(self) -> None:
        queue = self._session.queue
        row = queue.row_of(self._session.path)
        place = f"{len(queue.paths)} listed" if row is None else f"{row + 1} of {len(queue.paths)}"
        self.count.say(f"{place}, {len(self._checked)} checked")


def _chooser(name: str, choices: dict[str, str]) -> QComboBox:
    box = choice_box(name, name, choices)
    box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    box.view().setMinimumWidth(box.sizeHint().width())
    return box
