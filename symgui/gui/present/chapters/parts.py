"""The photo taken apart into shape, skin and light."""

from PySide6.QtGui import QResizeEvent

from symgui.gui.present.chapter import Chapter, titled
from symgui.gui.present.stage import PhotoCard
from symgui.gui.present.subject import Subject
from symgui.gui.session.session import Session
from symgui.gui.view3d.light_arrow import paint_light_arrow
from symgui.presentation.looks import BareSkin, Bust, ClayToSkin, light_on_grey


class PartsChapter(Chapter):
    title = "Taken apart"
    tour_seconds = 8.0

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.photo = PhotoCard()
        self.shape, self.skin, self.light = self.add_head(), self.add_head(), self.add_head()
        self.light.overlays.append(
            lambda painter, _: paint_light_arrow(painter, self.light.frame) if self.light.frame else None
        )
        for picture, title, aside in (
            (self.photo, "The photo", "all three, mixed"),
            (self.shape, "Shape", "with no colour"),
            (self.skin, "Skin", "with no shadows"),
            (self.light, "Light", "on plain grey"),
        ):
            self.stage.addLayout(titled(picture, title, aside), 1)
        self.tell(
            "Every photo is three things at once", "Once they are apart, each can be changed by itself."
        )

    def open(self, subject: Subject) -> None:
        super().open(subject)
        self.photo.show_portrait(subject.portrait)
        self.shape.show_look(subject.model, subject.parameters, Bust(ClayToSkin(0.0)))
        self.skin.show_scene(self.shape.scene, Bust(BareSkin(subject.texture)))
        self.light.show_scene(self.shape.scene, Bust(light_on_grey))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Keeps each title close under its picture."""
        for picture in (self.photo, *self.heads):
            picture.setMaximumHeight(round(0.3 * self.width()))

    def forget(self) -> None:
        super().forget()
        self.photo.show_portrait(None)

    def perform(self, seconds: float) -> None:
        if seconds > 2 and not self.shape.swaying:
            self.play_or_pause()

    def figures(self) -> str:
        if self.subject is None:
            return ""
        model, (azimuth, elevation) = self.subject.model, self.subject.parameters.light.angles
        return (
            f"{model.shape.count} shape and {model.albedo.count} albedo coefficients; "
            f"light at azimuth {azimuth:.0f}°, elevation {elevation:.0f}°"
        )
