"""Colour that HEIC and AVIF state by the code points of ITU-T H.273 (nclx, or CICP), with no ICC profile."""

from collections.abc import Callable, Mapping

import cv2
import numpy as np
from PIL import Image

from symgui.arrays import Array

_SRGB_PRIMARIES = np.array([[0.64, 0.33], [0.3, 0.6], [0.15, 0.06], [0.3127, 0.329]])
_SRGB_PRIMARIES_CODE = 1
_UNSPECIFIED = 2
_LINEAR_WHITE = 65535
_HDR_WHITE_NITS = 203
"""How bright white paper is in an HDR picture."""
_KNEE = 0.5
"""The fraction of that white up to which HDR is left as it is. Well-exposed skin lies below it."""


def _srgb(signal: Array) -> Array:
    return np.where(signal < 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def _bt709(signal: Array) -> Array:
    return np.where(signal < 0.081, signal / 4.5, ((signal + 0.099) / 1.099) ** (1 / 0.45))


def _pq(signal: Array) -> Array:
    root = signal ** (1 / 78.84375)
    share = (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
    return share * 10_000 / _HDR_WHITE_NITS


def _hlg(signal: Array) -> Array:
    bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return np.where(signal <= 0.5, signal**2 / 3, bright) ** 1.2 * 1000 / _HDR_WHITE_NITS


_TO_LINEAR: dict[float, Callable[[Array], Array]] = {
    **dict.fromkeys((1, 6, 11, 12, 14, 15), _bt709),
    4: lambda signal: signal**2.2,
    5: lambda signal: signal**2.8,
    8: lambda signal: signal,
    16: _pq,
    18: _hlg,
}
"""By transfer characteristic. Any other is taken for sRGB's."""


def nclx_converter(nclx: Mapping[str, float] | None) -> Callable[[Image.Image], Image.Image] | None:
    """From pi-heif's `nclx_profile`, a function that gives sRGB. None if the pixels are that already."""
    if not nclx:
        return None
    to_linear = _TO_LINEAR.get(nclx["transfer_characteristics"], _srgb)
    primaries = np.array(
        [
            [nclx[f"color_primary_{name}_{axis}"] for axis in "xy"]
            for name in ("red", "green", "blue", "white")
        ]
    )
    if nclx["color_primaries"] in (_SRGB_PRIMARIES_CODE, _UNSPECIFIED) or not primaries.any():
        if to_linear is _srgb:
            return None
        primaries = _SRGB_PRIMARIES
    matrix = np.linalg.solve(_to_xyz(_SRGB_PRIMARIES), _to_xyz(primaries))
    decoding = to_linear(np.arange(256) / 255).astype(np.float32)
    halfway = _srgb(np.arange(0.5, 255) / 255) * _LINEAR_WHITE
    encoding = np.searchsorted(halfway, np.arange(_LINEAR_WHITE + 1)).astype(np.uint8)

    def convert(strip: Image.Image) -> Image.Image:
        linear: Array = cv2.transform(cv2.LUT(np.asarray(strip.convert("RGB")), decoding), matrix)
        if to_linear in (_pq, _hlg):
            linear = _tone_mapped(linear)
        return Image.fromarray(encoding.take((linear.clip(0, 1) * _LINEAR_WHITE + 0.5).astype(np.uint16)))

    return convert


def _tone_mapped(linear: Array) -> Array:
    """Fit all that is above the knee into what is left below 1, by Reinhard's curve.

    A pixel's channels are scaled together, which keeps its hue. The curve is the same for every photo.
    """
    brightest = np.maximum(np.maximum(linear[..., :1], linear[..., 1:2]), linear[..., 2:]).clip(min=_KNEE)
    excess = brightest - _KNEE
    return linear * ((_KNEE + excess / (1 + excess / (1 - _KNEE))) / brightest)


def _to_xyz(primaries: Array) -> Array:
    """(3, 3) from linear RGB, for the xy (4, 2) of red, green, blue and white. Any white gives 1, 1, 1."""
    xyz = np.column_stack([primaries, 1 - primaries.sum(axis=1)]).T
    colours, white = xyz[:, :3], xyz[:, 3]
    return colours * np.linalg.solve(colours, white) / white[:, None]
