"""Labelled pictures: each photo as it is, and its face turned to other poses.

The turning is Zhu et al.'s face profiling (2016): the fitted head takes the photo as a projective texture.
"""

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from symgui.annotation.landmark_fit import anchors_on_mesh, out_of_sight
from symgui.arrays import Array, smoothstep
from symgui.landmarks.detector.crops import RotatedBox
from symgui.landmarks.detector.networks import PROFILE_SIZE
from symgui.landmarks.detector.profile import profile_window
from symgui.landmarks.schemes import ALL_NAMES
from symgui.mesh.raster import rasterise
from symgui.mesh.vectors import lengths, unit
from symgui.model.morphable import MorphableModel, Part
from symgui.model.normals import mean_normals
from symgui.render.camera import Camera
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene

MARGIN = 1.6
SIDE = round(1.7 * PROFILE_SIZE)
"""How many times wider a sample is than the network's crop, and its pixels."""

_HAIR = np.array([(12, 11, 12), (30, 22, 18), (75, 50, 34), (130, 75, 40), (190, 160, 110), (175, 172, 170)])
_FEATURES = ("nose_bridge_1", "nose_bridge_3", "nose_tip", "upper_lip_top", "lower_lip_bottom", "chin")


@dataclass(frozen=True, eq=False)
class Sample:
    pixels: Array
    """(SIDE, SIDE, 4) uint8 RGBA, upright. Alpha is 0 where a background is to be put."""
    points: Array
    """(n, 2) `ALL_NAMES`, in fractions of the side."""
    hidden: Array
    angles: Array
    """Yaw and pitch in degrees, as seen along the line of sight."""


def read_cut_out(path: Path) -> Array:
    return np.array(Image.open(path).convert("RGBA"))


class Source:
    """A cut-out of `labels`, and its fit."""

    def __init__(self, model: MorphableModel, path: Path, parameters: Parameters) -> None:
        self._pixels = read_cut_out(path)
        self._scene = scene = Scene(model, parameters)
        inside = ((scene.pixels > 2) & (scene.pixels < np.array(parameters.camera.size) - 2)).all(axis=1)
        least = np.where(model.face_mask, 0.05, 0.2)
        self._seen = smoothstep(scene.facing, least, least + 0.25) * scene.visible * inside
        x, y = scene.pixels[(self._seen > 0.5) & model.face_mask].astype(int).T
        self._skin = np.median(self._pixels[y, x, :3], axis=0)

    def as_it_is(self) -> Sample:
        window = _window(self._scene)
        to_source = np.column_stack([window.axes.T / SIDE, window.to_photo(np.full(2, 0.5 / SIDE)) - 0.5])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return _labelled(self._scene, cv2.warpAffine(self._pixels, to_source, (SIDE, SIDE), flags=flags))

    def turned(self, rng: Generator) -> Sample:
        scene = self._posed(rng)
        model, window = scene.model, _window(scene)
        hair = _hair_region(model, rng)
        lifted = scene.vertices + mean_normals(model) * (hair * rng.uniform(0, 22))[:, None]
        rotated = scene.parameters.camera.rotate(lifted)
        places = window.from_photo(scene.parameters.camera.to_pixels(rotated)) * SIDE
        raster = rasterise(places, scene.parameters.camera.depth(rotated), model.triangles, (SIDE, SIDE))

        albedo = scene.albedo * self._skin / np.median(scene.albedo[model.face_mask], axis=0)
        own = self._seen * (rng.random() > 0.06)
        mirrored = own[model.mirror] * (1 - own)
        rest = albedo * (1 - own - mirrored)[:, None] * rng.uniform(0.85, 1.05)
        seen_at = self._scene.pixels - 0.5
        values = raster.interpolate(
            np.column_stack([seen_at, seen_at[model.mirror], own, mirrored, hair, _shading(scene, rng), rest])
        )
        head = values[..., 8:].copy()
        for at, weight in ((values[..., :2], values[..., 4:5]), (values[..., 2:4], values[..., 5:6])):
            head += weight * cv2.remap(self._pixels, at.copy(), None, cv2.INTER_LINEAR)[..., :3]
        strands = _strands(rng)
        ragged = values[..., 6:7] * (1 + 0.5 * _noise(rng, 40, 40))
        head += smoothstep(ragged, 0.2, 0.6) * (strands - head)
        head *= values[..., 7:8]

        picture = _behind_the_head(rng, window.from_photo(scene.pixels), model, strands, self._skin)
        picture[raster.mask] = np.dstack([np.clip(head, 0, 255), np.full((SIDE, SIDE), 255)])[raster.mask]
        if rng.random() < 0.15:
            _draw_glasses(picture, scene, window, rng)
        return _labelled(scene, picture)

    def _posed(self, rng: Generator) -> Scene:
        model, parameters = self._scene.model, self._scene.parameters
        yaw = rng.uniform(10, 50) if rng.random() < 0.2 else rng.uniform(45, 100)
        side = np.sign(parameters.camera.angles[0] + rng.normal(0, 10))
        # A nod or a tilt is about the head's own axes, so from the side each looks like the other.
        angles = np.array([side * yaw, rng.normal(0, 11), 0])
        camera = Camera(angles, np.zeros(2), 1.0, rng.uniform(0.3, 2.2), np.zeros(2), (SIDE, SIDE))
        shape, expression = parameters.identity.shape, parameters.expression
        if rng.random() < 0.3:
            expression = np.abs(rng.normal(size=len(expression)) * model.expressions.deviations) * 0.7
        changes = {"shape": 0.7 * shape + rng.normal(0, 0.8, len(shape)), "expression": expression}
        scene = Scene(model, replace(parameters, camera=camera).with_blocks(changes))
        # Real profiles vary more than a shape model's do.
        centres = model.anchor_points(_FEATURES).of(model.shape.mean)
        bumps = np.exp(-np.square(lengths(model.shape.mean[:, None] - centres) / rng.uniform(12, 28, 6)))
        scene.vertices = scene.vertices + (bumps @ rng.normal(0, (0, 1.0, 2.2), (6, 3))).astype(np.float32)
        return scene


