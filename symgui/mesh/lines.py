"""Thousands of short lines, anti-aliased. OpenCV takes longer to read each from Python than to draw it."""

import numpy as np

from symgui.arrays import Array
from symgui.runtime.kernels import kernel


def line_coverage(points: Array, edges: Array, size: tuple[int, int]) -> Array:
    """(height, width) float32 from 0 to 1, for thin lines along `edges` (E, 2) between `points` (V, 2)."""
    clear = np.ones(size[::-1], np.float32)
    _draw(np.ascontiguousarray(points - 0.5, np.float64), np.ascontiguousarray(edges, np.int64), clear)
    return 1 - clear


@kernel(error_model="numpy")
def _draw(points: Array, edges: Array, clear: Array) -> None:
    """Xiaolin Wu's method: each step along a line's longer axis is shared between two pixels."""
    for edge in range(len(edges)):
        a, b = edges[edge, 0], edges[edge, 1]
        along = int(abs(points[b, 1] - points[a, 1]) > abs(points[b, 0] - points[a, 0]))
        if points[a, along] > points[b, along]:
            a, b = b, a
        start, end, aside = points[a, along], points[b, along], points[a, 1 - along]
        slope = (points[b, 1 - along] - aside) / (end - start)
        length, breadth = clear.shape[1 - along], clear.shape[along]
        first, last = max(np.ceil(start), 0.0), min(np.floor(end), length - 1.0)
        if not (first <= last and start < end):
            continue
        for step in range(int(first), int(last) + 1):
            middle = aside + slope * (step - start)
            if -1 < middle < breadth:
                for side in range(max(int(np.floor(middle)), 0), min(int(np.floor(middle)) + 2, breadth)):
                    row, column = (step, side) if along else (side, step)
                    clear[row, column] *= abs(middle - side)
