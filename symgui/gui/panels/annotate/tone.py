"""Brightness and contrast for the eye only: no fit and no file sees them."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QFrame, QSlider, QWidget

from symgui.arrays import Array
from symgui.gui.widgets.controls import push_button

_REACH = 50


class TonePopup(QFrame):
    changed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        form = QFormLayout(self)
        self.brightness, self.contrast = (QSlider(Qt.Orientation.Horizontal) for _ in range(2))
        for title, slider in (("Brightness", self.brightness), ("Contrast", self.contrast)):
            slider.setRange(-_REACH, _REACH)
            slider.setSingleStep(5)
            slider.setMinimumWidth(180)
            slider.setAccessibleName(title)
            slider.valueChanged.connect(self.changed)
            form.addRow(title, slider)
        form.addRow("", push_button("As in the File", "Put both back", self.reset))

    def reset(self) -> None:
        self.brightness.setValue(0)
        self.contrast.setValue(0)

    def table(self) -> Array | None:
        """(256,) uint8, or None for no change. Brightness is a curve, so it clips nothing."""
        brightness, contrast = self.brightness.value() / _REACH, self.contrast.value() / _REACH
        if brightness == contrast == 0:
            return None
        lifted = np.linspace(0, 1, 256) ** 3**-brightness
        return (255 * np.clip(0.5 + (lifted - 0.5) * 3**contrast, 0, 1)).round().astype(np.uint8)
