"""What a photo's EXIF data says about which way is up, and about the lens."""

import math
from collections.abc import Mapping
from typing import Any

from PIL import Image
from PIL.ExifTags import IFD, Base

_FULL_FRAME_DIAGONAL = math.hypot(36, 24)
_MILLIMETRES_PER_UNIT = {2: 25.4, 3: 10.0, 4: 1.0}
_CAMERA_SHAPES = (4 / 3, 3 / 2, 16 / 9)
_SENSOR_WIDTHS = (21, 60)
"""Millimetres, from APS-C to medium format. A smaller sensor cannot be told from a photo that was shrunk."""


_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def turned_size(size: tuple[int, int], orientation: int) -> tuple[int, int]:
    """Orientations from 5 up store rows as columns."""
    return (size[1], size[0]) if orientation > 4 else size


def upright_rows(image: Image.Image, orientation: int, top: int, bottom: int) -> Image.Image:
    width, height = turned_size(image.size, orientation)
    if orientation in (3, 4, 7, 8):  # The top row is stored last.
        top, bottom = height - bottom, height - top
    strip = image.crop((top, 0, bottom, width) if orientation > 4 else (0, top, width, bottom))
    return strip.transpose(_TURNS[orientation]) if orientation in _TURNS else strip


def orientation_of(image: Image.Image) -> int:
    # Pillow turns a TIFF as it loads it, and reports its upright size from the start.
    orientation = 1 if image.format == "TIFF" else int(_number(_tags(image), Base.Orientation))
    return orientation if orientation in _TURNS else 1


def focal_in_pixels(image: Image.Image) -> float | None:
    """None where the camera did not say, or where an edit may have made its tags untrue."""
    tags = _tags(image, IFD.Exif)
    recorded = _number(tags, Base.ExifImageWidth), _number(tags, Base.ExifImageHeight)
    # A crop narrows the view by an unknown amount. Some editors keep the recorded size and others rewrite
    # it, so the photo must have both the recorded shape and a camera's.
    if not any(_has_shape(image.size, shape) for shape in _CAMERA_SHAPES):
        return None
    if all(recorded) and not _has_shape(recorded, max(image.size) / min(image.size)):
        return None
    diagonal = math.hypot(*image.size)
    focal = _number(tags, Base.FocalLengthIn35mmFilm) * diagonal / _FULL_FRAME_DIAGONAL
    if not focal and (sensor := _sensor_width(image, tags, max(recorded))):
        focal = _number(tags, Base.FocalLength) * max(image.size) / sensor
    # Outside 9 to 1,300 mm on a full frame, the tags are more likely wrong than the lens is real.
    return focal if 0.2 < focal / diagonal < 30 else None


def _has_shape(size: tuple[float, float], shape: float) -> bool:
    return math.isclose(max(size) / min(size), shape, rel_tol=0.02)


def _sensor_width(image: Image.Image, tags: Mapping[int, Any], recorded_width: float) -> float | None:
    """In millimetres, from the sensor's resolution and the width in pixels that the camera took.

    An editor that shrinks a photo keeps the resolution, but may write its own width over the camera's.
    """
    resolution = _number(tags, Base.FocalPlaneXResolution)
    maybe_rewritten = recorded_width == max(image.size) and Base.Software in _tags(image)
    if not resolution or maybe_rewritten:
        return None
    unit = _MILLIMETRES_PER_UNIT.get(int(_number(tags, Base.FocalPlaneResolutionUnit)) or 2, 0)
    width = recorded_width / resolution * unit
    return width if _SENSOR_WIDTHS[0] <= width <= _SENSOR_WIDTHS[1] else None


def _tags(image: Image.Image, directory: IFD | None = None) -> Mapping[int, Any]:
    """Damaged metadata counts as none, since the pixels may be fine."""
    try:
        # The base class reads only the header; PNG's own method would decode the whole picture.
        exif = Image.Image.getexif(image)
        return dict(exif) if directory is None else exif.get_ifd(directory)
    except Exception:
        return {}


def _number(tags: Mapping[int, Any], tag: int) -> float:
    """A tag's positive value, or 0."""
    try:
        value = float(tags[tag])
    except (KeyError, TypeError, ValueError, ZeroDivisionError):
        return 0.0
    return value if 0 < value < math.inf else 0.0
