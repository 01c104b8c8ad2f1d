"""The recovered albedo, the texture, relighting and identity, on renders whose truth is known."""

import tracemalloc
from dataclasses import replace

import cv2
import numpy as np
import pytest

from symgui.analysis.identity import identity_vector, similarity
from symgui.appearance.albedo import delight, observe_face
from symgui.appearance.albedo_weights import bare_skin
from symgui.appearance.relight import Relighting, relight_photo
from symgui.appearance.texture import recover_texture
from symgui.appearance.view_merge import View, recover_albedo
from symgui.landmarks.schemes import IBUG68
from symgui.model.morphable import REGIONS, Part
from symgui.model.smoothing import blur
from symgui.photo.photo import Photo
from symgui.render.lighting import Light
from symgui.render.picture import paint, render
from symgui.render.scene import Scene
from symgui.visibility.map import EVERYTHING, VisibilityMap
from symgui.visibility.segmentation import head_box
from tests.rendered import rendered_face

SIZE = (500, 500)


@pytest.fixture(scope="module")
def model(fixed_model):
    return fixed_model


@pytest.fixture(scope="module")
def front(model):
    return rendered_face(model, 1, angles=(0, 0, 0), light=(0, 10), size=SIZE)


@pytest.fixture(scope="module")
def cheek(model):
    """A vertex in the middle of the left cheek."""
    target = model.anchor_points(["left_cheekbone_3", "left_smile_line_2"]).of(model.shape.mean).mean(axis=0)
    return int(np.linalg.norm(model.shape.mean - target + (-4, 0, 0), axis=1).argmin())


def photo_of(model, parameters, background=110):
    picture = render(model, parameters, whole_head=True)
    return Photo(np.where(picture[..., 3:] > 0, picture[..., :3], np.uint8(background)))


def with_spot(model, photo, parameters, vertex, millimetres, colour=(40, 25, 20)):
    x, y = Scene(model, parameters).pixels[vertex]
    radius = millimetres * parameters.camera.scale
    return Photo(cv2.circle(photo.pixels.copy(), (int(x), int(y)), round(radius), colour, -1)), (
        x,
        y,
        radius + 2,
    )


def darkening(model, photo, parameters, excluded=(), **options):
    """(V,) the recovered albedo over the true one."""
    visibility = VisibilityMap(head_box(model, parameters.camera), EVERYTHING.log_odds, excluded)
    recovered = recover_albedo(model, [View(photo, parameters, visibility)], **options)
    return recovered.mean(axis=1) / Scene(model, parameters).albedo.mean(axis=1)


def face_skin(model):
    return model.face_mask & (model.parts == Part.SKIN)


def test_shading_is_divided_out_whatever_albedo_was_fitted(model):
    face = rendered_face(model, 2, angles=(0, 0, 0), light=(55, 10), size=SIZE)
    blind = face.truth.with_blocks({"albedo": np.zeros(model.albedo.count)})
    truth = Scene(model, face.truth).albedo[face_skin(model)]
    recovered = recover_albedo(model, [View(face.photo, blind)])[face_skin(model)]
    assert np.abs(recovered - truth).mean() < 0.5 * np.abs(model.albedo.mean[face_skin(model)] - truth).mean()


@pytest.mark.parametrize("millimetres", [2.5, 5])
@pytest.mark.parametrize("azimuth", [0, -20, 30])
def test_a_mole_stays_on_its_own_side(model, cheek, millimetres, azimuth):
    face = rendered_face(model, 1, angles=(0, 0, 0), light=(azimuth, 10), size=SIZE)
    ratio = darkening(model, with_spot(model, face.photo, face.truth, cheek, millimetres)[0], face.truth)
    assert ratio[cheek] < 0.6
    assert ratio[model.mirror[cheek]] > 0.88


def test_a_dark_side_takes_the_lit_side_unless_forbidden(model, front, cheek):
    parameters = replace(
        front.truth, light=Light(np.array([85.0, 0]), np.full(3, 0.005), np.ones(3), shadows=True)
    )
    photo, _ = with_spot(model, photo_of(model, parameters), parameters, cheek, 3, (10, 10, 10))
    assert darkening(model, photo, parameters)[model.mirror[cheek]] < 0.6
    assert darkening(model, photo, parameters, mirror=False)[model.mirror[cheek]] > 0.85


