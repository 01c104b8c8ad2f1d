"""The classical measures of how well two observers agree."""

import numpy as np

from symgui.arrays import Array

_PROCRUSTES_ROUNDS = 10


def technical_error(differences: Array) -> float:
    """Dahlberg's (1940) technical error of measurement, from the differences of repeated measurements."""
    return float(np.sqrt(np.mean(np.square(differences)) / 2))


def _mean_squares(ratings: Array) -> tuple[float, float, float]:
    """Between subjects, between observers, and the residual, for (subjects, observers, ...) ratings.

    Further axes are coordinates, whose sums of squares are added, as in Goodall's (1991) Procrustes ANOVA.
    """
    count, observers = ratings.shape[:2]
    centred = ratings - ratings.mean(axis=(0, 1))
    subjects, biases = centred.mean(axis=1, keepdims=True), centred.mean(axis=0, keepdims=True)
    return (
        observers * float(np.sum(subjects**2)) / (count - 1),
        count * float(np.sum(biases**2)) / (observers - 1),
        float(np.sum((centred - subjects - biases) ** 2)) / ((count - 1) * (observers - 1)),
    )


def intraclass_correlation(ratings: Array) -> float | None:
    """Shrout and Fleiss's (1979) ICC(2,1): two-way random effects, absolute agreement, one observer."""
    count, observers = ratings.shape[:2]
    subjects, biases, residual = _mean_squares(ratings)
    total = subjects + (observers - 1) * residual + observers * (biases - residual) / count
    return (subjects - residual) / total if total > 0 else None


def repeatability(ratings: Array) -> float | None:
    """The share of variance between subjects in a one-way ANOVA (Arnqvist and Martensson 1998): ICC(1,1)."""
    count, observers = ratings.shape[:2]
    subjects, biases, residual = _mean_squares(ratings)
    within = (biases + (count - 1) * residual) / count
    total = subjects + (observers - 1) * within
    return (subjects - within) / total if total > 0 else None


def superimposed(shapes: Array) -> Array:
    """Generalised Procrustes analysis of (..., points, 2) shapes: centred, of unit size, and turned alike."""
    points = (shapes @ (1, 1j)).reshape(-1, shapes.shape[-2])
    points = points - points.mean(axis=1, keepdims=True)
    points /= np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-12)
    consensus = points[0]
    for _ in range(_PROCRUSTES_ROUNDS):
        points *= np.exp(1j * np.angle(points.conj() @ consensus))[:, None]
        consensus = points.mean(axis=0)
    return np.stack([points.real, points.imag], axis=-1).reshape(shapes.shape)
