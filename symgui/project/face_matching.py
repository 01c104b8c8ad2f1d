"""Which of two lists' faces are the same face, judged by where they lie on the photo."""

from collections.abc import Sequence

import numpy as np

from symgui.landmarks.anchors import Anchors, anchor_points

_SAME_FACE = 0.5
"""Face widths. Two people's faces, even cheek to cheek, are about one width apart."""


def match_faces(marked: Sequence[Anchors], incoming: Sequence[Anchors]) -> dict[int, int]:
    """For each incoming face that lies on a marked one, that one's index. The closest pairs go first."""
    pairs = sorted(
        (separation(old, new), i, j) for i, new in enumerate(incoming) for j, old in enumerate(marked)
    )
    matches: dict[int, int] = {}
    for distance, i, j in pairs:
        if distance < _SAME_FACE and i not in matches and j not in matches.values():
            matches[i] = j
    return matches


def separation(first: Anchors, second: Anchors) -> float:
    """The distance between their middles, in widths of the larger face.

    Points that both have are used if there are any, since a few points' middle need not be the face's.
    """
    if not first or not second:
        return np.inf
    shared = [name for name in first if name in second] or None
    gap = np.linalg.norm(
        anchor_points(first, shared).mean(axis=0) - anchor_points(second, shared).mean(axis=0)
    )
    return float(gap / max(1, *(np.ptp(anchor_points(face), axis=0).max() for face in (first, second))))
