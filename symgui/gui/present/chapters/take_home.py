"""The exports that a visitor might want, in plain words."""

from functools import partial

from PySide6.QtWidgets import QVBoxLayout

from symgui.gui.dialogs.export import export_dialog
from symgui.gui.present.chapter import Chapter
from symgui.gui.present.style import button, label
from symgui.gui.present.subject import Subject
from symgui.gui.session.session import Session
from symgui.presentation.looks import Bust, InTheRoom

_KEEPSAKES = {
    "turntable": ("A turning head", "An animation to send to friends", "rotate-3d-variant"),
    "frontal": ("A portrait", "Facing the camera, in even light", "account-box-outline"),
    "story": ("The story", "A film of how the head was made", "movie-open-outline"),
    "glb": ("The head itself", "Opens on phones and in modelling programs", "cube-outline"),
    "stl": ("A head to print", "Solid, and as large as life", "printer-3d"),
}


class TakeHomeChapter(Chapter):
    title = "Take it home"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.head = self.add_head()
        self.stage.addWidget(self.head)
        self.buttons = {}
        choices = QVBoxLayout()
        choices.setSpacing(3)
        for kind, (title, words, icon) in _KEEPSAKES.items():
            self.buttons[kind] = button(
                f"{title}…", words, partial(export_dialog, session, self, kind), icon, "card"
            )
            choices.addStretch(1)
            choices.addWidget(self.buttons[kind])
            choices.addWidget(label(words, "aside", centred=True))
        choices.addStretch(1)
        self.add_card(choices)
        self.tell("Take the face home", "Choose a keepsake, and where to save it.")

    def open(self, subject: Subject) -> None:
        super().open(subject)
        self.head.show_look(subject.model, subject.staged, Bust(InTheRoom(subject.texture)), subject.hair)
        self.head.sway()