def test_black_pixels_are_not_read_with_or_without_the_other_side(model, front):
    light = Light(np.array([85.0, 0]), np.full(3, 0.0005), np.ones(3), shadows=True)
    scene = Scene(model, replace(front.truth, light=light))
    observed = observe_face(scene, photo_of(model, scene.parameters))
    dark = face_skin(model) & (blur(model, scene.colours.max(axis=1), 6) < 0.02)
    assert dark.sum() > 200
    for mirror in (True, False):
        skin = delight(scene, observed, mirror)
        assert (skin.own * skin.exposure)[dark].mean() < 0.03


def making(model, parameters, **amounts):
    return replace(parameters, expression=np.array([amounts.get(n, 0.0) for n in model.expressions.names]))


@pytest.mark.parametrize(
    ("part", "real", "fitted"),
    [(Part.EYEBALL, {"blink": 0.8}, {"blink": 0.5}), (Part.MOUTH_INSIDE, {}, {"upper_lip_up": 0.7})],
)
def test_lids_and_lips_stay_off_what_a_fit_glimpses_between_them(model, front, part, real, fitted):
    photo = photo_of(model, making(model, front.truth, **real))
    recovered = recover_albedo(model, [View(photo, making(model, front.truth, **fitted))])
    assert np.abs(recovered - Scene(model, front.truth).albedo)[model.parts == part].max() < 0.06


def test_a_wink_keeps_the_open_eye(model, front):
    winking = making(model, front.truth, wink_left=0.8)
    eyeballs = np.flatnonzero(model.parts == Part.EYEBALL)
    beside_pupil = model.anchor_points(["right_pupil"]).of(model.shape.mean) - (-8, 0, 2)
    white = eyeballs[np.linalg.norm(model.shape.mean[eyeballs] - beside_pupil, axis=1).argmin()]
    photo, _ = with_spot(model, photo_of(model, winking), winking, white, 2.5)
    assert darkening(model, photo, winking)[white] < 0.5


def test_hidden_teeth_do_not_burn_out_under_a_strong_light(model, front):
    strong = replace(front.truth, light=Light(ambient=np.full(3, 1.0), directed=np.full(3, 2.0)))
    albedo = recover_albedo(model, [View(photo_of(model, strong), strong)])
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
    misses = np.abs(np.log(ratio / np.median(ratio)))[face_skin(model) & (bare_skin(model) > 0.2)]
    assert np.percentile(misses, 99.8) < 0.27


def test_an_eye_in_the_dark_looks_the_same_way_as_the_other(model, front):
    light = Light(np.array([60.0, 0]), np.full(3, 0.005), np.ones(3), shadows=True)
    parameters, mean = replace(front.truth, light=light), model.shape.mean
    left, right = model.anchor_points(["left_pupil", "right_pupil"]).of(mean)
    eyeballs = np.flatnonzero(model.parts == Part.EYEBALL)

    def on_eyeball(pupil, across):
        return eyeballs[np.linalg.norm(mean[eyeballs] - pupil - (across, 0, -2), axis=1).argmin()]

    photo, _ = with_spot(model, photo_of(model, parameters), parameters, on_eyeball(left, 8), 2.5)
    ratio = darkening(model, photo, parameters)
    assert ratio[on_eyeball(right, 8)] < 0.4 < 0.7 < ratio[on_eyeball(right, -8)]


def test_a_strand_goes_with_its_fringe_and_a_mole_beside_it_stays(model, front):
    scene, mean = Scene(model, front.truth), model.shape.mean
    brows = model.anchor_points(IBUG68[17:27]).of(mean).mean(axis=0)
    tip, middle, root, mole = (
        np.linalg.norm(mean - brows - (across, up, 0), axis=1).argmin()
        for across, up in ((15, 10), (15, 20), (15, 36), (-32, 15))
    )
    pixels = with_spot(model, front.photo, front.truth, mole, 2)[0].pixels
    pixels[: int(scene.pixels[root, 1])] = (30, 20, 10)
    for ends in ([root, middle], [middle, tip]):
        start, end = scene.pixels[ends].astype(int).tolist()
        cv2.line(pixels, start, end, (0.7 * front.photo.pixels[end[1], end[0]]).tolist(), 3)
    ratio = darkening(model, Photo(pixels), front.truth)
    assert ratio[middle] > 0.93
    assert ratio[mole] < 0.7 < 0.9 < ratio[model.mirror[mole]]


