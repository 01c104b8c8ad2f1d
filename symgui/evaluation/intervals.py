"""A figure over many photos, with its 95% interval from a bootstrap over people.

Photos of one person err alike, so people are the independent units. Plain percentiles are too narrow for a
few of them, so they are expanded (Hesterberg, "What teachers should know about the bootstrap", 2015).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import nan

import numpy as np
from scipy.special import ndtr, stdtrit

from symgui.arrays import Array

_RESAMPLINGS = 2000
_RESAMPLINGS_AT_ONCE = 100


@dataclass(frozen=True)
class Estimate:
    value: float = nan
    interval: tuple[float, float] = (nan, nan)
    """NaN where there is only one person to resample."""
    people: int = 0

    def text(self, decimals: int, sign: str = "") -> str:
        if np.isnan(self.value):
            return "-"
        value, low, high = (f"{number:{sign}z.{decimals}f}" for number in (self.value, *self.interval))
        return value if np.isnan(self.interval[0]) else f"{value} ({low} to {high})"


def estimate(
    people: Sequence[str], photos: Array, baseline: Array | None = None, median: bool = False
) -> Estimate:
    """Of `photos` (n, 2): the first column's sum over the second's, or the first's median.

    With a `baseline` for the same photos it is their difference, on the same resamplings.
    """
    if not people:
        return Estimate()
    numbers: dict[str, int] = {}
    owners = np.array([numbers.setdefault(person, len(numbers)) for person in people])
    count, statistic = len(numbers), _medians if median else _ratios
    figures = statistic(_draws(count), owners, photos)
    if baseline is not None:
        figures = figures - statistic(_draws(count), owners, baseline)
    resampled = figures[1:][np.isfinite(figures[1:])]
    if count == 1 or not len(resampled):
        return Estimate(float(figures[0]), people=count)
    tail = ndtr(-np.sqrt(count / (count - 1)) * stdtrit(count - 1, 0.975))
    low, high = np.quantile(resampled, [tail, 1 - tail])
    return Estimate(float(figures[0]), (float(low), float(high)), count)


@lru_cache(maxsize=2)
def _draws(count: int) -> Array:
    """(1 + resamplings, count): how often each person is drawn. The first row is the set itself."""
    drawn = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), _RESAMPLINGS)
    return np.vstack([np.ones(count), drawn])


def _ratios(draws: Array, owners: Array, photos: Array) -> Array:
    above, below = (draws @ np.bincount(owners, column) for column in photos.T)
    return np.divide(above, below, out=np.full(len(above), nan), where=below > 0)


def _medians(draws: Array, owners: Array, photos: Array) -> Array:
    order = np.argsort(photos[:, 0])
    values, medians = photos[order, 0], []
    for some in np.array_split(draws, _RESAMPLINGS // _RESAMPLINGS_AT_ONCE):
        passed = some[:, owners[order]].cumsum(axis=1)
        half = passed[:, -1:] / 2
        medians.append((values[(passed >= half).argmax(axis=1)] + values[(passed > half).argmax(axis=1)]) / 2)
    return np.concatenate(medians)
