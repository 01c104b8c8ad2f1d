"""Which of a photo's pixels are hair or headwear: the person, less their skin and their clothes."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.special import expit, logit

from symgui.appearance.view import View
from symgui.arrays import Array, smoothstep
from symgui.hair.colour_odds import ColourOdds
from symgui.hair.crowding import room_for_hair
from symgui.hair.grid import grid_of
from symgui.hair.hanging import hanging_hair
from symgui.hair.scalp import ear_middles
from symgui.landmarks.detector.crops import Cropper, RotatedBox
from symgui.mesh.raster import rasterise
from symgui.mesh.vectors import dot, unit
from symgui.model.morphable import MorphableModel, once_per_model
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.runtime.networks import run_network

SIDE, SIZE = 448.0, 256
"""The network's crop, in millimetres and in pixels."""
CELL = SIDE / SIZE
FINER = 3
"""The picture's pixels along one of the maps'."""
_BELOW_DOME = 45.0
"""Millimetres down to the crop's middle."""
_DOWN, _ASIDE = (np.indices((SIZE, SIZE), np.float32) + 0.5 - SIZE / 2) * np.float32(CELL)
"""Millimetres from the crop's middle."""


@dataclass(frozen=True, eq=False)
class Matte:
    """Each map is (SIZE, SIZE) float32 over `box`, from 0 to 1."""

    parameters: Parameters
    box: RotatedBox
    picture: Array
    """uint8 RGB over `box`, `FINER` than the maps."""
    colours: Array
    """The same from 0 to 1, with a pixel for each of theirs."""
    in_photo: Array
    person: Array
    skin: Array
    hair: Array
    crown: Array
    """The hair, and the skin above the ears. The shell takes both, so a bald head gets its own shape."""
    pure: Array
    """0 where the colour is that of the wall or the clothes, which show between curls."""
    head: Array
    """Where the fitted head lies."""

    def cells(self, points: Array) -> Array:
        """(..., 2) float32: OpenCV's columns and rows for points (..., 3) in the mesh's frame."""
        places = self.box.from_photo(self.parameters.camera.project(points.reshape(-1, 3))) * SIZE - 0.5
        return np.ascontiguousarray(places, np.float32).reshape(*points.shape[:-1], 2)

    def towards(self, point: Array) -> Array:
        """The unit vector from `point` to the camera, in the mesh's frame."""
        camera = self.parameters.camera
        return unit(camera.eye @ camera.rotation - point).astype(np.float32)


def at(values: Array, cells: Array) -> Array:
    """A map at `cells` (h, w, 2), and 0 outside it."""
    return cv2.remap(values, cells, None, cv2.INTER_LINEAR)


def distance_from(mask: Array) -> Array:
    """Millimetres."""
    return np.minimum(cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, 3), SIZE) * np.float32(CELL)


def find_hair(scene: Scene, view: View) -> Matte:
    model, camera, box = scene.model, scene.parameters.camera, _box(scene)
    picture = cv2.convertScaleAbs(Cropper(view.photo.pixels).plain(box, FINER * SIZE), alpha=255)
    colours = cv2.resize(picture, (SIZE, SIZE), interpolation=cv2.INTER_AREA) / np.float32(255)
    places = box.to_photo(np.dstack([_ASIDE, _DOWN]) / SIDE + 0.5)
    x, y = np.moveaxis(places, 2, 0)
    in_photo = (x > 0) & (y > 0) & (x < view.photo.size[0]) & (y < view.photo.size[1])

    cells = box.from_photo(scene.pixels) * SIZE
    raster = rasterise(cells, scene.depth, model.triangles, (SIZE, SIZE), backs=False)
    head, features = raster.mask, raster.spread(_features(model)[raster.surface.corners[:, 0]])
    marks = (model.anchor_points(("right_jaw_1", "left_jaw_1", "chin")).of(cells)[:, 1] - SIZE / 2) * CELL
    below_ears, below_chin, away = _DOWN - marks[:2].mean(), _DOWN - marks[2], distance_from(head)

    # Fair hair passes for skin, but no skin lies far from the head.
    skin = view.visibility.at(places.reshape(-1, 2)).reshape(SIZE, SIZE) * smoothstep(away, 14, 6)
    skin *= smoothstep(below_chin, 40, 20)
    odds = ColourOdds(colours)
    person = _person(colours, odds, in_photo, np.maximum(skin * head, features))
    middle = box.from_photo(camera.project(grid_of(model).middle[None]))[0] * SIZE
    room = room_for_hair(person > 0.5, in_photo, away, middle, abs(float(camera.angles[0])) < 22)
    person, others = person * room, (person > 0.5) & in_photo & ~room
    within = (person > 0.5) & in_photo
    sure = within & (skin < 0.5) & ~features & (below_ears < -15) & (away < 20)
    # Colour has a say too, since fair hair passes for skin, and ears for cover.
    fleshy = odds.between(features & (skin > 0.5) & in_photo, sure, within, 1.5)
    # Little sure hair tells nothing: on a bald head it is only the dark rim of the scalp.
    trust = smoothstep(sure.sum() * CELL**2, 1000, 3500)
    ears = box.from_photo(camera.project(ear_middles(model))) * SIDE - SIDE / 2
    beside_ears = np.any([np.hypot(_ASIDE - x, (_DOWN - y) / 1.8) < 20 for x, y in ears], axis=0)
    fleshy = np.where(beside_ears & (fleshy > 0), fleshy, trust * fleshy)
    skin = expit(np.clip(logit(skin), -2, 2) + np.minimum(fleshy, np.where(beside_ears, 3, 1.8)))
    cover = within & (skin < 0.5) & ~features & ((fleshy < 2.3) | ((away < 25) & (below_ears < 30)))
    hair = joined_to(
        head, hanging_hair(odds, within, others, cover, np.abs(_ASIDE), below_ears, below_chin, away)
    )
    crown = hair | (within & (below_ears < -20) & (away < 20))
    around = in_photo & (~hair | (below_ears > 45)) & (distance_from(hair) < 25)
    pure = smoothstep(
        odds.between((distance_from(~hair) > 4) & (away < 14) & (below_ears < 20), around, in_photo, 0.8),
        -1.8,
        -0.3,
    )
    pure *= np.maximum(
        _thickness_of(colours, sure, in_photo & (person < 0.1)), smoothstep(below_ears, -25, -50)
    )
    maps = [
        each.astype(np.float32) for each in (in_photo, person, skin * (away < 20), hair, crown, pure, head)
    ]
    return Matte(scene.parameters, box, picture, colours, *maps)


