"""Hair and headwear: on the sample portrait, and on real sitters with known things drawn on."""

import json
import struct
from dataclasses import replace

import cv2
import numpy as np
import pytest
import trimesh
from scipy.spatial import KDTree

from symgui.api.fitter import fit_photo
from symgui.appearance.albedo import recover_albedo
from symgui.appearance.eyes import with_dark_pupils
from symgui.appearance.glasses import without_glasses
from symgui.appearance.view import View
from symgui.hair.growing import grow_hair
from symgui.io.samples import sample_portrait
from symgui.mesh.vectors import dot
from symgui.model.morphable import Part
from symgui.photo.photo import Photo
from symgui.presentation import films
from symgui.presentation.views import portrait
from symgui.render.colour import TOE
from symgui.render.cpu_painter import CpuPainter
from symgui.render.lamps import lamp
from symgui.render.scene import Scene
from symgui.render.surface import Surface
from tests import dressed
from tests.hair_score import overlap, person_before_wall
from tests.rendered import rendered_face


@pytest.fixture(scope="module")
def sample():
    return fit_photo(sample_portrait())


@pytest.fixture(scope="module")
def sitter(data):
    """Short dark hair, clean-shaven, and both ears in view."""
    return fit_photo(data / "london/neutral/017_03.jpg")


def refitted(face, photo):
    return fit_photo(photo, face.result.anchors)


def colours_at(face, points, yaw=0):
    """(n, 4) the unlit head's RGBA where the `points` (n, 3) fall, in the photo's camera turned by `yaw`."""
    camera = replace(face.parameters.camera, angles=np.array([yaw, 0, 0])).zoomed(0.3, (0, 0), (405, 405))
    seen = face.scene.wearing(face.hair).seen_by(camera)
    surface = Surface(0.0, face.texture, hair=Surface(0.0, face.hair.texture))
    picture = cv2.blur(CpuPainter().draw(seen, surface, np.zeros(2), np.ones(2), camera.size), (3, 3))
    x, y = camera.project(np.array(points, float)).astype(int).T
    return picture[y, x].astype(int)


def test_the_head_meets_the_persons_outline(sitter, data):
    for face in (sitter, fit_photo(data / "london/views/032_02.jpg")):
        person = person_before_wall(face.photo.pixels)
        assert overlap(face.scene, person) < 0.88 < 0.94 < overlap(face.scene.wearing(face.hair), person)


def test_hair_lies_on_the_scalp_all_round_and_leaves_the_face_ears_and_neck_bare(sitter):
    for yaw, side in ((-35, 1), (35, -1)):
        hair = colours_at(sitter, [(0, 130, -40), (76 * side, 70, -70), (62 * side, 70, -125)], yaw)
        skin = colours_at(sitter, [(0, 60, 33), (84 * side, 5, -80), (55 * side, -65, -85)], yaw)
        assert hair[:, 0].max() < 75 and skin[:, 0].min() > 110 and (hair[:, 3] == 255).all()


def test_no_wall_gets_into_the_hair(sitter):
    texture = refitted(sitter, dressed.before_a_green_wall(sitter)).hair.texture.astype(int)
    red, green, _, opacity = np.moveaxis(texture, 2, 0)
    assert (green - red > 20)[opacity > 0].mean() < 0.001


def test_a_headscarf_stays_on_and_covers_the_ears_and_throat(sitter):
    face = refitted(sitter, dressed.in_a_headscarf(sitter))
    for yaw, side in ((-35, 1), (0, 1), (35, -1)):
        cloth = colours_at(
            face, [(0, 140, -40), (86 * side, 5, -78), (55 * side, -75, -70), (0, -108, -35)], yaw
        )
        assert (cloth[:, 0] > 3 * cloth[:, 1]).all()


def test_a_long_beard_hangs_below_the_chin_and_moves_with_the_jaw(sitter):
    face, below_chin = refitted(sitter, dressed.with_a_long_beard(sitter)), [(0, -108, 15)]
    assert colours_at(face, below_chin, 35)[0, :3].max() < 100
    assert colours_at(face, below_chin, 35)[0, 3] == 255 and colours_at(sitter, below_chin, 35)[0, 3] < 128
    opened = face.vertices + face.model.expressions.basis[..., face.model.expressions.names.index("jaw_open")]
    points = face.hair.on(face.vertices)
    drop = (points - face.hair.on(opened))[:, 1]
    assert (
        drop[np.linalg.norm(points - below_chin, axis=1).argmin()] > 5 and not drop[points[:, 1] > 100].any()
    )


