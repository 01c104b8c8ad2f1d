"""Sliders for a model's shape, albedo and expression components."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QGridLayout,
    QLabel,
    QSlider,
    QSpinBox,
    QWidget,
)

from symgui.arrays import Array
from symgui.gui.widgets.controls import choice_box, described, in_a_row, push_button
from symgui.model.morphable import MorphableModel

_ROWS = 10
_STEPS = 100
"""Slider steps in one standard deviation, or in a whole blend shape."""
_REACH = 3


class Components(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.values: dict[str, Array] = {}
        """By `Parameters` block."""
        self._model: MorphableModel | None = None
        self._random = np.random.default_rng(0)
        self.kind = choice_box(
            "Kind of component", titles={b: b.capitalize() for b in ("shape", "albedo", "expression")}
        )
        self.first = described(
            QSpinBox(prefix="from ", minimum=1, singleStep=_ROWS), name="First component shown"
        )
        self.random = push_button(
            "Random Face", "Draw a shape and an albedo from the model", lambda: self._draw(1)
        )
        self.reset = push_button("Mean Face", "Set every component to zero", lambda: self._draw(0))
        self.sliders = [QSlider(Qt.Orientation.Horizontal) for _ in range(_ROWS)]
        self._labels = [QLabel(textFormat=Qt.TextFormat.PlainText) for _ in range(_ROWS)]

        grid = QGridLayout(self)
        grid.addLayout(in_a_row(self.kind, self.first), 0, 0, 1, 2)
        grid.addLayout(in_a_row(self.random, self.reset), _ROWS + 1, 0, 1, 2)
        for row, (label, slider) in enumerate(zip(self._labels, self.sliders, strict=True)):
            grid.addWidget(label, row + 1, 0)
            grid.addWidget(slider, row + 1, 1)
            slider.setSingleStep(_STEPS // 10)
            slider.setPageStep(_STEPS // 2)
            slider.valueChanged.connect(partial(self._slide, row))
        grid.setRowStretch(_ROWS + 2, 1)
        self.kind.currentIndexChanged.connect(self._lay_out)
        self.first.valueChanged.connect(self._lay_out)

    def set_model(self, model: MorphableModel) -> None:
        self._model = model
        self._draw(0)

    def _draw(self, spread: float) -> None:
        if model := self._model:
            self.values = {
                "shape": spread * self._random.standard_normal(model.shape.count),
                "albedo": spread * self._random.standard_normal(model.albedo.count),
                "expression": np.zeros(len(model.expressions.names)),
            }
            self._lay_out()
            self.changed.emit()

    def _lay_out(self) -> None:
        if self._model is None:
            return
        block, expressions = self.kind.currentData(), self._model.expressions
        values = self.values[block]
        self.first.setMaximum(max(len(values), 1))
        low, high = (0, 1) if block == "expression" and expressions.one_sided else (-_REACH, _REACH)
        for index, label, slider in zip(
            range(self.first.value() - 1, 10**6), self._labels, self.sliders, strict=False
        ):
            label.setVisible(index < len(values))
            slider.setVisible(index < len(values))
            if index < len(values):
                label.setText(
                    expressions.names[index]
                    if block == "expression"
                    else f"{self.kind.currentText()} {index + 1}"
                )
                slider.setAccessibleName(label.text())
                slider.setToolTip(
                    "From none to all of it" if low == 0 else f"Up to {_REACH} standard deviations each way"
                )
                with QSignalBlocker(slider):
                    slider.setRange(low * _STEPS, high * _STEPS)
                    slider.setValue(round(values[index] * _STEPS))

    def _slide(self, row: int, position: int) -> None:
        block = self.kind.currentData()
        self.values[block] = self.values[block].copy()
        self.values[block][self.first.value() - 1 + row] = position / _STEPS
        self.changed.emit()
