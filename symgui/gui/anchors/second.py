"""Opening a second annotator's points, working blind, and going through the disagreements."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QFileDialog

from symgui.analysis.agreement import common_unit
from symgui.annotation.curves import evened
from symgui.errors import InputError
from symgui.gui.anchors import selection
from symgui.gui.anchors.loading import current_photo
from symgui.gui.anchors.state import Annotation
from symgui.gui.dialogs.questions import ask
from symgui.gui.session import lazy
from symgui.gui.wording import counted, listed
from symgui.linking.second_set import SecondSet, read_second_set
from symgui.project.document import Document, Face, FaceRef
from symgui.project.second_set import Choice, compared, settle, with_blindness, with_second_set

_TITLES = {"mine": "Keep mine", "theirs": "Take theirs", "mean": "Take the mean"}
_BLIND, _SHOW = "Work Blind", "Show Them"


def ask_to_open(annotation: Annotation) -> None:
    suffixes = " ".join(f"*{suffix}" for suffix in (".symgui", *lazy.LANDMARK_SUFFIXES))
    kinds = f"Projects and landmark files ({suffixes});;All files (*)"
    names, _ = QFileDialog.getOpenFileNames(
        QApplication.activeWindow(), "Second Set: Pick a Project, or Landmark Files",
        str(current_photo(annotation.session).parent), kinds,
    )  # fmt: skip
    if names:
        open_second_set(annotation, [Path(name) for name in names])


def open_second_set(annotation: Annotation, files: Sequence[Path]) -> None:
    session, document = annotation.session, annotation.session.document

    def arrived(found: SecondSet) -> None:
        if not found.markings:
            why = listed(found.remarks, "\n")
            raise InputError(why or f"{files[0]}: has no checked face on any of the open photos")
        if (blind := _agreed_blindness(session.document, found)) is None:
            return
        session.edit(
            "Open second set",
            lambda now: with_second_set(now if now.blind else with_blindness(now, blind), found.markings),
        )
        faces = [marking for markings in found.markings.values() for marking in markings]
        ours = {*session.document.scheme_names, *annotation.anchors}
        if not any(ours & marking.anchors.keys() for marking in faces):
            found.remarks.insert(0, "The second set has none of this scheme's points, so none is compared.")
        photos = f"{len(found.markings):,} of the {len(session.document.photos):,} photos"
        session.say(f"The second set has {counted(len(faces), 'face')}, on {photos}.")
        session.warn(listed(found.remarks, "\n"))

    session.jobs.run(
        "Reading the second set", lambda job: read_second_set(files, document, job.progress), arrived,
        of_project=True,
    )  # fmt: skip


def _agreed_blindness(document: Document, found: SecondSet) -> bool | None:
    entries = (document.photos[path] for path in found.markings if path in document.photos)
    waiting = sum(not any(face.independent_anchors for face in entry.faces) for entry in entries)
    if document.blind or not waiting:
        return document.blind
    text = (
        f"You have yet to check {counted(waiting, 'photo')} of the second set. A face that you mark in sight "
        "of another's points does not count in the agreement figures."
    )
    answer = ask("Show the Second Set?", text, [_BLIND, _SHOW])
    return None if answer is None else answer == _BLIND


def remove_second_set(annotation: Annotation) -> None:
    annotation.session.edit("Remove second set", partial(with_second_set, markings={}))


def toggle_blind(annotation: Annotation) -> None:
    blind = not annotation.blind
    annotation.session.edit(
        "Work blind" if blind else "Stop working blind", partial(with_blindness, blind=blind)
    )


def go_to_disagreement(annotation: Annotation, skip: bool = True) -> None:
    """The widest in the queue that is not settled. With `skip`, the next after the one on show."""
    session = annotation.session
    faces = [(path, each) for path in session.queue.paths for each in compared(session.document.photos[path])]
    if not faces:
        raise InputError("No listed face has been checked by you and marked by the second annotator.")
    unit = common_unit([each for _, each in faces])
    ranked = sorted(
        (-distance * each.units[unit], FaceRef(path, each.face.id), name)
        for path, each in faces
        for name, distance in each.distances.items()
        if distance and name in each.face.anchors and name not in each.face.settled
    )
    order = [(ref, name) for _, ref, name in ranked]
    if not order:
        session.say("Every disagreement is settled.")
        return
    # A point that is merely still selected, as after a drag, is no place to go on from.
    last, rank = annotation.disputed, 0
    if skip and last and last in order and last == (session.face_ref, *annotation.selected):
        rank = (order.index(last) + 1) % len(order)
    ref, name = annotation.disputed = order[rank]
    show_point(annotation, ref, name)
    session.say(f"{counted(len(order), 'point')} to settle.")


def show_point(annotation: Annotation, ref: FaceRef, name: str) -> None:
    annotation.session.view.workspace = "Annotate"
    annotation.session.selection.show_face(ref)
    annotation.set_mode("adjust")
    selection.go_to(annotation, name)


def decide(annotation: Annotation, choice: Choice) -> None:
    """On the selected points, and go on to the widest disagreement that is left."""
    if marking := annotation.other:
        # A curve is settled whole, as one point of theirs among the user's would leave it uneven.
        chosen = {*annotation.selected}
        curves = [curve for curve in annotation.curves if chosen & {*curve.points}]
        names = [*annotation.selected, *(name for curve in curves for name in curve.points)]

        def settled(face: Face) -> Face:
            face = settle(face, marking.anchors, names, choice)
            return replace(face, anchors=evened(face.anchors, curves))

        annotation.session.edit_face(_TITLES[choice], settled)
        if annotation.compared:
            go_to_disagreement(annotation, skip=False)
