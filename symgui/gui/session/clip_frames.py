"""The names of a video's frames. They hold its stamp, so they are found again however it was renamed."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

_STAMP_DIGITS, _LONGEST_STEM = 10, 40


class ClipFile(NamedTuple):
    path: Path
    stamp: str

    def frame_name(self, number: int) -> str:
        return f"{self.path.stem[:_LONGEST_STEM].lstrip('.')}{self._mark}{number}.png"

    def frames_among(self, pictures: Iterable[Path]) -> list[Path]:
        return [path for path in pictures if self._mark in path.name]

    def number_of(self, frame: Path) -> int | None:
        found = re.search(rf"{self._mark}([0-9]{{1,9}})\.png$", frame.name)
        return int(found[1]) if found else None

    @property
    def _mark(self) -> str:
        return f" {self.stamp[:_STAMP_DIGITS]} frame "
