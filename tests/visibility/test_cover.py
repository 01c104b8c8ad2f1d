import json

import numpy as np
import pytest
from scipy.ndimage import binary_erosion

import symgui
from symgui.fitting.pipeline import fit
from symgui.fitting.request import FitRequest
from symgui.io.samples import sample_portrait
from symgui.mesh.vectors import degrees_between
from symgui.photo.photo import Photo
from symgui.presentation import layers
from symgui.presentation.face import ExportedFace
from tests.benchmarks.visibility import hair_and_skin
from tests.covered import COLOURS, OUTLINES, covered


@pytest.fixture(scope="module")
def bare():
    return symgui.fit_photo(sample_portrait())


@pytest.mark.parametrize(("kind", "colour"), list(zip(OUTLINES, COLOURS, strict=False)))
def test_cover_is_left_out_of_the_light_and_of_the_error_on_skin(bare, kind, colour):
    photo, hidden = covered(bare.photo, bare.scene, kind, colour)
    face = symgui.fit_photo(photo, bare.result.anchors)
    region, kept = layers.mask(face) > 0, layers.visibility(face) > 127
    assert kept[region & binary_erosion(hidden)].mean() < 0.05
    assert kept[~hidden & region & (layers.visibility(bare) > 127)].mean() > 0.93
    # A mask hides the nose, which says most about so soft a light. Taken for skin, it turns it by some 50.
    turn = degrees_between(face.parameters.light.direction, bare.parameters.light.direction)
    assert turn < (15 if kind == "mask" else 8)
    assert face.assessment.l1 > bare.assessment.l1 + 2
    assert face.assessment.l1_visible < 1.2 * bare.assessment.l1_visible


def test_a_mirror_image_has_the_mirrored_map(bare):
    face = symgui.fit_photo(Photo(np.ascontiguousarray(bare.photo.pixels[:, ::-1])))
    region = (layers.mask(bare) > 0) & (layers.mask(face)[:, ::-1] > 0)
    assert ((layers.visibility(face)[:, ::-1] > 127) == (layers.visibility(bare) > 127))[region].mean() > 0.98


def test_strokes_are_heeded_stored_and_repeated(bare, tmp_path):
    photo, hidden = covered(bare.photo, bare.scene, "cheek", COLOURS[1])
    (y, x), brow = np.argwhere(hidden).mean(axis=0), bare.assessment.landmarks[27]
    strokes = {"included": ((x, y, 8.0),), "excluded": ((*brow.tolist(), 6.0),)}
    request = FitRequest.of(bare.model, photo, bare.result.anchors, **strokes)
    face = ExportedFace(bare.model, photo, fit(request))
    assert face.assessment.visibility.at(np.array([(x, y), brow])) == pytest.approx([1, 0])

    symgui.FittedFace(bare.model, photo, face.result).save(tmp_path)
    stored = json.loads((tmp_path / "fit.json").read_text())
    assert stored["l1_visible"] == pytest.approx(face.assessment.l1_visible)
    assert symgui.fit_photo(photo, like=tmp_path / "fit.json").result.inputs.included == strokes["included"]


def test_real_hair_is_left_out_and_real_skin_kept(data):
    skin, _, hair = np.sum([hair_and_skin(data / f"masks/{n}.jpg") for n in (15, 29, 33, 45)], axis=0)
    assert skin[1] > 0.95 * skin[0]
    assert hair[1] < 0.2 * hair[0]


@pytest.mark.parametrize("light", ["A+000E+00", "A+070E+00", "A-070E+00"])
def test_a_hard_shadow_is_not_cover(data, light):
    face = symgui.fit_photo(next((data / "yale-b").rglob(f"yaleB01_P00{light}.pgm")))
    assert face.assessment.visible_fraction > 0.9
