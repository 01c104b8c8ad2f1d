"""Play with the face."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QStackedWidget, QVBoxLayout, QWidget

from symgui.arrays import Array
from symgui.gui.present.chapter import Chapter
from symgui.gui.present.dial import Dial
from symgui.gui.present.partner import Partner
from symgui.gui.present.style import button, label
from symgui.gui.present.subject import Subject
from symgui.gui.present.sun import Sun, circling, nudged, parked
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import in_a_row
from symgui.presentation.edits import Play, gesture_amount, gesture_expressions
from symgui.presentation.looks import Bust, InTheRoom
from symgui.presentation.story import eased
from symgui.render.lamps import in_white_light
from symgui.render.scene import Scene

_GESTURES = {"smile": "Smile", "blink": "Blink", "open": "Open mouth"}
_COMPONENTS = {"shape": ("Shape", "ABCD", 3.0), "albedo": ("Skin", "ABC", 1.5)}
"""A name, a letter for each dial, and the dials' reach in standard deviations."""
_ACT_SECONDS = 2.4
_LIGHT_SECONDS = 5.0


class PlayChapter(Chapter):
    title = "Play"
    tour_seconds = 18.0

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.play = Play()
        self._person: Scene | None = None
        self.head = self.add_head()
        self.sun = Sun(self.head, self._light_direction, self.move_light)
        self.head.set_tool(self.sun)
        self.head.steered.connect(self._show_pose)
        self.stage.addWidget(self.head)
        self.partner = Partner(session, self)
        self.partner.changed.connect(self._show_partner)

        self.frontal = button(
            "Face the camera", "Turn the head to look straight out", self._face_camera, switch=True
        )
        self.shadowless = button("No shadows", "Light the face evenly", self._switch_shadows, switch=True)
        self.gestures = {
            gesture: Dial(name, (), (0, 1), partial(self._set_item, "gestures", gesture))
            for gesture, name in _GESTURES.items()
        }
        self.likeness = Dial(
            "Likeness", ("Average", "This face", "Caricature"), (0, 2), partial(self._set, "likeness")
        )
        self.morph = Dial("Morph", ("This face", "The other face"), (0, 1), partial(self._set, "morph"))
        self.choose = button("Choose the other face", "Choose whom to morph into", self._offer_partners)
        self.components = {
            (kind, index): Dial(f"{name} {letter}", (), (-reach, reach), partial(self._set_item, kind, index))
            for kind, (name, letters, reach) in _COMPONENTS.items()
            for index, letter in enumerate(letters)
        }
        self.more = button("More dials", "The main ways in which faces differ", self._turn_page, switch=True)
        self.reset_button = button("Reset", "Undo it all (R)", self.reset, "restore")
        self.pages = QStackedWidget()
        self._lay_out()
        self.tell("Play with the face", "Drag the sun to move the light, or the head to turn it.")

    def open(self, subject: Subject) -> None:
        super().open(subject)
        self.play = Play()
        model, parameters = subject.model, subject.parameters
        for gesture, dial in self.gestures.items():
            dial.setVisible(bool(gesture_expressions(model, gesture)))
            dial.rest_at(gesture_amount(model, parameters, gesture))
        for (kind, index), dial in self.components.items():
            dial.setVisible(index < getattr(model, kind).count)
            dial.rest_at(0)
        self._titles["Expression"].setVisible(not all(dial.isHidden() for dial in self.gestures.values()))
        self.likeness.rest_at(1)
        self.morph.rest_at(0)
        self._show_pose()
        candidates, person = self.partner.candidates(), self.partner.person
        if person is None or person.place not in self.partner.offers():
            self.partner.choose(candidates[0] if candidates else None, quietly=True)
        self._show()

    def forget(self) -> None:
        super().forget()
        self._person = None
        self.more.setChecked(False)
        self._turn_page()
        self.partner.choose(None)

    def nudge_light(self, angles: Array) -> None:
        if (direction := self._light_direction()) is not None:
            self.move_light(nudged(direction, angles))

    def perform(self, seconds: float) -> None:
        if seconds < _LIGHT_SECONDS:
            self.move_light(circling(seconds / _LIGHT_SECONDS))
            return
        acts = [(dial, 1.0) for dial in self.gestures.values() if not dial.isHidden()][:2]
        acts += [(self.likeness, 0.0), (self.likeness, 2.0)] + [(self.morph, 1.0)] * (
            self.partner.person is not None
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
        nudges = "".join(
            f"; {kind} {index + 1}: {value:+.1f} sd"
            for kind in _COMPONENTS
            for index, value in getattr(self.play, kind).items()
            if value
        )
        return (
            f"Light at {azimuth:.0f}°, {elevation:.0f}°; coefficients times {self.play.likeness:.2f}{nudges}"
        )

    def _lay_out(self) -> None:
        main, more, card = QVBoxLayout(), QVBoxLayout(), QVBoxLayout()
        main.addLayout(in_a_row(self.frontal, self.shadowless))
        groups: dict[str, list[QWidget]] = {
            "Expression": list(self.gestures.values()),
            "Likeness": [self.likeness],
            "Morph": [self.morph, self.choose],
        }
        self._titles = {title: label(title, "title") for title in groups}
        for title, widgets in groups.items():
            main.addStretch(1)
            for widget in (self._titles[title], *widgets):
                main.addWidget(widget)
        more.addWidget(
            label("The main ways in which faces differ, as the model learnt them", "aside", centred=True)
        )
        for dial in self.components.values():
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

    def _offer_partners(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for place, name in self.partner.offers().items():
            menu.addAction(name.replace("&", "&&"), partial(self.partner.choose, place))
        menu.popup(self.choose.mapToGlobal(self.choose.rect().bottomLeft()))

    def _show_partner(self) -> None:
        self.morph.setEnabled(self.partner.person is not None)
        self._show()

    def _show(self) -> None:
        if self.subject is None:
            return
        subject, play, other = self.subject, self.play, self.partner.person
        self.shadowless.setChecked(play.shadowless)
        person = play.person(subject.staged, other.parameters if other else None)
        self._person = Scene(subject.model, person, like=self._person)
        look = InTheRoom(
            subject.texture,
            own=float(np.clip(play.likeness, 0, 1)),
            other=other.texture if other else None,
            blend=play.morph,
            fitted=self._person if play.alters_skin else None,
        )
        hair = subject.hair
        if hair and other and other.hair:
            hair = hair.towards(other.hair, play.morph)
        self.head.show_look(
            subject.model, in_white_light(play.apply(subject.model, person)), Bust(look), hair
        )
