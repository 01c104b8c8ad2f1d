"""The skin's tone is the person's, and the exposure and tint are the light's."""

from dataclasses import replace

import numpy as np
import pytest

from symgui.appearance.view import observe_face
from symgui.fitting.pipeline import fit
from symgui.fitting.request import FitRequest
from symgui.fitting.setup import observe
from symgui.io.photo.file import read_photo
from symgui.io.samples import sample_portrait
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.photo.photo import Photo
from symgui.presentation.face import ExportedFace
from symgui.presentation.views import portrait
from symgui.render.colour import DISPLAY_GAMMA, ColourTransform, decode, encode, to_bytes
from symgui.render.lamps import in_white_light
from symgui.render.lighting import Light
from symgui.render.picture import render
from symgui.render.scene import Scene
from symgui.terms.pixels import PixelTerm
from symgui.terms.space import ParameterLayout
from symgui.terms.white_point import plain_skin, skin_tone
from tests.rendered import rendered_face


def tone_of(model, parameters):
    return Scene(model, parameters).albedo[plain_skin(model)].mean(axis=0)


def before_a_white_wall(model, tone):
    """A face whose first albedo component gives it about this brightness, and its photo."""
    face = rendered_face(model, 2, angles=(5, 0, 0))
    first = model.albedo.basis[plain_skin(model), :, 0].mean()
    albedo = np.eye(model.albedo.count)[0] * (tone - model.albedo.mean[plain_skin(model)].mean()) / first
    light = Light(np.array([10.0, 10.0]), np.full(3, 0.5), np.full(3, 0.55), specular=0.01, shadows=True)
    truth = replace(face.truth, light=light).with_blocks({"albedo": albedo})
    picture = render(model, truth, whole_head=True)
    return truth, FitRequest.of(
        model, Photo(np.where(picture[..., 3:] > 0, picture[..., :3], np.uint8(235))), face.anchors
    )


@pytest.mark.parametrize("tone", [0.27, 0.42, 0.62])
def test_dark_and_light_skin_keep_their_tone(model, tone):
    truth, request = before_a_white_wall(model, tone)
    assert tone_of(model, fit(request).parameters) == pytest.approx(tone_of(model, truth), abs=0.06)


def test_hidden_skin_has_no_tone_and_still_fits(model):
    truth, request = before_a_white_wall(model, 0.5)
    request = request.with_inputs(excluded=((200.0, 150.0, 130.0),))
    assert skin_tone(Scene(model, truth), observe(request)[0]) is None
    assert np.isfinite(fit(request).parameters.identity.albedo).all()


@pytest.fixture(scope="module")
def colours_under(model):
    photo = read_photo(sample_portrait())
    anchors = detect_largest_face(photo).anchors()

    def colours(factors):
        """The skin's in the photo, in the fitted albedo, and on the evenly lit head."""
        changed = Photo(to_bytes(encode(decode(photo.pixels / 255, DISPLAY_GAMMA) * factors, DISPLAY_GAMMA)))
        face = ExportedFace(model, changed, fit(FitRequest.of(model, changed, anchors)))
        x, y = face.scene.pixels[plain_skin(model)].astype(int).T
        head = portrait(face, 96)[42:58, 36:60].mean(axis=(0, 1))
        return np.array([changed.pixels[y, x].mean(axis=0), 255 * tone_of(model, face.parameters), head])

    as_taken = colours((1, 1, 1))
    return lambda factors: np.linalg.norm(colours(factors) - as_taken, axis=1)


@pytest.mark.parametrize("factors", [(0.4, 0.4, 0.4), (1.25, 0.8, 0.35), (0.5, 0.85, 1.5)])
def test_little_of_an_exposure_or_tint_reaches_the_albedo_or_the_head(colours_under, factors):
    photo, albedo, head = colours_under(factors)
    assert photo > 30 and max(albedo, head) < 0.3 * photo


def tone_in(model, colour, side, collar=False):
    """Of a face of one flat colour, in a photo that is `side` millimetres square."""
    truth = rendered_face(model, 2, angles=(0, 0, 0)).truth
    middle, zoom = Scene(model, truth).pixels[model.face_mask].mean(axis=0), 1 / truth.camera.scale
    camera = truth.camera.zoomed(zoom, tuple(middle - side / zoom / 2), (side, side))
    pixels = np.full((side, side, 3), to_bytes(np.array(colour)))
    pixels[side - 20 * collar :, 100:170] = 235
    scene = Scene(model, replace(truth, camera=camera))
    return skin_tone(scene, observe_face(scene, Photo(pixels)))


@pytest.mark.parametrize("skin", [(0.36, 0.24, 0.18), (0.78, 0.57, 0.42), (0.8, 0.66, 0.62)])
def test_an_ordinary_photo_keeps_its_colour(model, skin):
    assert tone_in(model, skin, 270, collar=True) == pytest.approx(skin, abs=0.025)


def test_nothing_white_in_a_tight_crop_is_no_sign_of_dim_light(model):
    skin = (0.48, 0.34, 0.26)
    assert tone_in(model, skin, 150) == pytest.approx(skin, abs=0.07)
    assert tone_in(model, skin, 270)[0] > 0.7


def test_white_light_burns_nothing_out_and_keeps_a_grey_photo_grey(model):
    harsh = Light(np.array([70.0, 0.0]), np.full(3, 0.1), np.array([4.0, 3.0, 1.0]), 0.2, 2.0, shadows=True)
    fitted = replace(rendered_face(model).truth, light=harsh).with_blocks(
        {"albedo": np.zeros(model.albedo.count)}
    )
    white = in_white_light(replace(fitted, colour=ColourTransform(gamma=0.8, albedo_gamma=DISPLAY_GAMMA)))
    scene, skin = Scene(model, white), plain_skin(model)
    assert np.array_equal(white.light.angles, harsh.angles)
    assert scene.colours[skin].max(axis=0) == pytest.approx(scene.albedo[skin].max(axis=0), abs=0.1)
    grey = Scene(model, in_white_light(fitted.with_blocks({"contrast": [0]})))
    assert np.ptp(grey.colours, axis=1).max() < 1e-5


def test_the_bright_half_of_a_side_lit_face_is_not_taken_for_outliers(model):
    face = rendered_face(model, 4, angles=(0, 0, 0), light=(80, 0))
    truth = face.truth.with_blocks({"ambient": np.full(3, 0.002)})
    photo = Photo(np.ascontiguousarray(render(model, truth, whole_head=True)[..., :3]))
    scene = Scene(model, truth.with_blocks({"directed": 0.6 * truth.light.directed}))
    term = PixelTerm(observe(FitRequest.of(model, photo, face.anchors))[0], ParameterLayout(scene, {}))
    term.bind(scene)
    assert np.median(term.weights[scene.illumination.irradiance[term.vertices, 1] > 0.2]) > 0.4
