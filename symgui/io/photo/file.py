"""Opens photos as people have them, and gives upright 8-bit sRGB."""

import ctypes
import logging
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, UnidentifiedImageError

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.io.photo.bits import DEEP_GREY_MODES, png_significant_bits
from symgui.io.photo.colour import srgb_converter
from symgui.io.photo.exif import focal_in_pixels, orientation_of, turned_size, upright_rows
from symgui.io.text_file import error_context
from symgui.photo.photo import MAX_PIXELS, Photo

MAX_PHOTOS_IN_FOLDER = 100_000

_PILLOW_SUFFIXES = {
    "JPEG": (".jpg", ".jpeg", ".jpe", ".jfif"),
    "PNG": (".png",),
    "PPM": (".pnm", ".ppm", ".pgm", ".pbm"),
    "BMP": (".bmp",),
    "GIF": (".gif",),
    "TIFF": (".tif", ".tiff"),
    "WEBP": (".webp",),
    "AVIF": (".avif",),
}
PHOTO_SUFFIXES = (
    *(suffix for group in _PILLOW_SUFFIXES.values() for suffix in group),
    ".heic",
    ".heif",
    ".hif",
)

# Small enough to stay in the processor's cache from colour conversion to the final copy.
_STRIP_PIXELS = 1 << 18

# Pillow's own limit is below that of today's phones.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS

# A damaged photo gets our one message, so Pillow's warnings and log, and libtiff's errors, stay off stderr.
warnings.filterwarnings("ignore", module=r"PIL\.")
logging.getLogger("PIL").addHandler(logging.NullHandler())
with suppress(AttributeError):  # A Pillow with libtiff linked into it, as on Windows, hides this function.
    ctypes.CDLL(Image.core.__file__).TIFFSetErrorHandler(None)


def read_photo(path: Path) -> Photo:
    """The format is told from the contents, not the name. Of an animation or a stack, the first picture."""
    with _opened(path) as image:
        orientation, focal = orientation_of(image), focal_in_pixels(image)
        return Photo(_upright_pixels(image, orientation), focal)


def read_photo_size(path: Path) -> tuple[int, int]:
    """The upright width and height, from the header alone."""
    return read_size_and_orientation(path)[0]


def read_size_and_orientation(path: Path) -> tuple[tuple[int, int], int]:
    """The upright size, and the EXIF orientation that was applied to reach it: 1 if none was."""
    with _opened(path) as image:
        orientation = orientation_of(image)
        return turned_size(image.size, orientation), orientation


def read_thumbnail(path: Path, longest: int) -> Array:
    """Upright sRGB (height, width, 3) uint8, no side over `longest`. A JPEG is decoded at a reduced size."""
    with _opened(path) as image:
        orientation = orientation_of(image)
        scale = min(longest / max(image.size), 1.0)
        size = (max(round(image.width * scale), 1), max(round(image.height * scale), 1))
        image.draft(None, size)
        # Shrinking comes first where it can, since colour conversion costs the most.
        if image.mode == "RGB" and not image.has_transparency_data:
            return _upright_pixels(_shrunk(image, size), orientation)
        pixels = _upright_pixels(image, orientation)
    return np.array(_shrunk(Image.fromarray(pixels), turned_size(size, orientation)))


def is_photo_name(name: str) -> bool:
    """Hidden files are not photos, whatever they end in: macOS leaves a `._x.jpg` beside each `x.jpg`."""
    return not name.startswith(".") and name.lower().endswith(PHOTO_SUFFIXES)


def list_photos(folder: Path) -> list[Path]:
    """The photos directly in `folder`, in the order of a file manager: `2.jpg` comes before `10.jpg`."""
    with error_context(folder), os.scandir(folder) as entries:
        photos = (entry.name for entry in entries if is_photo_name(entry.name) and entry.is_file())
        names = list(islice(photos, MAX_PHOTOS_IN_FOLDER + 1))
    if len(names) > MAX_PHOTOS_IN_FOLDER:
        raise InputError(f"{folder}: has over {MAX_PHOTOS_IN_FOLDER:,} photos; split it up")
    return [folder / name for name in sorted(names, key=_natural_order)]


def find_photos(paths: str | Path | Iterable[str | Path]) -> list[Path]:
    """The given files and the photos in the given folders, each once. There must be at least one."""
    given = [Path(paths)] if isinstance(paths, str | Path) else list(map(Path, paths))
    # Unlike `Path.is_dir`, this leaves a path that cannot be reached to fail by itself, when it is read.
    photos = [photo for path in given for photo in (list_photos(path) if os.path.isdir(path) else [path])]
    if not photos:
        raise InputError(f"{', '.join(map(str, given))}: holds no photos" if given else "no photo was given")
    return list({photo.absolute(): photo for photo in photos}.values())


def _natural_order(name: str) -> tuple[str, str]:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name.casefold()), name


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    """The photo with only its header read. A fault in decoding it inside the block is reported too."""
    too_large = f"{path}: is larger than the limit of {MAX_PIXELS // 1_000_000} megapixels"
    try:
        with Path(path).open("rb") as file, _identified(file) as image:
            if image.width * image.height > MAX_PIXELS:
                raise InputError(too_large)
            yield image
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(too_large) from error
    except UnidentifiedImageError as error:
        kinds = "JPEG, PNG, TIFF, WebP, HEIC, AVIF, BMP, GIF or PNM"
        raise InputError(f"{path}: is not a readable {kinds} photo") from error
    except MemoryError as error:
        raise InputError(f"{path}: there is not enough memory to open it") from error
    except Exception as error:  # Decoders raise nearly every kind of exception on damaged data.
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"{path}: cannot be read: {error.strerror}") from error
        raise InputError(f"{path}: is damaged or incomplete ({' '.join(str(error).split())})") from error


def _identified(file: BinaryIO) -> Image.Image:
    try:
        image = Image.open(file, formats=list(_PILLOW_SUFFIXES))
    except UnidentifiedImageError:
        import pi_heif

        pi_heif.register_heif_opener(thumbnails=False, aux_images=False)
        return Image.open(file, formats=["HEIF"])
    if image.format == "PNG" and image.mode in DEEP_GREY_MODES:
        image.info["significant_bits"] = png_significant_bits(file)
    if image.format == "AVIF":
        import pi_heif

        # Pillow drops the nclx box. libheif reads it, since AVIF and HEIC share a container.
        with suppress(ValueError, SyntaxError, RuntimeError, EOFError):
            image.info["nclx_profile"] = pi_heif.open_heif(file).info.get("nclx_profile")
    return image


def _shrunk(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    return image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2.0)


def _upright_pixels(image: Image.Image, orientation: int) -> Array:
    """Convert and turn the picture strip by strip, so that the result is its only full-size copy."""
    image.load()
    convert = srgb_converter(image)
    width, height = turned_size(image.size, orientation)
    pixels = np.empty((height, width, 3), np.uint8)
    rows = max(_STRIP_PIXELS // width, 32)

    def fill(top: int) -> None:
        bottom = min(top + rows, height)
        pixels[top:bottom] = np.asarray(convert(upright_rows(image, orientation, top, bottom)))

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as threads:
        list(threads.map(fill, range(0, height, rows)))
    return pixels
