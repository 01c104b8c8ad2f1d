"""How far a reconstruction is from its photo (Eq. 17)."""

from dataclasses import dataclass

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.mesh.raster import rasterise
from symgui.mesh.vectors import picked
from symgui.model.morphable import REGIONS
from symgui.model.rough_mesh import rough_mesh
from symgui.render.picture import bounding_window, paint
from symgui.render.scene import Scene
from symgui.visibility.map import EVERYTHING, VisibilityMap

_REGION_MAP_WIDTH = 128
"""Regions are broad, so a small map of them serves a photo of any size."""


@dataclass(frozen=True, eq=False)
class Comparison:
    reconstruction: Array
    """RGBA uint8 at the photo's size, drawn from the parameters alone."""
    l1: float
    """The mean absolute difference over the face region, 0 to 255. It is 255 if the face is off the photo."""
    region_l1: dict[str, float]
    """The same for each region that shows."""
    l1_visible: float
    """The same over visible skin: each pixel counts as much as the visibility map says."""
    visible_fraction: float
    """How much of the face region in the photo that is, from 0 to 1."""
    brightness: float
    """The photo's mean over the face region, 0 to 255."""


def compare(scene: Scene, pixels: Array, visibility: VisibilityMap = EVERYTHING) -> Comparison:
    """`pixels` (H, W, 3) uint8 must have the size of the scene's camera."""
    reconstruction = paint(scene, scene.colours)
    window = bounding_window(scene, scene.model.face_mask)
    drawn, seen = reconstruction[window], pixels[window]
    if not drawn[..., 3].any():
        return Comparison(reconstruction, 255.0, {}, 255.0, 0.0, 0.0)
    face = cv2.extractChannel(drawn, 3)
    difference = cv2.absdiff(cv2.cvtColor(drawn, cv2.COLOR_RGBA2RGB), seen)

    def mean_over(mask: Array) -> float:
        return sum(cv2.mean(difference, mask)[:3]) / 3

    labels = _region_labels(scene, window)
    masks = {name: face & (labels == index) for index, name in enumerate(REGIONS)}
    region_l1 = {name: mean_over(mask) for name, mask in masks.items() if mask.any()}
    brightness = sum(cv2.mean(seen, face)[:3]) / 3
    weights = visibility.over(window)
    fraction = cv2.mean(weights, face)[0]
    weighted = sum(cv2.mean(weights * channel, face)[0] for channel in cv2.split(difference)) / 3
    l1_visible = weighted / fraction if fraction else 255.0
    return Comparison(reconstruction, mean_over(face), region_l1, l1_visible, fraction, brightness)


def _region_labels(scene: Scene, window: tuple[slice, slice]) -> Array:
    rows, columns = window
    size = np.array([columns.stop - columns.start, rows.stop - rows.start])
    small = np.ceil(size * min(1.0, _REGION_MAP_WIDTH / size.max())).astype(int)
    kept, triangles = rough_mesh(scene.model)
    places = (picked(scene.pixels, kept) - (columns.start, rows.start)) * small / size
    raster = rasterise(places, scene.depth[kept], triangles, tuple(small))
    labels = np.full(raster.mask.shape, REGIONS.index("rest"), np.uint8)
    labels[raster.mask] = raster.surface.of(scene.model.regions[kept]).argmax(axis=1)
    return cv2.resize(labels, size.tolist(), interpolation=cv2.INTER_NEAREST)
