"""Finds the photos and landmark files that share a name in a folder, in any letter case."""

import os
import re
import time
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path

from symgui.io.photo.file import PHOTO_SUFFIXES

_LATER_FACE = re.compile(r"(.+)\.face([1-9][0-9]{0,5})", re.IGNORECASE)
# FAT keeps a folder's time to two seconds, so a change soon after another may leave that time as it was.
_SETTLED_NS = 2_000_000_000


def folded(name: str) -> str:
    """macOS stores an accent apart from its letter, and Windows ignores case."""
    return unicodedata.normalize("NFC", name).casefold()


def photo_stem(photo: Path) -> str:
    """A file may name its photo without an ending, and that name may have dots of its own."""
    return photo.stem if photo.suffix.lower() in PHOTO_SUFFIXES else photo.name


def person_of(stem: str) -> str:
    """What an ID must be to stand for the photo: 1 for 001_03.jpg, since spreadsheets drop leading zeros."""
    return plain_id(re.split(r"[_\- ]", stem)[0])


def plain_id(name: str) -> str:
    number = re.fullmatch(r"0*([0-9]+?)([.,]0+)?", name[:100])
    return number[1] if number else folded(name)


def face_file(path: Path, number: int) -> Path:
    """Where a format that holds one face keeps a photo's faces, counted from 1."""
    return path if number == 1 else path.with_stem(f"{path.stem}.face{number}")


def stem_and_face(stem: str) -> tuple[str, int]:
    """Undoes `face_file`."""
    later = _LATER_FACE.fullmatch(stem)
    return (later[1], int(later[2])) if later else (stem, 1)


class Folder:
    """The files of a folder at one moment, by stem."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._photos: dict[str, list[str]] = defaultdict(list)
        self._others: dict[str, list[str]] = defaultdict(list)
        try:
            names = sorted(entry.name for entry in os.scandir(path) if not entry.is_dir())
        except OSError:
            names = []
        for name in names:
            stem, dot, ending = name.rpartition(".")
            if dot + ending.lower() in PHOTO_SUFFIXES:
                self._photos[folded(stem)].append(name)
            else:
                for key in {stem, stem_and_face(stem)[0]}:
                    self._others[folded(key)].append(name)

    def photo(self, name: str) -> Path | None:
        """The photo of that name or, failing that, of its stem."""
        start, dot, ending = name.rpartition(".")
        stem = start if start and dot + ending.lower() in PHOTO_SUFFIXES else name
        if not (found := self._photos.get(folded(stem))):
            return None
        return self.path / max(found, key=lambda other: (other == name, other.startswith(stem)))

    @cached_property
    def people(self) -> dict[str, list[str]]:
        """The photos' folded stems, by the ID that could stand for them."""
        people = defaultdict(list)
        for stem in self._photos:
            people[person_of(stem)].append(stem)
        return dict(people)

    def only_photo_of(self, person: str) -> Path | None:
        stems = self.people.get(plain_id(person), [])
        return self.path / self._photos[stems[0]][0] if len(stems) == 1 else None

    def files_of(self, stem: str) -> list[tuple[int, Path]]:
        """`STEM.x` and `STEM.face2.x` with their face's number, but for those that another photo claims."""
        files = []
        for name in self._others.get(folded(stem), []):
            whole = name.rpartition(".")[0]
            own, number = (whole, 1) if folded(whole) == folded(stem) else stem_and_face(whole)
            if not any(self._has_photo(other) for other in {whole, own} - {stem}):
                files.append((number, self.path / name))
        return files

    def _has_photo(self, stem: str) -> bool:
        return any(name.rpartition(".")[0] == stem for name in self._photos.get(folded(stem), []))


Folders = Callable[[Path], Folder]
"""Lists each folder only once in a job over many photos."""


def folder_at(path: Path) -> Folder:
    """A folder is asked for once a photo, but is listed again only if it may have changed."""
    try:
        status = path.stat()
    except OSError:
        return Folder(path)
    if abs(time.time_ns() - status.st_mtime_ns) < _SETTLED_NS:
        return Folder(path)
    return _remembered(path, (status.st_dev, status.st_ino, status.st_mtime_ns))


@lru_cache(maxsize=8)
def _remembered(path: Path, version: tuple[int, ...]) -> Folder:
    return Folder(path)
