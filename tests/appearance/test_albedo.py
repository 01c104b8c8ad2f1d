"""The recovered albedo, the texture and the identity, on renders whose truth is known."""

import tracemalloc
from dataclasses import replace

import cv2
import numpy as np
import pytest

from symgui.analysis.identity import identity_vector, similarity
from symgui.appearance.albedo import recover_albedo, solve_albedo
from symgui.appearance.eyes import unread_irises
from symgui.appearance.texture import recover_texture
from symgui.mesh.surface import SurfacePoints
from symgui.mesh.vectors import lengths
from symgui.model.morphable import REGIONS, Part
from symgui.model.pairs import Pairs
from symgui.model.smoothing import blur
from symgui.photo.photo import Photo
from symgui.render.colour import TOE
from symgui.render.lighting import Light
from symgui.render.picture import paint, render
from symgui.render.scene import Scene
from tests.appearance.faces import (
    SIZE,
    bare_skin,
    darkening,
    face_skin,
    hard_light,
    making,
    nearest,
    photo_of,
    relight_photo,
    view_of,
    with_spot,
)
from tests.rendered import rendered_face


def test_shading_is_divided_out_whatever_albedo_was_fitted(model):
    face = rendered_face(model, 2, angles=(0, 0, 0), light=(55, 10), size=SIZE)
    blind = face.truth.with_blocks({"albedo": np.zeros(model.albedo.count)})
    truth = Scene(model, face.truth).albedo[face_skin(model)]
    recovered = recover_albedo(model, [view_of(model, face.photo, blind)])[face_skin(model)]
    assert np.abs(recovered - truth).mean() < 0.5 * np.abs(model.albedo.mean[face_skin(model)] - truth).mean()


@pytest.mark.parametrize("pairs", [None, Pairs()])
def test_the_noise_in_a_black_shadow_is_not_read(model, front, pairs):
    scene = Scene(model, replace(front.truth, light=hard_light(85, 0.0005)))
    dark = face_skin(model) & (blur(model, scene.colours.max(axis=1), 6) < 0.02)
    assert dark.sum() > 200
    photo = photo_of(model, scene.parameters)
    noisy = Photo(
        cv2.add(photo.pixels, np.random.default_rng(0).integers(0, 4, photo.pixels.shape, np.uint8))
    )
    clean, spoilt = (darkening(model, each, scene.parameters, pairs=pairs) for each in (photo, noisy))
    assert np.abs(spoilt - clean)[dark].mean() < 0.02


@pytest.mark.parametrize(
    ("part", "real", "fitted"),
    [(Part.EYEBALL, {"blink": 0.8}, {"blink": 0.5}), (Part.MOUTH_INSIDE, {}, {"upper_lip_up": 0.7})],
)
def test_lids_and_lips_stay_off_what_a_fit_glimpses_between_them(model, front, part, real, fitted):
    photo = photo_of(model, making(model, front.truth, **real))
    recovered = recover_albedo(model, [view_of(model, photo, making(model, front.truth, **fitted))])
    expected = np.exp(np.log(Scene(model, front.truth).albedo.clip(0) + TOE) + unread_irises(model)) - TOE
    assert np.abs(recovered - expected)[model.parts == part].max() < 0.06


def test_a_wink_keeps_the_open_eye(model, front):
    winking = making(model, front.truth, wink_left=0.8)
    eyeballs = np.flatnonzero(model.parts == Part.EYEBALL)
    beside_pupil = model.anchor_points(["right_pupil"]).of(model.shape.mean) - (-8, 0, 2)
    white = eyeballs[np.linalg.norm(model.shape.mean[eyeballs] - beside_pupil, axis=1).argmin()]
    photo, _ = with_spot(model, photo_of(model, winking), winking, white, 2.5)
    assert darkening(model, photo, winking)[white] < 0.5


def test_hidden_teeth_do_not_burn_out_under_a_strong_light(model, front):
    strong = replace(front.truth, light=Light(ambient=np.full(3, 1.0), directed=np.full(3, 2.0)))
    albedo = recover_albedo(model, [view_of(model, photo_of(model, strong), strong)])
    gaping = Scene(model, making(model, strong, jaw_open=0.5))
    assert 0.7 < gaping.shade(albedo)[model.parts == Part.MOUTH_INSIDE].max() < 1


