"""Tells whether a file holds landmarks, and parses a large one only once."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Literal

from symgui.errors import InputError
from symgui.io.landmarks.formats import GENERAL_SUFFIXES, LANDMARK_SUFFIXES, parse
from symgui.io.landmarks.layouts import USUAL, Layouts
from symgui.io.landmarks.sheet import NoPoints, NotLandmarks
from symgui.io.stamp import file_state
from symgui.io.text_file import error_context
from symgui.landmarks.anchors import FEWEST_ANCHORS
from symgui.linking.matching import Contents

_WORTH_REMEMBERING = 100_000


def contents_of(path: Path, layouts: Layouts = USUAL) -> Contents:
    """A file for a whole folder is asked for once a photo, but should be parsed only once."""
    read = _read_contents if path.stat().st_size > _WORTH_REMEMBERING else _read_contents.__wrapped__
    return read(path, file_state(path), layouts)


@lru_cache(maxsize=1)
def _read_contents(path: Path, version: tuple[int, ...], layouts: Layouts) -> Contents:
    return Contents(parse(path, layouts))


def verdict_on(path: Path, layouts: Layouts) -> Literal["recognised", "unrecognised"] | None:
    """None for a file that holds no landmarks. An unrecognised one seems to, but cannot be read."""
    if path.suffix.lower() not in GENERAL_SUFFIXES:
        return "recognised" if path.suffix.lower() in LANDMARK_SUFFIXES else None
    try:
        with error_context(path):
            contents_of(path, layouts)
    except InputError as error:
        cause = error.__cause__
        if isinstance(cause, NoPoints):
            return None
        if isinstance(cause, NotLandmarks | UnicodeError):
            # Spreadsheets often save in another encoding, and a table may well be the user's points.
            table = isinstance(cause, UnicodeError) and path.suffix.lower() in (".csv", ".tsv")
            return "unrecognised" if table or _looks_like_landmarks(path) else None
    return "recognised"


def _looks_like_landmarks(path: Path) -> bool:
    """Enough pixel coordinates for a face, with little else or with a word for them, in any encoding.

    Captions, camera data and a detector's boxes are often kept under a photo's name too, and are not ours.
    """
    with error_context(path), path.open("rb") as file:
        start = file.read(_WORTH_REMEMBERING).replace(b"\0", b"").lower()
    pixels = sum(float(cell) > 2 for cell in re.findall(rb"[0-9]+(?:\.[0-9]+)?(?:e[-+][0-9]+)?", start))
    named = re.search(rb'landmark|keypoint|"points"|\bnose|\bmouth', start)
    return pixels >= 2 * FEWEST_ANCHORS and bool(named or pixels > 2 * len(re.findall(rb"[a-z]{2,}", start)))
