import numpy as np
import pytest

from symgui.errors import InputError
from symgui.landmarks.schemes import IBUG68
from symgui.model.pairs import Pairs, default_pairs, left_face_vertices
from symgui.project import pair_edits


@pytest.mark.parametrize("seed", range(5))
def test_adding_from_either_side_mirrors_once_and_erasing_takes_it_back(model, seed):
    before = pair_edits.with_weight(default_pairs(model), [3], 2.5)
    vertices = np.random.default_rng(seed).choice(model.vertex_count, 300)
    vertices = np.setdiff1d(vertices, before.left + before.right)
    after = pair_edits.with_vertices(model, before, vertices)

    off_midline = vertices[model.mirror[vertices] != vertices]
    assert set(after.left + after.right) == {
        *before.left,
        *before.right,
        *off_midline,
        *model.mirror[off_midline],
    }
    assert len(set(after.left)) == len(after)
    assert (model.shape.mean[list(after.left), 0] > 0).all()
    assert pair_edits.with_vertices(model, after, model.mirror[vertices]) == after
    assert pair_edits.without_vertices(after, model.mirror[vertices]) == before


def test_a_manual_partner_replaces_the_end_on_its_own_side_and_survives_brushing(model):
    first, second, third = left_face_vertices(model)[:3].tolist()
    pairs = pair_edits.with_vertices(model, Pairs(), np.array([first]))
    moved = pair_edits.with_partner(model, pairs, 0, int(model.mirror[second]))
    assert (moved.left, moved.right) == ((first,), (model.mirror[second],))
    assert pair_edits.with_partner(model, moved, 0, third).left == (third,)
    assert pair_edits.with_vertices(model, moved, np.array([first])) == moved


def test_a_midline_partner_and_a_bad_weight_are_refused(model):
    midline = int(np.flatnonzero(model.mirror == np.arange(model.vertex_count))[0])
    with pytest.raises(InputError, match="midline"):
        pair_edits.with_partner(model, default_pairs(model), 0, midline)
    for weight in (-1, np.nan, np.inf):
        with pytest.raises(InputError, match="weight"):
            pair_edits.with_weight(default_pairs(model), [0], weight)


@pytest.mark.parametrize("which", ["model", "small_model"])
def test_presets_lie_where_their_names_say(which, request):
    model = request.getfixturevalue(which)
    height = model.shape.mean[:, 1]
    brow, eye, chin = model.anchor_points([IBUG68[26], IBUG68[46], IBUG68[8]]).of(height)
    cheeks, forehead = (height[list(pair_edits.PRESETS[name](model).left)] for name in ("cheeks", "forehead"))
    assert chin < cheeks.min() < cheeks.max() < eye
    assert forehead.min() > brow
    assert len(pair_edits.whole_face(model)) > len(cheeks) > 5


def test_differences_are_in_levels_of_255():
    albedo = np.array([[0.2, 0.2, 0.2], [0.4, 0.2, 0.1], [0.2, 0.2, 0.2]])
    assert pair_edits.pair_differences(albedo, Pairs((0, 0), (1, 2), (1, 1))) == pytest.approx([25.5, 0])
