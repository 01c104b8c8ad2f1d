"""Where a lab puts each point, learnt from the faces that it has checked.

A point starts from a blend of the built-in points around it. From there several cues each suggest a step, and
a regression finds which of them this lab follows. Mirror images add to the examples.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from symgui.annotation.learning.cues import NEIGHBOURS, OFFSETS, SCALES, appearance, cues_at
from symgui.annotation.learning.look import INDEX, Look, mirror
from symgui.annotation.learning.outer_points import shipped_descent
from symgui.annotation.learning.regression import Prior, regress
from symgui.arrays import Array
from symgui.landmarks.schemes import Names, mirror_name

_OPPOSITE = 0.1
"""Two unnamed points are partners if one is this close to the other's mirror image. Like all lengths here, it
is in pupil distances."""
_SAME_POINT = 0.15
"""A built-in point that the lab moves much further than this has become another."""
_KIN = 0.4
"""Points about this close tend to follow the same cues."""
_STRETCH, _WARP, _WARP_REACH = 0.1, 0.04, 0.6
"""How faces differ: by a linear map of this size, and by a warp of this size and reach."""
_LEAST_NOISE, _LEAST_HABIT = 0.014, 0.02
_NOISE_PER_GAP = 0.15
"""A point's noise grows by this fraction of its distance from the nearest built-in one."""
_CLEAR = 2.5
"""Standard errors."""
_LOPSIDED = 0.25
"""Of a habit, the part that is not the same on both sides."""


@dataclass(frozen=True, eq=False)
class Example:
    look: Look
    places: Mapping[str, complex]
    """Where the lab has put its points. Any may be missing."""


@dataclass(frozen=True, eq=False)
class Convention:
    """Each array has a row for each of `names`, except where it says otherwise."""

    names: Names
    blends: Array
    """Of a look's places."""
    shifts: Array
    """From there to where the cues are read."""
    neighbours: Array
    """The numbers of the nearest built-in points, nearest first."""
    appearance: Array
    """The examples' mean, as `cues.appearance` gives it."""
    usual_cues: Array
    weights: Array
    variances: Array
    """Of a new face's miss, in any one direction."""

    def places(self, look: Look) -> Array:
        bases = self.blends @ look.places
        cues = cues_at(look, bases + self.shifts, self.neighbours, self.appearance)
        return bases + np.sum((cues - self.usual_cues) * self.weights, axis=1)


def learn_convention(examples: Sequence[Example]) -> Convention | None:
    """None if the examples have no points."""
    if not (names := tuple(dict.fromkeys(name for example in examples for name in example.places))):
        return None
    marks = np.array([[example.places.get(name, np.nan) for name in names] for example in examples], complex)
    middles = _median(marks)
    partners = _partners(names, middles)
    marks = np.vstack([marks, np.where(partners < 0, np.nan, mirror(marks[:, partners]))])
    looks = [example.look for example in examples] + [example.look.mirrored() for example in examples]
    known, built_in = np.isfinite(marks), np.array([look.places for look in looks])

    # From each point to every built-in one, on the faces that have it.
    centred = built_in - built_in.mean(axis=1, keepdims=True)
    gaps = (
        known.T @ centred / known.sum(axis=0)[:, None] - _median(marks - (built_in - centred)[:, :1])[:, None]
    )
    blends, neighbours = _blends(names, gaps)
    bases = built_in @ blends.T
    plain, flipped = np.vsplit(marks - bases, 2)
    shifts = np.array([_median(plain), _median(np.where(partners < 0, plain, flipped))])
    starts = bases + np.repeat(shifts, len(examples), axis=0)
    marks = np.where(known, marks, starts)

    cues, mean_appearance = _cues_of_examples(looks, marks, known, starts, neighbours)
    usual = np.einsum("ep,epc->pc", known, cues) / known.sum(axis=0)[:, None]
    usual[:, :OFFSETS] = 0
    # A face and its mirror image err alike, so the two count as one.
    counts = known / (1 + np.roll(known, len(examples), axis=0))
    prior = _prior(names, middles, blends, gaps, shifts, counts.sum(axis=0))
    weights, variances = regress((cues - usual).swapaxes(0, 1), (marks - bases).T, counts.T, prior)
    return Convention(names, blends, shifts[0], neighbours, mean_appearance, usual, weights, variances)


