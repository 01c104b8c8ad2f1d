"""Loading other tools' landmark files, for one photo or for all."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QFileDialog

from symgui.errors import InputError
from symgui.gui.dialogs.questions import ask
from symgui.gui.session import lazy
from symgui.gui.session.session import Session
from symgui.gui.wording import counted, listed
from symgui.io.stamp import stamps_of
from symgui.project.document import FaceRef
from symgui.project.loading import Arrival, plan_load, with_arrivals, with_records, with_sources
from symgui.project.relinking import Survey

if TYPE_CHECKING:
    from symgui.gui.session.jobs import Job
    from symgui.io.landmarks.sheet import Sheet

_Read = tuple[Mapping[Path, "Sheet"], Sequence[InputError]]


def ask_to_load(session: Session) -> None:
    folder = str(current_photo(session).parent)
    if name := QFileDialog.getOpenFileName(QApplication.activeWindow(), "Load Anchors", folder, _kinds())[0]:
        load_for_photo(session, Path(name))


def ask_to_load_all(session: Session) -> None:
    folder, title = str(current_photo(session).parent), "Load Anchors for All: Pick One File or Many"
    if names := QFileDialog.getOpenFileNames(QApplication.activeWindow(), title, folder, _kinds())[0]:
        load_for_all(session, [Path(name) for name in names])


def load_for_photo(session: Session, file: Path) -> None:
    photo, scheme = current_photo(session), session.document.scheme_in_use
    _load(session, lambda _: ({photo: lazy.read_sheet(file, photo, None, lazy.Layouts(scheme))}, []))


def load_for_all(session: Session, files: Sequence[Path]) -> None:
    """A file with a fault is reported, and does not stop the others."""
    photos, scheme = list(session.document.photos), session.document.scheme_in_use
    _load(session, lambda job: lazy.gather_faces(files, photos, job.progress, lazy.Layouts(scheme)))


def current_photo(session: Session) -> Path:
    if session.path is None:
        raise InputError("Open a photo first.")
    return session.path


def _load(session: Session, read: Callable[[Job], _Read]) -> None:
    entries = session.document.photos

    def work(job: Job) -> Callable[[], None]:
        sheets, errors = read(job)
        # The points are for the pictures as they are now, also for those that have never been shown.
        seen = {}
        for photo in job.each(sheets):
            if now := lazy.observe(photo, entries[photo]):
                seen[photo] = now
        sources = {photo: stamps_of(sheet.sources) for photo, sheet in sheets.items()}

        def arrived() -> None:
            session.photo_check.take(Survey(seen))
            if _take(session, sheets):
                session.record(lambda document: with_sources(document, sources))
            if remarks := [*map(str, errors), *(note for sheet in sheets.values() for note in sheet.notes)]:
                session.warn(listed(remarks, "\n"))

        return arrived

    session.jobs.run("Reading landmark files", work, lambda arrived: arrived(), of_project=True)


def _take(session: Session, sheets: Mapping[Path, Sheet]) -> bool:
    planned = plan_load(session.document, {photo: sheet.faces for photo, sheet in sheets.items()})
    if not (arrivals := _agreed(planned)):
        return False
    records = {arrival.photo: sheets[arrival.photo].specimen for arrival in arrivals}
    session.edit("Load anchors", lambda document: with_records(with_arrivals(document, arrivals), records))
    shown = [FaceRef(arrival.photo, arrival.face.id) for arrival in arrivals if arrival.photo == session.path]
    if shown and session.face_ref not in shown:
        session.selection.show_face(shown[0])
    photos = f"{len({each.photo for each in arrivals}):,} of the {len(session.document.photos):,} photos"
    session.say(f"Loaded {counted(len(arrivals), 'face')}, on {photos}.")
    return True


def _agreed(arrivals: list[Arrival]) -> list[Arrival]:
    if not (clashes := [arrival for arrival in arrivals if arrival.overwritten]):
        return arrivals
    points = counted(sum(arrival.overwritten for arrival in clashes), "checked or placed point")
    checked = sum(arrival.face.checked for arrival in clashes)
    text = f"This would change {points} on {counted(len(clashes), 'face')}"
    text += f", and take back {counted(checked, 'tick')}" if checked else ""
    others = [arrival for arrival in arrivals if not arrival.overwritten]
    answers = {"Change Them": arrivals} | ({"Load Only the Others": others} if others else {})
    answer = ask("Load Anchors?", f"{text}:\n{listed(each.photo.name for each in clashes)}", list(answers))
    return answers.get(answer or "", [])


def _kinds() -> str:
    return f"Landmark files ({' '.join(f'*{suffix}' for suffix in lazy.LANDMARK_SUFFIXES)});;All files (*)"
