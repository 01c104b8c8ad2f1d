"""The truth of one photo."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from symgui.analysis.truth import Truth
from symgui.errors import InputError
from symgui.gui.dialogs.files import ask_open_path
from symgui.gui.dialogs.truth.angles import angle_box
from symgui.gui.session import lazy
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import described, in_a_row, plain_label, push_button
from symgui.landmarks.anchors import Anchors


class _Angles(QCheckBox):
    """A tick that says whether they are known, and a box for each."""

    def __init__(self, title: str, names: tuple[str, ...], known: tuple[float, ...] | None) -> None:
        super().__init__(title)
        self.setToolTip("Tick if it is known")
        self.boxes = [
            angle_box(name, name, 360, at) for name, at in zip(names, known or (0, 0, 0), strict=False)
        ]
        self._known, self._shown = known, [box.value() for box in self.boxes]
        self.setChecked(known is not None)
        for box in self.boxes:
            box.valueChanged.connect(lambda _: self.setChecked(True))

    def value(self) -> Any:
        """The boxes round, so angles that were left alone keep their digits."""
        typed = [box.value() for box in self.boxes]
        return (
            (self._known if self._known and typed == self._shown else tuple(typed))
            if self.isChecked()
            else None
        )


class PhotoTruthDialog(QDialog):
    def __init__(self, session: Session, photo: Path, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Truth of {photo.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._photo = session, photo
        truth = session.document.photos[photo].truth
        self.person = described(QLineEdit(truth.person), "Photos with one name count as one person", "Person")
        self.light = _Angles("&Light", ("azimuth", "elevation"), truth.light)
        self.pose = _Angles("P&ose", ("yaw", "pitch", "roll"), truth.pose)
        self.points, self.scan, self.problem = plain_label(), plain_label(), plain_label()
        self.use_landmarks(truth.landmarks)
        self._show_scan(truth.scan)
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.accepted.connect(self._attach)
        self._lay_out()

    def _lay_out(self) -> None:
        form, anchors = QFormLayout(self), self._session.document.photos[self._photo].faces[0].anchors
        form.addRow(plain_label("Fits are scored against what you give here, and never read it."))
        form.addRow("&Person", self.person)
        for angles in (self.light, self.pose):
            form.addRow(angles, in_a_row(*angles.boxes, None))
        points = (
            push_button(
                "The Anchors", "Take the anchors as they now stand", lambda: self.use_landmarks(anchors)
            ),
            push_button("File…", "Read the true points from a landmark file", self._choose_landmarks),
            push_button("None", "Forget the true points", lambda: self.use_landmarks({})),
        )
        form.addRow("Landmarks", in_a_row(self.points, *points, grow=self.points))
        scans = (
            push_button(
                "File…", "An OBJ or PLY mesh of this face, in any units and frame", self._choose_scan
            ),
            push_button("None", "Forget the scan", lambda: self._show_scan(None)),
        )
        form.addRow("Scan", in_a_row(self.scan, *scans, grow=self.scan))
        form.addRow(self.problem)
        form.addRow(self.buttons)

    def use_landmarks(self, landmarks: Anchors) -> None:
        self._landmarks = dict(landmarks)
        self.points.setText(f"{len(landmarks)} points" if landmarks else "None")

    def use_scan(self, path: Path) -> None:
        """It is read at once, so that a mesh that is no face is refused here."""

        def ended() -> None:
            self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(True)

        def found(_: object) -> None:
            self._show_scan(path.absolute())
            ended()

        def refused(error: Exception) -> None:
            self.problem.setText(str(error)) if isinstance(error, InputError) else self._session.report(error)
            ended()

        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(False)
        self.problem.setText(f"Looking for the face on {path.name}…")
        job = self._session.jobs.run("", lambda _: lazy.read_scan(path), found, on_error=refused, key="scan")
        self.finished.connect(lambda _: job.cancel())

    def _show_scan(self, path: Path | None) -> None:
        self._scan = path
        self.scan.setText(path.name if path else "None")
        self.problem.clear()

    def _choose_scan(self) -> None:
        if path := ask_open_path(self._session, self, "Choose a Scan", "Meshes (*.obj *.ply)"):
            self.use_scan(path)

    def _choose_landmarks(self) -> None:
        kinds = " ".join(f"*{suffix}" for suffix in lazy.LANDMARK_SUFFIXES)
        if path := ask_open_path(self._session, self, "Choose the True Landmarks", f"Landmarks ({kinds})"):
            try:
                self.use_landmarks(lazy.largest_face(lazy.read_sheet(path, self._photo)))
                self.problem.clear()
            except InputError as error:
                self.problem.setText(str(error))

    def _attach(self) -> None:
        person = " ".join(self.person.text().split())
        truth = Truth(person, self.light.value(), self.pose.value(), self._landmarks, self._scan)
        self._session.edit("Set the truth", lambda document: document.with_truths({self._photo: truth}))