def _window(scene: Scene) -> RotatedBox:
    camera = scene.parameters.camera
    window = profile_window(camera.project(anchors_on_mesh(scene, ALL_NAMES[:68])), camera.angles[2])
    return replace(window, side=window.side * MARGIN)


def _labelled(scene: Scene, pixels: Array) -> Sample:
    camera, places = scene.parameters.camera, anchors_on_mesh(scene, ALL_NAMES)
    points = _window(scene).from_photo(camera.project(places))
    return Sample(pixels, points, out_of_sight(scene, places), camera.angles[:2])


def _shading(scene: Scene, rng: Generator) -> Array:
    """(V,) a random light, as a factor on pixel values."""
    lambert = np.maximum(scene.rotated_normals @ unit(rng.normal((0, 0.4, 0.6), 0.8, (1, 3)))[0], 0)
    ambient = rng.uniform(0.05, 1)
    return (1.15 * (ambient + (1 - ambient) * lambert)) ** (1 / 2.2)


def _hair_region(model: MorphableModel, rng: Generator) -> Array:
    """(V,) from 0 to 1: hair or a hat down to a random line, which may cover the ears, and maybe a beard."""
    _, y, z = (model.shape.mean - model.anchor_points(["nose_bridge_1"]).of(model.shape.mean)).T
    temple = rng.uniform(-85, -40)
    line = np.interp(
        z, (-170, temple - 25, temple, -10), (-90, rng.uniform(-110, 30), 30, rng.uniform(28, 75))
    )
    hair = smoothstep(y - line, -6, 25) * (rng.random() < 0.85)
    if rng.random() < 0.12:
        jaw = smoothstep(np.interp(z, (-85, -25, 0), (-15, -62, -84)) - y, 0, 12) * smoothstep(z, -95, -75)
        hair = np.maximum(hair, rng.uniform(0.3, 0.55) * jaw * smoothstep(y, -135, -120))
    return hair * (model.parts == Part.SKIN)


def _noise(rng: Generator, across: int, down: int) -> Array:
    return cv2.resize(rng.standard_normal((down, across), np.float32), (SIDE, SIDE))[..., None]


def _strands(rng: Generator) -> Array:
    colour = rng.choice(_HAIR) * rng.uniform(0.7, 1.2) if rng.random() < 0.85 else rng.uniform(0, 240, 3)
    grain = _noise(rng, *rng.permutation([rng.integers(60, 200), rng.integers(6, 90)]))
    return (colour * np.exp(rng.uniform(0.05, 0.35) * grain + 0.25 * _noise(rng, 7, 7))).astype(np.float32)


