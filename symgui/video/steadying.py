"""The 1 euro filter (Casiez et al. 2012): it smooths a value at rest, but not one that moves."""

import numpy as np

from symgui.arrays import Array

_SPEED_HERTZ = 3.0
"""The cut-off for the speed itself. The paper's 1 Hz would notice a blink only when it was over."""


class OneEuroFilter:
    """The cut-off is `hertz` at rest, and rises by `gain` hertz for each unit a second of speed."""

    def __init__(self, start: Array, hertz: float, gain: float) -> None:
        self.value, self._speed = start, np.zeros_like(start)
        self._hertz, self._gain = hertz, gain

    def add(self, sample: Array, seconds: float) -> Array:
        """`seconds` have passed since the last sample."""
        seconds = max(seconds, 1e-3)
        change = sample - self.value
        self._speed = self._speed + _share(_SPEED_HERTZ, seconds) * (change / seconds - self._speed)
        self.value = self.value + _share(self._hertz + self._gain * np.abs(self._speed), seconds) * change
        return self.value


def _share(hertz: Array | float, seconds: float) -> Array | float:
    return 1 / (1 + 1 / (2 * np.pi * hertz * seconds))