def test_frames_are_painted_out_and_sunglasses_stay(sitter):
    view = View.of(sitter.model, sitter.photo, sitter.result)
    assert without_glasses(sitter.model, view) is view
    framed = refitted(sitter, dressed.in_glasses(sitter))
    frames = np.abs(framed.photo.pixels.astype(int) - sitter.photo.pixels).max(axis=2) > 40
    painted = framed.head.views[0].photo.pixels
    assert np.median(np.abs(painted.astype(int) - sitter.photo.pixels)[frames]) < 12
    # Lenses of a clear blue tint leave little of it under the eyes.
    pixels, cheeks = (
        framed.photo.pixels.copy(),
        np.linalg.norm(abs(sitter.vertices[:, :2]) - (33, 10), axis=1) < 4,
    )
    cheeks &= sitter.scene.visible & (sitter.vertices[:, 1] > 0)
    for x, y in sitter.scene.pixels[cheeks].astype(int):
        pixels[y - 12 : y + 12, x - 12 : x + 12, 2] = framed.photo.pixels[y, x, 2] + 40
    seen = without_glasses(sitter.model, View.of(sitter.model, Photo(pixels), framed.result))
    doubted, believed = (
        (recover_albedo(sitter.model, [one]) - framed.head.albedo)[cheeks, 2].mean()
        for one in (seen, seen._replace(behind_glasses=0.0))
    )
    assert doubted < 0.4 * believed
    shaded = refitted(sitter, dressed.in_glasses(sitter, dark=True))
    assert colours_at(shaded, [(-33, 14, 36), (33, 14, 36)])[:, :3].max() < 50


def test_a_bald_head_stays_bald(data):
    face = fit_photo(sorted((data / "portraits").glob("*.jpg"))[122])
    scalp = face.hair.texture[face.hair.texture[..., 3] == 255][:, :3]
    forehead = face.head.albedo[np.linalg.norm(face.vertices - (0, 62, 32), axis=1) < 15].mean(axis=0)
    assert np.percentile(np.abs(scalp / 255 - forehead).max(axis=1), 95) < 0.15
    assert np.percentile(np.linalg.norm(face.hair.offsets[face.hair.used], axis=1), 90) < 12


def test_a_second_view_finds_the_ponytail(data):
    front, side = (
        fit_photo(data / name) for name in ("london/neutral/032_03.jpg", "london/views/032_02.jpg")
    )
    views = [
        front.head.views[0],
        side.head.views[0]._replace(parameters=replace(side.parameters, identity=front.parameters.identity)),
    ]
    both, person = grow_hair(front.model, views, front.texture), person_before_wall(side.photo.pixels)
    alone, together = (
        overlap(Scene(front.model, views[1].parameters, hair=hair), person) for hair in (front.hair, both)
    )
    assert together > alone + 0.03 and both.turn[1] > front.hair.turn[1] + 5


def test_hair_follows_the_light(sample):
    left, right = (
        portrait(sample, 128, light=lamp(sample.parameters.light, np.array([x, 0.2, 0.4])))
        for x in (-0.9, 0.9)
    )

    change = (left.astype(int) - right).mean(axis=2)
    assert change[15:40, :50].mean() > 5 and change[15:40, -50:].mean() < -5


def test_the_glb_has_hair_unless_it_is_bare_and_the_obj_never(sample, tmp_path):
    def primitives(name):
        content = (tmp_path / name).read_bytes()
        return json.loads(content[20 : 20 + struct.unpack_from("<I", content, 12)[0]])["meshes"][0][
            "primitives"
        ]

    sample.export(tmp_path, "glb", "obj")
    sample.export(tmp_path / "bare.glb", bare=True)
    (skin, hair), (_,) = primitives("mesh.glb"), primitives("bare.glb")
    assert len(hair["targets"]) == len(skin["targets"]) > 0
    widest = sample.hair.on(sample.vertices)[sample.hair.used, 0].max()
    assert trimesh.load_mesh(tmp_path / "mesh.glb").bounds[1, 0] * 1000 == pytest.approx(widest, abs=0.01)
    assert trimesh.load_mesh(tmp_path / "mesh.obj").bounds[1, 0] < widest - 10


def test_the_turntable_keeps_to_what_the_photo_shows(sample, monkeypatch):
    monkeypatch.setattr(films, "portrait", lambda face, side, yaw: yaw)
    film = films.turntable(sample)
    assert 30 < max(abs(film.frame_at(time)) for time in film.times) < 40


def test_a_model_without_a_scalp_stays_bare(small_model):
    face = rendered_face(small_model)
    assert grow_hair(small_model, [View(face.photo, face.truth)], np.zeros((8, 8, 3), np.uint8)) is None


