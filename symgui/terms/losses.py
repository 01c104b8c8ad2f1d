"""Robust losses, which keep a few large errors from deciding a fit. Cauchy's is rho(s) = log(1 + s)."""

import numpy as np

from symgui.arrays import Array


def _cauchy_derivative(ratio: Array) -> Array:
    return 1 / (1 + ratio)


def cauchy_weights(errors: Array, scale: float) -> Array:
    """IRLS: factors on residuals, to be fixed with the correspondences. An infinite `scale` gives ones."""
    return np.sqrt(_cauchy_derivative((errors / scale) ** 2))


def cauchy_factors(squares: Array, squared_scales: Array) -> tuple[Array, Array]:
    """The exact form: factors that turn these sums of squares into the loss, and their derivatives."""
    ratio = np.maximum(squares / squared_scales, 1e-3)
    shrink = np.log1p(ratio) / ratio
    factors = np.sqrt(shrink)
    return factors, (_cauchy_derivative(ratio) - shrink) / (2 * factors * ratio * squared_scales)


def long_tailed(deviations: Array) -> tuple[Array, Array]:
    """A smooth Huber loss: residuals whose squares grow only linearly past 1, and their derivatives."""
    growth = 1 + deviations**2
    return deviations * growth**-0.25, growth**-1.25 * (1 + growth) / 2
