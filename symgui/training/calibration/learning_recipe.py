"""The recipes of the fits that the model is learnt from."""

import msgspec

from symgui.fitting.recipes import RECIPES

LEARNING = msgspec.structs.replace(RECIPES["default"], name="learning", stages=RECIPES["default"].stages[:4])
"""Without the regions, whose offsets are no part of the model's space."""

_LAST = LEARNING.stages[-1]
JOINT = LEARNING.with_stage(3, msgspec.structs.replace(_LAST, weights={**_LAST.weights, "anchors": 120.0}))
"""The front's template counts for more, or the four side views would leave the jaw 2 mm narrow each side."""