@pytest.mark.parametrize("yaw", [0, 30])
def test_a_misplaced_shadow_leaves_no_marks(model, yaw):
    """The fit has the light 8 degrees off and the shape wrong, so no shadow's edge is in its place."""
    light = Light(np.array([-55.0, 15]), np.full(3, 0.05), np.full(3, 1.1), shadows=True)
    truth = replace(rendered_face(model, 1, angles=(yaw, 0, 0), size=SIZE).truth, light=light)
    fitted = replace(truth, light=replace(light, angles=np.array([-63.0, 15])))
    fitted = fitted.with_blocks({"shape": 0.7 * truth.identity.shape})
    ratio = darkening(model, photo_of(model, truth), fitted)
    misses = np.abs(np.log(ratio / np.median(ratio)))[face_skin(model) & bare_skin(model)]
    assert np.percentile(misses, 99.8) < 0.27


def test_lids_that_the_photo_blurs_get_no_outline(model, front):
    light = Light(np.zeros(2), np.full(3, 0.15), np.ones(3))
    scene = Scene(model, replace(front.truth, light=light))
    blurred = Photo(
        cv2.GaussianBlur(photo_of(model, scene.parameters).pixels, (0, 0), 2 * scene.parameters.camera.scale)
    )
    lids = (model.regions[:, REGIONS.index("eyes")] > 0.9) & face_skin(model) & scene.visible
    level = np.log(recover_albedo(model, [view_of(model, blurred, scene.parameters)]).mean(axis=1))
    rims = lids & (scene.facing > 0.3) & (scene.facing < 0.5)
    assert np.mean((level - blur(model, level, 6))[rims]) < 0.03


def test_a_beard_keeps_its_pattern_under_side_light(model, front):
    light = Light(np.array([55.0, 40]), np.full(3, 0.05), np.full(3, 1.1), shadows=True)
    scene = Scene(model, replace(front.truth, light=light))
    x, y, _ = (model.shape.mean - model.anchor_points(["nose_base"]).of(model.shape.mean)).T
    tufts = np.sin(np.abs(x) / 2.5) * np.sin(y / 2.5)
    albedo = scene.albedo * np.where(y < -5, 0.55 + 0.15 * tufts, 1)[:, None]
    photo = Photo(paint(scene, scene.shade(albedo), whole_head=True)[..., :3].copy())
    chin = face_skin(model) & (y < -45) & (np.abs(x) < 20) & (scene.facing > 0.6)
    ratio = darkening(model, photo, scene.parameters)[chin]
    assert np.polyfit(tufts[chin], ratio, 1)[0] > 0.08


def test_a_grey_photo_leaves_no_patches_of_hue(model, front):
    truth = replace(front.truth, colour=replace(front.truth.colour, contrast=0.0))
    wild = truth.with_blocks({"albedo": 3 * truth.identity.albedo})
    red, _, blue = (
        recover_albedo(model, [view_of(model, photo_of(model, truth), wild)]) / model.albedo.mean
    ).T
    assert np.log((red + 1e-3) / (blue + 1e-3))[bare_skin(model)].std() < 0.06


def test_an_excluded_spot_is_left_out(model, front, cheek):
    photo, disc = with_spot(model, front.photo, front.truth, cheek, 5)
    assert darkening(model, photo, front.truth, excluded=[disc])[cheek] == pytest.approx(1, abs=0.1)


def test_the_texture_holds_the_albedo_at_each_vertex_and_has_no_holes(model, front, cheek):
    photo, _ = with_spot(model, front.photo, front.truth, cheek, 4)
    texture = recover_texture(model, [view_of(model, photo, front.truth)], 512)
    u, v = np.clip(model.uvs.reshape(-1, 2) * 512, 0.5, 511.5).T
    texels, vertices = texture[(512 - v).astype(int), u.astype(int)] / 255, model.triangles.ravel()
    gaps = np.abs(texels - recover_albedo(model, [view_of(model, photo, front.truth)])[vertices]).max(axis=1)
    assert np.percentile(gaps[model.parts[vertices] == Part.SKIN], 95) < 0.06
    assert gaps[vertices == cheek].max() < 0.06
    assert (texture.max(axis=2) < 5).mean() < 0.01


def test_a_texture_takes_little_memory_and_leaves_less_on_the_model(model, front):
    recover_texture(model, [view_of(model, front.photo, front.truth)])
    fresh = replace(model)
    assert Scene(fresh, front.truth).colours.any()
    tracemalloc.start()
    recover_texture(fresh, [view_of(model, front.photo, front.truth)])
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.reset_peak()
    recover_texture(fresh, [view_of(model, front.photo, front.truth)])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert kept < 8e6
    assert peak - kept < 35e6


def test_a_face_outside_the_photo_gives_the_models_skin_and_no_change(model, front):
    away = replace(front.truth, camera=replace(front.truth.camera, position=np.array([5000.0, 200])))
    assert recover_texture(model, [view_of(model, front.photo, away)], 512).mean() > 40
    assert np.array_equal(relight_photo(model, front.photo, away, Light()), front.photo.pixels)
    assert np.isfinite(identity_vector(Scene(model, away), front.photo)).all()


