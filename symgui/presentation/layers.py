"""The face taken apart into pictures that lie exactly on the upright photo. All cover the face region."""

from io import BytesIO

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from symgui.arrays import Array
from symgui.io.export.picture_file import picture_bytes
from symgui.presentation.face import ExportedFace
from symgui.render.cpu_painter import CpuPainter
from symgui.render.picture import LAYERS, bands, bounding_window, paint
from symgui.render.surface import Surface

_BAND_PIXELS = 1_000_000


def layer(face: ExportedFace, name: str) -> Array:
    """RGBA uint8: one of `render.picture.LAYERS`."""
    return paint(face.scene, LAYERS[name](face.scene))


def albedo(face: ExportedFace) -> Array:
    """RGBA uint8: the photo's own skin, where the layer of that name is only the model's."""
    picture, scene, skin = layer(face, "albedo"), face.scene, Surface(0.0, texture=face.texture)
    rows, columns = bounding_window(scene, face.model.face_mask)
    patch = picture[rows, columns]
    step = _BAND_PIXELS // max(patch.shape[1], 1) + 1
    for top in range(0, len(patch) if patch.size else 0, step):
        band, corner = patch[top : top + step], np.array([columns.start, rows.start + top])
        drawn = CpuPainter().draw(scene, skin, corner, np.ones(2), band.shape[1::-1])
        np.copyto(band[..., :3], drawn[..., :3], where=band[..., 3:] > 0)
    return picture


def mask(face: ExportedFace) -> Array:
    return layer(face, "clay")[..., 3].copy()


def visibility(face: ExportedFace) -> Array:
    """(H, W) uint8: the visibility map over the face region."""
    picture, window = mask(face), bounding_window(face.scene, face.model.face_mask)
    if picture[window].size:
        picture[window] = (picture[window] * face.assessment.visibility.over(window)).round()
    return picture


def depth(face: ExportedFace) -> Array:
    """(H, W) float32 millimetres from the camera along its axis, and 0 off the face."""
    inside = mask(face) > 0
    millimetres = np.zeros(inside.shape, np.float32)
    for window, raster in bands(face.scene, face.model.face_mask):
        np.copyto(millimetres[window], raster.depth, where=inside[window] & raster.mask)
    return millimetres


def depth_bytes(face: ExportedFace, suffix: str) -> bytes:
    """A TIFF holds millimetres. A PNG runs from 65535 at its `near_mm` text down to 1 at its `far_mm`."""
    millimetres = depth(face)
    if suffix != ".png":
        return picture_bytes(millimetres, suffix)
    inside = millimetres > 0
    seen = millimetres[inside]
    near, far = (float(np.floor(seen.min())), float(np.floor(seen.max())) + 1) if seen.size else (0.0, 1.0)
    levels = np.zeros(inside.shape, np.uint16)
    levels[inside] = np.round(1 + (far - seen) * (65534 / (far - near)))
    notes, content = PngInfo(), BytesIO()
    notes.add_text("near_mm", f"{near:.0f}")
    notes.add_text("far_mm", f"{far:.0f}")
    Image.fromarray(levels).save(content, "PNG", pnginfo=notes, compress_level=1)
    return content.getvalue()
