"""A term's Jacobians against central differences."""

import numpy as np

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.terms.term import Residuals, Term

TOLERANCE = 0.02
"""Relative. Residuals are computed in single precision, and some have kinks, as at a shadow's edge."""
_ROUNDING = 1e-4
"""A change in the residuals that is smaller than this is judged against it instead."""
_USUAL_STEP = 2e-3
_STEPS = {
    "rotation": 0.02,
    "position": 0.03,
    "scale": 5e-4,
    "nearness": 0.01,
    "light_direction": 0.01,
    "shininess": 0.1,
    "shape": 0.02,
    "albedo": 0.02,
}
"""In each block's own units."""


def jacobian_errors(term: Term, directions: int = 1) -> dict[str, float]:
    """For each free block, the worst relative error along random directions from the space's start.

    A Jacobian that is left out counts as zero, so one that was forgotten has an error of 1.
    """
    space, rng = term.space, np.random.default_rng(1)
    term.bind(space.scene)
    x = space.pack(space.scene.parameters)
    residuals, errors = term.evaluate(space.unpack(x), True), {}
    for block, columns in space.columns.items():
        jacobian, found = _jacobian(term, residuals, block), []
        for _ in range(directions):
            direction = rng.choice([-1, 1], space.free[block]) * rng.uniform(0.5, 1, space.free[block])
            step = np.zeros_like(x)
            step[columns] = direction / np.linalg.norm(direction) * _STEPS.get(block, _USUAL_STEP)
            ahead, behind = space.unpack(x + step), space.unpack(x - step)
            numeric = (term.evaluate(ahead, False).values - term.evaluate(behind, False).values) / 2
            taken = (space.pack(ahead) - space.pack(behind))[columns] / 2  # A bound may have cut it short.
            found.append(np.linalg.norm(jacobian @ taken - numeric) / (np.linalg.norm(numeric) + _ROUNDING))
        errors[block] = float(np.max(found))
    return errors


def _jacobian(term: Term, residuals: Residuals, block: str) -> Array:
    shape = len(residuals.values), term.space.free[block]
    if block in residuals.diagonals:
        return np.eye(*shape) * residuals.diagonals[block][: shape[1]]
    jacobian = residuals.jacobians.get(block, np.zeros(shape))
    if np.ndim(residuals.values) != 1 or np.shape(jacobian) != shape:
        raise InputError(
            f"{type(term).__name__}: has residuals of shape {np.shape(residuals.values)} and a Jacobian by "
            f"{block} of shape {np.shape(jacobian)}; they must be {shape[:1]} and {shape}"
        )
    return jacobian
