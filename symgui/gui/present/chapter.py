"""One page of the presentation."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from symgui.arrays import Array
from symgui.gui.present.stage import StageHead
from symgui.gui.present.style import label
from symgui.gui.present.subject import Subject
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import in_a_column, in_a_row


class Chapter(QWidget):
    """Pictures in `stage`, over a headline and a line of plain words. The keys call its methods."""

    title = ""
    tour_seconds = 10.0
    """How long the kiosk's tour stays here."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.subject: Subject | None = None
        self.heads: list[StageHead] = []
        """Those that the user can turn. They turn together."""
        self.headline, self.caption = label(role="headline"), label(role="caption", centred=True)
        self.headline.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.headline.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.stage = QHBoxLayout()
        self.column = in_a_column(None, self.stage, self.headline, self.caption, spacing=6, grow=self.stage)
        self.column.insertSpacing(1, 8)
        self.row = in_a_row(self.column, grow=self.column)
        self.setLayout(self.row)

    def add_head(self) -> StageHead:
        head = StageHead()
        head.steered.connect(lambda: self._turn_with(head))
        self.heads.append(head)
        return head

    def add_card(self, controls: QVBoxLayout) -> None:
        """A panel of controls down the right side."""
        card = QFrame()
        card.setProperty("role", "card")
        card.setLayout(controls)
        controls.setContentsMargins(20, 20, 20, 20)
        self.row.setStretch(0, 5)
        self.row.addWidget(card, 2)

    def tell(self, headline: str, caption: str) -> None:
        self.headline.setText(headline)
        self.caption.setText(caption)

    def open(self, subject: Subject) -> None:
        """The chapter comes on stage."""
        self.subject = subject
        for head in self.heads:
            head.hold()
            head.set_orbit(head.home)

    def forget(self) -> None:
        """Let go of all that belongs to the person."""
        self.subject = None
        for head in self.heads:
            head.hold()
            head.clear()

    def reset(self) -> None:
        if self.subject:
            self.open(self.subject)

    def advance(self, seconds: float) -> None:
        """Time has passed on stage."""
        for head in self.heads:
            head.advance(seconds)

    def perform(self, seconds: float) -> None:
        """Nobody is at the kiosk, and the chapter has been on show this long."""

    def play_or_pause(self) -> None:
        for head in self.heads:
            head.hold() if head.swaying else head.sway()

    def step(self, stages: int) -> None: ...

    def nudge_light(self, angles: Array) -> None:
        """By an azimuth and an elevation (2,), in degrees."""

    def turn(self, yaw: float, pitch: float) -> None:
        if self.heads:
            self.heads[0].steer(self.heads[0].orbit.rotated(yaw, pitch))

    def figures(self) -> str:
        """The numbers, for those who ask."""
        return ""

    def _turn_with(self, leader: StageHead) -> None:
        for head in self.heads:
            if head is not leader:
                head.hold()
                head.set_orbit(leader.orbit)


def titled(picture: QWidget, title: str, aside: str = "") -> QVBoxLayout:
    words = [label(title, "title", centred=True), *([label(aside, "aside", centred=True)] if aside else [])]
    column = in_a_column(None, picture, *words, spacing=2, grow=picture)
    column.insertStretch(0)
    column.addStretch()
    return column
