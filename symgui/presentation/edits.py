"""Playful changes to a fitted face: light, expression, caricature and morph."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.model.morphable import REGIONS, MorphableModel, once_per_model
from symgui.presentation.figure import Figure
from symgui.presentation.likeness import own_axes, own_part
from symgui.render.lamps import even_light, in_white_light, lamp
from symgui.render.lighting import Light
from symgui.render.parameters import Parameters

_GESTURES = {
    "smile": (("smile",), ("mouthSmileLeft", "mouthSmileRight"), ("happiness",)),
    "blink": (("blink",), ("eyeBlinkLeft", "eyeBlinkRight")),
    "open": (("jaw_open",), ("jawOpen",), ("surprise",)),
}
"""The expressions that make each gesture, in the spellings of different models."""
_FULL_GESTURE = {"smile": 1.0, "blink": 1.0, "open": 0.55}


def gesture_expressions(model: MorphableModel, gesture: str) -> list[int]:
    """The indices of the model's expressions that make `gesture`; none if it cannot."""
    known = model.expressions.names
    names = next((names for names in _GESTURES[gesture] if set(names) <= set(known)), ())
    return [known.index(name) for name in names]


def gesture_amount(model: MorphableModel, parameters: Parameters, gesture: str) -> float:
    """From 0 to 1: how far the face makes `gesture` already."""
    indices = gesture_expressions(model, gesture)
    amount = parameters.expression[indices].mean() / _FULL_GESTURE[gesture] if indices else 0
    if gesture == "smile" and "grin" in model.expressions.names:
        amount += parameters.expression[model.expressions.names.index("grin")]
    return float(np.clip(amount, 0, 1))


def with_lids_lowered(model: MorphableModel, expression: Array, share: float) -> Array:
    """With as much blink added as shuts `share` of the opening that `expression` leaves."""
    if not (blink := gesture_expressions(model, "blink")):
        return expression
    lowering = _lid_lowering(model)
    lowered = expression.copy()
    lowered[blink] += share * max(1 - lowering @ expression / lowering[blink].sum(), 0)
    return lowered


@once_per_model
def _lid_lowering(model: MorphableModel) -> Array:
    """(E,) millimetres by which each expression narrows the eyes."""
    lids = model.anchor_points(
        [f"{side}_eye_{lid}_inner" for lid in ("top", "bottom") for side in ("left", "right")]
    )
    return np.array([-1, -1, 1, 1]) / 2 @ lids.of(model.expressions.basis[:, 1])


@once_per_model
def _mouth_expressions(model: MorphableModel) -> Array:
    """(E,) bool: those that move the mouth more than the eyes."""
    movement = np.linalg.norm(model.expressions.basis, axis=1).T @ model.regions / model.regions.sum(axis=0)
    return movement[:, REGIONS.index("mouth")] > movement[:, REGIONS.index("eyes")]


@dataclass(frozen=True, eq=False)
class Play:
    """The default changes nothing."""

    light: Array | None = None
    """Towards a lamp that replaces the fitted light, in the view frame."""
    shadowless: bool = False
    gestures: dict[str, float] = field(default_factory=dict)
    """From 0 to 1, in place of the fitted amounts."""
    likeness: float = 1.0
    """Times `own_part` of the shape: 1 is this face, less a softer one, and more a caricature."""
    morph: float = 0.0
    """From this person at 0 to the other at 1."""
    shape: dict[int, float] = field(default_factory=dict)
    """Standard deviations added along single ones of `own_axes`."""

    @property
    def changes_nothing(self) -> bool:
        dials = (self.shadowless, self.gestures, self.likeness != 1, self.morph, *self.shape.values())
        return self.light is None and not any(dials)

    def figure(self, model: MorphableModel, own: Figure, other: Figure | None = None) -> Figure:
        if other is None or not self.morph:
            return replace(own, parameters=in_white_light(self.apply(model, own.parameters)))
        skin = cv2.addWeighted(own.texture, 1 - self.morph, other.texture, self.morph, 0)
        person = self.person(own.parameters, other.parameters)
        hair = own.hair.towards(other.hair, self.morph) if own.hair and other.hair else own.hair
        return Figure(in_white_light(self.apply(model, person)), skin, hair)

    def lit(self, fitted: Light) -> Light:
        if self.shadowless:
            return even_light(fitted)
        return fitted if self.light is None else lamp(fitted, self.light)

    def person(self, fitted: Parameters, other: Parameters) -> Parameters:
        """The morph alone."""

        def mixed(first: Array, second: Array) -> Array:
            return first + self.morph * (second - first)

        kinds = ("shape", "region_shape", "albedo", "region_albedo")
        sets = {kind: mixed(getattr(fitted.identity, kind), getattr(other.identity, kind)) for kind in kinds}
        return replace(
            fitted,
            identity=replace(fitted.identity, **sets),
            expression=mixed(fitted.expression, other.expression),
        )

    def apply(self, model: MorphableModel, person: Parameters) -> Parameters:
        """All but the morph. What is left alone stays the same object, so that a `Scene` can reuse it."""
        identity, expression = person.identity, person.expression
        if self.likeness != 1 or self.shape:
            change = (self.likeness - 1) * identity.shape
            for axis, amount in self.shape.items():
                change = change + amount * own_axes(model)[:, axis]
            identity = replace(identity, shape=identity.shape + own_part(model, change))
        if self.gestures:
            expression = expression.copy()
            # A real smile is fitted as many movements of the mouth, and all of them fade with it.
            fitted = gesture_amount(model, person, "smile")
            if (smile := self.gestures.get("smile", fitted)) < fitted:
                expression[_mouth_expressions(model)] *= smile / fitted
            else:
                expression[gesture_expressions(model, "smile")] += smile - fitted
            for gesture in self.gestures.keys() - {"smile"}:
                expression[gesture_expressions(model, gesture)] = (
                    self.gestures[gesture] * _FULL_GESTURE[gesture]
                )
        return replace(person, identity=identity, expression=expression, light=self.lit(person.light))
