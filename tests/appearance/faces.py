"""Renders whose albedo is known, and what is recovered from them."""

from dataclasses import replace

import cv2
import numpy as np

from symgui.appearance import relight
from symgui.appearance.albedo import recover_albedo
from symgui.appearance.view import View
from symgui.landmarks.schemes import IBUG68
from symgui.mesh.vectors import lengths
from symgui.model.morphable import Part
from symgui.model.pairs import default_pairs
from symgui.photo.photo import Photo
from symgui.render.lighting import Light
from symgui.render.picture import render
from symgui.render.scene import Scene
from symgui.visibility.map import EVERYTHING, VisibilityMap
from symgui.visibility.segmentation import head_box, segment

SIZE = (500, 500)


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


def face_skin(model):
    return model.face_mask & (model.parts == Part.SKIN)


def making(model, parameters, **amounts):
    return replace(parameters, expression=np.array([amounts.get(n, 0.0) for n in model.expressions.names]))


def hard_light(azimuth, ambient=0.005):
    return Light(np.array([azimuth, 0.0]), np.full(3, ambient), np.ones(3), shadows=True)


def nearest(model, anchor, offset):
    """The vertex closest to a place `offset` millimetres from an anchor."""
    return int(
        lengths(model.shape.mean - model.anchor_points([anchor]).of(model.shape.mean) - offset).argmin()
    )


def bare_skin(model):
    """(V,) bool: the face's skin, away from the brows, lids, nose and lips."""
    points = model.anchor_points(IBUG68[17:]).of(model.shape.mean)
    return face_skin(model) & (lengths(model.shape.mean[:, None] - points).min(axis=1) > 10)


def view_of(model, photo, parameters, excluded=(), pairs=None):
    visibility = VisibilityMap(head_box(model, parameters.camera), EVERYTHING.log_odds, excluded)
    return View(photo, parameters, visibility, default_pairs(model) if pairs is None else pairs)


def darkening(model, photo, parameters, **options):
    """(V,) the recovered albedo over the true one."""
    recovered = recover_albedo(model, [view_of(model, photo, parameters, **options)])
    return recovered.mean(axis=1) / Scene(model, parameters).albedo.mean(axis=1)


def relighting_of(model, photo, parameters, segmented=False):
    view = view_of(model, photo, parameters)
    if segmented:
        view = view._replace(
            visibility=VisibilityMap(view.visibility.box, segment(photo, view.visibility.box))
        )
    return relight.Relighting(
        model, photo, parameters, recover_albedo(model, [view]), relight.bare_skin(model, view)
    )


def relight_photo(model, photo, parameters, light):
    return relighting_of(model, photo, parameters).under(light)
