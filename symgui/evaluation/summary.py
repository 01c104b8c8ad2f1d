"""Figures over many probes, with 95% intervals from a bootstrap over people.

Photos of one person err alike, so people are the independent units. Every recipe gets the same resamplings,
which makes the interval of a difference between two recipes a paired one.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import nan

import numpy as np

from symgui.arrays import Array
from symgui.evaluation.scores import Score

_RESAMPLINGS = 2000


@dataclass(frozen=True)
class Metric:
    title: str
    value: Callable[[Score], float]
    against: Callable[[Score], float] = lambda score: 1.0
    """The figure is the sum of the values over the sum of these: a plain mean, unless given."""
    median: bool = False
    hard_only: bool = False
    lower_is_better: bool = True
    decimals: int = 1


def _rank1(title: str, match: Callable[[Score], str], hard_only: bool = False) -> Metric:
    title = f"Rank-1 from {title}{', hard side light' * hard_only} (%)"
    return Metric(
        title, lambda s: 100.0 * (match(s) == s.shot.person), hard_only=hard_only, lower_is_better=False
    )


METRICS = {
    "l1": Metric("L1 (0 to 255)", lambda score: score.l1, decimals=2),
    "light_error": Metric("Median light error (degrees)", lambda score: score.light_error, median=True),
    "rank1_coefficients": _rank1("Eq. 18", lambda score: score.match_by_coefficients),
    "rank1_coefficients_hard": _rank1("Eq. 18", lambda score: score.match_by_coefficients, hard_only=True),
    "rank1_identity": _rank1("identity", lambda score: score.match_by_identity),
    "rank1_identity_hard": _rank1("identity", lambda score: score.match_by_identity, hard_only=True),
    "albedo_asymmetry": Metric("Albedo asymmetry (%)", lambda score: 100 * score.albedo_asymmetry),
    "albedo_drift": Metric(
        "Albedo drift over photo drift, hard side light",
        lambda score: score.albedo_drift,
        lambda score: score.photo_drift,
        hard_only=True,
        decimals=2,
    ),
    "relighting": Metric(
        "Relit photo is closer by (%)",
        lambda score: 100 * (score.unchanged_l1 - score.relit_l1),
        lambda score: score.unchanged_l1,
        lower_is_better=False,
    ),
    "failed": Metric("Failed fits (%)", lambda score: 100.0 * bool(score.failure)),
    "seconds": Metric("Seconds a fit", lambda score: score.seconds, decimals=2),
}


@dataclass(frozen=True, eq=False)
class Estimate:
    value: float
    resampled: Array
    """Empty where there is only one person to resample."""

    @property
    def interval(self) -> tuple[float, float]:
        known = self.resampled[np.isfinite(self.resampled)]
        low, high = np.percentile(known, [2.5, 97.5]) if len(known) else (nan, nan)
        return float(low), float(high)

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.resampled - other.resampled)

    def text(self, decimals: int, sign: str = "") -> str:
        if np.isnan(self.value):
            return "-"
        value, low, high = (f"{number:{sign}z.{decimals}f}" for number in (self.value, *self.interval))
        return value if np.isnan(self.interval[0]) else f"{value} ({low} to {high})"


class Resampler:
    def __init__(self, people: Sequence[str]) -> None:
        self._index = {person: index for index, person in enumerate(people)}
        count = len(people)
        drawn = np.random.default_rng(0).multinomial(
            count, np.full(count, 1 / count), _RESAMPLINGS * (count > 1)
        )
        self._counts = np.vstack([np.ones(count), drawn]).astype(np.float32)

    def estimate(self, metric: Metric, scores: Sequence[Score]) -> Estimate:
        rows = [
            (metric.value(score), metric.against(score), self._index[score.shot.person])
            for score in scores
            if score.shot.hard or not metric.hard_only
        ]
        table = np.array([row for row in rows if np.isfinite(row).all()]).reshape(-1, 3)
        values, against, people = table[:, 0], table[:, 1], table[:, 2].astype(int)
        if metric.median and len(table):
            figures = np.array([_median(values, counts[people]) for counts in self._counts])
        else:
            above, below = (
                self._counts @ np.bincount(people, part, len(self._index)) for part in (values, against)
            )
            figures = np.divide(above, below, out=np.full(len(above), nan), where=below > 0)
        return Estimate(float(figures[0]), figures[1:])


def _median(values: Array, counts: Array) -> float:
    return float(np.median(values.repeat(counts.astype(int)))) if counts.any() else nan


@dataclass(frozen=True, eq=False)
class Summary:
    """Only the metrics that this data set allows are here."""

    recipes: tuple[str, ...]
    lights: tuple[str, ...]
    """From the image's left to its right, where their angles are known."""
    overall: dict[str, dict[str, Estimate]]
    """By metric, then recipe."""
    by_light: dict[str, dict[str, list[Estimate]]]
    """By metric, then recipe, in the order of `lights`."""
    fitted: dict[str, tuple[int, int]]
    """By recipe: how many probes were fitted, and how many there are."""

    def table(self) -> list[list[str]]:
        """A heading row, the counts, then a row for each metric, as text."""
        rows = [
            [METRICS[key].title, *(estimate.text(METRICS[key].decimals) for estimate in estimates.values())]
            for key, estimates in self.overall.items()
        ]
        counts = ("{} of {}".format(*self.fitted[recipe]) for recipe in self.recipes)
        return [["", *self.recipes], ["Probes fitted", *counts], *rows]

    @property
    def comparisons(self) -> list[tuple[str, str]]:
        """Each recipe with its baseline. That of a user's own is `default`."""
        baselines = {"paper-no-symmetry": None, "paper": "paper-no-symmetry", "default": "paper"}
        pairs = [(recipe, baselines.get(recipe, "default")) for recipe in self.recipes]
        return [(recipe, baseline) for recipe, baseline in pairs if baseline and baseline in self.recipes]

    def verdict(self, key: str, recipe: str, baseline: str) -> str:
        low, high = (self.overall[key][recipe] - self.overall[key][baseline]).interval
        if not (low > 0 or high < 0):
            return "no clear difference"
        return "better" if (high < 0) == METRICS[key].lower_is_better else "worse"


def summarise(probes: Sequence[Score]) -> Summary:
    resampler = Resampler(sorted({score.shot.person for score in probes}))
    by_recipe: dict[str, list[Score]] = {}
    for score in probes:
        by_recipe.setdefault(score.recipe, []).append(score)
    ordered = sorted(probes, key=lambda score: (score.shot.angles or (), score.shot.light.zfill(12)))
    lights = tuple(dict.fromkeys(score.shot.light for score in ordered))
    overall, by_light = {}, {}
    for key, metric in METRICS.items():
        estimates = {recipe: resampler.estimate(metric, own) for recipe, own in by_recipe.items()}
        if not all(np.isnan(estimate.value) for estimate in estimates.values()):
            overall[key] = estimates
            if not metric.hard_only:
                by_light[key] = {
                    recipe: [
                        resampler.estimate(metric, [s for s in own if s.shot.light == at]) for at in lights
                    ]
                    for recipe, own in by_recipe.items()
                }
    fitted = {recipe: (sum(not s.failure for s in own), len(own)) for recipe, own in by_recipe.items()}
    return Summary(tuple(by_recipe), lights, overall, by_light, fitted)
