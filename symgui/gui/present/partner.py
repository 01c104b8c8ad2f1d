"""The other person of a morph."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from symgui.analysis.head import FittedView, Head
from symgui.arrays import Array
from symgui.errors import InputError
from symgui.fitting.pipeline import fit
from symgui.fitting.request import FitRequest
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.io.samples import sample_photos
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.project.document import FaceRef
from symgui.render.hair import Hair
from symgui.render.parameters import Parameters
from symgui.results.project_head import read_head

Place = tuple[Path, int]
"""A photo, and which of its faces."""
_MOST_OFFERED = 20


@dataclass(frozen=True, eq=False)
class Person:
    place: Place
    parameters: Parameters
    texture: Array
    hair: Hair | None


class Partner(QObject):
    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.person: Person | None = None

    def candidates(self) -> list[Place]:
        """The project's fitted faces of other people, the latest first."""
        session = self._session
        places = [
            (path, index)
            for path, entry in session.document.photos.items()
            for index, face in enumerate(entry.faces)
            if face.fit and FaceRef(path, face.id) not in (session.face_ref, *session.people.members)
        ]
        return places[::-1][:_MOST_OFFERED]

    def offers(self) -> dict[Place, str]:
        """The candidates by name, and then the samples, which are fitted when they are chosen."""
        names = {
            (path, index): path.stem + (f", face {index + 1}" if index else "")
            for path, index in self.candidates()
        }
        samples = {(sample.path.resolve(), 0): sample.title for sample in sample_photos()}
        return {
            place: name
            for place, name in (names | samples).items()
            if place != (self._session.path, self._session.face_index)
        }

    def choose(self, place: Place | None, quietly: bool = False) -> None:
        """A choice that the app makes by itself fails `quietly`."""
        session, model = self._session, self._session.model
        session.jobs.cancel("morph partner")
        self._arrive(None)
        if place is None or model is None:
            return
        entry = session.document.photos.get(place[0])
        document, face = (
            session.document,
            entry.faces[place[1]] if entry and place[1] < len(entry.faces) else None,
        )
        stored = entry.current_fit(face) if entry and face else None

        def work(job: Job) -> Person:
            result, photo = stored.result if stored else None, session.photos.read(place[0]).photo
            if result is None and (found := detect_largest_face(photo)):
                result = fit(FitRequest.of(model, photo, found.anchors()), should_stop=job.should_stop)
                job.check()
            if result is None or not result.suits(model, photo):
                raise InputError(f"{place[0].name}: has no fit with this model: show that photo first")
            if face and result.view_count > 1:
                head = read_head(
                    model, document, session.photos.pixels_of, FaceRef(place[0], face.id), result
                )
            else:
                head = Head(model, [FittedView(photo, result)])
            return Person(place, result.parameters, head.texture, head.hair)

        def failed(error: Exception) -> None:
            if not (quietly and isinstance(error, InputError)):
                session.report(error)

        session.jobs.run("", work, self._arrive, on_error=failed, key="morph partner")

    def _arrive(self, person: Person | None) -> None:
        self.person = person
        self.changed.emit()
