"""A fit retold at a watchable pace: smooth motion through its accepted steps, and a caption a stage."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from symgui.arrays import Array
from symgui.fitting.recipe import Stage
from symgui.fitting.result import FitResult
from symgui.render.parameters import BLOCKS, Parameters

_MOVING_SECONDS = 2.4
_RESTING_SECONDS = 0.8
_ANGLES = ("rotation", "light_direction")


@dataclass(frozen=True, eq=False)
class Moment:
    parameters: Parameters
    stage: int
    """Counted from 0."""
    title: str
    caption: str
    skin: float
    """From 0, plain clay while the fit has not yet looked at colours, to 1, the model's own lit skin."""


class Story:
    def __init__(self, result: FitResult) -> None:
        stages = result.recipe.stages[: max(len(result.stages), 1)]
        self._words = [_words(stage) for stage in stages]
        self._first_in_colour = next(
            (index for index, stage in enumerate(stages) if "pixels" in stage.active_weights), len(stages)
        )
        ends = [summary.parameters for summary in result.stages] or [result.parameters]
        self._routes = []
        for index, (start, end) in enumerate(zip([_opening(result), *ends], ends, strict=False)):
            steps = [step.parameters for step in result.history if step.stage == index and step.accepted]
            self._routes.append(_Route([start, *steps, end]))
        self.starts = tuple(index * (_MOVING_SECONDS + _RESTING_SECONDS) for index in range(len(stages)))
        """When each stage begins, in seconds."""
        self.duration = self.starts[-1] + _MOVING_SECONDS + _RESTING_SECONDS

    def at(self, seconds: float) -> Moment:
        """Before the start it is the opening; after the end, the fit's own result."""
        stage = max(int(np.searchsorted(self.starts, seconds, side="right")) - 1, 0)
        fraction = (seconds - self.starts[stage]) / _MOVING_SECONDS
        skin = eased(2 * fraction) if stage == self._first_in_colour else float(stage > self._first_in_colour)
        return Moment(self._routes[stage].at(eased(fraction)), stage, *self._words[stage], skin)


def eased(fraction: float) -> float:
    """From 0 to 1, starting and ending at rest."""
    fraction = min(max(fraction, 0.0), 1.0)
    return fraction * fraction * (3 - 2 * fraction)


def blend(first: Parameters, second: Parameters, fraction: float) -> Parameters:
    """`fraction` of the way from `first` to `second`. What cannot be blended is `second`'s."""
    if fraction == 1:
        return second
    mixed = second.with_blocks(
        {name: first.block(name) + fraction * _change(first, second, name) for name in BLOCKS}
    )
    old, new = first.identity, second.identity
    identity = replace(
        mixed.identity,
        region_shape=old.region_shape + fraction * (new.region_shape - old.region_shape),
        region_albedo=old.region_albedo + fraction * (new.region_albedo - old.region_albedo),
    )
    return replace(mixed, identity=identity)


def _change(first: Parameters, second: Parameters, block: str) -> Array:
    change = second.block(block) - first.block(block)
    return (change + 180) % 360 - 180 if block in _ANGLES else change


class _Route:
    """A stage's states, paced by how much changes. By count, the first step would be all that is seen."""

    def __init__(self, states: list[Parameters]) -> None:
        self._states = states
        changes = np.array([_sizes_of_change(*pair) for pair in pairwise(states)])
        # Each block's whole path counts the same, since their units cannot be compared.
        lengths = (changes / np.maximum(changes.sum(axis=0), 1e-9)).sum(axis=1) + 1e-9
        self._marks = np.concatenate([[0], np.cumsum(lengths) / lengths.sum()])

    def at(self, fraction: float) -> Parameters:
        if fraction >= 1:
            return self._states[-1]
        place = float(np.interp(fraction, self._marks, np.arange(len(self._marks))))
        index = min(int(place), len(self._states) - 2)
        return blend(self._states[index], self._states[index + 1], place - index)


def _sizes_of_change(first: Parameters, second: Parameters) -> list[float]:
    regional = second.identity.coefficients() - first.identity.coefficients()
    return [
        float(np.linalg.norm(change))
        for change in (regional, *(_change(first, second, name) for name in BLOCKS))
    ]


def _opening(result: FitResult) -> Parameters:
    """The fit starts from a direct guess at the pose. The story starts before that, from an upright head."""
    start = result.history[0].parameters if result.history else result.parameters
    camera = start.camera
    return replace(start, camera=replace(camera, angles=np.zeros(3), scale=0.7 * camera.scale))


def _words(stage: Stage) -> tuple[str, str]:
    """A title and a caption from what the stage does, so that they hold for any recipe."""
    terms = stage.active_weights
    if stage.regions:
        return (
            "Add the last touches",
            "The eyes, the nose and the mouth are each changed a little more, one at a time.",
        )
    if "pixels" not in terms and "shape" not in stage.free:
        return "Place the head", "A clay head is moved and turned until it sits on the face in the photo."
    if "pixels" not in terms:
        return (
            "Find the shape",
            "The clay is pushed and pulled to follow the edges of the eyes, lips and jaw.",
        )
    if "shape" in stage.free:
        return (
            "Match everything",
            "Shape, skin and light are all changed together, until they look like the photo.",
        )
    if "symmetry" in terms:
        return (
            "Find the light",
            "Both sides of a face match, so a darker side shows where the light comes from.",
        )
    return "Find the light", "The light and the colour of the skin are changed to match the photo."
