"""Decoded photos: the one on show, the same person's others, and its neighbours in the queue."""

import threading
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from symgui.errors import InputError
from symgui.gui.session import lazy
from symgui.io.stamp import file_state, stamp_of
from symgui.photo.photo import Photo

_MOST_PREFETCHED_PIXELS = 25_000_000


@dataclass(frozen=True, eq=False)
class LoadedPhoto:
    photo: Photo
    stamp: str
    file_state: tuple[int, ...]


class PhotoCache:
    """Safe to use from any thread."""

    def __init__(self) -> None:
        self.unsaved: dict[Path, Photo] = {}
        """Photos that exist only in memory, under made-up paths."""
        self.pinned: Collection[Path] = ()
        """Those of the person on show, which are kept too."""
        self._loaded: dict[Path, LoadedPhoto] = {}
        self._decoding: dict[Path, threading.Lock] = {}

    def ready(self, path: Path) -> LoadedPhoto | None:
        """The photo if it needs no decoding."""
        if photo := self.unsaved.get(path):
            return LoadedPhoto(photo, "", ())
        loaded = self._loaded.get(path)
        return loaded if loaded and loaded.file_state == file_state(path) else None

    def read(self, path: Path) -> LoadedPhoto:
        """Decode it if need be, without keeping it."""
        state = file_state(path)
        return self.ready(path) or LoadedPhoto(lazy.read_photo(path), stamp_of(path), state)

    def pixels_of(self, path: Path) -> Photo:
        return self.read(path).photo

    def fetch(self, path: Path) -> LoadedPhoto:
        """Decode and keep it, or wait for the thread that is doing so."""
        with self._decoding.setdefault(path, threading.Lock()):
            self._loaded[path] = loaded = self.read(path)
        return loaded

    def prefetch(self, path: Path) -> None:
        """Passes over huge photos, and leaves errors for when the photo is shown."""
        with suppress(InputError):
            width, height = lazy.read_photo_size(path)
            if width * height <= _MOST_PREFETCHED_PIXELS:
                self.fetch(path)

    def keep_only(self, paths: Collection[Path]) -> None:
        for path in list(self._loaded):
            if path not in paths and path not in self.pinned:
                del self._loaded[path]
        for path, decoding in self._decoding.copy().items():
            if path not in paths and not decoding.locked():
                del self._decoding[path]
