"""Relighting, against renders under the new light."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from symgui.photo.photo import Photo
from symgui.render.lighting import Light
from symgui.render.picture import paint, render
from symgui.render.scene import Scene
from tests.appearance.faces import (
    SIZE,
    photo_of,
    relight_photo,
    relighting_of,
)
from tests.rendered import rendered_face


def test_relighting_comes_close_to_a_render_under_the_new_light(model, front):
    light = replace(front.truth.light, angles=np.array([-50.0, 15]))
    relighting = relighting_of(model, front.photo, front.truth)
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
    assert relighting_of(model, photo, scene.parameters, segmented=True).under(light)[away].max() < 60


def test_relighting_a_large_photo_agrees_with_a_small_one(model, front):
    light = replace(front.truth.light, angles=np.array([40.0, 0]))
    large = Photo(cv2.resize(front.photo.pixels, None, fx=4, fy=4, interpolation=cv2.INTER_NEAREST))
    zoomed = replace(front.truth, camera=front.truth.camera.zoomed(4, (0, 0), large.size))
    shrunk = cv2.resize(relight_photo(model, large, zoomed, light), SIZE, interpolation=cv2.INTER_AREA)
    assert np.percentile(cv2.absdiff(shrunk, relight_photo(model, front.photo, front.truth, light)), 99) <= 6
