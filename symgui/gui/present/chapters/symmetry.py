"""What symmetry does to a side-lit face, under a wipe."""

from functools import partial
from typing import NamedTuple

import numpy as np

from symgui.errors import InputError
from symgui.gui.present.cast import Cast, sample_ref
from symgui.gui.present.chapter import Chapter
from symgui.gui.present.stage import PhotoCard
from symgui.gui.present.style import button, label
from symgui.gui.present.subject import Subject
from symgui.gui.present.wipe import Wipe
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import in_a_column, in_a_row
from symgui.io.samples import SIDE_LIT
from symgui.model_store.library import load_model
from symgui.model_store.store import SHADED
from symgui.presentation.looks import Bust, ClayToSkin
from symgui.presentation.symmetry_lessons import Lesson, in_the_fit, in_the_texture
from symgui.render.orbit import Orbit

_SIDE_LIGHT = 0.5
"""The sine of the angle from which a light counts as coming from the side."""


class _Trick(NamedTuple):
    name: str
    headline: str
    sides: tuple[str, str]
    method: str
    findings: dict[int, str]
    """By the lesson's verdict."""


_TRICKS = (
    _Trick(
        "Spot the shadow",
        "The rule: both sides of a face match, so a dark side is a shadow",
        ("Without the rule", "With the rule"),
        "This test head is made so that shadows can fool it.",
        {
            1: "Without the rule, it paints the shadow on the skin. Drag the line.",
            0: "On this photo, the rule makes little difference.",
            -1: "On this photo, the rule did not help.",
        },
    ),
    _Trick(
        "Borrow from the other side",
        "What a shadow hides, the other side shows",
        ("As in the photo", "Only the skin"),
        "The light is taken out. Then hidden skin is copied from the other side.",
        {
            1: "Here, both steps matter.",
            0: "Here, the first step does nearly all of it.",
            -1: "Here, the copying did not help.",
        },
    ),
)


class SymmetryChapter(Chapter):
    """It opens on the person's own photo only if that is lit from the side, or there is little to see."""

    title = "Why symmetry"
    tour_seconds = 16.0

    def __init__(self, session: Session, cast: Cast) -> None:
        super().__init__(session)
        self._cast, self._trick = cast, 0
        self.shown: Subject | None = None
        self._lessons: dict[Subject, dict[int, Lesson]] = {}
        self.photo = PhotoCard()
        for head in (self.add_head(), self.add_head()):
            head.home = Orbit(frontal=1.0)
        self.wipe = Wipe(*self.heads)
        self.use_sample = button(
            "Use a side-lit face", "A face that a computer drew, of nobody real", self._show, switch=True
        )
        self._credit = label(role="title", centred=True)
        choice = in_a_row(None, self.use_sample, None)
        photo = in_a_column(None, self.photo, self._credit, choice, spacing=4, grow=self.photo)
        self.stage.addLayout(photo, 5)
        self.stage.addWidget(self.wipe, 13)
        self.tricks = [
            button(trick.name, trick.headline, partial(self.show_trick, index), switch=True)
            for index, trick in enumerate(_TRICKS)
        ]
        self.column.addLayout(in_a_row(None, *self.tricks, None))
        cast.changed.connect(lambda: self._show() if self.shown is not self._source() else None)

    @property
    def lesson(self) -> Lesson | None:
        return self._lessons.get(self.shown, {}).get(self._trick) if self.shown else None

    def open(self, subject: Subject) -> None:
        super().open(subject)
        self.use_sample.setChecked(abs(float(subject.parameters.light.direction[0])) < _SIDE_LIGHT)
        self.use_sample.setVisible(subject.ref != sample_ref(SIDE_LIT))
        self.wipe.handle.move_to(0.5)
        self.show_trick(0)

    def forget(self) -> None:
        super().forget()
        self.session.jobs.cancel(self)
        self._cast.want("side-lit", [])
        self.shown, self._lessons = None, {}
        self.photo.show_portrait(None)

    def show_trick(self, index: int) -> None:
        self._trick = index
        for each, switch in enumerate(self.tricks):
            switch.setChecked(each == index)
        self._show()

    def step(self, stages: int) -> None:
        self.wipe.handle.move_to(self.wipe.handle.fraction + 0.05 * stages)

    def perform(self, seconds: float) -> None:
        self.wipe.handle.move_to(0.5 + 0.2 * np.sin(2 * np.pi * max(seconds - 2, 0) / 4.5))
        if (trick := int(seconds > self.tour_seconds / 2)) != self._trick:
            self.show_trick(trick)

    def figures(self) -> str:
        if (lesson := self.lesson) is None:
            return ""
        how = "The mirror merge" if self._trick else f"Eq. 8, with {SHADED}, after the paper's stage 3"
        return f"{how}: asymmetry {lesson.without.asymmetry:.1%} without, {lesson.with_it.asymmetry:.1%} with"

    def _source(self) -> Subject | None:
        if self.subject and self.use_sample.isChecked() and self.subject.ref != sample_ref(SIDE_LIT):
            return self._cast.get(sample_ref(SIDE_LIT))
        return self.subject

    def _show(self) -> None:
        if self.subject is None:
            return
        self._cast.want("side-lit", [sample_ref(SIDE_LIT)] if self.use_sample.isChecked() else [])
        self.shown, trick = self._source(), _TRICKS[self._trick]
        self.photo.show_portrait(self.shown.portrait if self.shown else None)
        drawn = self.shown is None or self.shown.ref == sample_ref(SIDE_LIT)
        self._credit.setText("A computer-made photo" if drawn else "The photo")
        # The skin without symmetry goes on the shaded side, which is where any difference lies.
        order = -1 if self.shown and self.shown.parameters.light.direction[0] < 0 else 1
        self.wipe.name_sides(*trick.sides[::order])
        if lesson := self.lesson:
            for head, skin in zip(self.heads, (lesson.without, lesson.with_it)[::order], strict=True):
                head.show_scene(skin.scene, skin.look)
            self.tell(trick.headline, f"{trick.method} {trick.findings[lesson.verdict]}")
            return
        for head in self.heads:
            head.show_look(self.subject.model, None, Bust(ClayToSkin(0.0)))
        self.tell(trick.headline, "Working it out…")
        if self.shown:
            self._work_out(self.shown, self._trick)

    def _work_out(self, subject: Subject, trick: int) -> None:
        def work(job: Job) -> Lesson:
            if trick:
                return in_the_texture(subject.head, subject.result)
            return in_the_fit(load_model(SHADED), subject.head, subject.result, job.should_stop)

        def arrived(lesson: Lesson) -> None:
            self._lessons.setdefault(subject, {})[trick] = lesson
            self._show()

        def failed(error: Exception) -> None:
            self.caption.setText("That did not work on this photo.")
            if not isinstance(error, InputError):
                self.session.report(error)

        self.session.jobs.run("", work, arrived, on_error=failed, key=self)
