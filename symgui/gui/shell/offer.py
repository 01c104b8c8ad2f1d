"""The action that replaces anchors that are off the face with the detector's, and fits again."""

from dataclasses import replace

from symgui.gui.session.session import Session
from symgui.project.face_matching import match_faces
from symgui.project.proposals import proposed_face


class DetectorsOffer:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.action = session.actions.add(
            "Anchors", "Use the Detector's Points",
            "When a fit doubts its anchors: replace them all with those of the face that the detector sees",
            self._accept, icon="face-recognition", group="offer",
        )  # fmt: skip
        for signal in (session.display.assessed, session.face_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        display, face = self._session.display, self._session.face
        about_these = display.result is not None and display.result.anchors == face.anchors
        self.action.setEnabled(bool(about_these and display.assessment and display.assessment.offer))

    def _accept(self) -> None:
        session, assessment = self._session, self._session.display.assessment
        path, photo, entry = session.path, session.photo, session.entry
        if not (path and photo and entry and assessment and assessment.offer):
            return
        found = proposed_face(assessment.offer.face, photo, session.document, session.model)
        faces, index = list(entry.faces), session.face_index
        mended = replace(faces.pop(index), anchors=found.anchors, confidence=found.confidence, checked=False)
        # If that face is marked already, these anchors were one face too many.
        if marked := match_faces([face.anchors for face in faces], [found.anchors]):
            index = marked[0]
        else:
            faces.insert(index, mended)
        session.edit("Use the detector's points", lambda document: document.with_faces(path, faces))
        session.select(path, index)
        session.fitting.update()
