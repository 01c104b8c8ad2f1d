"""Recognising a photo's file after it has been moved, and noticing when it has been replaced."""

import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path

_STAMPED_BYTES = 1 << 15


def stamp_of(path: Path) -> str:
    """The file's size, and a checksum of its start and its middle. Empty if it cannot be read."""
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            start = file.read(_STAMPED_BYTES)
            file.seek(size // 2)
            return f"{size}-{zlib.crc32(start + file.read(_STAMPED_BYTES)):08x}"
    except OSError:
        return ""


def match_moved(stamps: Mapping[Path, str], found: Iterable[Path]) -> dict[Path, Path]:
    """Where each missing photo of `stamps` is among `found`: by name, and by stamp if it has one."""
    by_name: dict[str, list[Path]] = {}
    for path in found:
        if path not in stamps:
            by_name.setdefault(path.name, []).append(path)
    moves = {}
    for old, stamp in stamps.items():
        candidates = by_name.get(old.name, [])
        if not candidates or old.exists():
            continue
        if new := next((path for path in candidates if not stamp or stamp_of(path) == stamp), None):
            candidates.remove(new)
            moves[old] = new
    return moves
