"""Finds the ears, jaw, neck, hairline and brows in the photo, where the detector only infers them.

It is the supervised descent method (Xiong and De la Torre 2013): linear steps, each from patches around the
points as they then stand. Only the right side is learnt, and the left is found in the mirror image.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from symgui.annotation.learning.look import PARTNERS, Look, mirror, patches
from symgui.arrays import Array, smoothstep
from symgui.landmarks.schemes import ALL_NAMES, IBUG68, mirror_name
from symgui.resources import resource_path

OUTER_POINTS_FILE = "outer-points.npz"
SPACINGS = (0.15, 0.085, 0.063)
"""Pupil distances between a patch's samples, at each step."""
_FRONTAL_TURNS = (0.45, 0.25)
"""Sines of the yaw. It was learnt on frontal faces, so its steps fade out between these."""


@dataclass(frozen=True, eq=False)
class Region:
    moved: Array
    read: Array
    """The numbers of the points that a step moves, and of those around which it reads patches."""


def _region(moved: str, read: str) -> Region:
    """Each lists the starts of names, without their side."""

    def numbers(starts: str) -> Array:
        stems = [name.removeprefix("right_") for name in ALL_NAMES]
        return np.flatnonzero([stem.startswith(tuple(starts.split())) for stem in stems])

    # iBUG's points stay, so that a name means one spot in every scheme.
    return Region(numbers(moved)[numbers(moved) >= len(IBUG68)], numbers(read))


_EAR = "ear_1 ear_3 ear_5 face_edge_1 face_edge_3 face_edge_5"
_CROWN = "head_outline_3 head_outline_4 head_outline_5 head_top"
REGIONS = (
    _region("ear face_edge head_outline_1 head_outline_2", _EAR),
    _region("jawline neck", "jawline neck_side face_edge_5 jaw_8"),
    _region("hairline", "hairline"),
    _region(_CROWN, f"hairline_2 hairline_4 hairline_middle {_CROWN}"),
    _region("brow", "brow_outer brow_top_2 brow_top_4 brow_inner brow_bottom_1"),
    _region("smile_line cheekbone chin_c", "smile_line_2 cheekbone_2 chin_crease"),
)
_RIGHT = {ALL_NAMES[number] for region in REGIONS for number in region.moved}
OUTER_NAMES = frozenset(_RIGHT | set(map(mirror_name, _RIGHT)))


@dataclass(frozen=True, eq=False)
class Descent:
    steps: list[list[Array]]
    """For each of `SPACINGS` and of `REGIONS`, a complex matrix from `features` to the points' moves."""
    spreads: Array
    """(n, 2) in pupil distances: how far each of `ALL_NAMES` usually is from a person's, in x and in y."""

    def refined(self, look: Look) -> Look:
        right, left = self._moves(look), mirror(self._moves(look.mirrored())[PARTNERS])
        moves = (right + left) / np.where(np.arange(len(right)) == PARTNERS, 2, 1)
        return replace(look, places=look.places + moves * smoothstep(np.abs(look.turn), *_FRONTAL_TURNS))

    def _moves(self, look: Look) -> Array:
        places = look.places.copy()
        for spacing, matrices in zip(SPACINGS, self.steps, strict=True):
            maps, before = look.blurred(spacing), places.copy()
            for region, matrix in zip(REGIONS, matrices, strict=True):
                places[region.moved] += features(maps, before, region, spacing) @ matrix
        return places - look.places


def features(maps: Array, places: Array, region: Region, spacing: float) -> Array:
    """What one step of one region goes by. The last is a constant."""
    return np.append(patches(maps, places[region.read], spacing), np.float32(1))


@cache
def shipped_descent() -> Descent:
    with np.load(resource_path(OUTER_POINTS_FILE)) as arrays:
        steps = [
            [arrays[f"step_{step}_{region}"].astype(float) @ (1, 1j) for region in range(len(REGIONS))]
            for step in range(len(SPACINGS))
        ]
        return Descent(steps, arrays["spreads"])
