"""The document, and its undo history."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from symgui.project.change import Change, Reversal, compare, with_consequences
from symgui.project.document import Document


class Store(QObject):
    changed = Signal(object)
    """With the `Change`."""
    edited = Signal()
    """The user has made an edit, or undone one."""
    undone = Signal(object)
    """With the `Reversal` that an undo or a redo has applied."""
    worked = Signal()
    """The user has done more than look, so the project is worth keeping even if it stays untitled."""
    replacing = Signal()
    replaced = Signal()
    """Before and after `document` becomes another project's."""

    def __init__(self) -> None:
        super().__init__()
        self.document = Document()
        self.undo_stack = QUndoStack(self)
        self.undo_stack.indexChanged.connect(self.end_gesture)
        self._gesture: tuple[object, _Edit] | None = None

    def edit(self, title: str, change: Callable[[Document], Document], merge: object = None) -> None:
        """Make an undoable edit. Edits in a row with one `merge` key are one step, until `end_gesture`."""
        before = self.document
        after = change(before)
        if not (difference := compare(before, after)):
            return
        self.document = after = with_consequences(before, after, difference)
        reversal = Reversal.of(before, after, difference)
        self.changed.emit(difference)
        if not difference.listing:
            self.worked.emit()
        if merge is not None and self._gesture and merge == self._gesture[0]:
            self._gesture[1].reversal = self._gesture[1].reversal.then(reversal)
        else:
            self.undo_stack.push(command := _Edit(self, title, reversal))
            self._gesture = merge, command
        self.edited.emit()

    def end_gesture(self) -> None:
        self._gesture = None

    def record(self, change: Callable[[Document], Document]) -> Change:
        """Change the document with no undo step: for what the app works out, not for what the user does."""
        after = change(self.document)
        if difference := compare(self.document, after):
            self.document = after
            self.changed.emit(difference)
        return difference

    def replace(self, document: Document) -> None:
        self.undo_stack.clear()
        self.replacing.emit()
        self.record(lambda _: document)
        self.replaced.emit()


class _Edit(QUndoCommand):
    """Undo and redo are one move: apply the reversal, and keep the reversal of that."""

    def __init__(self, store: Store, title: str, reversal: Reversal) -> None:
        super().__init__(title.replace("\n", " "))
        self._store, self.reversal = store, reversal
        self._pushed = False

    def undo(self) -> None:
        store, applied, before = self._store, self.reversal, self._store.document
        after = applied.apply(before)
        self.reversal = Reversal.of(before, after, store.record(lambda _: after))
        store.undone.emit(applied)
        store.edited.emit()

    def redo(self) -> None:
        if self._pushed:
            self.undo()
        self._pushed = True  # The stack calls this on pushing, when the edit has been made already.
