"""What a photo's EXIF data says about which way is up, and about the lens."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from PIL import Image
from PIL.ExifTags import IFD, Base

_FULL_FRAME_DIAGONAL = math.hypot(36, 24)
_MILLIMETRES_PER_UNIT = {2: 25.4, 3: 10.0, 4: 1.0}
_CAMERA_SHAPES = (4 / 3, 3 / 2, 16 / 9)
_SENSOR_WIDTHS = (21, 60)
"""Millimetres, from APS-C to medium format. A smaller sensor cannot be told from a photo that was shrunk."""


class Orientation(NamedTuple):
    """How to turn the stored picture upright."""

    turn: Image.Transpose | None = None
    sideways: bool = False
    """Upright rows are stored as columns."""
    top_last: bool = False
    """The top row is stored last."""

    @property
    def number(self) -> int:
        return next((number for number, known in _ORIENTATIONS.items() if known == self), 1)

    def upright_size(self, stored: tuple[int, int]) -> tuple[int, int]:
        return (stored[1], stored[0]) if self.sideways else stored

    def upright_rows(self, image: Image.Image, top: int, bottom: int) -> Image.Image:
        """Rows `top` up to `bottom` of the upright picture."""
        width, height = self.upright_size(image.size)
        first, last = (height - bottom, height - top) if self.top_last else (top, bottom)
        strip = image.crop((first, 0, last, width) if self.sideways else (0, first, width, last))
        return strip if self.turn is None else strip.transpose(self.turn)


_ORIENTATIONS = {
    2: Orientation(Image.Transpose.FLIP_LEFT_RIGHT),
    3: Orientation(Image.Transpose.ROTATE_180, top_last=True),
    4: Orientation(Image.Transpose.FLIP_TOP_BOTTOM, top_last=True),
    5: Orientation(Image.Transpose.TRANSPOSE, sideways=True),
    6: Orientation(Image.Transpose.ROTATE_270, sideways=True),
    7: Orientation(Image.Transpose.TRANSVERSE, sideways=True, top_last=True),
    8: Orientation(Image.Transpose.ROTATE_90, sideways=True, top_last=True),
}


def orientation_of(image: Image.Image) -> Orientation:
    # Pillow turns a TIFF as it loads it, and reports its upright size from the start.
    if image.format == "TIFF":
        return Orientation()
    return _ORIENTATIONS.get(int(_number(_tags(image), Base.Orientation)), Orientation())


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
