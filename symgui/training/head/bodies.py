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


def ages(human: MakeHuman) -> Array:
    """Independent offsets (n, 3, K) of one standard deviation, which span babies to old people.

    Each ancestry and sex grows in its own way, so each has offsets of its own besides the common ones.
    """
    targets = human.targets(*(f"macrodetails/*n-*-{age}" for age in _LIFE))
    baby, child, young, old = np.array(
        [[targets[f"{kind}-{sex}-{age}"] for kind in _ANCESTRIES for sex in _SEXES] for age in _LIFE], float
    )
    offsets = []
    for change, deviation in (((baby + child) / 2 - young, 0.4), (baby - child, 0.2), (old - young, 0.35)):
        change -= change[:, _EYE_PROXIES].mean(axis=1, keepdims=True)
        common = change.mean(axis=0)
        offsets += [deviation * common, *(0.2 * deviation * (change - common))]
    return np.stack(offsets, axis=-1)