def _cues_of_examples(
    looks: Sequence[Look], marks: Array, known: Array, starts: Array, neighbours: Array
) -> tuple[Array, Array]:
    """(examples, points, cues), and the mean appearance. The second half of `looks` mirrors the first.

    Each face is matched with the appearance of the others, or it would only find itself.
    """
    half, present = len(looks) // 2, known[:, None, :, None].astype(np.float32)
    seen = np.array(list(map(appearance, looks, marks))) * present
    total, count, cues = seen.sum(axis=0), present.sum(axis=0), []
    for number, (look, start) in enumerate(zip(looks, starts, strict=True)):
        own = slice(number % half, None, half)
        others = (total - seen[own].sum(axis=0)) / np.maximum(count - present[own].sum(axis=0), 1)
        cues.append(cues_at(look, start, neighbours, others, mirrored=number >= half))
    return np.array(cues), total / count


def _partners(names: Names, middles: Array) -> Array:
    """Each point's number in the mirror image, or -1. Names tell, or else where the points lie."""
    gaps = np.abs(mirror(middles)[:, None] - middles)
    nearest = gaps.argmin(axis=1)
    mutual = (nearest[nearest] == np.arange(len(names))) & (gaps.min(axis=1) < _OPPOSITE)
    partners, rows = np.where(mutual, nearest, -1), {name: row for row, name in enumerate(names)}
    for row, name in enumerate(names):
        if name in INDEX or mirror_name(name) != name:
            partners[row] = rows.get(mirror_name(name), -1)
    return partners


def _blends(names: Names, gaps: Array) -> tuple[Array, Array]:
    """Weights (points, built-in points) by kriging, and the neighbours that they are on.

    A point with a built-in name is that point, unless the lab has taken it far away.
    """
    spreads = np.linalg.norm(shipped_descent().spreads, axis=1)
    neighbours = np.argsort(np.abs(gaps) + 2 * spreads, axis=1)[:, :NEIGHBOURS]
    near = np.take_along_axis(gaps, neighbours, axis=1)[..., None]

    def covariance(a: Array, b: Array) -> Array:
        return 1 + _STRETCH**2 * (a * b.conj()).real + _WARP**2 * np.exp(-np.abs(a - b) / _WARP_REACH)

    system = covariance(near, near.mT) + 0.3 * spreads[neighbours, None] ** 2 * np.eye(NEIGHBOURS)
    weights = np.linalg.solve(system, covariance(near, 0 * near))[..., 0]
    blends = np.zeros(gaps.shape)
    np.put_along_axis(blends, neighbours, weights / weights.sum(axis=1, keepdims=True), axis=1)
    for row, name in enumerate(names):
        if (own := INDEX.get(name)) is not None:
            share = np.exp(-0.5 * (abs(gaps[row, own]) / (_SAME_POINT + 2 * spreads[own])) ** 2)
            blends[row] *= 1 - share
            blends[row, own] += share
    return blends, neighbours


def _prior(names: Names, middles: Array, blends: Array, gaps: Array, shifts: Array, counts: Array) -> Prior:
    """A vague point needs more examples to move it than a sharp one. A new point may lie anywhere.

    `shifts` (2, points) are the examples' medians, and their mirror images'.
    """
    far = _NOISE_PER_GAP * np.abs(gaps).min(axis=1, keepdims=True)
    noise = np.sqrt(blends**2 @ shipped_descent().spreads ** 2 + far**2)
    noise = np.maximum(0.85 * noise, _LEAST_NOISE)
    habits = np.maximum(0.7 * noise, _LEAST_HABIT)
    offsets = np.where(np.array([[name in INDEX] for name in names]), habits, 1)
    halves = np.column_stack([shifts[0] + shifts[1], shifts[0] - shifts[1]]).view(float) / 2
    # A shift that chance cannot explain is a habit, however unlike its neighbours' it is.
    clear = np.maximum(halves**2 - np.tile((_CLEAR * noise) ** 2 / counts[:, None], 2), 0)
    offsets = np.sqrt(np.column_stack([offsets, _LOPSIDED * habits]) ** 2 + 4 * clear)
    scales = np.column_stack([offsets, np.tile(SCALES, (len(names), 1))])
    start = np.pad(halves, ((0, 0), (0, len(SCALES))))
    folded = np.abs(middles.real) + 1j * middles.imag
    return Prior(start, scales, noise, np.exp(-((np.abs(folded[:, None] - folded) / _KIN) ** 2)))


def _median(places: Array) -> Array:
    """Of each column's x and y, over the rows that have it."""
    missing = np.where(np.isnan(places), np.nan, 0)
    return np.nanmedian(places.real + missing, axis=0) + 1j * np.nanmedian(places.imag + missing, axis=0)
