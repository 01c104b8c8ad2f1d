"""Export Points: which faces, in which scheme, format and units, and what that will write."""

import os
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QScrollArea,
    QWidget,
)

from symgui.errors import InputError
from symgui.gui.anchors import saving
from symgui.gui.anchors.loading import current_photo
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import choice_box, described, plain_label, with_browser
from symgui.gui.wording import counted, listed
from symgui.io.landmarks.formats import FORMATS
from symgui.landmarks.catalogue import SCHEMES
from symgui.linking.writing import LandmarkFiles
from symgui.project.export_choice import CHECKED, EVERY_FACE, WORKED_ON, ExportChoice, choose_faces
from symgui.project.own_schemes import mixed_photos
from symgui.results.points import PointOptions

_CHOICES = {
    CHECKED: "Checked faces",
    WORKED_ON: "Checked faces, and those with placed or loaded points",
    EVERY_FACE: "All faces, with the detector's unchecked proposals",
}


_FILES = {False: "One file for all photos", True: "A file for each photo"}
_UNITS = {False: "Pixels", True: "The units of each photo's scale"}


def ask_to_export(session: Session) -> None:
    current_photo(session)
    session.photo_check.run(lambda: ExportDialog(session, QApplication.activeWindow()).open())


class ExportDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export Points")
        self.setMinimumWidth(620)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, document = session, session.document
        self._choice = ExportChoice()
        self._search: Job | None = None
        self._searching = False
        self._schemes = {**document.own_schemes, **SCHEMES}
        self._scaled = any(entry.specimen.scale for entry in document.photos.values())
        self._has_fits = any(face.fit for entry in document.photos.values() for face in entry.faces)
        titles = {key: scheme.title for key, scheme in self._schemes.items()}
        self.which = choice_box("Faces", "Which faces to write", _CHOICES)
        self.scheme = choice_box(
            "Scheme", "Points that the faces were not marked with are estimated from the 3D face",
            {"": f"As marked ({titles[document.scheme]})", **titles},
        )  # fmt: skip
        self.format = choice_box("Format", "The files' format", saving.format_titles())
        self.files = choice_box("Files", "Some formats hold only one photo", _FILES)
        self.units = choice_box(
            "Units", "A table can be in the units that the ruler set. A .tps always has SCALE=", _UNITS
        )
        self.fitted = described(
            QCheckBox("Add the fitted 3D points, in millimetres"),
            "For tables, and faces that have been fitted",
        )
        self.folder = described(QLineEdit(str(current_photo(session).parent)), "Where to write", "Folder")
        self.name = described(QLineEdit("landmarks"), "The one file's name. Its ending is added", "File name")
        self.summary = plain_label()
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.which.setCurrentIndex(
            next((i for i, key in enumerate(_CHOICES) if choose_faces(document.photos, key).faces), 0)
        )
        last = session.preferences.recall(saving.FORMAT_PREFERENCE, "csv")
        self.format.setCurrentIndex(max(self.format.findData(last), 0))
        self._lay_out()
        for box in (self.which, self.scheme, self.files, self.units):
            box.currentIndexChanged.connect(self._preview)
        for signal in (self.fitted.toggled, self.folder.textChanged, self.name.textChanged):
            signal.connect(self._preview)
        self.format.currentIndexChanged.connect(self._follow_format)
        self._follow_format()

    def _lay_out(self) -> None:
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.save = buttons.addButton("Export", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        # It scrolls, so that the buttons keep their place however much there is to say.
        said = QScrollArea(widgetResizable=True)
        said.setFrameShape(QScrollArea.Shape.NoFrame)
        said.setWidget(self.summary)
        said.setMinimumHeight(10 * self.fontMetrics().lineSpacing())
        form = QFormLayout(self)
        for box in (self.which, self.scheme, self.format, self.files, self.units):
            form.addRow(box.accessibleName(), box)
        form.addRow("", self.fitted)
        form.addRow("Folder", with_browser(self.folder, self.windowTitle()))
        form.addRow("File name", self.name)
        form.addRow(said)
        form.addRow(buttons)

    def _follow_format(self) -> None:
        """Choices that the format lacks show what it does instead."""
        kind = FORMATS[self.format.currentData()]
        for box, able in ((self.files, kind.many_photos), (self.units, kind.is_table and self._scaled)):
            if able != box.isEnabled():
                box.setEnabled(able)
                box.setCurrentIndex(box is self.files and not able)
        self.fitted.setEnabled(kind.is_table and self._has_fits)
        self.fitted.setChecked(self.fitted.isChecked() and self.fitted.isEnabled())
        self._preview()

    def _options(self) -> PointOptions:
        return PointOptions(
            self.format.currentData(), self._schemes.get(self.scheme.currentData()),
            self.files.currentData(), self.units.currentData(), self.fitted.isChecked(),
        )  # fmt: skip

    def done(self, outcome: int) -> None:
        self._session.jobs.cancel(self)
        if self._search:
            self._searching = False
            self._search.cancel()
        super().done(outcome)
        if outcome == QDialog.DialogCode.Accepted:
            session, options, shown = self._session, self._options(), self._choice.faces
            session.preferences.remember(saving.FORMAT_PREFERENCE, options.format)
            which, target = self.which.currentData(), self._target()

            def save() -> None:
                faces = choose_faces(session.document.photos, which).faces
                if faces != shown:
                    raise InputError("The photos changed while the dialog was open, so nothing was saved.")
                saving.save(session, target, faces, options)

            session.photo_check.run(save, writes=True)

    def _target(self) -> Path:
        if self.files.currentData():
            return self._folder()
        name, ending = self.name.text().strip() or "landmarks", FORMATS[self.format.currentData()].suffix
        return self._folder() / (name if name.lower().endswith(ending) else name + ending)

    def _folder(self) -> Path:
        return current_photo(self._session).parent / os.path.expanduser(self.folder.text())  # noqa: PTH111

    def _preview(self) -> None:
        session, which = self._session, self.which.currentData()
        choice = self._choice = choose_faces(session.document.photos, which)
        target, options, document = self._target(), self._options(), session.document
        self.name.setEnabled(not options.per_photo)
        self.save.setEnabled(False)
        session.jobs.cancel(self)
        if choice.unvisited and which != CHECKED and self._search is None and session.model:
            self._searching = True
            self._search = session.batch.search(choice.unvisited, self._searched)
        if self._searching and which != CHECKED:
            self.summary.setText(
                f"Finding the faces of {counted(len(choice.unvisited), 'photo')} not yet shown…"
            )
        elif options.per_photo and target.suffix and not target.is_dir():
            self.summary.setText(f"There is no folder {target}.")
        elif not choice.faces:
            self._show(["Nothing to write."])
        else:
            self.summary.setText("Working out what will be written…")
            session.jobs.run(
                "", partial(saving.prepare, target, choice.faces, document, options), self._show_files,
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
        lines += self._on_scales()
        if not self.scheme.currentData() and (mixed := mixed_photos(self._session.document, choice.faces)):
            lines.append(f"In another scheme than the project's: {listed(sorted(at.name for at in mixed))}.")
        if present := files.existing:
            lines.append(f"Already there, so you will be asked: {listed(at.name for at in present)}.")
        self._show([*lines, *saving.shortcomings(files)])
        self.save.setEnabled(bool(files.texts))

    def _on_scales(self) -> list[str]:
        if self.format.currentData() != "tps" or not self._scaled:
            return []
        photos = self._session.document.photos
        lacking = [photo.name for photo in self._choice.faces if not photos[photo].specimen.scale]
        return [
            f"No SCALE=, so these will stay in pixels: {listed(lacking)}."
            if lacking
            else "Each has its SCALE=."
        ]

    def _show(self, lines: list[str]) -> None:
        self.summary.setText("\n".join([*lines, *self._choice.omissions()]))