def test_the_photo_alone_tells_people_apart_across_light_and_pose(model):
    def texture_part(seed, angles, light):
        face = rendered_face(model, seed, angles, light, SIZE)
        return identity_vector(Scene(model, face.truth), face.photo)[
            : -len(face.truth.identity.coefficients())
        ]

    gallery = [texture_part(seed, (0, 0, 0), (0, 0)) for seed in range(4)]
    probes = [texture_part(seed, (20, 5, 10), (-55, 20)) for seed in range(4)]
    assert [np.argmax([similarity(probe, other) for other in gallery]) for probe in probes] == [0, 1, 2, 3]


def test_another_tools_model_gets_its_skin_too(small_model):
    face = rendered_face(small_model, 1, angles=(15, 0, 0), light=(30, 10), size=SIZE)
    ratio = darkening(small_model, face.photo, face.truth)[face_skin(small_model)]
    assert np.median(np.abs(ratio - 1)) < 0.05
    assert recover_texture(small_model, [view_of(small_model, face.photo, face.truth)], 512).mean() > 40
    assert np.linalg.norm(identity_vector(Scene(small_model, face.truth), face.photo)) > 1


@pytest.mark.parametrize("yaw", [60, -88])
def test_the_background_beside_a_turned_face_stays_out_of_its_skin(model, yaw):
    turned = rendered_face(model, 1, angles=(yaw, 0, 0), light=(0, 10), size=SIZE).truth
    picture = render(model, turned, whole_head=True)
    # The real head ends about a millimetre inside the fitted one.
    inside = cv2.erode(picture[..., 3], np.ones((5, 5)))[..., None] > 0
    dark, light = (
        darkening(model, Photo(np.where(inside, picture[..., :3], np.uint8(wall))), turned)
        for wall in (60, 220)
    )
    assert np.quantile(np.abs(light - dark)[face_skin(model)], 0.99) < 0.1


@pytest.mark.parametrize("colour", [(120, 190, 235), (15, 15, 15)])
def test_a_mask_that_the_map_knows_leaves_skin_of_the_persons_tone(model, front, colour):
    photo, disc = with_spot(model, front.photo, front.truth, nearest(model, "upper_lip_top", 0), 42, colour)
    bare, masked = (
        recover_albedo(model, [view_of(model, each, front.truth, [disc])]) for each in (front.photo, photo)
    )
    assert np.abs(masked - bare).max() < 0.02
    assert np.percentile(np.abs(masked - Scene(model, front.truth).albedo)[bare_skin(model)], 95) < 0.06


def test_the_shadow_of_cover_does_not_darken_what_it_hides(model, front):
    hidden = nearest(model, "nose_bridge_1", (0, 40, 0))
    shaded, _ = with_spot(model, front.photo, front.truth, hidden, 29, (90, 60, 50))
    photo, disc = with_spot(model, shaded, front.truth, hidden, 22)
    assert darkening(model, photo, front.truth, excluded=[disc])[hidden] > 0.9


def test_fitted_highlights_stay_out_of_dark_skin(model, front):
    dark = replace(model, albedo=replace(model.albedo, mean=0.45 * model.albedo.mean))
    matt = front.truth.with_blocks({"albedo": np.zeros(model.albedo.count)})
    shiny = Scene(dark, replace(matt, light=replace(matt.light, specular=0.08)))
    bright = bare_skin(model) & (shiny.illumination.highlight[:, 0] > 0.04)
    assert bright.sum() > 30
    assert darkening(dark, photo_of(dark, shiny.parameters), shiny.parameters)[bright].mean() < 1.04
    assert darkening(dark, photo_of(dark, shiny.parameters), matt)[bright].mean() > 1.04


def test_pores_finer_than_the_mesh_reach_the_texture(model, cheek):
    face = rendered_face(model, 1, angles=(0, 0, 0), light=(20, 10), size=(1000, 1000))
    noise = np.random.default_rng(0).normal(size=(1000, 1000)).astype(np.float32)
    pores = 1 + 0.2 * cv2.GaussianBlur(noise, (0, 0), 1.2)
    photo = Photo((face.photo.pixels * pores[..., None]).clip(0, 255).astype(np.uint8))
    around = model.triangles[lengths(model.shape.mean[model.triangles[:, 0]] - model.shape.mean[cheek]) < 15]
    middles = SurfacePoints(around, np.full(around.shape, 1 / 3, np.float32))
    plain, porous = (
        solve_albedo(model, [view_of(model, each, face.truth)], 4).at(middles) for each in (face.photo, photo)
    )
    x, y = middles.of(Scene(model, face.truth).pixels).astype(int).T
    assert np.polyfit(pores[y, x], (porous / plain)[:, 1], 1)[0] > 0.8
