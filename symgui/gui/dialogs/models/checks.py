"""Checking and correcting a model's anchors and mirror map on its 3D face."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QWidget

from symgui.gui.view3d.marks import Marks
from symgui.gui.widgets.controls import choice_box, described, in_a_column, plain_label, push_button
from symgui.landmarks.catalogue import SCHEMES
from symgui.landmarks.schemes import describe
from symgui.mesh.vectors import lengths
from symgui.model.morphable import MorphableModel, Part
from symgui.model_import.corrections import Corrections
from symgui.model_import.mirror_quality import mirror_gaps

_PLAIN, _CHOSEN, _CORRECTED = "#56b4e9", "#f0e442", "#d55e00"
_FIXED = "The built-in model cannot be corrected here."


@dataclass(frozen=True, eq=False)
class Checked:
    model: MorphableModel
    """With the corrections applied."""
    corrections: Corrections
    quality: str
    correctable: bool


class Check(QWidget):
    """A tab that marks points on the face, and turns clicks on it into corrections."""

    marks_changed = Signal()
    corrected = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.checked: Checked | None = None
        self.hint = plain_label()
        self.restore = push_button("Restore", "Take this correction back", lambda: self.correct_to(None))

    def show_model(self, checked: Checked) -> None:
        self.checked = checked
        self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError

    def marks(self) -> list[Marks]:
        raise NotImplementedError

    def click(self, vertex: int) -> None:
        raise NotImplementedError

    def correct_to(self, vertex: int | None) -> None:
        """None takes the chosen point's correction back."""
        raise NotImplementedError


class AnchorCheck(Check):
    def __init__(self) -> None:
        super().__init__()
        self.scheme = choice_box(
            "Scheme", titles={key: each.title for key, each in SCHEMES.items() if not each.places}
        )
        self.scheme.setCurrentIndex(self.scheme.findData("ibug-68"))
        self.names = described(QListWidget(), name="Anchors")
        self.names.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.mover = push_button(
            "Move…", "Then click the anchor's right place on the face", self._explain, switch=True
        )
        in_a_column(
            self, self.scheme, self.names, self.hint, self.mover, self.restore, spacing=6, margins=(9, 9)
        )
        self.scheme.currentIndexChanged.connect(self.refresh)
        self.names.currentRowChanged.connect(self._explain)

    @property
    def _shown(self) -> tuple[str, ...]:
        return SCHEMES[self.scheme.currentData()].names

    @property
    def _name(self) -> str:
        return self._shown[self.names.currentRow()]

    def refresh(self) -> None:
        moved, row = self.checked.corrections.anchors if self.checked else {}, self.names.currentRow()
        with QSignalBlocker(self.names):
            self.names.clear()
            self.names.addItems(
                [name.replace("_", " ") + " (moved)" * (name in moved) for name in self._shown]
            )
            self.names.setCurrentRow(row if 0 <= row < len(self._shown) else 0)
        self._explain()

    def marks(self) -> list[Marks]:
        if self.checked is None:
            return []
        points, moved = self.checked.model.anchor_points, self.checked.corrections.anchors
        return [
            Marks(points(self._shown), _PLAIN, 2, through=True),
            Marks(points([name for name in self._shown if name in moved]), _CORRECTED, 3),
            Marks(points([self._name]), _CHOSEN, 4, (self._name.replace("_", " "),), through=True),
        ]

    def click(self, vertex: int) -> None:
        if self.mover.isChecked():
            self.mover.setChecked(False)
            self.correct_to(vertex)
        elif self.checked:
            model = self.checked.model
            gaps = lengths(model.anchor_points(self._shown).of(model.shape.mean) - model.shape.mean[vertex])
            self.names.setCurrentRow(int(gaps.argmin()))

    def correct_to(self, vertex: int | None) -> None:
        if self.checked:
            self.corrected.emit(self.checked.corrections.with_anchor(self._name, vertex))

    def _explain(self) -> None:
        if checked := self.checked:
            advice = (
                "Click its right place on the face."
                if self.mover.isChecked()
                else "Click the face to choose another."
            )
            self.hint.setText(f"{describe(self._name)}. {advice} {'' if checked.correctable else _FIXED}")
            self.mover.setEnabled(checked.correctable)
            self.restore.setEnabled(self._name in checked.corrections.anchors)
            self.marks_changed.emit()


class MirrorCheck(Check):
    def __init__(self) -> None:
        super().__init__()
        self.vertex: int | None = None
        self.quality = plain_label()
        self.worst = push_button(
            "Next Doubtful Pair", "Go through the face's pairs, least symmetric first", self._next_worst
        )
        self.mover = push_button(
            "Change Partner…", "Then click the right partner on the face", self.refresh, switch=True
        )
        self._rank = 0
        in_a_column(
            self,
            self.quality,
            self.worst,
            self.hint,
            self.mover,
            self.restore,
            None,
            spacing=6,
            margins=(9, 9),
        )

    def show_model(self, checked: Checked) -> None:
        if self.checked is None or self.checked.model.digest != checked.model.digest:
            self.vertex, self._rank = None, 0
        super().show_model(checked)

    def refresh(self) -> None:
        if (checked := self.checked) is None:
            return
        if self.vertex is None:
            hint = "Click the face to see a vertex and its partner."
        elif self.mover.isChecked():
            hint = f"Click the right partner of vertex {self.vertex}."
        else:
            partner = checked.model.mirror[self.vertex]
            hint = f"Vertex {self.vertex} " + (
                "is on the midline." if partner == self.vertex else f"mirrors {partner}."
            )
        self.quality.setText(f"{checked.quality}.")
        self.hint.setText(f"{hint} {'' if checked.correctable else _FIXED}")
        self.mover.setEnabled(checked.correctable and self.vertex is not None)
        self.restore.setEnabled(self.vertex in checked.corrections.partners)
        self.marks_changed.emit()

    def marks(self) -> list[Marks]:
        if self.checked is None:
            return []
        marks = [Marks(np.array([*self.checked.corrections.partners], int), _CORRECTED, 3)]
        if self.vertex is not None:
            for vertex, colour in ((self.checked.model.mirror[self.vertex], _PLAIN), (self.vertex, _CHOSEN)):
                marks.append(Marks(np.array([vertex]), colour, 4, (str(vertex),), through=True))
        return marks

    def click(self, vertex: int) -> None:
        if self.mover.isChecked():
            self.mover.setChecked(False)
            self.correct_to(vertex)
        else:
            self.vertex = vertex
            self.refresh()

    def correct_to(self, vertex: int | None) -> None:
        if self.checked and self.vertex is not None:
            self.corrected.emit(self.checked.corrections.with_partner(self.vertex, vertex))

    def _next_worst(self) -> None:
        if self.checked:
            model = self.checked.model
            face = np.flatnonzero(model.face_mask & (model.parts == Part.SKIN))
            self.vertex = int(face[np.argsort(-mirror_gaps(model)[face])[self._rank % len(face)]])
            self._rank += 1
            self.refresh()