def test_lids_that_the_photo_blurs_get_no_outline(model, front):
    light = Light(np.zeros(2), np.full(3, 0.15), np.ones(3))
    scene = Scene(model, replace(front.truth, light=light))
    blurred = Photo(
        cv2.GaussianBlur(photo_of(model, scene.parameters).pixels, (0, 0), 2 * scene.parameters.camera.scale)
    )
    lids = (model.regions[:, REGIONS.index("eyes")] > 0.9) & face_skin(model) & scene.visible
    level = np.log(recover_albedo(model, [View(blurred, scene.parameters)]).mean(axis=1))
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
    red, _, blue = (recover_albedo(model, [View(photo_of(model, truth), wild)]) / model.albedo.mean).T
    assert np.log((red + 1e-3) / (blue + 1e-3))[bare_skin(model) * model.face_mask > 0.9].std() < 0.06


def test_an_excluded_spot_is_left_out(model, front, cheek):
    photo, disc = with_spot(model, front.photo, front.truth, cheek, 5)
    assert darkening(model, photo, front.truth, excluded=[disc])[cheek] == pytest.approx(1, abs=0.1)


def test_hair_and_background_stay_off_the_skin(model, front, cheek):
    """A lock of hair hangs over one cheek, and the fit misses the outline by 3 mm."""
    camera, pixels = front.truth.camera, photo_of(model, front.truth, (0, 200, 0)).pixels
    x, y = Scene(model, front.truth).pixels[cheek]
    pixels[: int(y + 20 * camera.scale), int(x + 8 * camera.scale) :] = (30, 20, 10)
    shifted = replace(front.truth, camera=replace(camera, position=camera.position - (3 * camera.scale, 0)))
    across, up, _ = model.shape.mean.T
    outer = (model.parts == Part.SKIN) & (np.abs(across) > 45) & (up < up[cheek] + 20)
    clean, recovered = (
        recover_albedo(model, [View(photo, shifted)])[outer] for photo in (front.photo, Photo(pixels))
    )
    assert np.abs(recovered - clean).max() < 0.15


def test_the_texture_holds_the_albedo_at_each_vertex_and_has_no_holes(model, front, cheek):
    photo, _ = with_spot(model, front.photo, front.truth, cheek, 4)
    texture = recover_texture(model, [View(photo, front.truth)], 512)
    u, v = np.clip(model.uvs.reshape(-1, 2) * 512, 0.5, 511.5).T
    texels, vertices = texture[(512 - v).astype(int), u.astype(int)] / 255, model.triangles.ravel()
    gaps = np.abs(texels - recover_albedo(model, [View(photo, front.truth)])[vertices]).max(axis=1)
    assert np.percentile(gaps[model.parts[vertices] == Part.SKIN], 95) < 0.06
    assert gaps[vertices == cheek].max() < 0.06
    assert (texture.max(axis=2) < 5).mean() < 0.01


def test_a_texture_takes_little_memory_and_leaves_less_on_the_model(model, front):
    recover_texture(model, [View(front.photo, front.truth)])
    fresh = replace(model)
    assert Scene(fresh, front.truth).colours.any()
    tracemalloc.start()
    recover_texture(fresh, [View(front.photo, front.truth)])
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.reset_peak()
    recover_texture(fresh, [View(front.photo, front.truth)])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert kept < 8e6
    assert peak - kept < 35e6


def test_a_face_outside_the_photo_gives_the_models_skin_and_no_change(model, front):
    away = replace(front.truth, camera=replace(front.truth.camera, position=np.array([5000.0, 200])))
    assert recover_texture(model, [View(front.photo, away)], 512).mean() > 40
    assert np.array_equal(relight_photo(model, front.photo, away, Light()), front.photo.pixels)
    assert np.isfinite(identity_vector(model, front.photo, away)).all()


def test_relighting_comes_close_to_a_render_under_the_new_light(model, front):
    light = replace(front.truth.light, angles=np.array([-50.0, 15]))
    relighting = Relighting(model, front.photo, front.truth)
    relit, real = (
        relighting.under(light),
        photo_of(model, replace(front.truth, light=light)).pixels.astype(int),
    )
    face = render(model, front.truth)[..., 3] > 0
    assert np.abs(relit - real)[face].mean() < 0.25 * np.abs(front.photo.pixels - real)[face].mean()
    head = render(model, front.truth, whole_head=True)[..., 3]
    background = cv2.dilate(head, np.ones((15, 15), np.uint8)) == 0
    assert np.abs(relit.astype(int) - front.photo.pixels)[background].max() <= 6
    assert np.array_equal(relighting.under(front.truth.light), front.photo.pixels)


