"""One reason not to believe a fit."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from symgui.landmarks.detector.faces import DetectedFace

Cause = Literal[
    "scaled", "shifted", "turned", "upside_down", "mirrored", "other_photo", "no_face", "scattered", "stray",
    "cut_off", "burnt_out", "dark", "small", "blur", "cover",
    "profile", "unlike", "implausible", "not_finite", "somebody_else",
]  # fmt: skip


class Offer(NamedTuple):
    """The face that the anchors were probably meant for, and its place among `detect_faces`, from 1."""

    face: DetectedFace
    number: int


@dataclass(frozen=True)
class Doubt:
    cause: Cause
    text: str
    block: str | None = None
    """Which of `BLOCKS` holds the value in doubt, if one does."""
    index: int | None = None
    offer: Offer | None = None
