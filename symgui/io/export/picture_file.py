"""Pixels as the bytes of a picture file. Nothing else goes in: no EXIF, so no place and no camera."""

import base64
import struct

import cv2
import numpy as np
from isal import isal_zlib

from symgui.arrays import Array
from symgui.errors import InputError

_TO_OPENCV = {3: cv2.COLOR_RGB2BGR, 4: cv2.COLOR_RGBA2BGRA}
_PNG_COLOUR_TYPES = {1: 0, 3: 2, 4: 6}
"""By the number of channels."""
_PNG_UP_FILTER = 2


def picture_bytes(pixels: Array, suffix: str, quality: int = 95) -> bytes:
    """`pixels` is (H, W) grey, or RGB or RGBA. `quality` is for JPEG."""
    if pixels.ndim == 3:
        pixels = cv2.cvtColor(pixels, _TO_OPENCV[pixels.shape[2]])
    settings = [cv2.IMWRITE_JPEG_QUALITY, quality] if suffix in (".jpg", ".jpeg") else []
    written, content = cv2.imencode(suffix, pixels, settings)
    if not written:
        raise InputError(f"a picture of {pixels.shape[1]} x {pixels.shape[0]} cannot be saved as {suffix}")
    return content.tobytes()


def png_bytes(pixels: Array) -> bytes:
    """For uint8 pixels, a PNG in a quarter of the time that `picture_bytes` takes, which zlib holds back.

    Its bytes may differ between computers.
    """
    height, width, channels = np.atleast_3d(pixels).shape
    rows = pixels.astype(np.uint8, casting="equiv", copy=False).reshape(height, -1)
    filtered = np.empty((height, 1 + width * channels), np.uint8)
    filtered[:, 0], filtered[0, 1:] = _PNG_UP_FILTER, rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    header = struct.pack(">II5B", width, height, 8, _PNG_COLOUR_TYPES[channels], 0, 0, 0)
    chunks = b"IHDR" + header, b"IDAT" + isal_zlib.compress(filtered.data), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", isal_zlib.crc32(chunk))
        for chunk in chunks
    )


def jpeg_address(pixels: Array) -> str:
    """An address that holds the picture itself, for a page that stands alone."""
    return "data:image/jpeg;base64," + base64.b64encode(picture_bytes(pixels, ".jpg", 88)).decode()
