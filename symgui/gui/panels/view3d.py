"""The 3D viewer: the displayed fit, in any of its layers."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QActionGroup, QPainter, QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from symgui.analysis.shape_score import Scan
from symgui.analysis.truth import Truth
from symgui.gui.actions import action_button
from symgui.gui.pairs.on_view import attach_to_head
from symgui.gui.session.session import Session
from symgui.gui.view3d.captions import paint_caption, paint_key
from symgui.gui.view3d.head_view import HeadView
from symgui.gui.view3d.layers import LAYERS, Layered
from symgui.gui.view3d.light_arrow import paint_light_arrow, paint_light_cone, paint_true_light
from symgui.gui.widgets.controls import choice_box, in_a_column, in_a_row
from symgui.gui.widgets.viewport import Projection
from symgui.render.lighting import Light
from symgui.truth.scans import read_scan


class ViewerPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._fitted = False
        self._truth = Truth()
        self._scans: dict[Path, Scan | None] = {}
        """The latest that was asked for. None while it is read, and if it cannot be."""
        self.view = HeadView()
        attach_to_head(session, self.view)
        self.view.overlays.append(self._paint_notes)

        self.layers = choice_box("3D layer", "What the head's colours show")
        self.layers.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.layers.setMinimumContentsLength(6)
        add = partial(session.actions.add, "View/3D Viewer")
        self._layer_actions = QActionGroup(self)
        for index, (name, layer) in enumerate(LAYERS.items()):
            self.layers.addItem(layer.title, name)
            self.layers.setItemData(index, layer.description, Qt.ItemDataRole.ToolTipRole)
            self._layer_actions.addAction(
                add(layer.title, layer.description, partial(self._choose_layer, index),
                    key=str(index + 1) if index < 9 else "", checked=index == 0, group="layers", scope=self)
            )  # fmt: skip
        self.layers.currentIndexChanged.connect(self._choose_layer)

        self.own_skin = add(
            "Photo's Own Skin", "On a finished fit, show the skin recovered from the photo, not the model's",
            lambda _: self._show(), icon="face-man-shimmer-outline", checked=True,
        )  # fmt: skip
        self.hair = session.actions.add(
            "View", "Hair and Headwear", "Switch off for the bare head: here, in Present and in exports",
            session.display.show_hair, icon="face-woman-outline", checked=True,
        )  # fmt: skip
        self.arrow = add(
            "Light Arrow", "Show where the fitted light comes from, and its 90% cone",
            lambda _: self.view.update(), icon="white-balance-sunny", checked=True,
        )  # fmt: skip
        home = add(
            "Photo's Camera", "See the head as the photo does. Drag turns, the wheel zooms, Shift pans",
            self.view.reset_view, key="C", icon="camera-outline",
        )  # fmt: skip

        buttons = map(action_button, (self.own_skin, self.hair, self.arrow, home))
        in_a_column(
            self, in_a_row(self.layers, *buttons, margins=(4, 2), grow=self.layers), self.view, grow=self.view
        )

        for signal in (
            session.display.changed,
            session.display.textured,
            session.display.estimated,
            session.model_changed,
        ):
            signal.connect(self._show)
        session.document_changed.connect(lambda _: self._show() if session.truth != self._truth else None)
        session.playback.drawing.append(lambda: self.view.drawing)
        session.view.changed.connect(self._view_changed)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _choose_layer(self, index: int, _checked: bool = True) -> None:
        with QSignalBlocker(self.layers):
            self.layers.setCurrentIndex(index)
        self._layer_actions.actions()[index].setChecked(True)
        self._show()

    def _view_changed(self, name: str) -> None:
        self.view.marked = self._session.view.show_pairs

    def _show(self) -> None:
        session, display = self._session, self._session.display
        if not self.isVisible():
            return
        if session.model is None:
            self.view.placeholder = session.models.problem or "Loading the face model…"
            self.view.clear()
            return
        self._fitted = display.parameters is not None
        lit = display.parameters and not display.parameters.light.is_untouched
        texture = display.texture if self.own_skin.isChecked() and display.is_final and lit else None
        layer, self._truth = self.layers.currentData(), session.truth
        scan = self._scan() if layer == "scan" else None
        known = display.shape_known if display.is_final else None
        look = Layered(layer, texture, session.photo if self._fitted else None, scan, known)
        if scene := display.scene:
            dressed = texture is not None and layer in ("lit", "albedo")
            self.view.show_scene(scene.wearing(display.hair if dressed else None), look)
        else:
            self.view.show_look(session.model, None, look)

    def _scan(self) -> Scan | None:
        def take(scan: Scan) -> None:
            self._scans = dict.fromkeys(self._scans, scan)
            self._show()

        if (path := self._truth.scan) and path not in self._scans:
            self._scans = {path: None}
            self._session.jobs.run("Reading the scan", lambda _: read_scan(path), take, key="viewer's scan")
        return self._scans[path] if path else None

    def _paint_notes(self, painter: QPainter, projection: Projection) -> None:
        frame = self.view.frame
        if frame is None or not isinstance(look := frame.shot.look, Layered):
            return
        if look.layer == "scan" and not self._truth.scan:
            paint_caption(painter, "No scan: attach one in Photos > Truth")
        elif not self._fitted:
            paint_caption(painter, "Average face, not fitted yet")
        elif look.layer == "known":
            paint_caption(
                painter,
                "Shown when the fit has ended" if look.shape_known is None else "Purple is only the prior",
            )
        elif look.texture is not None and look.layer in ("lit", "albedo"):
            count = len(head.fits) if (head := self._session.display.head) else 1
            paint_caption(painter, f"Skin from {count} photos" if count > 1 else "Skin from the photo")
        if self._fitted and self.arrow.isChecked() and not frame.shot.scene.parameters.light.is_untouched:
            display = self._session.display
            if display.is_final and display.uncertainty and display.uncertainty.light_degrees:
                paint_light_cone(painter, frame, display.uncertainty.light_degrees)
            if self._truth.light:
                paint_true_light(painter, frame, Light(np.array(self._truth.light)))
            paint_light_arrow(painter, frame)
        paint_key(painter, self.view.rect(), LAYERS[look.layer].key)
