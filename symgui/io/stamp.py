"""The one identity of a file: a hash of its content, which we call its stamp."""

import hashlib
import zlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

_FORMAT_1_BYTES = 1 << 15
_FORMAT_1_DIGITS = 8


def file_state(path: Path) -> tuple[int, ...]:
    """The size, then the times and inode that change whenever the content does. Empty if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino % 2**63


def stamp_of(path: Path) -> str:
    """The SHA-256 of the whole file, in hex. Empty if it cannot be read."""
    try:
        return _sha256(path, file_state(path))
    except OSError:
        return ""


def stamps_of(paths: Iterable[Path]) -> dict[str, str]:
    return {str(path.absolute()): stamp_of(path) for path in paths}


def has_stamp(path: Path, stamp: str) -> bool:
    """Projects of format 1 know a photo by a CRC of its start and its middle, until it is next read."""
    if len(stamp) != _FORMAT_1_DIGITS:
        return stamp_of(path) == stamp
    try:
        with path.open("rb") as file:
            start = file.read(_FORMAT_1_BYTES)
            file.seek(path.stat().st_size // 2)
            return f"{zlib.crc32(start + file.read(_FORMAT_1_BYTES)):08x}" == stamp
    except OSError:
        return False


@lru_cache(maxsize=4096)
def _sha256(path: Path, state: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
