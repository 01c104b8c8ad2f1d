"""A box for one angle of the pose or the light."""

from PySide6.QtWidgets import QDoubleSpinBox

from symgui.gui.widgets.controls import described

_TIPS = {
    "yaw": "Positive turns the nose to the picture's right",
    "pitch": "Positive turns the nose down",
    "roll": "Positive turns the head anticlockwise",
    "azimuth": "Positive lights the picture's right",
    "elevation": "Positive lights from above",
}


def angle_box(angle: str, prefix: str, limit: float, value: float) -> QDoubleSpinBox:
    box = QDoubleSpinBox(prefix=f"{prefix} ", suffix="°", decimals=1, minimum=-limit, maximum=limit)
    box.setValue(value)
    return described(box, _TIPS[angle], angle if prefix == angle else f"{angle} {prefix}")
