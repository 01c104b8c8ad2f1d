"""The thread on which every head is drawn, so that no frame ever stalls the window."""

import atexit
import logging
import os
import threading
import weakref
from collections.abc import Callable
from functools import cache
from queue import SimpleQueue

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QOffscreenSurface, QOpenGLContext, QSurfaceFormat
from shiboken6 import isValid

from symgui.gui.view3d.frame import Frame, Shot, draw_frame
from symgui.render.cpu_painter import CpuPainter
from symgui.render.supersampling import Painter

NO_OPENGL_VARIABLE = "SYMGUI_NO_OPENGL"
_Receiver = Callable[[Frame | Exception], None]


class Renderer(QObject):
    """Draws with OpenGL 3.3 where that works, and otherwise on the CPU."""

    _drawn = Signal(object, object)

    def __init__(self, opengl: bool) -> None:
        super().__init__()
        self._shots: SimpleQueue[tuple[Shot, weakref.WeakMethod[_Receiver]] | None] = SimpleQueue()
        self._drawn.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        # Qt lets only the GUI thread make a surface, though any may draw on it.
        self._surface = _offscreen_surface() if opengl else None
        self._thread = threading.Thread(target=self._serve, name="head-renderer", daemon=True)
        self._thread.start()
        atexit.register(self.close)

    def draw(self, shot: Shot, receiver: _Receiver) -> None:
        """`receiver`, a method of a QObject, gets the frame on the GUI thread, unless it is gone by then."""
        self._shots.put((shot, weakref.WeakMethod(receiver)))

    def close(self) -> None:
        self._shots.put(None)
        self._thread.join()

    def _serve(self) -> None:
        context = QOpenGLContext()
        painter = (self._surface and _gl_painter(context, self._surface)) or CpuPainter()
        while job := self._shots.get():
            try:
                self._drawn.emit(job[1], draw_frame(painter, job[0]))
            except Exception as error:
                self._drawn.emit(job[1], error)
            del job
        context.doneCurrent()

    def _deliver(self, receiver: "weakref.WeakMethod[_Receiver]", outcome: Frame | Exception) -> None:
        if (method := receiver()) and isValid(method.__self__):  # type: ignore[attr-defined]
            method(outcome)


@cache
def shared_renderer() -> Renderer:
    return Renderer(opengl=not os.environ.get(NO_OPENGL_VARIABLE))


def _offscreen_surface() -> QOffscreenSurface:
    wanted = QSurfaceFormat()
    wanted.setVersion(3, 3)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    surface = QOffscreenSurface()
    surface.setFormat(wanted)
    surface.create()
    return surface


def _gl_painter(context: QOpenGLContext, surface: QOffscreenSurface) -> Painter | None:
    context.setFormat(surface.requestedFormat())
    if not (context.create() and context.makeCurrent(surface) and context.format().version() >= (3, 3)):
        return None
    try:
        from symgui.gui.view3d.gl_painter import GlPainter

        return GlPainter()
    except Exception:
        # Drivers on remote desktops promise a version and then fail in ways of their own.
        logging.getLogger(__name__).warning("OpenGL failed, so heads are drawn on the CPU", exc_info=True)
        return None
