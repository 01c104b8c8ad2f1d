"""One step of the undo history."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtGui import QUndoCommand

from symgui.project.change import Reversal

if TYPE_CHECKING:
    from symgui.gui.session.session import Session


class EditCommand(QUndoCommand):
    """Undo and redo are one move: apply the reversal, and keep the reversal of that."""

    def __init__(self, session: Session, title: str, reversal: Reversal) -> None:
        super().__init__(title.replace("\n", " "))
        self.reversal = reversal
        self._session = session
        self._pushed = False

    def undo(self) -> None:
        before = self._session.document
        after = self.reversal.apply(before)
        places = list(self.reversal.faces)
        self.reversal = Reversal.of(before, after, self._session.record(lambda _: after))
        if self._session.path in self.reversal.entries:
            self._session.recheck_photo()
        if len(places) == 1:  # Show what was taken back, wherever it is.
            self._session.show_face(places[0])

    def redo(self) -> None:
        if self._pushed:
            self.undo()
        self._pushed = True  # The stack calls this on pushing, when the edit has been made already.
