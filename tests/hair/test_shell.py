"""The shell's shape, from a real sitter's matte on which known hair is drawn."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from symgui.api.fitter import fit_photo
from symgui.hair.grid import DEGREES, DROPS
from symgui.hair.matte import find_hair
from symgui.hair.scalp import scalp_of
from symgui.hair.shell import swell


@pytest.fixture(scope="module")
def short_haired(data):
    face = fit_photo(data / "london/neutral/017_03.jpg")
    return scalp_of(face.model, face.scene.neutral), find_hair(face.scene, face.head.views[0])


def with_a_lock(scalp, matte, sure):
    """It hangs beside the neck on one side, from under the ear to 170 mm below the dome."""
    corners = np.array([(45, -70, -25), (85, -70, -25), (85, -170, -25), (45, -170, -25)])
    outline = matte.cells(scalp.grid.middle + corners).astype(np.int32)
    lock = cv2.fillPoly(np.zeros_like(matte.hair), [outline], 1) * (1 - matte.head)
    maps = {name: np.maximum(getattr(matte, name), lock) for name in ("hair", "crown", "person")}
    return swell(scalp, [replace(matte, pure=np.where(lock, sure, matte.pure), **maps)])


BEHIND_THE_NECK = np.outer((DROPS > 115) & (DROPS < 150), DEGREES > 115)


def test_long_hair_behind_bare_ears_falls_all_round_the_back(short_haired):
    scalp, matte = short_haired
    shell = with_a_lock(scalp, matte, sure=1)
    assert shell.covered[BEHIND_THE_NECK].min() > 0.9
    assert np.median(shell.covered[scalp.on_ears]) < 0.5
    assert swell(scalp, [matte]).covered[BEHIND_THE_NECK].max() < 0.1


def test_a_doubtful_lock_below_short_hair_is_dropped(short_haired):
    assert with_a_lock(*short_haired, sure=0).covered[DROPS > 115].max() < 0.1