@pytest.mark.parametrize(
    "pixels", [np.zeros((512, 512, 3)), np.full((512, 512, 3), 255), np.full((3, 3, 3), 90)]
)
def test_a_photo_that_shows_nothing_breaks_nothing(sample, pixels):
    view = without_glasses(sample.model, sample.head.views[0]._replace(photo=Photo(pixels.astype(np.uint8))))
    assert np.isfinite(grow_hair(sample.model, [view], sample.texture).offsets).all()


def hair_in(face, photo):
    """In a photo that shows the face where it was."""
    view = View.of(face.model, photo, face.result)
    return grow_hair(face.model, [view], face.texture)


@pytest.mark.parametrize("dress", [dressed.with_a_raised_arm, dressed.beside_a_twin, dressed.in_a_mask])
def test_what_touches_the_head_is_not_its_hair(sitter, dress):
    own, found = (hair_in(sitter, photo) for photo in (sitter.photo, dress(sitter)))
    assert np.percentile(np.linalg.norm(found.offsets - own.offsets, axis=1)[found.used], 97) < 10
    assert (found.texture[..., 3] > 127).mean() < 1.1 * (own.texture[..., 3] > 127).mean()


def test_a_crop_that_shows_little_hair_gives_a_head_of_it(sitter):
    (left, top), (right, bottom) = sitter.parameters.camera.project(np.array([[-85, 100, 0], [85, -90, 0]]))
    pixels = sitter.photo.pixels[int(top) : int(bottom), int(left) : int(right)]
    face = fit_photo(Photo(pixels.copy()))
    assert np.median(face.hair.texture[face.hair.texture[..., 3] == 255][:, 0]) < 75


def test_a_crop_that_ends_at_the_brows_does_not_make_anyone_bald(sitter):
    top = sitter.parameters.camera.project(np.array([[0.0, 55, 30]]))[0, 1]
    (left, _), (right, _) = sitter.parameters.camera.project(np.array([[-55.0, 0, 0], [55, 0, 0]]))
    face = fit_photo(Photo(sitter.photo.pixels[int(top) :, int(left) : int(right)].copy()))
    assert face.hair.texture[:100, :, 0].mean() < 0.6 * face.head.albedo[face.model.face_mask, 0].mean() * 255


def test_a_caps_colour_stays_off_the_nape(sitter):
    face = refitted(sitter, dressed.in_a_cap(sitter))
    for yaw, side in ((-80, 1), (80, -1)):
        (cap_red, cap_green, *_), (red, green, *_) = colours_at(
            face, [(60 * side, 100, -90), (55 * side, 0, -140)], yaw
        )
        assert cap_red > 3 * cap_green and red < 2 * green


def test_a_blanket_over_the_chin_is_no_beard(data):
    face = fit_photo(data / "fairface/19226.jpg")
    x, y, z = face.hair.on(face.vertices)[face.hair.used].T
    assert not ((np.abs(x) < 20) & (y < -40) & (z > -10)).any()


def test_pupils_stay_dark_behind_a_veil_and_the_whites_white(sitter):
    eyes = (sitter.model.parts == Part.EYEBALL) & (sitter.scene.visible > 0.5)
    veiled = np.maximum(sitter.model.albedo.mean, 0.3)
    cleared = np.exp(with_dark_pupils(sitter.scene, np.log(veiled + TOE))) - TOE
    assert cleared[eyes, 1].min() < 0.15 and cleared[eyes].max() == pytest.approx(
        veiled[eyes].max(), abs=0.01
    )


def test_green_light_does_not_dye_hair(sample):
    tinted = replace(sample.photo, pixels=(sample.photo.pixels * (0.88, 1, 0.88)).astype(np.uint8))
    texture = hair_in(sample, tinted).texture
    red, green, blue = texture[texture[..., 3] == 255][:, :3].mean(axis=0)
    assert green < blue + 0.62 * (red - blue)


def test_a_hat_is_round(sitter):
    face = refitted(sitter, dressed.in_a_wide_hat(sitter))
    x, y, z = face.hair.on(face.vertices)[face.hair.used].T
    brow = face.vertices[(face.vertices[:, 1] > 50) & (np.abs(face.vertices[:, 0]) < 10), 2].max()
    assert x.max() > 130 and z[y > 60].max() > brow + 20


def test_a_bald_crown_has_hair_only_low_down_and_behind(data):
    face = fit_photo(data / "portraits/038.jpg")
    for yaw, side in ((-70, 1), (70, -1)):
        crown, behind, above_ear = colours_at(
            face, [(25 * side, 122, -70), (35 * side, 110, -125), (76 * side, 50, -90)], yaw
        )
        assert min(crown[0], behind[0]) > 1.5 * above_ear[0]


