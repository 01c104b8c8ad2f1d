"""The figures by which fits are compared, and how each is named, shown and judged."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import nan

import numpy as np

from symgui.analysis.assessment import Assessment
from symgui.analysis.truth import TRUE_ERRORS, Truth
from symgui.annotation.landmark_fit import anchor_misses
from symgui.fitting.result import FitResult
from symgui.model.morphable import REGIONS, MorphableModel
from symgui.render.scene import Scene
from symgui.runtime.one_core import one_core
from symgui.truth.errors import true_errors

Figures = Mapping[str, float]
"""By the keys of `MEASURES`. What could not be measured is left out."""
L1_WARNING = (
    "L1 often rewards the wrong fit: a bent head can match the photo's pixels better than the true one."
)


@dataclass(frozen=True)
class Measure:
    title: str
    figure: str
    scale: float = 1
    """From the figure to the unit in the title."""
    decimals: int = 2
    words: tuple[str, str] = ("lower", "higher")
    """What a fall and a rise are called. Only a measure that cannot mislead says better or worse."""
    median: bool = False
    over: str | None = None
    """A set's value is the figure's sum over the sum of this one, in place of its mean."""

    def of(self, figures: Figures) -> float:
        return self.scale * figures.get(self.figure, nan)

    def text(self, value: float, sign: str = "") -> str:
        return "" if np.isnan(value) else f"{value:{sign}z.{self.decimals}f}"


LESS_IS_BETTER = ("better", "worse")
MEASURES = {
    measure.figure: measure
    for measure in (
        *(Measure(title, key, decimals=3, words=LESS_IS_BETTER) for key, title in TRUE_ERRORS.items()),
        Measure("L1", "l1"),
        Measure("L1, visible skin", "l1_visible"),
        Measure("Doubtful fits (%)", "doubtful", 100, 1),
        Measure("Failed fits (%)", "failed", 100, 1, LESS_IS_BETTER),
        Measure("Albedo asymmetry (%)", "albedo_asymmetry", 100),
        Measure("Shape, rms (sd)", "shape_rms"),
        Measure("Anchor distance (mm)", "anchor_mm"),
        Measure("Seconds", "seconds", median=True),
        *(Measure(f"L1, {region}", f"l1_{region}") for region in REGIONS),
    )
}
"""The true errors come first, so that whatever shows the first measure that it has leads with one."""


@one_core()
def figures_of(model: MorphableModel, result: FitResult, assessment: Assessment, truth: Truth) -> Figures:
    parameters = result.parameters
    misses = anchor_misses(Scene(model, parameters), result.inputs)
    figures = {
        **true_errors(model, parameters, truth),
        "l1": assessment.l1,
        "l1_visible": assessment.l1_visible,
        "doubtful": bool(assessment.doubts),
        "albedo_asymmetry": assessment.albedo_asymmetry,
        "shape_rms": np.sqrt(np.mean(parameters.identity.shape**2)),
        "anchor_mm": np.mean(list(misses.values())),
        "seconds": result.seconds,
        **{f"l1_{region}": l1 for region, l1 in assessment.region_l1.items()},
    }
    return {key: float(value) for key, value in figures.items() if np.isfinite(value)}
