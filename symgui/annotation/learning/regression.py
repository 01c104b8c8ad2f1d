"""Robust, sparse Bayesian regression of many 2D points at once, each on its own cues.

Both the noise and the weights have Student's t, so one careless example counts for little, and a cue counts
for little until the examples bear it out (Tipping and Lawrence 2005). It is solved by variational EM.
"""

from dataclasses import dataclass

import numpy as np

from symgui.arrays import Array

_ROUNDS = 10
_FREEDOM = 4.0
"""Of both t distributions. With fewer degrees of freedom, their tails are heavier."""
_NOISE_PRIOR = 4.0
"""How many examples the noise that is expected beforehand is worth."""
_WHOLE_FACE = 0.3
"""How many neighbours a cue's use over the whole face is worth."""
_MOST_USE = 4.0
"""Unbounded, one of several cues that agree takes all the weight, and the point is lost if it fails."""


@dataclass(frozen=True, eq=False)
class Prior:
    start: Array
    scales: Array
    """(points, cues): the weights to begin with, and how large they usually are."""
    noise: Array
    """(points, 2) deviations in x and y."""
    kinship: Array
    """(points, points) from 0 to 1: how far a cue that serves one point may be taken to serve another."""


def regress(cues: Array, targets: Array, counts: Array, prior: Prior) -> tuple[Array, Array]:
    """Real weights (points, cues), and the variance (points,) of a new example's miss in any one direction.

    `cues` (points, examples, cues) and `targets` (points, examples) are complex. `counts` (points, examples)
    say what each example is worth, and are 0 where it lacks the point.
    """
    design, wanted = (np.stack([each.real, each.imag], axis=2) for each in (cues, targets))
    points, _, size = cues.shape
    rows = design.reshape(points, -1, size)
    covariance = expected = np.square(prior.noise)[..., None] * np.eye(2)
    weights, doubt = prior.start, np.zeros((points, size, size))
    variances = use = np.ones((points, size))
    for _ in range(_ROUNDS):
        misses = wanted - (rows @ weights[..., None]).reshape(wanted.shape)
        unsure = (rows @ doubt).reshape(design.shape) @ design.mT
        scatter = misses[..., None] * misses[..., None, :] + unsure
        distances = np.einsum("peij,pij->pe", scatter, np.linalg.inv(covariance))
        trust = counts * (_FREEDOM + 2) / (_FREEDOM + distances)
        covariance = _NOISE_PRIOR * expected + np.einsum("pe,peij->pij", trust, scatter)
        covariance /= _NOISE_PRIOR + counts.sum(axis=1)[:, None, None]

        sizes, unknown = (weights / prior.scales) ** 2, np.diagonal(doubt, axis1=1, axis2=2) / prior.scales**2
        if doubt.any():
            use = _pooled(use * sizes / variances, 1 - unknown / variances, prior.kinship)
        variances = (_FREEDOM * use + sizes + unknown) / (_FREEDOM + 1)

        weighed = (
            (trust[..., None, None] * np.linalg.inv(covariance)[:, None] @ design).reshape(rows.shape).mT
        )
        doubt = np.linalg.inv(weighed @ rows + np.eye(size) / (variances * prior.scales**2)[..., None])
        weights = (doubt @ weighed @ wanted.reshape(points, -1, 1))[..., 0]
    return weights, np.trace(covariance + unsure.mean(axis=1), axis1=1, axis2=2) / 2


def _pooled(sizes: Array, determined: Array, kinship: Array) -> Array:
    """(points, cues): the variance of each weight, as a share of the usual, by empirical Bayes.

    It is the squared weights over how many of them the examples determine (MacKay 1992), among a point's kin
    and over the whole face. So where a lab has no habits of its own, chance offsets shrink to nothing.
    """
    overall = (1 + sizes.sum(axis=0)) / (1 + determined.sum(axis=0))
    nearby = (_WHOLE_FACE * overall + kinship @ sizes) / (_WHOLE_FACE + kinship @ determined)
    return np.minimum(nearby, _MOST_USE)
