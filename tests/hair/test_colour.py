import numpy as np

from symgui.hair.colour import evening

BROWN, ALL = np.array([0.3, 0.2, 0.14], np.float32), np.ones((64, 128), np.float32)


def evened(albedo, tint=(1, 1, 1)):
    return albedo * evening(albedo, ALL, ALL, np.array(tint, np.float32))


def test_a_lamps_patch_fades_and_the_strands_stay():
    strands = np.where(np.arange(128) % 2, 1.15, 0.85).astype(np.float32)[:, None]
    plain = ALL[..., None] * strands * BROWN
    lit = plain.copy()
    lit[:24, :48] *= np.float32([2, 2.6, 4])
    found = evened(lit)
    assert np.abs(found - plain)[:14, :38].mean() < 0.4 * np.abs(lit - plain)[:14, :38].mean()
    assert np.allclose(found[40:], plain[40:], atol=0.01)
    assert np.allclose(found[8, 20] / found[8, 21], plain[8, 20] / plain[8, 21], rtol=0.02)


def test_taking_out_a_blue_light_does_not_turn_white_hair_blond():
    tint = np.array([1.12, 1, 0.86])
    assert np.ptp(evened(ALL[..., None] * np.float32(0.7 * tint), tint)[30, 60]) < 0.04
