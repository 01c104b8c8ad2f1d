"""Knowing a file by its whole content."""

import hashlib
from pathlib import Path


def stamp_of(path: Path) -> str:
    """The SHA-256 of the file, in hex. Empty if it cannot be read."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""
