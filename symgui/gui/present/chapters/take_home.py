"""The exports that a visitor might want, in plain words."""

import secrets
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QVBoxLayout

from symgui.errors import InputError
from symgui.gui.dialogs.export import export_dialog
from symgui.gui.present.chapter import Chapter
from symgui.gui.present.style import button, label
from symgui.gui.present.subject import Subject
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import in_a_row
from symgui.io.atomic import write_atomically
from symgui.presentation.face import ExportedFace
from symgui.presentation.figure import Figure
from symgui.presentation.web_head import web_head_html

_KEEPSAKES = {
    "webhead": ("A head for your phone", "Turn it with a finger, even with no internet", "cellphone"),
    "turntable": ("A turning head", "A short film to send to friends", "rotate-3d-variant"),
    "frontal": ("A portrait", "A picture of the head, from the front", "account-box-outline"),
    "story": ("The story", "A film of how the head was made", "movie-open-outline"),
    "glb": ("The head itself", "For games, and programs that make models", "cube-outline"),
    "stl": ("A head to print", "A solid, for a printer that makes objects", "printer-3d"),
}
_CODE_LETTERS, _CODE_LENGTH = "CDFHJLMNPQRTWX", 5
"""None is mistaken for another, and with no vowel they spell no word."""


class TakeHomeChapter(Chapter):
    """With a kiosk's `folder`, it offers only the head for a phone, and saves that there."""

    title = "Take it home"

    def __init__(self, session: Session, creation: Callable[[], Figure | None], folder: Path | None) -> None:
        super().__init__(session)
        self._creation, self._folder = creation, folder
        self._saved: Figure | None = None
        self.head = self.add_head()
        self.stage.addWidget(self.head)
        self.as_played = button(
            "With my changes", "Save the head as it was left in Play", self._show_head, switch=True
        )
        self.buttons = {}
        if folder:
            self.buttons["webhead"] = button(
                "Save my head", "Save a head that turns on a phone", self._save_in_folder, "download", "main"
            )
        else:
            self._offer_keepsakes()
        self.column.addLayout(
            in_a_row(None, self.as_played, *(self.buttons.values() if folder else ()), None)
        )

    def open(self, subject: Subject) -> None:
        super().open(subject)
        self.as_played.setVisible(self._creation() is not None)
        self.as_played.setChecked(True)
        self._show_head()
        self.head.sway()

    def forget(self) -> None:
        super().forget()
        self._saved = None

    @property
    def _figure(self) -> Figure | None:
        return self._creation() if self.as_played.isChecked() else None

    def _offer_keepsakes(self) -> None:
        choices = QVBoxLayout()
        choices.setSpacing(3)
        for kind, (title, words, icon) in _KEEPSAKES.items():
            self.buttons[kind] = button(f"{title}…", words, partial(self._ask_where, kind), icon, "card")
            choices.addStretch(1)
            choices.addWidget(self.buttons[kind])
            choices.addWidget(label(words, "aside", centred=True))
        choices.addStretch(1)
        self.add_card(choices)

    def _show_head(self) -> None:
        if self.subject is None:
            return
        figure = self._figure or self.subject.figure
        self.head.show_figure(self.subject.model, figure)
        if not self._folder:
            self.tell("Take the face home", "Choose what to keep, and where to save it.")
        elif figure is not self._saved:
            self.buttons["webhead"].setEnabled(True)
            self.tell("Take the face home", "Your head stays on this computer only if you save it.")

    def _ask_where(self, kind: str) -> None:
        export_dialog(self.session, self, kind, figure=self._figure)

    def _save_in_folder(self) -> None:
        subject, folder, made = self.subject, self._folder, self._figure
        assert subject and folder
        face = ExportedFace(
            subject.model, subject.photo, subject.result, joint=subject.head, bare=subject.bare, figure=made
        )

        def work(job: Job) -> Path:
            page = web_head_html(face)
            job.check()
            while (path := folder / f"head-{_new_code()}.html").exists():
                pass
            write_atomically(path, page)
            return path

        def saved(path: Path) -> None:
            self._saved = (made or subject.figure) if self.subject is subject else None
            self.tell(
                f"Saved as {path.stem}", "Remember that name, and ask the person in charge for your file."
            )

        def failed(error: Exception) -> None:
            self.buttons["webhead"].setEnabled(True)
            self.tell("It could not be saved", "Please tell the person in charge.")
            if not isinstance(error, InputError):  # Its words would show a visitor the owner's folders.
                self.session.report(error)

        self.buttons["webhead"].setEnabled(False)
        self.tell("Saving…", "")
        self.session.jobs.run("", work, saved, on_error=failed, key=self, writes=True)


def _new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
