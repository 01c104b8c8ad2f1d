"""Those who share the stage with the person on show: a group, the other face of a morph, or a sample."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from symgui.analysis.head import FittedView, Head
from symgui.errors import InputError
from symgui.fitting.pipeline import fit
from symgui.gui.present.subject import Subject
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.gui.timers import Later
from symgui.io.samples import Sample, sample_photos
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.model.morphable import MorphableModel
from symgui.project.document import Document, Entry, Face, FaceRef, Verdict
from symgui.project.people import own_result
from symgui.project.staleness import request_for
from symgui.project.stored_fit import StoredFit
from symgui.results.project_head import read_head


def sample_ref(sample: Sample) -> FaceRef:
    return FaceRef(sample.path.resolve(), Entry().faces[0].id)


class Cast(QObject):
    """Fits those who are wanted, one at a time, and holds nobody else. Samples stay out of the project."""

    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._wanted: dict[str, Sequence[FaceRef]] = {}
        self._known: dict[FaceRef, tuple[object, Subject | None]] = {}
        """Each with the state that it was made in. None stands for one who could not be fitted."""
        self._working: FaceRef | None = None
        self._soon = Later(self, self._catch_up)
        for signal in (session.document_changed, session.model_changed, session.fitting.changed):
            signal.connect(self._soon.throttle)

    def get(self, ref: FaceRef | None) -> Subject | None:
        state, subject = self._known.get(ref, (None, None)) if ref else (None, None)
        return subject if ref and state == self._state(ref) else None

    def has_failed(self, ref: FaceRef) -> bool:
        return self._known.get(ref) == (self._state(ref), None)

    def want(self, role: str, refs: Sequence[FaceRef]) -> None:
        """In place of those who had this `role`."""
        if refs != self._wanted.get(role):
            self._wanted[role] = refs
            self._soon.throttle()

    def add(self, subject: Subject) -> Subject:
        """The one on show, whom the session has fitted."""
        self._known[subject.ref] = self._state(subject.ref), subject
        self._soon.throttle()
        return subject

    def _state(self, ref: FaceRef) -> object:
        document = self._session.document
        face, entry = document.face(ref), document.photos.get(ref.photo)
        source = face and entry and (entry.current_fit(face) or face.anchors)
        return self._session.model, self._session.display.bare, source

    def _catch_up(self) -> None:
        session, model = self._session, self._session.model
        wanted = [ref for refs in self._wanted.values() for ref in refs]
        self._known = {
            ref: known
            for ref, known in self._known.items()
            if ref in (*wanted, session.face_ref) and known[0] == self._state(ref)
        }
        if self._working and self._working not in wanted:
            session.jobs.cancel(self)
        self.changed.emit()
        missing = [ref for ref in wanted if ref not in self._known and ref != session.face_ref]
        if missing and model and not (self._working or session.fitting.running):
            self._prepare(missing[0], model)

    def _prepare(self, ref: FaceRef, model: MorphableModel) -> None:
        session, document, state = self._session, self._session.document, self._state(ref)

        def arrived(subject: Subject) -> None:
            if state == self._state(ref):
                session.record(lambda now: _with_fit(now, subject))
                self.add(subject)

        def failed(error: Exception) -> None:
            self._known[ref] = state, None
            if not isinstance(error, InputError):
                session.report(error)

        def ended() -> None:
            self._working = None
            self._soon.throttle()

        self._working = ref
        session.jobs.run(
            "", lambda job: _subject(session, document, model, ref, job), arrived,
            on_error=failed, on_end=ended, key=self, of_project=True,
        )  # fmt: skip


def _subject(session: Session, document: Document, model: MorphableModel, ref: FaceRef, job: Job) -> Subject:
    face, result = document.face(ref) or Face(), own_result(document, ref)
    if not face.anchors and ref not in map(sample_ref, sample_photos()):
        raise InputError(f"{ref.photo.name}: that face is no longer in the project")
    photo = (
        session.photo if ref.photo == session.path and session.photo else session.photos.pixels_of(ref.photo)
    )
    if result is None or not result.suits(model, photo):
        if not face.anchors and (found := detect_largest_face(photo)):
            face = Face(found.anchors())
        result = fit(request_for(document, face, model, photo), should_stop=job.should_stop)
        job.check()
    head = Head(model, [FittedView(photo, result)])
    if result.view_count > 1:
        head = read_head(model, document, session.photos.pixels_of, ref, result)
    subject = Subject(ref, head, result, session.display.bare)
    _ = head.assessment(result), subject.figure
    return subject


def _with_fit(document: Document, subject: Subject) -> Document:
    """A face that had no fit keeps this one, so that choosing it takes no time."""
    face, assessment = document.face(subject.ref), subject.head.assessment(subject.result)
    if face is None or face.fit or face.person or not face.anchors:
        return document
    stored = StoredFit.of(subject.result, document.photos[subject.ref.photo].stamp)
    verdict = Verdict(float(assessment.l1_visible), assessment.doubts)
    return document.with_face(subject.ref, lambda face: replace(face, fit=stored, verdict=verdict))
