"""Carries changes of colour from a head's vertices onto its photo, by way of a small map, with no seam."""

from dataclasses import dataclass

import cv2
import numpy as np

from symgui.appearance.head_matte import head_matte, signed_distance
from symgui.appearance.texture import nearest_inside
from symgui.arrays import Array, smoothstep
from symgui.mesh.raster import rasterise
from symgui.mesh.surface import SurfacePoints
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo
from symgui.render.colour import TOE
from symgui.render.picture import Window, bounding_window
from symgui.render.scene import Scene
from symgui.runtime.kernels import kernel

_BEYOND, _WITHIN = (30.0, 15.0), (15.0, 7.0)
"""Millimetres that the real outline may lie beyond and within the fitted one: off the face, and on it."""


@dataclass(frozen=True, eq=False)
class ChangeMap:
    """A pixel to the millimetre. The face takes a change in full detail, and the rest of the head broadly,
    because the model's ears and neck would print their shadows beside the real ones."""

    box: Array
    """The map's left, top, right and bottom, in the photo's pixels."""
    surface: SurfacePoints
    on_face: Array
    strength: Array
    paintable: Array

    @classmethod
    def over(cls, scene: Scene, photo: Photo, is_skin: Array) -> "ChangeMap | None":
        """None if the photo does not hold the head. Off the face, only what `is_skin` (V,) is painted."""
        model, window = scene.model, _window(scene)
        rows, columns = window
        extent = np.array([columns.stop - columns.start, rows.stop - rows.start])
        width, height = np.maximum(np.round(extent / scene.parameters.camera.scale), 1).astype(int)
        places = (scene.pixels - (columns.start, rows.start)) * (width, height) / np.maximum(extent, 1)
        raster = rasterise(places, scene.depth, model.triangles, (width, height))
        depth = signed_distance(raster.mask)
        # The normals on the very outline are unreliable, so those inside it are carried outwards.
        inner = depth > 2.5
        if not (extent.all() and inner.any()):
            return None
        nearest = np.flatnonzero(inner[raster.mask])[nearest_inside(inner).ravel()]
        surface = raster.surface[nearest]
        zones = np.column_stack([model.face_mask, _head_weights(model), is_skin * _before_ears(model)])
        face, head, bare = cv2.split(_wide_blur(surface.of(zones).reshape(height, width, -1)))
        on_face = smoothstep(face, 0.15, 0.7)

        colours = cv2.resize(photo.pixels[window], (width, height), interpolation=cv2.INTER_AREA)
        beyond, within = (np.interp(on_face, (0, 1), miss) for miss in (_BEYOND, _WITHIN))
        unknown = (depth > -beyond) & (depth < within)
        strength = head * head_matte(colours.astype(np.float32) / 255, raster.mask, unknown)
        # Where shadow merges with a dark background no edge stops the paint, so the fitted outline must.
        paintable = strength * np.maximum(
            on_face * smoothstep(depth, -4, 1), smoothstep(bare, 0.4, 1) * smoothstep(depth, -5, 20)
        )

        # Each new light costs by the map's area, so it is cropped to what can change.
        x, y, across, down = cv2.boundingRect((strength > 0.002).view(np.uint8))
        if not across:
            return None
        crop = np.s_[y : y + down, x : x + across]
        corners = np.array([(x, y), (x + across, y + down)]) * extent / (width, height)
        return cls(
            (corners + np.array([columns.start, rows.start])).ravel(),
            surface[np.arange(height * width).reshape(height, width)[crop].ravel()],
            *(values[crop].copy() for values in (on_face, strength, paintable)),
        )

    def apply(self, pixels: Array, gain: Array, opacity: Array, paint: Array) -> None:
        """Brighten the photo's `pixels` in place by `gain` (V, 3), and lay `paint` (V, 3) over them."""
        gains, paints = (
            self.surface.of(values).reshape(*self.strength.shape, -1)
            for values in (gain - 1, np.column_stack([paint, opacity]))
        )
        gains, paints = (
            cv2.blendLinear(fine, _wide_blur(fine), self.on_face, 1 - self.on_face)
            for fine in (cv2.GaussianBlur(gains, (7, 7), 1.2), paints)
        )
        factors = _factors_and_offsets(gains, paints, self.strength, self.paintable)
        _multiply_and_add(pixels, self.box, factors)


