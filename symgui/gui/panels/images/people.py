"""The Photos menu's actions that say which photos show one person."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from symgui.gui.session.session import Session


class PeopleCommands:
    def __init__(self, session: Session, selected: Callable[[], list[Path]]) -> None:
        self._session = session
        add = partial(session.actions.add, "Photos", group="people")
        self.join = add(
            "Same Pe&rson", "The selected photos show one person: fit one head to them all",
            lambda: session.people.join(selected()), key="Ctrl+G", icon="account-multiple-plus-outline",
        )  # fmt: skip
        self.separate = add(
            "Not the Same Pers&on", "Fit each of the selected photos by itself again",
            lambda: session.people.separate(selected()), key="Ctrl+Shift+G",
            icon="account-multiple-minus-outline",
        )  # fmt: skip
        self.leave_out = add(
            "&Leave Out of the Head", "Keep this photo with its person, but fit their head without it",
            self._leave_out, checked=False,
        )  # fmt: skip
        self.next_view = add(
            "Next &View", "Show this person's next photo", self._next_view, key="Ctrl+Shift+PgDown"
        )
        session.people.changed.connect(self._follow)
        self._follow()

    def _leave_out(self, left_out: bool) -> None:
        if ref := self._session.face_ref:
            self._session.people.leave_out(ref, left_out)

    def _next_view(self) -> None:
        members, ref = self._session.people.members, self._session.face_ref
        if ref in members:
            self._session.selection.show_face(members[(members.index(ref) + 1) % len(members)])

    def _follow(self) -> None:
        grouped = bool(self._session.people.members)
        for action in (self.separate, self.leave_out, self.next_view):
            action.setEnabled(grouped)
        self.leave_out.setChecked(grouped and self._session.face.left_out)
