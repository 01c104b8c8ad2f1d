"""Play with the face."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QStackedWidget, QVBoxLayout, QWidget

from symgui.arrays import Array
from symgui.gui.present.cast import Cast
from symgui.gui.present.chapter import Chapter
from symgui.gui.present.dial import Dial
from symgui.gui.present.partners import Partners
from symgui.gui.present.style import button, label
from symgui.gui.present.subject import Subject
from symgui.gui.present.sun import Sun, circling, nudged, parked
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import in_a_row
from symgui.presentation.edits import Play, gesture_amount, gesture_expressions
from symgui.presentation.figure import Figure
from symgui.presentation.story import eased

_GESTURES = {"smile": "Smile", "blink": "Blink", "open": "Open mouth"}
_COMPONENTS, _REACH = "ABCDEF", 3.0
"""A letter for each of the shape's first own axes, and their dials' reach in standard deviations."""
_STRONGEST_CARICATURE = 2.5
_ACT_SECONDS = 2.4
_LIGHT_SECONDS = 5.0


class PlayChapter(Chapter):
    title = "Play"
    tour_seconds = 18.0

    def __init__(self, session: Session, cast: Cast) -> None:
        super().__init__(session)
        self.play = Play()
        self.figure: Figure | None = None
        self.head = self.add_head()
        self.sun = Sun(self.head, self._light_direction, self.move_light)
        self.head.set_tool(self.sun)
        self.head.steered.connect(self._show_pose)
        self.stage.addWidget(self.head)
        self.partners = Partners(session, cast)
        self._partner: Subject | None = None
        self.partners.changed.connect(self._show_partner)

        self.frontal = button(
            "Face the camera", "Turn the head to look straight out", self._face_camera, switch=True
        )
        self.shadowless = button("No shadows", "Light the face evenly", self._switch_shadows, switch=True)
        self.gestures = {
            gesture: Dial(name, (), (0, 1), partial(self._set_item, "gestures", gesture))
            for gesture, name in _GESTURES.items()
        }
        self.likeness = Dial("Features", ("Softer", "As it is", "Stronger"), (0, 2), self._set_likeness)
        self.morph = Dial("Mix", ("This face", "The other face"), (0, 1), partial(self._set, "morph"))
        self.components = [
            Dial(f"Shape {letter}", (), (-_REACH, _REACH), partial(self._set_item, "shape", index))
            for index, letter in enumerate(_COMPONENTS)
        ]
        self.more = button("More dials", "Other ways to change the shape", self._turn_page, switch=True)
        self.reset_button = button("Reset", "Undo it all (R)", self.reset, "restore")
        self.pages = QStackedWidget()
        self._lay_out()
        self.tell("Play with the face", "Drag the sun to move the light, or the head to turn it.")

    @property
    def creation(self) -> Figure | None:
        """What has been made of the subject. None if nothing has been changed."""
        return None if self.play.changes_nothing else self.figure

    def open(self, subject: Subject) -> None:
        """What was made stays until it is reset, or somebody else comes."""
        is_new = subject is not self.subject
        super().open(subject)
        self.partners.offer()
        self._show_pose()
        if is_new:
            self.reset()

    def reset(self) -> None:
        if self.subject is None:
            return
        super().open(self.subject)
        self.play = Play()
        model, parameters = self.subject.model, self.subject.parameters
        for gesture, dial in self.gestures.items():
            dial.setVisible(bool(gesture_expressions(model, gesture)))
            dial.rest_at(gesture_amount(model, parameters, gesture))
        for index, dial in enumerate(self.components):
            dial.setVisible(index < model.shape.count)
            dial.rest_at(0)
        self._titles["Pull a face"].setVisible(not all(dial.isHidden() for dial in self.gestures.values()))
        self.likeness.rest_at(1)
        self.morph.rest_at(0)
        self._show_pose()
        self._show()

    def forget(self) -> None:
        super().forget()
        self.play, self.figure = Play(), None
        self.more.setChecked(False)
        self._turn_page()
        self.partners.forget()

    def nudge_light(self, angles: Array) -> None:
        if (direction := self._light_direction()) is not None:
            self.move_light(nudged(direction, angles))

    def perform(self, seconds: float) -> None:
        if seconds < _LIGHT_SECONDS:
            self.move_light(circling(seconds / _LIGHT_SECONDS))
            return
        acts = [(dial, 1.0) for dial in self.gestures.values() if not dial.isHidden()][:2]
        acts += [(self.likeness, 0.0), (self.likeness, 2.0)] + [(self.morph, 1.0)] * (
            self._partner is not None
        )
        act, share = divmod((seconds - _LIGHT_SECONDS) / _ACT_SECONDS, 1)
        for index, (dial, extreme) in enumerate(acts):
            if index == act:
                dial.lean_towards(extreme, eased(2.4 * min(share, 1 - share)))
            elif index == act - 1:
                dial.lean_towards(extreme, 0)

    def figures(self) -> str:
        if self.subject is None:
            return ""
        azimuth, elevation = self.play.lit(self.subject.parameters.light).angles
        nudges = "".join(f"; shape {index + 1}: {value:+.1f} sd" for index, value in self.play.shape.items())
        return (
            f"Light at {azimuth:.0f}°, {elevation:.0f}°; own features times {self.play.likeness:.2f}{nudges}"
        )

    def _lay_out(self) -> None:
        main, more, card = QVBoxLayout(), QVBoxLayout(), QVBoxLayout()
        main.addLayout(in_a_row(self.frontal, self.shadowless))
        groups: dict[str, list[QWidget]] = {
            "Pull a face": list(self.gestures.values()),
            "Features": [self.likeness],
            "Mix two faces": [self.partners, self.morph],
        }
        self._titles = {title: label(title, "title") for title in groups}
        for title, widgets in groups.items():
            main.addStretch(1)
            for widget in (self._titles[title], *widgets):
                main.addWidget(widget)
        more.addWidget(label("Each dial changes the shape in its own way", "aside", centred=True))
        for dial in self.components:
            more.addStretch(1)
            more.addWidget(dial)
        for layout in (main, more):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.addStretch(1)
            page = QWidget()
            page.setLayout(layout)
            self.pages.addWidget(page)
        card.addWidget(self.pages, 1)
        card.addLayout(in_a_row(self.more, self.reset_button))
        self.add_card(card)

    def _turn_page(self) -> None:
        self.pages.setCurrentIndex(int(self.more.isChecked()))

    def _set(self, name: str, value: Any) -> None:
        self.play = replace(self.play, **{name: value})
        self._show()

    def _set_item(self, name: str, key: Any, value: float) -> None:
        self._set(name, {**getattr(self.play, name), key: value})

    def _set_likeness(self, place: float) -> None:
        self._set("likeness", float(np.interp(place, (0, 1, 2), (0, 1, _STRONGEST_CARICATURE))))

    def _switch_shadows(self) -> None:
        self._set("shadowless", self.shadowless.isChecked())

    def move_light(self, direction: Array) -> None:
        self.play = replace(self.play, shadowless=False)
        self._set("light", direction)

    def _light_direction(self) -> Array | None:
        if self.subject is None:
            return None
        return parked(self.subject.parameters.light.direction) if self.play.light is None else self.play.light

    def _face_camera(self) -> None:
        self.head.glide_to(replace(self.head.home, frontal=float(self.frontal.isChecked())))

    def _show_pose(self) -> None:
        self.frontal.setChecked(False)

    def _show_partner(self) -> None:
        earlier, self._partner = self._partner, self.partners.partner
        self.morph.setEnabled(self._partner is not None)
        if self._partner is not earlier:
            self._show()

    def _show(self) -> None:
        if self.subject:
            model, other = self.subject.model, self._partner.figure if self._partner else None
            self.shadowless.setChecked(self.play.shadowless)
            self.figure = self.play.figure(model, self.subject.figure, other)
            self.head.show_figure(model, self.figure)
