"""The dialog that chooses several exports and a folder for them."""

import os
from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QGroupBox,
    QLabel,
    QLineEdit,
    QWidget,
)

from symgui.gui.dialogs.files import check_not_photos, last_folder, remember_folder
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import in_a_column, in_a_row, with_browser
from symgui.io.export.kinds import KINDS, folder_targets

_CHOICES = "export_kinds"
_AT_FIRST = "glb frontal turntable"


def ask_several(session: Session, parent: QWidget, name: str) -> tuple[dict[Path, str], bool]:
    """Each chosen export's file and key, none if the user cancels, and whether the head is to be neutral.

    It suggests a folder called `name`.
    """
    dialog = SeveralDialog(
        parent, last_folder(session) / name, session.preferences.recall(_CHOICES, _AT_FIRST).split()
    )
    accepted = dialog.exec()
    dialog.deleteLater()
    if not accepted:
        return {}, False
    session.preferences.remember(_CHOICES, " ".join(dialog.keys))
    remember_folder(session, dialog.folder.parent)
    check_not_photos(session, targets := folder_targets(dialog.folder, dialog.keys))
    return targets, dialog.neutral.isChecked()


class SeveralDialog(QDialog):
    def __init__(self, parent: QWidget, folder: Path, chosen: list[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self._suggested = folder
        self.boxes = {key: QCheckBox(kind.title) for key, kind in KINDS.items()}
        self.neutral = QCheckBox("&Neutral expression")
        self.neutral.setToolTip(
            "Set every expression to zero in the 3D models, the frontal picture and the turntable"
        )
        self.place = QLineEdit(str(folder))
        self.place.setMinimumWidth(360)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = self.buttons.addButton("Export", QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

        (label := QLabel("&Folder:")).setBuddy(self.place)
        folder_row = in_a_row(label, with_browser(self.place, "Export to"))
        in_a_column(self, self._groups(), self.neutral, folder_row, self.buttons, spacing=6, margins=(10, 10))
        self.go.setDefault(True)
        for key, box in self.boxes.items():
            box.setChecked(key in chosen)
            box.setToolTip(f"{KINDS[key].tip} ({KINDS[key].file_name})")
            box.toggled.connect(self._enable)
        self.place.textChanged.connect(self._enable)
        self._enable()

    @property
    def keys(self) -> list[str]:
        return [key for key, box in self.boxes.items() if box.isChecked()]

    @property
    def folder(self) -> Path:
        """A bare name is taken to lie beside the suggested folder."""
        return self._suggested.parent / os.path.expanduser(self.place.text().strip())  # noqa: PTH111

    def _groups(self) -> QGridLayout:
        grid = QGridLayout()
        for index, group in enumerate(dict.fromkeys(kind.group for kind in KINDS.values())):
            frame = QGroupBox(group)
            boxes = (box for key, box in self.boxes.items() if KINDS[key].group == group)
            in_a_column(frame, *boxes, None, spacing=6, margins=(9, 9))
            grid.addWidget(frame, *divmod(index, 2))
        return grid

    def _enable(self) -> None:
        self.go.setEnabled(bool(self.keys and self.place.text().strip()))
