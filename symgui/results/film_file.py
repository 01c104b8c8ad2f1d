"""A film as the bytes of a looping GIF or WebP, or of an MPEG-4 video."""

import tempfile
from collections.abc import Iterator
from io import BytesIO
from itertools import accumulate, chain
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.presentation.films import FRAME_MILLISECONDS, Film
from symgui.runtime.progress import FractionDone
from symgui.runtime.threads import in_order

_PALETTE_FRAMES = 7
_UNNOTICED = 4
"""The largest change of a level between two frames that libwebp passes over, at our quality."""


def film_bytes(film: Film, suffix: str, report: FractionDone) -> bytes:
    frames = _frames(film, report)
    if suffix == ".mp4":
        return _video_bytes(frames)
    if suffix != ".gif":
        frames = accumulate(frames, _held)
    pictures: Iterator[Image.Image] = map(Image.fromarray, frames)
    content, looping = BytesIO(), {"save_all": True, "duration": FRAME_MILLISECONDS, "loop": 0}
    if suffix == ".gif":
        palette = _palette(film, report)
        pictures = (picture.quantize(palette=palette) for picture in pictures)
        next(pictures).save(content, "GIF", append_images=pictures, optimize=False, **looping)
    else:
        first, rest = next(pictures), _Reel(pictures, len(film.times) - 1)
        # With key frames, which a loop does not need, the encoder would try most frames both ways.
        first.save(content, "WEBP", append_images=[rest], quality=84, method=2, kmin=0, kmax=0, **looping)
    return content.getvalue()


def _held(shown: Array, frame: Array) -> Array:
    """Small changes wait until they add up. Else the encoder drops each, and a fade leaves stale patches."""
    _, changed = cv2.threshold(cv2.absdiff(frame, shown), _UNNOTICED, 255, cv2.THRESH_BINARY)
    return cv2.copyTo(frame, changed, shown.copy())


class _Reel(Image.Image):
    """Frames that are drawn as the encoder asks for them, in order.

    Pillow's WebP writer would first gather loose frames in a list, and could then not be cancelled.
    """

    def __init__(self, pictures: Iterator[Image.Image], count: int) -> None:
        super().__init__()
        self._pictures, self.n_frames = pictures, count

    def seek(self, frame: int) -> None:
        picture = next(self._pictures)
        self.im, self._mode, self._size = picture.im, picture.mode, picture.size


def _frames(film: Film, report: FractionDone) -> Iterator[Array]:
    """Drawn a little ahead of the encoder, on other threads."""
    times = film.times
    for index, frame in enumerate(in_order(film.frame_at, times.tolist())):
        report(index / len(times))
        yield frame


def _palette(film: Film, report: FractionDone) -> Image.Image:
    """One for the whole film, so that colours do not flicker."""
    samples, times = [], film.times
    chosen = times[np.linspace(0, len(times) - 1, _PALETTE_FRAMES).astype(int)]
    for frame in in_order(film.frame_at, chosen.tolist()):
        report(0)
        samples.append(frame[::3, ::3])
    return Image.fromarray(np.vstack(samples)).quantize(256)


def _video_bytes(frames: Iterator[Array]) -> bytes:
    first, count = next(frames), 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "film.mp4"
        codec = cv2.VideoWriter.fourcc(*"mp4v")
        video = cv2.VideoWriter(str(path), codec, 1000 / FRAME_MILLISECONDS, first.shape[1::-1])
        if not video.isOpened():
            raise InputError("MPEG-4 video cannot be written on this computer; choose .gif or .webp")
        try:
            for frame in chain([first], frames):
                video.write(cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))
                count += 1
        finally:
            video.release()
        # OpenCV's writer says nothing when the disk fills up.
        written = cv2.VideoCapture(str(path))
        whole = written.get(cv2.CAP_PROP_FRAME_COUNT) == count
        written.release()
        if not whole:
            raise InputError(
                f"the video could not be finished in {tempfile.gettempdir()}; is that disk full?"
            )
        return path.read_bytes()
