"""Which value is white in a grey picture of more than 8 bits. Photos of one set must get the same answer."""

import struct
from typing import BinaryIO

import numpy as np
from PIL import Image
from PIL.ExifTags import Base

DEEP_GREY_MODES = ("I;16", "I;16B", "I;16L", "I;16N", "I", "F")

_FULL = 65535
_PNG_SIGNATURE_BYTES = 8


def png_significant_bits(file: BinaryIO) -> int | None:
    """A grey PNG's sBIT chunk, which Pillow drops."""
    position = _PNG_SIGNATURE_BYTES
    while True:
        file.seek(position)
        length, kind, first = struct.unpack(">I4sB", file.read(9))
        if kind == b"sBIT":
            return first if 1 <= first <= 16 else None
        if kind == b"IDAT":
            return None
        position += length + 12


def white_level(image: Image.Image) -> float:
    """What the file states. Failing that, the smallest of the usual ranges that holds the values."""
    if image.format == "PPM" and image.mode != "F":
        return _FULL  # Pillow has scaled the values from the file's maxval.
    if stated := _tiff_white(image):
        return stated
    values = np.asarray(image)
    brightest = float(values.max(initial=0, where=np.isfinite(values)))
    if bits := image.info.get("significant_bits"):
        # The standard scales such values up to 16 bits, so no two differ in the padding alone. Some cameras
        # leave them unscaled.
        unscaled = brightest < 2**bits and len(np.unique(values >> (16 - bits))) < len(np.unique(values))
        return 2**bits - 1 if unscaled else _FULL
    # These ranges lie 16 times apart or more, so a photo leaves its set's range only if it is nearly black.
    if image.mode == "F" and brightest < 16:
        return 1
    if image.mode in ("F", "I") and brightest < 256:
        return 255
    # Lab cameras put 12 bits in the low end of 16. A dark picture widened from 8 bits has steps of 257.
    if brightest < 4096 and (values % 257).any():
        return 4095
    return next((white for white in (_FULL, 2**24 - 1) if brightest <= white), 2**31 - 1)


def _tiff_white(image: Image.Image) -> int | None:
    tags = getattr(image, "tag_v2", {})
    # Some writers record the brightest pixel here, so only the top of a bit depth counts.
    for stated in map(tags.get, (Base.MaxSampleValue, Base.SMaxSampleValue)):
        if stated in [(2**bits - 1,) for bits in range(8, 17)]:
            return stated[0]
    return 4095 if tags.get(Base.BitsPerSample) == (12,) else None