def _box(scene: Scene) -> RotatedBox:
    camera, middle = scene.parameters.camera, grid_of(scene.model).middle - (0, _BELOW_DOME, 0)
    centre, above = camera.project(middle + np.outer((0, 50), (0, 1, 0)))
    (x, y), depth = above - centre, camera.depth(camera.rotate(middle[None]))[0]
    return RotatedBox(centre, SIDE * camera.focal / depth, float(np.arctan2(x, -y)))


@once_per_model
def _features(model: MorphableModel) -> Array:
    """(V,) bool: the eyes, nose, mouth and cheeks. What covers those is glasses, a hand or a mask."""
    x, y, z = (model.shape.mean - grid_of(model).middle).T
    return (np.abs(x) < 56) & (y < -3) & (y > -135) & (z > 60)


def _person(colours: Array, odds: ColourOdds, in_photo: Array, face: Array) -> Array:
    """MediaPipe's answer, whose blurred outline is brought to where the colours on its two sides part."""
    level = (colours.sum(axis=2) * face).sum() / (3 * face.sum() + 1)
    crop = np.minimum(colours * np.float32(np.clip(0.45 / (level + 0.01), 1, 3)), 1)
    found = run_network("fetched/selfie_segmentation.tflite", crop, ("activation_10",))[0].reshape(SIZE, SIZE)
    found = np.maximum(found, face).astype(np.float32)
    depth = distance_from(found < 0.5) - distance_from(found >= 0.5)
    upper = in_photo & (_DOWN < 90)
    evidence = odds.between(
        upper & (depth > 4) & (depth < 25), upper & (depth < -5) & (depth > -40), in_photo, 0.8
    )
    return expit(np.clip(logit(found.clip(0, 1)), -2, 2) + depth / 2 + 2 * evidence)


def _thickness_of(colours: Array, hair: Array, wall: Array) -> Array:
    """From 0 to 1: how little of the `wall` shows through, where a colour mixes it with the `hair`."""
    sums = cv2.resize(
        np.dstack([colours, np.ones_like(wall)]) * wall[..., None], (16, 16), interpolation=cv2.INTER_AREA
    )
    sums = cv2.GaussianBlur(sums, (0, 0), 1)
    behind = cv2.resize(sums[..., :3] / (sums[..., 3:] + 1e-4), (SIZE, SIZE))
    step = colours[hair].sum(axis=0) / (hair.sum() + 1).astype(np.float32) - behind
    # Where the two are alike, no harm is done.
    return smoothstep(
        (dot(cv2.blur(colours, (3, 3)) - behind, step) + 0.05) / (dot(step, step) + 0.05), 0.5, 0.75
    )


def joined_to(head: Array, hair: Array) -> Array:
    """The pieces of one mask that touch another."""
    count, labels = cv2.connectedComponents((hair | head).view(np.uint8))
    return hair & (np.bincount(labels[head], minlength=count) > 0).take(labels.astype(np.intp))
