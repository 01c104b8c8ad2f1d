"""The five stages, replayed."""

from bisect import bisect_right
from functools import partial

from PySide6.QtCore import QSignalBlocker

from symgui.gui import theme
from symgui.gui.present.chapter import Chapter
from symgui.gui.present.stage import HeadOnPhoto
from symgui.gui.present.style import button, slider
from symgui.gui.present.subject import Subject
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import in_a_row
from symgui.presentation.looks import Bust, ClayToSkin, Mask
from symgui.presentation.story import Story
from symgui.render.orbit import Orbit
from symgui.render.scene import Scene

_TICKS = 1000
_SIDE_VIEW_DEGREES = 28
_PACE = 0.8
"""Slower than the exported animation, to leave time to read the captions aloud."""
_JUST_BEFORE = 1e-3


class StoryChapter(Chapter):
    title = "How it works"
    tour_seconds = 21.0

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.story: Story | None = None
        self.seconds = 0.0
        self._stop_at: float | None = None
        self.on_photo, self.head = HeadOnPhoto(), self.add_head()
        self.stage.addWidget(self.on_photo, 1)
        self.stage.addWidget(self.head, 1)

        self.play = button("", "Play or pause (Space)", self.play_or_pause, "pause", "main")
        self.back = button("", "Back a stage (comma)", partial(self.step, -1), "skip-previous", "icon")
        self.forward = button("", "On a stage (full stop)", partial(self.step, 1), "skip-next", "icon")
        self.slider = slider("Place in the story", _TICKS, self._scrub)
        controls = in_a_row(None, self.back, self.play, self.forward, self.slider, None)
        controls.setStretchFactor(self.slider, 2)
        self.column.addLayout(controls)

    @property
    def playing(self) -> bool:
        return self._stop_at is not None

    def open(self, subject: Subject) -> None:
        if subject is not self.subject:
            self.story = Story(subject.result)
        lit_side = 1 if subject.parameters.light.direction[0] < 0 else -1
        self.head.home = Orbit(yaw=_SIDE_VIEW_DEGREES * lit_side, frontal=1.0)
        super().open(subject)
        face = Scene(subject.model, subject.parameters).pixels[subject.model.face_mask]
        self.on_photo.portrait = subject.portrait.with_room_for(face)
        self._seek(0.0)
        self._play_to(self._ends()[-1])

    def forget(self) -> None:
        super().forget()
        self.on_photo.clear()
        self.story = self._stop_at = None

    def advance(self, seconds: float) -> None:
        if self._stop_at is not None:
            self._seek(min(self.seconds + _PACE * seconds, self._stop_at))
            if self.seconds == self._stop_at:
                self._play_to(None)

    def play_or_pause(self) -> None:
        if not self.playing and self.seconds >= self._ends()[-1]:
            self._seek(0.0)
        self._play_to(None if self.playing else self._ends()[-1])

    def step(self, stages: int) -> None:
        """Forwards it plays one stage and waits; backwards it jumps to how the stage before ended."""
        ends = self._ends()
        if stages > 0:
            stage = min(bisect_right(ends, self.seconds), len(ends) - 1)
            if self._stop_at == ends[stage] and stage + 1 < len(ends):
                self._seek(ends[stage])
                stage += 1
            self._play_to(ends[stage])
        else:
            self._seek(max((end for end in ends if end < self.seconds), default=0.0))
            self._play_to(None)

    def figures(self) -> str:
        if not (self.subject and self.story and self.subject.result.stages):
            return ""
        index = max(bisect_right(self.story.starts, self.seconds) - 1, 0)
        stage = self.subject.result.stages[index]
        return (
            f"Stage {index + 1}, {stage.name}: {stage.iterations} iterations in {1000 * stage.seconds:.0f} ms"
        )

    def _ends(self) -> list[float]:
        """The last moment of each stage."""
        story = self.story
        return [start - _JUST_BEFORE for start in (*story.starts[1:], story.duration)] if story else [0.0]

    def _play_to(self, seconds: float | None) -> None:
        self._stop_at = seconds
        self.play.setIcon(theme.icon("pause" if self.playing else "play", "on_accent"))

    def _scrub(self, tick: int) -> None:
        self._play_to(None)
        self._seek(self._ends()[-1] * tick / _TICKS)

    def _seek(self, seconds: float) -> None:
        if self.story is None or self.subject is None:
            return
        self.seconds, moment = seconds, self.story.at(seconds)
        look = ClayToSkin(moment.skin)
        self.on_photo.show_look(self.subject.model, moment.parameters, Mask(look))
        self.head.show_scene(self.on_photo.scene, Bust(look))
        self.tell(moment.title, moment.caption)
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(_TICKS * seconds / self._ends()[-1]))
