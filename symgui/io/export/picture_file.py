"""Pixels as the bytes of a picture file. Nothing else goes in: no EXIF, so no place and no camera."""

import base64

import cv2

from symgui.arrays import Array
from symgui.errors import InputError

_TO_OPENCV = {3: cv2.COLOR_RGB2BGR, 4: cv2.COLOR_RGBA2BGRA}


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
    return picture_bytes(pixels, ".png")


def jpeg_address(pixels: Array) -> str:
    """An address that holds the picture itself, for a page that stands alone."""
    return "data:image/jpeg;base64," + base64.b64encode(picture_bytes(pixels, ".jpg", 88)).decode()
