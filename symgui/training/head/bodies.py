"""MakeHuman's people: the average adult, and how sex, ancestry, age and build move that body."""

import numpy as np

from symgui.arrays import Array
from symgui.training.head.makehuman import MakeHuman

_ANCESTRIES = {"caucasian": 0.72, "african": 0.14, "asian": 0.14}
_SEXES = ("female", "male")
_AGES = {"young": 0.88, "old": 0.12}
_LIFE = ("baby", "child", "young", "old")
"""MakeHuman's ages of 1, 11, 25 and 90 years."""
_EYE_PROXIES = slice(14598, 14742)


def adults(human: MakeHuman) -> tuple[Array, Array]:
    """The average body (n, 3), and independent offsets (n, 3, K) of one standard deviation."""
    targets = human.targets(
        "macrodetails/*n-*-young", "macrodetails/*n-*-old", "macrodetails/*-young-average*"
    )
    grid = np.array(
        [[[targets[f"{kind}-{sex}-{age}"] for age in _AGES] for sex in _SEXES] for kind in _ANCESTRIES], float
    )
    # Stature moves the whole head; hold the eyes where they are.
    grid -= grid[..., _EYE_PROXIES, :].mean(axis=-2, keepdims=True)
    shares, ages = np.array(list(_ANCESTRIES.values())), np.array(list(_AGES.values()))
    by_age = np.einsum("k,ksanc->anc", shares, grid) / 2
    groups = np.einsum("a,ksanc->ksnc", ages, grid)
    average = np.tensordot(ages, by_age, 1)
    offsets = [
        np.sqrt(share / 2) * (one - average)
        for share, both in zip(shares, groups, strict=True)
        for one in both
    ]
    build = [
        sum(targets[f"universal-{sex}-young-averagemuscle-{weight}weight"] for sex in _SEXES) / 2
        for weight in ("min", "max")
    ]
    offsets += [0.25 * (by_age[1] - by_age[0]), 0.25 * (build[1] - build[0])]
    return human.vertices + average, np.stack(offsets, axis=-1)


def ages(human: MakeHuman) -> dict[str, Array]:
    """Offsets (n, 3, 6) from an adult to each age, for each ancestry and sex.

    The young are enlarged first, since all of our heads have one size.
    """
    targets = human.targets(*(f"macrodetails/*n-*-{age}" for age in _LIFE))
    bodies = human.vertices + np.array(
        [[targets[f"{kind}-{sex}-{age}"] for kind in _ANCESTRIES for sex in _SEXES] for age in _LIFE]
    )
    eyes = bodies[..., _EYE_PROXIES, :]
    widths = eyes[..., 0].std(axis=-1)[..., None, None]
    bodies = (bodies - eyes.mean(axis=-2, keepdims=True)) * widths[_LIFE.index("young")] / widths
    baby, child, _, old = np.moveaxis(bodies - bodies[_LIFE.index("young")], 1, -1)
    return {"baby": baby, "child": (baby + child) / 2, "adult": 0 * old, "old": 0.8 * old}
