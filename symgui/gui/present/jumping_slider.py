"""A slider whose knob comes to the press, as visitors expect from their phones."""

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSlider, QStyle, QStyleOptionSlider


class JumpingSlider(QSlider):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        option = QStyleOptionSlider()
        self.initStyleOption(option)
        knob = self.style().subControlRect(
            QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle, self
        )
        x = round(event.position().x())
        if not knob.left() <= x <= knob.right():
            along, length = x - knob.width() // 2, self.width() - knob.width()
            self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), along, length))
        # The knob is now under the pointer, so the press goes on as a drag.
        super().mousePressEvent(event)
