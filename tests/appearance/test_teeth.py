"""Teeth that were read badly."""

import numpy as np

from symgui.appearance.teeth import with_clean_teeth
from symgui.landmarks.schemes import IBUG68
from symgui.model.morphable import Part
from symgui.render.colour import TOE
from symgui.render.scene import Scene


def test_dull_green_teeth_turn_ivory_a_tooth_leaves_the_lip_and_nothing_else_changes(model, front):
    usual = np.log(model.albedo.mean * 0.7 + TOE)
    teeth = (model.parts == Part.MOUTH_INSIDE) & (model.albedo.mean[:, 1] > 0.7)
    rim = model.anchor_points([IBUG68[66]]).of(model.shape.mean)
    apart = np.linalg.norm(model.shape.mean - rim, axis=1)
    smear = (apart < 3) & (model.parts == Part.SKIN)
    read = np.where((teeth | smear)[:, None], np.log([0.45, 0.52, 0.44]), usual)

    mended, grain = with_clean_teeth(Scene(model, front.truth), read)
    assert (np.diff(mended[teeth], axis=1) < 0).all()
    assert np.median(mended[teeth, 1]) > np.median(usual[model.face_mask, 1]) + 0.3
    assert (mended[smear, 0] > mended[smear, 1] + 0.2).all() and grain[smear].mean() < 0.1
    elsewhere = (apart > 35) & (model.parts != Part.MOUTH_INSIDE)
    assert (mended == read)[elsewhere].all() and (grain[elsewhere] == 1).all()
