"""Ways to keep a few large errors from deciding a fit."""

import numpy as np

from symgui.arrays import Array


def cauchy_weights(errors: Array, typical: float) -> Array:
    """Factors, to be fixed at a rebind, such that an error far past `typical` stops pulling."""
    return 1 / np.sqrt(1 + (errors / typical) ** 2)


def cauchy_factors(squares: Array, tolerated: Array) -> tuple[Array, Array]:
    """Factors that give residuals with these sums of squares Cauchy's loss, and their slopes by the sums.

    With `tolerated` infinite they change nothing.
    """
    ratio = np.maximum(squares / tolerated, 1e-3)
    shrink = np.log1p(ratio) / ratio
    factors = np.sqrt(shrink)
    return factors, (1 / (1 + ratio) - shrink) / (2 * factors * ratio * tolerated)


def long_tailed(deviations: Array) -> tuple[Array, Array]:
    """Residuals whose squares grow as usual up to 1 and only linearly past it, and their slopes."""
    growth = 1 + deviations**2
    return deviations * growth**-0.25, growth**-1.25 * (1 + growth) / 2
