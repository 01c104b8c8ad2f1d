"""The reconstruction and its difference from the photo, at no more pixels than a view needs."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.fitting.metrics import compare
from symgui.gui.viewer.layers import HEAT, RESIDUAL_RANGE
from symgui.gui.views.picture import Picture
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo
from symgui.render.parameters import Parameters
from symgui.render.picture import bounding_window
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
    scene: Scene
    """With a camera for the frame's own pixels."""


def draw_frame(model: MorphableModel, photo: Photo, parameters: Parameters, longest: float) -> Frame:
    """The face takes at most about `longest` pixels across."""
    whole = Scene(model, parameters)
    rows, columns = bounding_window(whole, model.face_mask)
    stride = max(math.ceil(max(rows.stop - rows.start, columns.stop - columns.start) / max(longest, 16)), 1)
    pixels = np.ascontiguousarray(photo.pixels[rows, columns][::stride, ::stride])
    if not pixels.size:
        pixels = np.zeros((1, 1, 3), np.uint8)
    height, width = pixels.shape[:2]
    left, top = (float(start + (1 - stride) / 2) for start in (columns.start, rows.start))
    camera = parameters.camera.zoomed(1 / stride, (left, top), (width, height))
    scene = Scene(model, replace(parameters, camera=camera), like=whole)
    measured = compare(scene, pixels)
    box = (left, top, left + stride * width, top + stride * height)
    drawn = measured.reconstruction
    return Frame(
        parameters,
        Picture(drawn, box),
        Picture(_heat_map(drawn, pixels), box),
        measured.l1,
        measured.region_l1,
        stride == 1,
        scene,
    )


def _heat_map(drawn: Array, pixels: Array) -> Array:
    apart = cv2.absdiff(cv2.cvtColor(drawn, cv2.COLOR_RGBA2RGB), pixels)
    levels = cv2.transform(apart, np.full((1, 3), 1 / 3))
    return np.dstack([cv2.applyColorMap(levels, _HEAT_OF_LEVEL[:, None]), drawn[..., 3]])
