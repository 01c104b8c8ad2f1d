"""Puts the pairs, and the chosen tool, on a view of the face."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtGui import QPainter

from symgui.gui.pairs.tools import TOOLS, pair_marks
from symgui.gui.session.session import Session
from symgui.gui.view3d.head_view import HeadView
from symgui.gui.widgets.photo_view import PhotoView
from symgui.gui.widgets.viewport import Projection
from symgui.project.change import Change
from symgui.render.scene import Scene


class PairsOnView(QObject):
    """Lives as long as `view`. `scene` gives the face in the pixels that the view's tools are given."""

    def __init__(
        self, session: Session, view: PhotoView | HeadView, scene: Callable[[], Scene | None]
    ) -> None:
        super().__init__(view)
        self._session, self._view, self._scene = session, view, scene
        view.overlays.append(self._paint)
        session.view.changed.connect(self._view_changed)
        session.document_changed.connect(self._document_changed)
        self._view_changed("pair_tool")

    def _view_changed(self, name: str) -> None:
        if name == "pair_tool":
            tool = self._session.view.pair_tool
            self._view.set_tool(TOOLS[tool](self._session, self._scene) if tool else None)
        elif name in ("show_pairs", "selected_pairs", "hovered_vertex", "brush_radius"):
            self._view.update()

    def _document_changed(self, change: Change) -> None:
        if "pairs" in change.fields:
            self._view.update()

    def _paint(self, painter: QPainter, projection: Projection) -> None:
        if self._session.view.show_pairs and (scene := self._scene()):
            for marks in pair_marks(self._session, scene.parameters.camera.scale * projection.zoom):
                marks.paint(painter, projection, scene)


def attach_to_photo(session: Session, view: PhotoView) -> None:
    PairsOnView(session, view, lambda: session.display.scene)


def attach_to_head(session: Session, view: HeadView) -> None:
    PairsOnView(
        session,
        view,
        lambda: frame.seen if (frame := view.frame) and frame.seen.model is session.model else None,
    )
