"""How near a roughly placed curve comes to the London set's own line when it is snapped to an edge.

    python -m tests.benchmarks.snapping

The constants were chosen on the first 20 photos, and this scores the other 82.
"""

import os
from pathlib import Path

import numpy as np

from symgui.annotation.curves import bent, evened, handles_of, path_of
from symgui.annotation.snapping import snapped
from symgui.io.photo.file import read_photo
from symgui.landmarks.anchors import anchor_points
from symgui.landmarks.scheme import Curve
from symgui.landmarks.schemes import WEBMORPH189
from symgui.linking.reading import read_beside

RUNS = {
    "jaw": [111, *range(125, 134), 114],
    "hairline": range(134, 145),
    "brow": range(71, 77),
    "lower lip": [87, *range(104, 109), 93],
}
PUPILS_MM = 63
ROUGHNESS = 0.05
"""The deviation of each inner handle, in pupil distances."""


def score(cases):
    """For each curve, the mean distance from the line before and after, in per cent of the pupil distance."""
    random, errors = np.random.default_rng(0), {name: [] for name in RUNS}
    for photo, face in cases:
        pupils = np.linalg.norm(np.subtract(*anchor_points(face, ["left_pupil", "right_pupil"])))
        for name, run in RUNS.items():
            curve = Curve(name, tuple(WEBMORPH189[index] for index in run))
            line, rough = path_of(face, curve), evened(face, [curve])
            for handle in handles_of(curve)[1:-1]:
                rough = bent(rough, curve, handle, random.normal(0, ROUGHNESS * pupils, 2))
            both = rough, snapped(rough, curve, photo, pupils / PUPILS_MM)
            inner = (anchor_points(each, curve.points[1:-1]) for each in both)
            gaps = [np.linalg.norm(points[:, None] - line, axis=2).min(axis=1).mean() for points in inner]
            errors[name].append(100 * np.array(gaps) / pupils)
    return {name: np.array(pairs) for name, pairs in errors.items()}


def london(part):
    folder = Path(os.environ.get("SYMGUI_DATA", "../shared/data")) / "london" / "neutral"
    return ((read_photo(path), read_beside(path).faces[0]) for path in sorted(folder.glob("*.jpg"))[part])


if __name__ == "__main__":
    for name, pairs in score(london(slice(20, None))).items():
        before, after = pairs.mean(axis=0)
        nearer = np.mean(pairs[:, 1] < pairs[:, 0])
        print(f"{name}: {before:.1f}% before, {after:.1f}% after; nearer on {nearer:.0%}")