def side_lit(model, yaw):
    """A head lit hard from the right, and the same light from the left."""
    light = Light(np.array([70.0, 15]), np.full(3, 0.07), np.full(3, 1.1), shadows=True)
    truth = rendered_face(model, 1, angles=(yaw, 0, 0), size=SIZE).truth
    truth = replace(truth, camera=truth.camera.zoomed(0.8, (-60, -60), SIZE), light=light)
    return truth, replace(light, angles=np.array([-50.0, 15]))


def head_of(model, parameters):
    return render(model, parameters, whole_head=True)[..., 3] > 0


def test_relighting_lifts_a_shaded_side_whose_mirror_image_is_hidden(model):
    truth, light = side_lit(model, 35)
    relit = relight_photo(model, photo_of(model, truth), truth, light)
    real = photo_of(model, replace(truth, light=light)).pixels
    face = render(model, truth)[..., 3]
    around = (cv2.dilate(face, np.ones((41, 41), np.uint8)) > face) & head_of(model, truth)
    assert np.percentile(cv2.absdiff(relit, real)[around], 85) < 25


@pytest.mark.parametrize("size", [0.94, 1.1])
def test_relighting_ends_on_the_photos_outline_and_not_the_fitted_one(model, size):
    fitted, light = side_lit(model, 0)
    truth = replace(fitted, camera=fitted.camera.zoomed(size, (250 - 250 / size,) * 2, SIZE))
    photo, head = photo_of(model, truth), head_of(model, truth).view(np.uint8)
    relit = relight_photo(model, photo, fitted, light).astype(float)
    outside = cv2.dilate(head, np.ones((7, 7), np.uint8)) == 0
    assert np.abs(relit - photo.pixels)[outside].max() <= 6
    rim = cv2.erode(head, np.ones((5, 5), np.uint8)) > cv2.erode(head, np.ones((13, 13), np.uint8))
    rim[:130] = rim[200:] = rim[:, 250:] = False
    assert relit[rim].mean() > 0.7 * photo_of(model, replace(truth, light=light)).pixels[rim].mean()


def test_relighting_paints_no_skin_on_hair_or_background_in_the_dark(model):
    truth, light = side_lit(model, 35)
    scene = Scene(model, replace(truth, light=replace(truth.light, ambient=np.full(3, 0.002))))
    hair = model.shape.mean[:, 1] > model.shape.mean[model.face_mask, 1].max() + 25
    albedo = np.where(hair[:, None], np.float32(0.15), scene.albedo)
    photo = Photo(paint(scene, scene.shade(albedo), whole_head=True)[..., :3].copy())
    skin = paint(scene, np.outer(~hair, np.ones(3)), whole_head=True)[..., 0]
    away = cv2.dilate(skin, np.ones((21, 21), np.uint8)) == 0
    assert relight_photo(model, photo, scene.parameters, light)[away].max() < 60


def test_relighting_a_large_photo_agrees_with_a_small_one(model, front):
    light = replace(front.truth.light, angles=np.array([40.0, 0]))
    large = Photo(cv2.resize(front.photo.pixels, None, fx=4, fy=4, interpolation=cv2.INTER_NEAREST))
    zoomed = replace(front.truth, camera=front.truth.camera.zoomed(4, (0, 0), large.size))
    shrunk = cv2.resize(relight_photo(model, large, zoomed, light), SIZE, interpolation=cv2.INTER_AREA)
    assert np.percentile(cv2.absdiff(shrunk, relight_photo(model, front.photo, front.truth, light)), 99) <= 6


def test_the_photo_alone_tells_people_apart_across_light_and_pose(model):
    def texture_part(seed, angles, light):
        face = rendered_face(model, seed, angles, light, SIZE)
        return identity_vector(model, face.photo, face.truth)[: -len(face.truth.identity.coefficients())]

    gallery = [texture_part(seed, (0, 0, 0), (0, 0)) for seed in range(4)]
    probes = [texture_part(seed, (20, 5, 10), (-55, 20)) for seed in range(4)]
    assert [np.argmax([similarity(probe, other) for other in gallery]) for probe in probes] == [0, 1, 2, 3]


def test_another_tools_model_gets_its_skin_too(small_model):
    face = rendered_face(small_model, 1, angles=(15, 0, 0), light=(30, 10), size=SIZE)
    ratio = darkening(small_model, face.photo, face.truth)[face_skin(small_model)]
    assert np.median(np.abs(ratio - 1)) < 0.05
    assert recover_texture(small_model, [View(face.photo, face.truth)], 512).mean() > 40
    assert np.linalg.norm(identity_vector(small_model, face.photo, face.truth)) > 1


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
