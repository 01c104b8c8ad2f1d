"""The input, the reconstruction and their difference, in each way of comparing them."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QWidget

from symgui.gui.dialogs.view_files import PICTURABLE
from symgui.gui.timers import ticker
from symgui.gui.view3d.captions import Key, paint_keys
from symgui.gui.view3d.layers import RESIDUAL_RANGE
from symgui.gui.view3d.reconstruction import Frame
from symgui.gui.widgets.controls import in_a_row
from symgui.gui.widgets.photo_view import Overlay, PhotoView, paint_overlays
from symgui.gui.widgets.viewport import Projection, Viewport
from symgui.gui.widgets.wipe import WipeHandle

MODES = {
    "side": ("Side by Side", "The input, the reconstruction and their difference", "view-column-outline"),
    "wipe": ("Wipe", "Drag a border between the input and the reconstruction", "compare"),
    "blink": (
        "Blink",
        "Switch between the input and the reconstruction, so that a misfit jumps",
        "swap-horizontal",
    ),
    "difference": ("Difference", "How far the reconstruction is from the input", "vector-difference"),
}
"""Title, description and icon."""
_BLINK_MS = 500


class ComparisonViews(QWidget):
    """All three share one zoom and pan. In every mode but the first, `photo` is the only one on show."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Comparison")
        self.setProperty(PICTURABLE, True)
        self.viewport = Viewport(self)
        self.photo, self.reconstruction, self.difference = views = [
            PhotoView(self.viewport) for _ in range(3)
        ]
        self.mode = "side"
        self.frame: Frame | None = None
        self._layers: Sequence[Overlay] = ()
        self._keys: Sequence[Key] = ()
        self.wipe = WipeHandle(self.photo, "Drag, or use the arrow keys. The photo is on the left", 10)
        self.wipe.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._blinked = False
        self._blinker = ticker(self, self._blink, _BLINK_MS)
        self.setLayout(layout := in_a_row(spacing=2))
        for view, name in zip(views, ("Input", "Reconstruction", "Difference"), strict=True):
            view.caption = name
            view.setAccessibleName(name)
            layout.addWidget(view, 1)
        self.photo.overlays += [self._paint_mode, self._paint_layers]
        self.difference.overlays.append(
            lambda painter, projection: paint_keys(painter, projection, [RESIDUAL_RANGE])
        )
        self.set_mode(self.mode)

    def set_mode(self, mode: str) -> None:
        self.mode, self._blinked = mode, False
        for view in (self.reconstruction, self.difference):
            view.setVisible(mode == "side")
        self._refresh()

    def show_frame(self, frame: Frame | None, layers: Sequence[Overlay], keys: Sequence[Key]) -> None:
        self.frame, self._layers, self._keys = frame, layers, keys
        self.reconstruction.set_picture(frame.reconstruction if frame else None)
        self.difference.placeholder = "The light is not fitted yet." if frame else ""
        self.difference.set_picture(frame.difference if frame and frame.lit else None)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._blinker.stop()

    def _blink(self) -> None:
        self._blinked = not self._blinked
        self._refresh()

    def _refresh(self) -> None:
        mode = self.mode if self.frame else "side"
        self.wipe.setVisible(mode == "wipe")
        if mode != "blink" or not self.isVisible():
            self._blinker.stop()
        elif not self._blinker.isActive():
            self._blinker.start()
        captions = {"wipe": "Input | Reconstruction", "difference": "Difference"}
        self.photo.caption = (
            "Reconstruction" if mode == "blink" and self._blinked else captions.get(mode, "Input")
        )
        self.photo.update()

    def _paint_mode(self, painter: QPainter, projection: Projection) -> None:
        if self.frame is None:
            return
        if self.mode == "wipe":
            painter.setClipRect(self.photo.rect().adjusted(self.wipe.border, 0, 0, 0))
        if self.mode == "difference":
            self.frame.difference.paint(painter, projection)
        elif self.mode == "wipe" or self._blinked:
            self.frame.reconstruction.paint(painter, projection)

    def _paint_layers(self, painter: QPainter, projection: Projection) -> None:
        paint_overlays(painter, projection, self._layers)
        scale = [RESIDUAL_RANGE] if self.mode == "difference" else []
        if self.frame:
            paint_keys(painter, projection, [*self._keys, *scale])