def _behind_the_head(rng: Generator, places: Array, model: MorphableModel, hair: Array, skin: Array) -> Array:
    """(SIDE, SIDE, 4): long hair, and a neck and shoulders where the mesh ends. `places` are its vertices."""
    picture = np.zeros((SIDE, SIDE, 4), np.uint8)
    _, y, z = model.shape.mean.T
    back, neck = places[z < np.quantile(z, 0.1)].mean(axis=0), places[y < y.min() + 15].mean(axis=0)

    def ellipse(centre: Array, size: Array, colour: Array) -> None:
        box = ((SIDE * centre).tolist(), (SIDE * size).tolist(), rng.normal(0, 10))
        cv2.ellipse(picture, box, (*colour, 255), -1)

    if rng.random() < 0.4:
        ellipse(back + rng.normal((0, 0.11), 0.05), rng.uniform((0.4, 0.6), (0.8, 1.2)), np.full(3, 255.0))
        picture[..., :3] = np.minimum(picture[..., :3], hair)
    ellipse(neck, rng.uniform((0.26, 0.4), (0.33, 0.4)), skin * rng.uniform(0.6, 1))
    cloth = rng.uniform(0, 1, 3) ** 2 * 90 + rng.uniform(0, 160)
    ellipse(neck + rng.normal((0, 0.26), 0.05), rng.uniform((0.6, 0.4), (1.4, 0.6)), cloth)
    return picture


def _draw_glasses(picture: Array, scene: Scene, window: RotatedBox, rng: Generator) -> None:
    camera = scene.parameters.camera
    pupil = scene.model.anchor_points(["left_pupil"]).of(scene.vertices)[0] + (0, 0, rng.uniform(14, 22))
    turns = np.linspace(0, 2 * np.pi, 17)
    rim = pupil + np.column_stack([26 * np.cos(turns), rng.uniform(12, 22) * np.sin(turns), 0 * turns])
    arm = np.array([rim[1], (78, rim[1, 1], rim[1, 2] - 20), (80, pupil[1], pupil[2] - 110)])
    near = -np.sign(camera.angles[0])
    colour = (*(rng.uniform(0, 1) ** 3 * rng.uniform(150, 220, 3)), 255)
    width = int(rng.integers(1, 2 + SIDE // 100))
    far_rim = [rim * (-near, 1, 1)] if abs(camera.angles[0]) < 55 else []
    for line in (rim * (near, 1, 1), arm * (near, 1, 1), *far_rim):
        drawn = (window.from_photo(camera.project(line)) * SIDE).astype(np.int32)
        cv2.polylines(picture, [drawn], False, colour, width, cv2.LINE_AA)


def backdrop(rng: Generator, photos: list[Array]) -> Array:
    """(SIDE, SIDE, 3) uint8 with no face: a dead-leaves picture, of plain colours and scraps of photos."""

    def scrap() -> Array:
        if rng.random() < 0.4:
            plain = rng.uniform(0, 255) + rng.normal(0, 30, 3) + rng.uniform(0, 25) * _noise(rng, 3, 3)
            return np.clip(plain + rng.uniform(0, 25) * _noise(rng, *rng.integers(2, 120, 2)), 0, 255)
        photo = photos[rng.integers(len(photos))]
        side = rng.integers(12, min(photo.shape[:2]) // 3)
        top, left = rng.integers(0, np.array(photo.shape[:2]) - side)
        piece = np.rot90(photo[top : top + side, left : left + side], int(rng.integers(4)))
        return cv2.resize(piece, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)

    picture = scrap().astype(np.uint8)
    for _ in range(rng.choice([0, 1, 3, 6, 12])):
        leaves = np.zeros((SIDE, SIDE), np.uint8)
        for _ in range(rng.choice([1, 1, 3, 12])):
            centre, size = rng.uniform(0, SIDE, 2), SIDE * np.exp(rng.uniform(-4.6, 0.1, 2))
            leaf = (centre.tolist(), size.tolist(), rng.uniform(0, 180))
            if rng.random() < 0.5:
                cv2.ellipse(leaves, leaf, (1,), -1)
            else:
                cv2.fillConvexPoly(leaves, cv2.boxPoints(leaf).astype(np.int32), (1,))
        cv2.copyTo(scrap().astype(np.uint8), leaves, picture)
    return cv2.GaussianBlur(picture, (0, 0), rng.choice([0.5, 0.8, 2, 5]))
