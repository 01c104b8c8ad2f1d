"""The shipped model is a whole, sound head; its builder refuses bad input."""

import cv2
import numpy as np
import pytest

from symgui.errors import InputError
from symgui.landmarks.catalogue import SCHEMES
from symgui.landmarks.schemes import ALL_NAMES, mirror_name
from symgui.mesh.raster import rasterise
from symgui.mesh.topology import border_loops
from symgui.model.morphable import Part
from symgui.model.pca import combine
from symgui.model_store.store import built_in_file
from symgui.training.built_in import build_built_in_model
from symgui.training.head.makehuman import WHEEL
from symgui.training.london import read_people

PIXELS_PER_MM = 3


def random_heads(model, count, **expression):
    rng = np.random.default_rng(0)
    amounts = [expression.get(name, 0) for name in model.expressions.names]
    moved = combine(model.expressions.basis, np.array(amounts))
    return [model.shape.sample(rng.normal(size=model.shape.count)) + moved for _ in range(count)]


def on_picture(points):
    return (points[:, :2] * (1, -1) + 120) * PIXELS_PER_MM


def seen_from_front(model, vertices):
    """The part that each pixel shows, or -1."""
    side = 240 * PIXELS_PER_MM
    raster = rasterise(
        on_picture(vertices), -vertices[:, 2], model.triangles, (side, side), perspective=False
    )
    return np.where(raster.mask, model.parts[model.triangles[raster.triangle]].min(axis=2).astype(int), -1)


def square_millimetres(mask):
    return mask.sum() / PIXELS_PER_MM**2


def outside(model, vertices, *outlines):
    """The pixels more than 2.5 mm outside these loops of anchors."""
    picture = np.ones((240 * PIXELS_PER_MM,) * 2, np.uint8)
    for names in outlines:
        corners = on_picture(model.anchor_points(names).of(vertices)).astype(np.int32)
        cv2.fillPoly(picture, [corners], 0)
        cv2.polylines(picture, [corners], True, 0, 5 * PIXELS_PER_MM)
    return picture > 0


def test_it_is_small_enough_to_ship():
    assert built_in_file().stat().st_size <= 15e6


def test_the_mirror_map_and_anchors_are_exactly_symmetric(model):
    mean, flip = model.shape.mean, (-1, 1, 1)
    assert np.array_equal(model.mirror[model.mirror], np.arange(model.vertex_count))
    assert np.abs(mean[model.mirror] * flip - mean).max() < 1e-3
    assert np.array_equal(model.face_mask[model.mirror], model.face_mask)
    partners = model.anchor_points([mirror_name(name) for name in ALL_NAMES])
    assert np.abs(partners.of(mean) * flip - model.anchor_points(ALL_NAMES).of(mean)).max() < 0.01


def test_the_albedo_keeps_asymmetric_modes(model):
    basis = model.albedo.basis
    lopsided = np.square(basis - basis[model.mirror]).sum() / 4 / np.square(basis).sum()
    assert 0.005 < lopsided < 0.15


def test_the_skin_is_open_only_at_the_neck_and_behind_the_eyes(model):
    loops = [model.shape.mean[loop] for loop in border_loops(model.triangles) if not model.parts[loop].any()]
    neck = min(loops, key=lambda loop: loop[:, 1].mean())
    assert len(loops) == 3
    assert np.linalg.svd(neck - neck.mean(axis=0))[1][-1] / np.sqrt(len(neck)) < 1


def test_no_two_triangles_share_a_texel(model):
    corners, depth = model.uvs.reshape(-1, 2) * 1024, np.repeat(np.arange(len(model.uvs), dtype=float), 3)
    triangles = np.arange(len(corners)).reshape(-1, 3)
    first, last = (rasterise(corners, d, triangles, (1024, 1024), perspective=False) for d in (depth, -depth))
    assert (first.triangle != last.triangle).mean() < 1e-4
    assert model.face_mask[model.triangles[first.triangle[first.mask], 0]].mean() > 0.4


def test_the_face_region_is_large_enough(model):
    mean, side = model.shape.mean, 240 * PIXELS_PER_MM
    raster = rasterise(on_picture(mean), -mean[:, 2], model.triangles, (side, side), perspective=False)
    pupils = model.anchor_points(["right_pupil", "left_pupil"]).of(mean)
    area = square_millimetres(raster.interpolate(model.face_mask) > 0.5)
    assert area > 3 * np.square(pupils[0] - pupils[1]).sum()


def test_neutral_lips_are_shut(model):
    showing = [seen_from_front(model, head) == Part.MOUTH_INSIDE for head in random_heads(model, 20)]
    assert max(map(square_millimetres, showing)) < 2


@pytest.mark.parametrize(
    "expression",
    [{}, {"grin": 1, "gaze_left": 1}, {"jaw_open": 0.6, "gaze_up": 1}, {"smile": 1, "squint": 1}],
)
def test_nothing_shows_through_the_skin(model, expression):
    *_, right_eye, left_eye, lips, _ = SCHEMES["ibug-68"].lines
    for head in random_heads(model, 12, **expression):
        parts = seen_from_front(model, head)
        assert square_millimetres((parts == Part.EYEBALL) & outside(model, head, right_eye, left_eye)) < 1
        assert square_millimetres((parts == Part.MOUTH_INSIDE) & outside(model, head, lips)) < 1
        assert not ((parts < 0) & ~outside(model, head, right_eye, left_eye, lips)).any()


def test_a_blink_shuts_the_eyes(model):
    shut = model.shape.mean + model.expressions.basis[..., model.expressions.names.index("blink")]
    assert square_millimetres(seen_from_front(model, model.shape.mean) == Part.EYEBALL) > 250
    assert square_millimetres(seen_from_front(model, shut) == Part.EYEBALL) < 5


@pytest.mark.parametrize(
    ("name", "way"), [("left", (1, 0)), ("right", (-1, 0)), ("up", (0, 1)), ("down", (0, -1))]
)
def test_gaze_moves_both_pupils(model, name, way):
    offsets = model.expressions.basis[..., model.expressions.names.index(f"gaze_{name}")]
    assert (model.anchor_points(["right_pupil", "left_pupil"]).of(offsets)[:, :2] @ way > 3).all()


@pytest.mark.parametrize(
    ("leave_out", "cause"), [(["nobody"], "nobody named nobody"), (slice(5, None), "leaves 5")]
)
def test_the_builder_refuses_a_wrong_choice_of_people(data, tmp_path, leave_out, cause):
    names = [person.name for person in read_people(data / "london")]
    leave_out = names[leave_out] if isinstance(leave_out, slice) else leave_out
    with pytest.raises(InputError, match=cause):
        build_built_in_model(data, tmp_path / "new.symmodel", leave_out)


def test_the_builder_refuses_a_changed_wheel(data, tmp_path):
    (tmp_path / WHEEL).write_bytes(b"something else")
    with pytest.raises(InputError, match="not the published file"):
        build_built_in_model(data, tmp_path / "new.symmodel", cache=tmp_path)
    assert not (tmp_path / "new.symmodel").exists()
