"""Reads the frames of an MP4, MOV or WebM video, upright and one at a time."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

import cv2

from symgui.errors import InputError
from symgui.photo.photo import Photo

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".webm")
MAX_SECONDS = 300
MAX_FRAMES = 36_000
MAX_FRAME_PIXELS = 36_000_000

_EBML = b"\x1a\x45\xdf\xa3"
_FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip")
_MOST_PARTS = 1000
_WHOLE = 0.9
"""The fraction of its stated length, below which a file that lacks its end is said to be cut off."""

# A damaged video gets our one message. OpenCV reads this when it first opens one.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")


class Frame(NamedTuple):
    number: int
    """Counted from 0."""
    seconds: float
    photo: Photo


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def videos_passed_over(paths: Iterable[Path]) -> list[str]:
    """A note for each folder that has videos. It stands for its photos alone, as a phone keeps both."""
    notes = []
    for folder in filter(os.path.isdir, paths):
        with suppress(OSError):
            if videos := sorted(filter(is_video, folder.glob("[!.]*"))):
                more = f", with {len(videos) - 1:,} more" if videos[1:] else ""
                notes.append(f"{videos[0]}: is passed over{more}; give a video itself, not its folder")
    return notes


class VideoFile:
    """For one pass, inside `open_video`."""

    def __init__(self, path: Path, capture: cv2.VideoCapture, complete: bool) -> None:
        self.path, self._capture, self._complete = path, capture, complete
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # OpenCV 4.11 has it off.
        count, rate = capture.get(cv2.CAP_PROP_FRAME_COUNT), capture.get(cv2.CAP_PROP_FPS)
        self.seconds = max(count / rate, 0) if rate > 0 else 0.0
        """As the file states it. 0 if it does not, as a browser's recording may not."""
        self.seconds_read = 0.0
        self._check_length(count, self.seconds)
        if capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > MAX_FRAME_PIXELS:
            raise InputError(f"{path}: its frames are larger than the limit of 8K")
        self._frame_seconds = 1 / rate if rate > 0 else 0.0
        across, down = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
        stretch = across / down if 0 < down / 4 <= across <= 4 * down else 1.0
        self._stretch = (1.0, stretch) if capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180 else (stretch, 1.0)

    def frames(self, wanted: Callable[[int, float], bool]) -> Iterator[Frame]:
        """Those for whose number and time `wanted` is true. It is asked about every frame, in order."""
        number = 0
        while self._capture.grab():
            seconds = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            self.seconds_read = max(self.seconds_read, seconds + self._frame_seconds)
            self._check_length(number, seconds)
            if wanted(number, seconds) and (pixels := self._capture.retrieve()[1]) is not None:
                pixels = cv2.resize(pixels, None, None, *self._stretch)  # Pixels need not be square.
                yield Frame(number, seconds, Photo(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)))
            number += 1
        if not number:
            raise InputError(f"{self.path}: is cut off or damaged: not one frame can be decoded")

    @property
    def ended_early(self) -> bool:
        """Once `frames` has run out. The stated length may be the sound's, or that before a trim."""
        return not self._complete and self.seconds_read < _WHOLE * self.seconds

    def _check_length(self, frames: float, seconds: float) -> None:
        if frames > MAX_FRAMES or seconds > MAX_SECONDS:
            raise InputError(
                f"{self.path}: is longer than the limit of {MAX_SECONDS // 60} minutes or {MAX_FRAMES:,} "
                "frames; trim it to one slow turn of the head"
            )


def _is_complete(file: BinaryIO, is_webm: bool) -> bool:
    """Whether the container's outermost parts, by the sizes that they state, end just where the file does."""
    at, end = 0, file.seek(0, os.SEEK_END)
    for _ in range(_MOST_PARTS):
        file.seek(at)
        head = file.read(16).ljust(16, b"\0")
        if is_webm:  # A four-byte ID, then a size whose leading zeros give its width (RFC 8794).
            width = 9 - head[4].bit_length()
            at += 4 + width + int.from_bytes(head[4 : 4 + width]) % 2 ** (7 * width)
        else:  # A size of 1 stands for a wider one after the box's type (ISO 14496-12).
            size = int.from_bytes(head[:4])
            at += int.from_bytes(head[8:]) if size == 1 else size
        if at >= end:
            break
    return at == end


@contextmanager
def open_video(path: Path) -> Iterator[VideoFile]:
    with ExitStack() as stack:
        try:
            file = stack.enter_context(path.open("rb"))
            start = file.read(8)
            complete = _is_complete(file, start[:4] == _EBML)
            file.seek(0)
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}") from error
        # FFmpeg goes by the contents, and would follow a playlist to other files.
        if start[:4] != _EBML and start[4:8] not in _FIRST_BOXES:
            raise InputError(f"{path}: is not an MP4, MOV or WebM video")
        # Given a name, it would also take that for a pattern or an address.
        capture = cv2.VideoCapture(file, cv2.CAP_FFMPEG, [])  # type: ignore[call-overload]
        stack.callback(capture.release)
        if not capture.isOpened():
            raise InputError(f"{path}: is cut off or damaged, or has no video that we can decode")
        yield VideoFile(path, capture, complete)
