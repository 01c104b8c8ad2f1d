"""The Photos menu's actions that work through the queue."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence

from symgui.gui.dialogs.remarks import annotator_of, ask_for_name, ask_for_remarks
from symgui.gui.session.session import Session
from symgui.project.remarks import ticked
from symgui.project.second_set import seen_blind


class QueueCommands(QObject):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        batch, add = session.batch, partial(session.actions.add, "Photos")
        add("&Next Photo", "Show the next photo", lambda: session.selection.move(1), key="PgDown")
        add("&Previous Photo", "Show the previous photo", lambda: session.selection.move(-1), key="PgUp")
        add("Next F&ace", "Go to this photo's next face", self._next_face, key="Ctrl+PgDown")
        self.check = add(
            "&Checked, Next", "Mark this face as checked, and go on", partial(check_and_advance, session),
            key="Ctrl+Return", icon="check-bold", group="check",
        )  # fmt: skip
        self.check.setAutoRepeat(False)  # A key that is held down must not pass photos unseen.
        add("Mark as Not Checked", "Take back this face's tick", self._uncheck, group="check")
        add(
            "&Label and Note…", "Give this face a label and a note, to filter the queue by",
            partial(ask_for_remarks, session), key="Ctrl+M", icon="note-edit-outline", group="check",
        )  # fmt: skip
        add(
            "&Your Name…", "The name that is recorded with each face that you check",
            partial(ask_for_name, session), icon="account-edit-outline", group="check",
        )  # fmt: skip
        self.detect_all = add(
            "&Detect All", "Propose anchors for every listed photo that has none", batch.detect_all,
            key="Ctrl+Shift+D", icon="image-search-outline", group="all",
        )  # fmt: skip
        self.fit_all = add(
            "&Fit All", "Fit every listed photo that has no up-to-date fit", batch.fit_all,
            key="Ctrl+Shift+R", icon="animation-play-outline", group="all",
        )  # fmt: skip
        self.rank = add(
            "Rank by &Similarity", "Sort the fitted photos by how like this face they are",
            batch.rank_by_similarity, group="order",
        )  # fmt: skip
        session.view.changed.connect(self._bind_return)
        self._bind_return("workspace")

    def _bind_return(self, changed: str) -> None:
        """In Annotate a good proposal takes one key. Elsewhere Return belongs to whatever has the focus."""
        if changed == "workspace":
            bare = ["Return", "Enter"] if self._session.view.workspace == "Annotate" else []
            self.check.setShortcuts([QKeySequence(key) for key in ("Ctrl+Return", *bare)])

    def _next_face(self) -> None:
        if entry := self._session.entry:
            self._session.select(self._session.path, (self._session.face_index + 1) % len(entry.faces))

    def _uncheck(self) -> None:
        self._session.edit_face("Mark as not checked", lambda face: replace(face, checked=False))


def check_and_advance(session: Session) -> None:
    """Mark the current face as checked, and go to the photo's next unchecked face or the next photo."""
    if session.entry is None or session.photo is None or session.detection.searching:
        return  # Nobody can have checked what is not on the screen yet.
    if session.view.group_on_show and session.face.anchors and not session.face.checked:
        session.view.group_on_show = False  # The face is enlarged now, and checked the next time.
        return
    face = session.face
    if seen := seen_blind(face, session.entry) if session.document.blind else face.anchors:
        checker = annotator_of(session)
        session.edit_face("Mark as checked", lambda face: ticked(replace(face, anchors=seen), checker))
        if not checker:
            session.say("Checked. To record by whom, choose Photos > Your Name.")
    if waiting := [i for i, face in enumerate(session.entry.faces) if face.anchors and not face.checked]:
        session.select(session.path, next((i for i in waiting if i > session.face_index), waiting[0]))
    elif following := session.selection.neighbour(1):
        session.select(following)
    else:
        session.say("That was the last photo of the queue.")
