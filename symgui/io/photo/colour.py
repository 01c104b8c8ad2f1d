"""Brings any pixels to 8-bit sRGB: deep grey, palettes, transparency, CMYK, Lab and colour profiles."""

from collections.abc import Callable
from functools import lru_cache
from io import BytesIO

import numpy as np
from PIL import Image, ImageCms

from symgui.io.photo.bits import DEEP_GREY_MODES, white_level
from symgui.io.photo.nclx import nclx_converter

Converter = Callable[[Image.Image], Image.Image]

_PROFILE_MODES = {"1": "L", "L": "L", "LA": "L", "CMYK": "CMYK", "LAB": "LAB"}
_BACKDROP = "white"
_SRGB_GAMMA = 1 / 2.2


def srgb_converter(image: Image.Image) -> Converter:
    """A function from any crop of the loaded `image` to RGB, which several threads may call at once."""
    deep = image.mode in DEEP_GREY_MODES
    white = white_level(image) if deep else 255.0
    mode = "L" if deep else _PROFILE_MODES.get(image.mode, "RGB")
    to_srgb = (
        _profile_converter(image.info.get("icc_profile") or b"", mode)
        or nclx_converter(image.info.get("nclx_profile"))
        or _gamma_converter(image)
    )

    def convert(strip: Image.Image) -> Image.Image:
        if deep:
            strip = _to_eight_bits(strip, white)
        opacity = None
        if strip.has_transparency_data:
            strip = strip.convert("RGBA")
            opacity = strip.getchannel("A")
        strip = to_srgb(strip if strip.mode == mode else strip.convert(mode))
        if opacity is None:
            return strip
        return Image.composite(strip, Image.new("RGB", strip.size, _BACKDROP), opacity)

    return convert


def _to_eight_bits(strip: Image.Image, white: float) -> Image.Image:
    values = np.asarray(strip)
    levels = np.nan_to_num(values.astype(np.float32) * (255 / white) + 0.5).clip(0, 255).astype(np.uint8)
    grey = Image.fromarray(levels)
    if "transparency" in strip.info:
        grey.putalpha(Image.fromarray(values != strip.info["transparency"]))
    return grey


def _gamma_converter(image: Image.Image) -> Converter:
    """For a picture with no profile, which is sRGB unless it is a PNG that gives another gamma."""
    gamma = image.info.get("gamma") if "srgb" not in image.info else None
    if not gamma or abs(gamma - _SRGB_GAMMA) < 0.01:
        return lambda strip: strip if strip.mode == "RGB" else strip.convert("RGB")
    curve = [round(255 * (level / 255) ** (_SRGB_GAMMA / gamma)) for level in range(256)]
    return lambda strip: strip.convert("RGB").point(curve * 3)


@lru_cache(maxsize=8)
def _profile_converter(profile: bytes, mode: str) -> Converter | None:
    """None where there is no profile, or it is damaged, is for other channels or changes nothing."""
    try:
        transform = ImageCms.buildTransform(
            ImageCms.createProfile("LAB") if mode == "LAB" else BytesIO(profile),
            ImageCms.createProfile("sRGB"),
            mode,
            "RGB",
            ImageCms.Intent.RELATIVE_COLORIMETRIC,
            ImageCms.Flags.BLACKPOINTCOMPENSATION | ImageCms.Flags.NOCACHE,
        )
    except ImageCms.PyCMSError:
        return None
    if mode == "RGB":
        levels = np.linspace(0, 255, 9).astype(np.uint8)
        probe = np.stack(np.meshgrid(levels, levels, levels), axis=-1).reshape(1, -1, 3)
        if np.abs(np.asarray(transform.apply(Image.fromarray(probe)), int) - probe).max() <= 1:
            return None
    return transform.apply
