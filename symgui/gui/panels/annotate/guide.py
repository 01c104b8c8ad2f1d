"""The Guide panel: where the point in hand belongs, on a face and in plain words."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from symgui.annotation.three_clicks import THREE_CLICKS
from symgui.gui import theme
from symgui.gui.anchors import selection
from symgui.gui.anchors.commands import bind_keys
from symgui.gui.anchors.guide_face import GuideFace
from symgui.gui.anchors.state import annotation_of
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import in_a_column, plain_label
from symgui.gui.widgets.remark import Remark

_ORIGINS = {"placed": "Placed", "detected": "Detected", "followed": "From the 3D face"}
_LEGEND = "\N{BLACK CIRCLE} placed    \N{WHITE CIRCLE} follows the face    \N{MULTIPLICATION SIGN} hidden"
_AT_REST = "Point at an anchor to see where it belongs. Left and right are the person's own."


class GuidePanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._annotation = session, annotation_of(session)
        self.face = GuideFace()
        self.words = plain_label()
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.words.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 4)
        self.facts = Remark()
        bind_keys(session, self)
        words = in_a_column(None, self.words, self.facts, spacing=4, margins=(8, 4))
        in_a_column(self, self.face, words, grow=self.face)
        self.face.vertex_clicked.connect(self._choose)
        self._annotation.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _choose(self, vertex: int) -> None:
        if self._session.photo and (name := self.face.name_near(vertex)):
            selection.choose(self._annotation, name)

    def _refresh(self) -> None:
        session, annotation = self._session, self._annotation
        if not self.isVisible():
            return
        names, name = annotation.names, annotation.in_hand
        if session.model is None:
            self.face.placeholder = session.models.problem or "Loading the face model…"
            self.face.clear()
        else:
            if annotation.mode == "three clicks" and session.photo:
                names, name = THREE_CLICKS, THREE_CLICKS[len(annotation.clicks)]
            self.face.show_points(session.model, annotation.scheme, names, [name] if name else [])
        self.words.setText(annotation.scheme.note(name) if name else _AT_REST)
        self.words.setToolTip(theme.as_tooltip(self.words.text()))
        self.facts.say(self._facts(name or ""))

    def _facts(self, name: str) -> str:
        anchor, review = self._annotation.anchors.get(name), self._annotation.review()
        if anchor is None:
            return _LEGEND
        facts = f"{'Hidden' if anchor.hidden else _ORIGINS[anchor.origin]} at {anchor.x:.1f}, {anchor.y:.1f}"
        return (
            f"{facts}; {review.distances[name]:.1f} px off" if review and name in review.distances else facts
        )
