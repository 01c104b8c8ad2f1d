"""The same photo fitted with and without symmetry, under a wipe."""

from dataclasses import dataclass

import numpy as np

from symgui.analysis.head import FittedView, Head
from symgui.appearance.texture import recover_texture
from symgui.arrays import Array
from symgui.evaluation.trials import fit_each
from symgui.fitting.recipe_edits import symmetry_pair
from symgui.fitting.request import FitRequest
from symgui.fitting.result import FitResult
from symgui.gui.present.chapter import Chapter, titled
from symgui.gui.present.stage import PhotoCard
from symgui.gui.present.subject import Subject
from symgui.gui.present.wipe import Wipe
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.model.morphable import MorphableModel
from symgui.model.pairs import Pairs, albedo_asymmetry
from symgui.presentation.looks import BareSkin, Bust, ClayToSkin
from symgui.render.orbit import Orbit

_CLEAR_GAIN = 0.01
"""The fall in the skin's asymmetry that an audience can see."""
_SIDE_LIGHT = 0.5
"""The sine of the angle from which a light counts as coming from the side."""
_HEADLINE = "A face is alike on both sides. Its light is not."


@dataclass(frozen=True, eq=False)
class Skin:
    result: FitResult
    texture: Array
    asymmetry: float

    @classmethod
    def of(cls, model: MorphableModel, result: FitResult, texture: Array) -> "Skin":
        places = np.zeros((model.vertex_count, 2), np.float32)
        places[model.triangles] = model.uvs
        x, y = (np.abs(places - (0, 1)) * (np.array(texture.shape[1::-1]) - 1)).round().astype(int).T
        return cls(result, texture, albedo_asymmetry(model, texture[y, x] / 255))


@dataclass(frozen=True)
class Asymmetries:
    """Symmetry acts twice: as a term in the fit, and when the skin borrows from its mirror side."""

    without: float
    in_fit_only: float
    with_both: float

    @property
    def finding(self) -> str:
        gain = self.without - self.with_both
        if gain < -_CLEAR_GAIN:
            return "On this photo symmetry did not help."
        if gain <= _CLEAR_GAIN:
            return "On this photo it makes little difference."
        if self.without - self.in_fit_only > gain / 2:
            return "With symmetry the sides agree better, mostly because the fit expects it."
        return "With symmetry the sides agree better, mostly as each borrows skin from the other."

    def __str__(self) -> str:
        return (
            f"Asymmetry of the skin: {self.without:.1%} without, {self.in_fit_only:.1%} with symmetry in the "
            f"fit alone, {self.with_both:.1%} with borrowed skin too"
        )


class SymmetryChapter(Chapter):
    title = "Why symmetry"
    tour_seconds = 11.0

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.skins: tuple[Skin, ...] = ()
        """Without symmetry, and with it."""
        self._asymmetries: Asymmetries | None = None
        self.photo = PhotoCard()
        for head in (self.add_head(), self.add_head()):
            head.home = Orbit(frontal=1.0)
        self.wipe = Wipe(*self.heads)
        self.stage.addStretch(1)
        self.stage.addLayout(titled(self.photo, "The photo"), 5)
        self.stage.addLayout(titled(self.wipe, "The skin, with the light taken away"), 12)

    @property
    def _order(self) -> int:
        """The fit without symmetry goes on the shaded side, which is where any difference lies."""
        return -1 if self.subject and self.subject.parameters.light.direction[0] < 0 else 1

    def open(self, subject: Subject) -> None:
        known = subject is self.subject and self.skins
        super().open(subject)
        self.wipe.handle.move_to(0.5)
        if known:
            return
        self.photo.show_portrait(subject.portrait)
        self.wipe.name_sides(*("Without", "With")[:: self._order])
        for head in self.heads:
            head.show_look(subject.model, subject.parameters, Bust(ClayToSkin(0.0)))
        self.tell(
            _HEADLINE, f"Fitting the photo{'s' * bool(subject.views)} again, this time without symmetry…"
        )
        self.session.jobs.run("", lambda job: _three_skins(subject, job), self._show, key="why symmetry")

    def forget(self) -> None:
        super().forget()
        self.session.jobs.cancel("why symmetry")
        self.skins, self._asymmetries = (), None
        self.photo.show_portrait(None)

    def step(self, stages: int) -> None:
        self.wipe.handle.move_to(self.wipe.handle.fraction + 0.05 * stages)

    def perform(self, seconds: float) -> None:
        self.wipe.handle.move_to(0.5 + 0.25 * np.sin(2 * np.pi * max(seconds - 2, 0) / 4.5))

    def figures(self) -> str:
        return str(self._asymmetries or "")

    def _show(self, skins: tuple[Skin, Skin, Skin]) -> None:
        if self.subject is None:
            return
        without, _, with_both = skins
        self.skins, self._asymmetries = (without, with_both), Asymmetries(*(skin.asymmetry for skin in skins))
        for head, skin in zip(self.heads, self.skins[:: self._order], strict=True):
            head.show_look(self.subject.model, skin.result.parameters, Bust(BareSkin(skin.texture)))
        side_lit = abs(self.subject.parameters.light.direction[0]) > _SIDE_LIGHT
        advice = "Drag the line to compare." if side_lit else "Side light tests it harder."
        self.tell(_HEADLINE, f"{self._asymmetries.finding} {advice}")


def _three_skins(subject: Subject, job: Job) -> tuple[Skin, Skin, Skin]:
    """With no symmetry at all, with its term in the fit, and with the mirror side in the texture too."""
    model, result = subject.model, subject.result
    views = subject.views or [FittedView(subject.photo, result)]
    results = [view.result for view in views]
    edited = any(each.has_edited_start for each in results)
    requests = [
        FitRequest(model, view.photo, view.result.inputs, restart=view.result.restart if edited else None)
        for view in views
    ]
    # With some of a joint fit's photos missing, both are fitted afresh, to compare like with like.
    known = result.recipe if result.view_count == len(views) else None
    with_it, without = (
        results if recipe == known else next(fit_each(requests, [recipe], job.should_stop))
        for recipe in symmetry_pair(result.recipe)
    )

    def skin(fitted: list[FitResult], pairs: Pairs) -> Skin:
        head = Head(model, list(map(FittedView, (view.photo for view in views), fitted)))
        texture = recover_texture(model, [view._replace(pairs=pairs) for view in head.views])
        return Skin.of(model, fitted[results.index(result)], texture)

    return skin(without, Pairs()), skin(with_it, Pairs()), skin(with_it, result.inputs.pairs)
