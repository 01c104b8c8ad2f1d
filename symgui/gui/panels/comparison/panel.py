"""The Comparison panel."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QActionGroup, QMouseEvent, QPainter, QPen, QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from symgui.gui import theme
from symgui.gui.actions import action_button
from symgui.gui.anchors.on_view import attach_to_comparison
from symgui.gui.pairs.on_view import attach_to_photo
from symgui.gui.panels.comparison.layers import LAYERS
from symgui.gui.panels.comparison.render_controller import RenderController
from symgui.gui.panels.comparison.views import MODES, ComparisonViews
from symgui.gui.people.strip import ViewStrip
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import in_a_column, in_a_row, menu_button
from symgui.gui.widgets.remark import Remark
from symgui.gui.widgets.viewport import Projection
from symgui.landmarks.anchors import anchor_points


class _Checklist(QMenu):
    """Stays open when an entry is clicked, so that several can be tried."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (action := self.actionAt(event.position().toPoint())) and action.isCheckable():
            action.trigger()
        else:
            super().mouseReleaseEvent(event)


class ComparisonPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._framed: object = None
        self.views = ComparisonViews()
        self.views.photo.overlays.append(self._paint_selected_anchors)
        attach_to_photo(session, self.views.photo)
        attach_to_comparison(session, self.views.photo)
        self.renders = RenderController(session, self)
        self.figures, self.verdict = Remark("text"), Remark("text")
        self.figures.setAccessibleName("L1 error")
        self.verdict.setAccessibleName("Doubts and uncertainty")
        self._lay_out()

        self.renders.drawn.connect(self._show_drawing)
        self.views.viewport.changed.connect(self._view_moved)
        for view in (self.views.photo, self.views.reconstruction, self.views.difference):
            view.installEventFilter(self)
        session.photo_changed.connect(self._show_photo)
        session.face_changed.connect(self._frame_new_face)
        session.display.changed.connect(self._order)
        session.display.assessed.connect(self._show_figures)
        session.display.estimated.connect(self._show_figures)
        session.fitting.changed.connect(self._show_placeholders)
        session.view.changed.connect(self._view_changed)

    @property
    def layers(self) -> tuple[str, ...]:
        return tuple(name for name, action in self.layer_actions.items() if action.isChecked())

    def showEvent(self, event: QShowEvent) -> None:
        self._show_photo()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._view_moved()
        elif event.type() == QEvent.Type.MouseButtonPress and self._session.playback.state == "playing":
            self._session.playback.skip()
        return False

    def _lay_out(self) -> None:
        add = self._session.actions.add
        modes = QActionGroup(self)
        self.mode_actions = {
            mode: modes.addAction(
                add(
                    "View/Comparison",
                    title,
                    tip,
                    partial(self._choose_mode, mode),
                    key=f"Ctrl+{number}",
                    icon=icon,
                    checked=mode == "side",
                )
            )
            for number, (mode, (title, tip, icon)) in enumerate(MODES.items(), 5)
        }
        frame = add(
            "View/Comparison",
            "Frame the Face",
            "Zoom to the face. Scroll to zoom, drag to pan, 0 for the whole photo",
            self._frame_face,
            key="Ctrl+0",
            icon="fit-to-screen-outline",
            group="zoom",
        )
        self.layer_actions = {
            name: add(
                "View/On the Photo", layer.title, layer.description, lambda _: self._order(), checked=False
            )
            for name, layer in LAYERS.items()
        }
        menu = _Checklist(self)
        menu.setToolTipsVisible(True)
        menu.addActions(list(reversed(self.layer_actions.values())))
        menu.addSeparator()
        menu.addAction(
            add("View/On the Photo", "No Layers", "Show the bare photo", self._clear_layers, group="none")
        )
        button = menu_button(
            "Layers", "Draw what each term sees on the photo", theme.icon("layers-outline"), menu
        )

        mode_buttons = [action_button(action) for action in modes.actions()]
        for mode_button in mode_buttons:
            mode_button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        for line in (self.figures, self.verdict):
            line.setContentsMargins(8, 2, 8, 0)
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.verdict.setWordWrap(True)
        # At the right end, the open menu leaves the face in sight.
        items = *mode_buttons, None, action_button(frame), button
        bar = in_a_row(*items, spacing=1, margins=(4, 2))
        self.strip = ViewStrip(self._session)
        in_a_column(self, self.strip, bar, self.views, self.figures, self.verdict, grow=self.views)

    def _choose_mode(self, mode: str, _checked: bool) -> None:
        self.views.set_mode(mode)

    def _clear_layers(self) -> None:
        for action in self.layer_actions.values():
            action.setChecked(False)
        self._order()

    def _show_photo(self) -> None:
        photo, view = self._session.photo, self.views.photo
        if not self.isVisible():
            view.set_photo(None)
        elif photo is None or view.picture is None or view.picture.pixels is not photo.pixels:
            view.set_photo(photo.pixels if photo else None)
        self._frame_new_face()
        self._show_placeholders()
        self._order()

    def _frame_new_face(self) -> None:
        session = self._session
        face = (session.face_ref, bool(session.face.anchors))
        if self.views.photo.picture and face != self._framed:
            self._framed = face
            self._frame_face()

    def _frame_face(self) -> None:
        viewport = self.views.viewport
        if len(points := anchor_points(self._session.face.anchors)) >= 3:
            # Anchors stop at the brows, and the face goes on above them.
            forehead = points.min(axis=0) - (0, 0.15 * np.ptp(points[:, 1]))
            viewport.frame(np.vstack([points, forehead]), 0.1 if len(points) > 30 else 0.5)
            # In a tight crop the face goes on past the photo, where there is nothing to compare.
            corners = np.clip(np.reshape(viewport.box, (2, 2)), 0, viewport.photo_size)
            if np.ptp(corners, axis=0).all():
                viewport.frame(corners, 0)
                return
        viewport.show_all()

    def _view_moved(self) -> None:
        if "wireframe" in self.layers:
            self._order()

    def _view_changed(self, name: str) -> None:
        if name == "selected_anchors":
            self.views.photo.update()

    def _order(self) -> None:
        if self.isVisible() or self._session.display.parameters is None:
            self.renders.order(self.layers, self.views.photo.projection)

    def _show_drawing(self) -> None:
        self.views.show_frame(
            self.renders.frame, self.renders.overlays, [LAYERS[name].key for name in self.layers]
        )
        self._show_figures()

    def _show_placeholders(self) -> None:
        session = self._session
        self.views.photo.placeholder = session.selection.photo_problem or (
            "Opening…" if session.path else "Open a photo."
        )
        if session.fitting.state != "idle":
            advice = "Fitting…"
        elif session.photo is None or session.fitting.loading:
            advice = ""
        else:
            advice = session.models.problem or session.face.failure
            advice = advice or (
                "Press Fit." if session.face.anchors else "Place anchors in Annotate, then press Fit."
            )
        self.views.reconstruction.placeholder = advice
        for view in (self.views.photo, self.views.reconstruction):
            if view.picture is None:
                view.update()

    def _show_figures(self) -> None:
        display, frame = self._session.display, self.renders.frame
        assessment = display.assessment if frame and display.is_final else None
        if frame and frame.lit and (measured := assessment or frame):
            regions = "  ".join(f"{region} {l1:.1f}" for region, l1 in measured.region_l1.items())
            on_skin = f", on skin {assessment.l1_visible:.1f}" if assessment else ""
            self.figures.say(f"L1 {measured.l1:.1f}{on_skin}  |  {regions}")
            self.figures.setToolTip(
                "The mean difference from the photo (Eq. 17), 0 to 255: the face, its skin, each region"
            )
        else:
            self.figures.say("")
        # The radii do not hold for a doubtful fit.
        if display.assessment and display.assessment.doubts:
            self.verdict.say(" ".join(display.assessment.doubts), "warning")
        else:
            radii = str(display.uncertainty or "") if assessment else ""
            self.verdict.say(radii and f"Right nine times in ten: {radii}", "text")

    def _paint_selected_anchors(self, painter: QPainter, projection: Projection) -> None:
        anchors = self._session.face.anchors
        painter.setPen(QPen(theme.colour("selected"), 1.5))
        for x, y in projection.to_widget(
            anchor_points(anchors, anchors.keys() & self._session.view.selected_anchors)
        ):
            painter.drawEllipse(round(x) - 5, round(y) - 5, 10, 10)
