"""The reconstruction and its difference from the photo, at no more pixels than a view needs."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from symgui.analysis.metrics import compare
from symgui.arrays import Array
from symgui.gui.view3d.layers import HEAT, RESIDUAL_RANGE, clay
from symgui.gui.widgets.picture import Picture
from symgui.gui.widgets.viewport import Box
from symgui.photo.photo import Photo
from symgui.render.parameters import Parameters
from symgui.render.picture import bounding_window, paint
from symgui.render.scene import Scene

_HEAT_OF_LEVEL = HEAT[np.minimum(np.arange(256) * 255 // RESIDUAL_RANGE, 255)]


@dataclass(frozen=True, eq=False)
class Frame:
    """Its pixels are an even sample of the photo's, never averages, so its L1 estimates that of the whole."""

    parameters: Parameters
    reconstruction: Picture
    difference: Picture
    l1: float
    region_l1: dict[str, float]
    sharp: bool
    """No finer frame of these parameters is worth drawing."""

    @property
    def lit(self) -> bool:
        """Until the light is fitted, the head is in clay and there is no difference or L1."""
        return not self.parameters.light.is_untouched

    def unpainted(self) -> "Frame":
        """A copy without the screen-sized renderings that pictures gather as they are painted."""
        plain = [Picture(picture.pixels, picture.box) for picture in (self.reconstruction, self.difference)]
        return replace(self, reconstruction=plain[0], difference=plain[1])


def crop_to_face(whole: Scene, photo: Photo, longest: float) -> tuple[Scene, Array, Box]:
    """The scene and the photo's pixels over the face, at most `longest` across, and where they lie."""
    rows, columns = bounding_window(whole, whole.model.face_mask)
    stride = max(math.ceil(max(rows.stop - rows.start, columns.stop - columns.start) / longest), 1)
    pixels = np.ascontiguousarray(photo.pixels[rows, columns][::stride, ::stride])
    if not pixels.size:
        pixels = np.zeros((1, 1, 3), np.uint8)
    height, width = pixels.shape[:2]
    left, top = (float(start + (1 - stride) / 2) for start in (columns.start, rows.start))
    camera = whole.parameters.camera.zoomed(1 / stride, (left, top), (width, height))
    scene = Scene(whole.model, replace(whole.parameters, camera=camera), like=whole)
    # Zooming changes nothing but the pixels.
    scene.rotated = whole.rotated
    if not whole.parameters.light.is_untouched:
        scene.colours = whole.colours
    return scene, pixels, (left, top, left + stride * width, top + stride * height)


def draw_frame(whole: Scene, photo: Photo, longest: float) -> Frame:
    scene, pixels, box = crop_to_face(whole, photo, longest)
    sharp = round(box[2] - box[0]) == pixels.shape[1]
    if whole.parameters.light.is_untouched:
        in_clay = paint(scene, clay(scene))
        return Frame(whole.parameters, Picture(in_clay, box), Picture(0 * in_clay, box), math.nan, {}, sharp)
    measured = compare(scene, pixels)
    drawn = measured.reconstruction
    pictures = Picture(drawn, box), Picture(_heat_map(drawn, pixels), box)
    return Frame(whole.parameters, *pictures, measured.l1, measured.region_l1, sharp)


def _heat_map(drawn: Array, pixels: Array) -> Array:
    apart = cv2.absdiff(cv2.cvtColor(drawn, cv2.COLOR_RGBA2RGB), pixels)
    levels = cv2.transform(apart, np.full((1, 3), 1 / 3))
    return np.dstack([cv2.applyColorMap(levels, _HEAT_OF_LEVEL[:, None]), drawn[..., 3]])