def _window(scene: Scene) -> Window:
    """The part of the photo that may hold the head."""
    camera = scene.parameters.camera
    margin = round(max(_BEYOND) * camera.scale)
    rows, columns = (
        slice(max(span.start - margin, 0), min(span.stop + margin, size))
        for span, size in zip(
            bounding_window(scene, _head_weights(scene.model) > 0), camera.size[::-1], strict=True
        )
    )
    return rows, columns


def _head_weights(model: MorphableModel) -> Array:
    """(V,) 1 on the face, fading over the scalp and the neck, whose shapes the photo does not tell."""
    face = model.shape.mean[model.face_mask]
    low, high = face.min(axis=0), face.max(axis=0)
    _, y, z = model.shape.mean.T
    return (
        smoothstep(y, low[1] - 45, low[1])
        * smoothstep(y, high[1] + 80, high[1] + 30)
        * smoothstep(z, low[2] - 70, low[2] - 20)
    )


def _before_ears(model: MorphableModel) -> Array:
    """(V,) falls to 0 before the ears, which paint would wipe out."""
    z = model.shape.mean[:, 2]
    back = z[model.face_mask].min()
    return smoothstep(z, back - 25, back + 5)


def _wide_blur(maps: Array) -> Array:
    """`maps` (H, W, c) blurred by about 7 mm."""
    height, width = maps.shape[:2]
    small = cv2.resize(maps, (width // 4 + 1, height // 4 + 1))
    return cv2.resize(cv2.GaussianBlur(small, (0, 0), 1.7), (width, height))


@kernel(error_model="numpy", fastmath=True)
def _factors_and_offsets(gains: Array, paints: Array, strength: Array, paintable: Array) -> Array:
    """(H, W, 6) what each channel's bytes are multiplied by, and then what is added to them."""
    height, width = strength.shape
    result = np.empty((height, width, 6), np.float32)
    for y in range(height):
        for x in range(width):
            opacity = paints[y, x, 3] * paintable[y, x]
            for c in range(3):
                rise = gains[y, x, c] * strength[y, x]
                result[y, x, c] = (1 + rise) * (1 - opacity)
                result[y, x, 3 + c] = 255 * (rise * TOE * (1 - opacity) + opacity * paints[y, x, c])
    return result


@kernel(error_model="numpy", fastmath=True)
def _multiply_and_add(pixels: Array, box: Array, factors: Array) -> None:
    """In place, with `_factors_and_offsets` stretched bilinearly over a `box` of `pixels`."""
    height, width = factors.shape[:2]
    left, top, right, bottom = box
    first, last = round(left), round(right)
    places = np.clip((np.arange(first, last) + 0.5 - left) * width / (right - left) - 0.5, 0, width - 1)
    cells = places.astype(np.uint32)
    fractions = (places - cells).astype(np.float32)
    line = np.zeros((width + 1, 6), np.float32)
    for row in range(round(top), round(bottom)):
        y = min(max((row - top + 0.5) * height / (bottom - top) - 0.5, 0), height - 1)
        above, below, down = factors[int(y)], factors[min(int(y) + 1, height - 1)], np.float32(y - int(y))
        for x in range(width):
            for c in range(6):
                line[x, c] = above[x, c] + down * (below[x, c] - above[x, c])
        target = pixels[row, first:last]
        for column in range(last - first):
            cell, following, across = cells[column], cells[column] + np.uint32(1), fractions[column]
            if line[cell, 0] == line[following, 0] == 1 and line[cell, 5] == line[following, 5] == 0:
                continue  # Background, which stays as it is.
            for c in range(3):
                factor = line[cell, c] + across * (line[following, c] - line[cell, c])
                offset = line[cell, 3 + c] + across * (line[following, 3 + c] - line[cell, 3 + c])
                value = target[column, c] * factor + offset + np.float32(0.5)
                target[column, c] = min(max(np.int32(value), 0), 255)
