"""A new light on the photo itself."""

from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent

from symgui.appearance.relight import Relighting
from symgui.arrays import Array
from symgui.gui.dialogs.export import export_dialog
from symgui.gui.present.chapter import Chapter, titled
from symgui.gui.present.stage import PhotoCard, Portrait
from symgui.gui.present.style import button
from symgui.gui.present.subject import Subject
from symgui.gui.present.sun import Sun, circling, nudged
from symgui.gui.session.session import Session
from symgui.gui.timers import Later
from symgui.gui.widgets.controls import in_a_row
from symgui.gui.widgets.photo_view import Pointer
from symgui.gui.widgets.picture import Picture
from symgui.photo.photo import Photo
from symgui.render.lamps import even_light, lamp
from symgui.render.lighting import Light

_MOVING_HEIGHT, _STILL_HEIGHT = 520, 1600
"""The most pixels down the portrait while the light moves, and at rest. Saving relights the whole photo."""
_STILL_AFTER_MS = 200
_OPENING_LIGHT = np.array([0.8, 0.28, 0.53])


class _Crop:
    """The portrait at no more than `height` pixels. It is prepared at its first use, off the GUI thread."""

    def __init__(self, subject: Subject, height: int) -> None:
        self._subject, self._height = subject, height

    @cached_property
    def _relighting(self) -> Relighting:
        subject = self._subject
        left, top, right, bottom = map(int, subject.portrait.box)
        zoom = min(1.0, self._height / (bottom - top))
        pixels = cv2.resize(
            subject.photo.pixels[top:bottom, left:right], None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA
        )
        photo = Photo(pixels)
        camera = subject.parameters.camera.zoomed(zoom, (left, top), photo.size)
        parameters, is_skin = (
            replace(subject.parameters, camera=camera),
            subject.head.bare_skin(subject.result),
        )
        return Relighting(subject.model, photo, parameters, subject.albedo, is_skin)

    def under(self, light: Light) -> Portrait:
        box = self._subject.portrait.box
        return Portrait(Picture(self._relighting.under(light), box), box)


class _SunlitCard(PhotoCard):
    """A press anywhere takes the sun there."""

    sun: Sun

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.portrait:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self.sun.paint(painter, self.portrait.projection((self.width(), self.height())))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.sun.drag(Pointer(np.array([event.position().x(), event.position().y()]), 1.0, event.modifiers()))


class RelightChapter(Chapter):
    title = "Relight"
    tour_seconds = 10.0

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.direction: Array | None = None
        self._crops: tuple[_Crop, ...] = ()
        self._still = Later(self, lambda: self._relight(still=True), _STILL_AFTER_MS)
        self.original, self.relit = PhotoCard(), _SunlitCard()
        self.relit.setCursor(Qt.CursorShape.PointingHandCursor)
        self.relit.sun = Sun(self.relit, lambda: self.direction, self.move_light)
        self.stage.addStretch(1)
        self.stage.addLayout(titled(self.original, "As it was taken"), 6)
        self.stage.addLayout(titled(self.relit, "In a new light"), 10)

        self.shadowless = button("No shadows", "Light the face evenly", self._relight, switch=True)
        self.save = button(
            "Save this photo…", "Save the whole photo, at full size, in this light", self._save, "download"
        )
        self.column.addLayout(in_a_row(None, self.shadowless, self.save, None))
        self.tell("Move the light, after the photo was taken", "Drag the sun around the face.")

    @property
    def light(self) -> Light | None:
        if self.subject is None or self.direction is None:
            return None
        fitted = self.subject.parameters.light
        return even_light(fitted) if self.shadowless.isChecked() else lamp(fitted, self.direction)

    def open(self, subject: Subject) -> None:
        if subject is not self.subject:
            self._crops = _Crop(subject, _MOVING_HEIGHT), _Crop(subject, _STILL_HEIGHT)
            self.relit.show_portrait(subject.portrait)
        super().open(subject)
        self.original.show_portrait(subject.portrait)
        # From the side that the photo's own light is not on, so that the change is plain to see.
        self.move_light(_OPENING_LIGHT * (1 if subject.parameters.light.direction[0] < 0 else -1, 1, 1))

    def forget(self) -> None:
        super().forget()
        self._crops = ()
        for card in (self.original, self.relit):
            card.show_portrait(None)

    def nudge_light(self, angles: Array) -> None:
        if self.direction is not None:
            self.move_light(nudged(self.direction, angles))

    def perform(self, seconds: float) -> None:
        self.move_light(circling(2 * seconds / self.tour_seconds))

    def figures(self) -> str:
        if self.subject is None or (light := self.light) is None:
            return ""
        angles = (*self.subject.parameters.light.angles, *light.angles)
        return "Azimuth and elevation: fitted {:.0f}°, {:.0f}°; new {:.0f}°, {:.0f}°".format(*angles)

    def move_light(self, direction: Array) -> None:
        self.direction = direction
        self.shadowless.setChecked(False)
        self._relight()

    def _relight(self, still: bool = False) -> None:
        self._still.stop()
        if (light := self.light) is None:
            return
        subject, crop = self.subject, self._crops[still]

        def arrived(portrait: Portrait) -> None:
            if self.subject is subject:
                self.relit.show_portrait(portrait)
                if not still:
                    self._still.debounce()

        self.session.jobs.run("", lambda _: crop.under(light), arrived, key=self, patient=True)

    def _save(self) -> None:
        export_dialog(self.session, self, "relit", light=self.light)