def test_black_hair_has_strands(sitter):
    crushed = (sitter.photo.pixels.astype(int) - 75).clip(0) * 1.4
    texture = hair_in(sitter, replace(sitter.photo, pixels=crushed.astype(np.uint8))).texture
    assert (
        np.median(texture[40:100, :, 1]) < 35
        and np.abs(np.diff(texture[40:100, :, 1].astype(int))).mean() > 1
    )


def test_hair_shades_the_skin_beside_it_unless_there_is_none(sample, data):
    nose = sample.vertices[:, 2].argmax()
    assert sample.hair.shade[nose] > 0.97 and sample.hair.shade.min() < 0.7
    assert (fit_photo(data / "portraits/042.jpg").hair.shade == 1).all()


def test_faint_hair_beside_a_bald_crown_is_even_and_has_no_spots(data):
    face = fit_photo(data / "portraits/000.jpg")
    above_the_ears = cv2.blur(face.hair.texture[130:270, :, 0], (15, 15))
    assert above_the_ears.min() > 0.8 * np.median(above_the_ears)


def test_a_cap_ends_at_the_sides_where_it_is_seen_to(sitter):
    face = refitted(sitter, dressed.in_a_cap(sitter))
    ((red, green, *_),) = colours_at(face, [(78, 42, -72)], -80)
    assert red < 2 * green


def test_hair_on_the_far_temple_goes_on_back_to_the_scalp(data):
    face = fit_photo(data / "portraits/074.jpg")
    for y in (62, 70, 78):
        dark = colours_at(face, [(-55, y, z) for z in range(5, -70, -3)], 70)[:, 0] < 90
        assert dark[dark.argmax() :].all()


def test_a_toned_print_gives_a_grey_head(sample):
    grey = cv2.cvtColor(sample.photo.pixels, cv2.COLOR_RGB2GRAY)[..., None]
    toned = refitted(sample, Photo((grey * (1, 0.98, 0.95)).astype(np.uint8)))
    assert np.ptp(portrait(toned, 96)[48:60, 40:56], axis=2).max() <= 1


def test_sunglasses_with_a_heavy_bridge_stay(data):
    face = fit_photo(data / "everyday/afw-001.jpg", data / "everyday/afw-001.pts")
    assert colours_at(face, [(-33, 22, 36), (33, 22, 36)])[:, :3].max() < 50


def test_the_shade_under_a_brim_is_no_hair(data):
    face = fit_photo(data / "everyday/helen-009.jpg", data / "everyday/helen-009.pts")
    x, y, _ = face.hair.on(face.vertices)[face.hair.used].T
    assert np.abs(x[y < 10]).max() < np.abs(face.vertices[:, 0]).max() + 5


@pytest.mark.parametrize("name", ["helen-043", "helen-083"], ids=["open mouth", "shadow"])
def test_a_childs_dark_chin_is_no_beard(data, name):
    face = fit_photo(data / f"everyday/{name}.jpg", data / f"everyday/{name}.pts")
    x, y, z = face.hair.on(face.vertices)[face.hair.used].T
    assert not ((np.abs(x) < 40) & (y < -40) & (z > -30)).any()


def test_whites_that_tinted_lenses_have_dimmed_come_back(sitter):
    eyeballs = sitter.model.parts == Part.EYEBALL
    eyes = eyeballs & (sitter.scene.visible > 0.5)
    dimmed = sitter.head.albedo * np.where(eyeballs[:, None], (0.6, 0.5, 0.5), 1)
    cleared = np.exp(with_dark_pupils(sitter.scene, np.log(dimmed + TOE))) - TOE
    assert cleared[eyes, 1].max() > 1.3 * dimmed[eyes, 1].max() and cleared[eyes, 1].min() < 0.1
    assert cleared[~eyeballs] == pytest.approx(dimmed[~eyeballs])


def test_in_the_glb_translucent_skin_on_the_forehead_lies_under_the_heads_own(data, tmp_path):
    face = fit_photo(data / "portraits/038.jpg")
    face.export(tmp_path / "head.glb")
    skin, shell = trimesh.load_scene(tmp_path / "head.glb").geometry.values()
    points, (height, width) = 1000 * shell.vertices, face.hair.texture.shape[:2]
    x, y = (face.hair.uvs[face.hair.used] * (width - 1, height - 1)).astype(int).T
    fading = (
        (np.abs(face.hair.texture[y, x, 3] - 128.0) < 70) & (np.abs(points[:, 0]) < 30) & (points[:, 2] > 0)
    )
    nearest = KDTree(1000 * skin.vertices).query(points[fading])[1]
    heights = dot(points[fading] - 1000 * skin.vertices[nearest], skin.vertex_normals[nearest])
    assert fading.sum() > 10 and np.median(heights) < -0.3
