"""Save Anchors for All: which faces, in which format and where, and what that will write."""

import os
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from symgui.errors import InputError
from symgui.gui.anchors import saving
from symgui.gui.anchors.loading import current_photo
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import choice_box, described, plain_label, with_browser
from symgui.gui.wording import counted, listed
from symgui.linking.writing import LandmarkFiles
from symgui.project.export_choice import CHECKED, EVERY_FACE, WORKED_ON, ExportChoice, choose_faces
from symgui.project.own_schemes import mixed_photos

_CHOICES = {
    CHECKED: "Checked faces",
    WORKED_ON: "Checked faces, and those with placed or loaded points",
    EVERY_FACE: "All faces, with the detector's unchecked proposals",
}


def ask_to_save_all(session: Session) -> None:
    current_photo(session)
    session.photo_check.run(lambda: SaveAllDialog(session, QApplication.activeWindow()).open())


class SaveAllDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Save Anchors for All")
        self.setMinimumWidth(560)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session = session
        self._choice = ExportChoice()
        self._search: Job | None = None
        self._searching = False
        self.which = choice_box("Faces", "Which faces to write", _CHOICES)
        self.format = choice_box("Format", "The files' format", saving.format_titles())
        photos = session.document.photos
        self.which.setCurrentIndex(
            next((i for i, key in enumerate(_CHOICES) if choose_faces(photos, key).faces), 0)
        )
        self.format.setCurrentIndex(
            max(self.format.findData(session.preferences.recall(saving.FORMAT_PREFERENCE, "")), 0)
        )
        self.folder = described(QLineEdit(str(current_photo(session).parent)), "Where to write", "Folder")
        self.summary = plain_label()
        self.summary.setMinimumHeight(130)
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.save = buttons.addButton(QDialogButtonBox.StandardButton.Save)
        form = QFormLayout(self)
        form.addRow("Faces", self.which)
        form.addRow("Format", self.format)
        form.addRow("Folder", with_browser(self.folder, self.windowTitle()))
        form.addRow(self.summary)
        form.addRow(buttons)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        for signal in (
            self.which.currentIndexChanged,
            self.format.currentIndexChanged,
            self.folder.textChanged,
        ):
            signal.connect(self._preview)
        self._preview()

    def done(self, outcome: int) -> None:
        self._session.jobs.cancel(self)
        if self._search:
            self._searching = False
            self._search.cancel()
        super().done(outcome)
        if outcome == QDialog.DialogCode.Accepted:
            session, key, shown = self._session, self.format.currentData(), self._choice.faces
            session.preferences.remember(saving.FORMAT_PREFERENCE, key)
            which, folder = self.which.currentData(), self._target()

            def save() -> None:
                faces = choose_faces(session.document.photos, which).faces
                if faces != shown:
                    raise InputError("The photos changed while the dialog was open, so nothing was saved.")
                saving.save(session, folder, faces, key)

            session.photo_check.run(save, writes=True)

    def _target(self) -> Path:
        return current_photo(self._session).parent / os.path.expanduser(self.folder.text())  # noqa: PTH111

    def _preview(self) -> None:
        session, which = self._session, self.which.currentData()
        choice = self._choice = choose_faces(session.document.photos, which)
        target, key = self._target(), self.format.currentData()
        self.save.setEnabled(False)
        session.jobs.cancel(self)
        if choice.unvisited and which != CHECKED and self._search is None and session.model:
            self._searching = True
            self._search = session.batch.search(choice.unvisited, self._searched)
        if self._searching and which != CHECKED:
            self.summary.setText(
                f"Finding the faces of {counted(len(choice.unvisited), 'photo')} not yet shown…"
            )
        elif target.suffix and not target.is_dir():
            self.summary.setText(f"There is no folder {target}.")
        elif not choice.faces:
            self._show(["Nothing to write."])
        else:
            session.jobs.run(
                "", lambda _: saving.prepare(target, choice.faces, key), self._show_files,
                on_error=lambda error: self._show([str(error)]), key=self,
            )  # fmt: skip

    def _searched(self) -> None:
        if self._searching:
            self._searching = False
            self._preview()

    def _show_files(self, files: LandmarkFiles) -> None:
        choice = self._choice
        faces = counted(len(choice.checked) + len(choice.unchecked) - len(files.refused), "face")
        lines = [
            f"Writes {faces} to {counted(len(files.texts), 'file')}: {listed(at.name for at in files.texts)}."
        ]
        if choice.unchecked:
            lines.append(f"{counted(len(choice.unchecked), 'face')} of those chosen: not checked by anyone.")
        if mixed := mixed_photos(self._session.document, choice.faces):
            lines.append(f"In another scheme than the project's: {listed(sorted(at.name for at in mixed))}.")
        if present := files.existing:
            lines.append(f"Already there, so you will be asked: {listed(at.name for at in present)}.")
        self._show([*lines, *saving.shortcomings(files)])
        self.save.setEnabled(bool(files.texts))

    def _show(self, lines: list[str]) -> None:
        choice = self._choice
        for photos, noun, why in (
            (choice.passed_over, "face", "not checked"),
            (choice.unvisited, "photo", "not yet shown"),
            (choice.outdated, "face", "marked before the photo changed"),
            (choice.faceless, "photo", "with no anchors"),
        ):
            if photos:
                lines.append(
                    f"Leaves out {counted(len(photos), noun)} {why}: {listed(at.name for at in photos)}."
                )
        self.summary.setText("\n".join(lines))
        self.adjustSize()
