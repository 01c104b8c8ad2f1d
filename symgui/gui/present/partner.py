"""The other person of a morph."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.fitting.texture import recover_texture
from symgui.gui.session import Session
from symgui.gui.state.jobs import Job
from symgui.render.parameters import Parameters

Place = tuple[Path, int]
"""A photo, and which of its faces."""
_MOST_OFFERED = 20


@dataclass(frozen=True, eq=False)
class Person:
    place: Place
    parameters: Parameters
    texture: Array


class Partner(QObject):
    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.person: Person | None = None

    def candidates(self) -> list[Place]:
        """The project's other fitted faces, the latest first."""
        session = self._session
        places = [
            (path, index)
            for path, entry in session.document.photos.items()
            for index, face in enumerate(entry.faces)
            if face.fit and (path, index) != (session.path, session.face_index)
        ]
        return places[::-1][:_MOST_OFFERED]

    def choose(self, place: Place | None, quietly: bool = False) -> None:
        """A choice that the app makes by itself fails `quietly`."""
        session, model = self._session, self._session.model
        session.jobs.cancel("morph partner")
        self._arrive(None)
        if place is None or model is None or (face := session.document.face(*place)) is None:
            return

        def work(_: Job) -> Person:
            result, photo = face.result, session.photos.read(place[0]).photo
            if (
                result is None
                or result.model_digest != model.digest
                or result.parameters.camera.size != photo.size
            ):
                raise InputError(f"{place[0].name}: its fit is out of date: show that photo once to renew it")
            texture = recover_texture(model, photo, result.parameters, excluded=result.excluded)
            return Person(place, result.parameters, texture)

        def failed(error: Exception) -> None:
            if not (quietly and isinstance(error, InputError)):
                session.report(error)

        session.jobs.run("", work, self._arrive, on_error=failed, key="morph partner")

    def _arrive(self, person: Person | None) -> None:
        self.person = person
        self.changed.emit()
