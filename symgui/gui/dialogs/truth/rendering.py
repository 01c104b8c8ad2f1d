"""Renders a set of test photos, and opens them."""

from itertools import count
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from symgui.errors import InputError
from symgui.gui.dialogs.files import last_folder
from symgui.gui.dialogs.truth.angles import angle_box
from symgui.gui.session import lazy
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import described, in_a_row, plain_label, with_browser
from symgui.io.overwrite import InTheWayError
from symgui.truth.rendered_set import ANGLE_LIMITS, MOST_PHOTOS, MOST_SPREAD, RenderedSet

_ABOUT = (
    "Random faces of the project's model, each with its true shape, pose, light and landmarks. "
    "They are easier to fit than real photos, since the model can draw them exactly."
)


class RenderDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Render Test Photos")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, usual = session, RenderedSet()
        self.numbers: dict[str, Any] = {
            "people": described(QSpinBox(minimum=1, maximum=MOST_PHOTOS), "How many different faces"),
            "photos_each": described(
                QSpinBox(minimum=1, maximum=MOST_PHOTOS), "Each has its own pose and light"
            ),
            "spread": described(
                QDoubleSpinBox(maximum=MOST_SPREAD, singleStep=0.1, decimals=1),
                "How unusual the faces are, in standard deviations. 0 is the mean face",
            ),
            "seed": described(QSpinBox(maximum=999_999), "The same seed gives the same photos"),
        }
        self.ranges = {
            name: [
                angle_box(name, end, limit, at)
                for end, at in zip(("from", "to"), getattr(usual, name), strict=True)
            ]
            for name, limit in ANGLE_LIMITS.items()
        }
        names = (last_folder(session) / f"test-photos-{number}" for number in count(1))
        self.folder = QLineEdit(str(next(name for name in names if not name.exists())))
        described(self.folder, "It gets the photos, each person's mesh and truth.csv", "Folder")
        self.problem = plain_label()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = buttons.addButton("Render", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self._render)
        buttons.rejected.connect(self.reject)

        form = QFormLayout(self)
        form.addRow(plain_label(_ABOUT))
        for name, box in self.numbers.items():
            box.setValue(getattr(usual, name))
            form.addRow(name.replace("_", " ").capitalize(), box)
        for name, boxes in self.ranges.items():
            form.addRow(f"{'Light' if name in ('azimuth', 'elevation') else 'Head'} {name}", in_a_row(*boxes))
        form.addRow("Folder", with_browser(self.folder, "Test photos"))
        form.addRow(self.problem)
        form.addRow(buttons)
        self.setMinimumWidth(60 * self.fontMetrics().averageCharWidth())

    def _render(self) -> None:
        session, typed = self._session, self.folder.text().strip()
        try:
            if not typed:
                raise InputError("Choose a folder for the photos.")
            model, out = session.models.required(), lazy.typed_path(typed).absolute()
            settings = {name: box.value() for name, box in self.numbers.items()}
            settings |= {name: (low.value(), high.value()) for name, (low, high) in self.ranges.items()}
            wanted = RenderedSet(**settings)
        except InputError as error:
            self.problem.setText(str(error))
            return

        def refused(error: Exception) -> None:
            if isinstance(error, InTheWayError):
                error = InputError(f"{error.paths[0]}: is there already; choose another folder")
            session.report(error)

        def work(job: Job) -> list[Path]:
            return lazy.render_test_photos(out, wanted, model, on_progress=job.report_step)

        session.jobs.run("Rendering test photos", work, session.importer.open, on_error=refused, writes=True)
        self.accept()
