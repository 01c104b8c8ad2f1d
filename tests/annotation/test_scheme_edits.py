from dataclasses import replace
from functools import reduce
from pathlib import Path

import numpy as np
import pytest

from symgui.annotation import scheme_edits as edits
from symgui.annotation.places import point_of
from symgui.errors import InputError
from symgui.landmarks.anchors import Anchor
from symgui.landmarks.scheme import Curve, Place, Scheme
from symgui.landmarks.scheme_checks import check_scheme
from symgui.landmarks.schemes import FIVE_POINT
from symgui.project.change import compare, with_consequences
from symgui.project.document import Document, Entry, Face, Marking
from symgui.project.renaming import with_renames
from symgui.project.second_set import compared

FIVE = Scheme("Lab", FIVE_POINT, lines=(FIVE_POINT[:2],), curves=(Curve("arc", FIVE_POINT[2:]),))


def test_a_renamed_point_keeps_its_place_partner_lines_and_words():
    scheme = edits.renamed(FIVE, "left_pupil", "pupL")
    check_scheme(scheme)
    assert scheme.places == {"pupL": Place({"left_pupil": 1})} and scheme.partner("right_pupil") == "pupL"
    assert scheme.lines == (("right_pupil", "pupL"),) and scheme.note("pupL") == "Centre of the left pupil"
    check_scheme(fewer := edits.without(scheme, ["pupL", "nose_tip"]))
    assert (fewer.partners, fewer.lines, fewer.places, len(fewer.curves[0].points)) == ({}, (), {}, 2)
    for taken in ("nose_tip", "chin", ""):
        with pytest.raises(InputError):
            edits.renamed(scheme, "pupL", taken)


def test_order_partners_and_mirror_images(model):
    assert edits.shifted(FIVE, FIVE_POINT[::2], -1).names == tuple(FIVE_POINT[i] for i in (0, 2, 1, 4, 3))
    assert edits.shifted(FIVE, FIVE_POINT[:2], 1).names == tuple(FIVE_POINT[i] for i in (2, 0, 1, 3, 4))
    moles = dict.fromkeys(["mole", "left_scar"], Place({"left_nose_wing": 1}, (9, 2, 0)))
    scheme = reduce(edits.with_mirror_image, [*moles, "mole"], edits.with_points(FIVE, moles, moles))
    assert scheme.names[5:] == ("mole", "left_scar", "mole_mirror_1", "right_scar")
    here, there = (point_of(model, scheme.places[name]) for name in ("mole", scheme.partner("mole")))
    assert there == pytest.approx(here * (-1, 1, 1), abs=0.5)
    check_scheme(scheme := edits.paired(scheme, "mole", "nose_tip"))
    assert scheme.partners == {"mole": "nose_tip", "nose_tip": "mole"}
    with pytest.raises(InputError, match="by their names"):
        edits.paired(scheme, "mole", "left_pupil")


@pytest.mark.parametrize("feature", edits.FEATURES)
def test_a_new_curve_runs_evenly_along_its_feature(model, feature):
    guide = Curve(feature, edits.FEATURES[feature])
    check_scheme(scheme := edits.with_curve_along(replace(FIVE, curves=()), model, guide, 13))
    (curve,) = scheme.curves
    front = np.array([point_of(model, scheme.places[name])[:2] for name in curve.points])
    steps = np.linalg.norm(np.diff(front, axis=0), axis=1)
    assert steps.min() > 0.85 * steps.max() and scheme.places[curve.points[-1]].near == {guide.points[-1]: 1}
    assert (scheme.partner(curve.points[0]) == curve.points[-1]) == ("brow" not in feature)


def test_renaming_reaches_both_annotators_and_costs_no_tick():
    face = Face({"a": Anchor(0, 0), "b": Anchor(0, 90)}, checked=True)
    second = Marking({"a": Anchor(3, 0), "b": Anchor(0, 91)}, "Ben")
    before = Document({Path("/a.jpg"): Entry((face,), second=(second,))})
    after = with_renames(before, {"a": "b", "b": "c"})
    (entry,) = with_consequences(before, after, compare(before, after)).photos.values()
    assert entry.faces[0].checked and compared(entry)[0].distances == {"b": 3, "c": 1}
