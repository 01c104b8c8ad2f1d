"""Compares a project's photos with the disk: which have moved, and which were replaced."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from symgui.errors import InputError
from symgui.io.photo.file import list_photos
from symgui.io.stamp import file_state, has_stamp, stamp_of
from symgui.project.document import Entry
from symgui.project.relinking import Observation, Survey


def survey(
    photos: Mapping[Path, Entry],
    only: Iterable[Path] | None = None,
    elsewhere: Iterable[Path] = (),
    on_progress: Callable[[int, int], object] = lambda *_: None,
) -> Survey:
    """Check `only` these photos, or all. A lost one is looked for in its own folder and among `elsewhere`."""
    waiting = list(photos if only is None else only)
    listed = set(waiting)
    search = _Search(photos, elsewhere)
    moves, observations = {}, {}
    for done, path in enumerate(waiting):
        on_progress(done, len(waiting))
        if (entry := photos.get(path)) is None:
            continue
        observation = observe(path, entry) if entry.stamp or entry.is_marked else None
        replaced = observation is not None and not observation.same
        if (replaced or search.is_missing(path, entry)) and (new := search.find(path, entry)):
            moves[path], observation = new, observe(new, replace(entry, file_state=()))
            if new in photos and new not in listed:  # Look for the photo that this one displaced, too.
                listed.add(new)
                waiting.append(new)
        if observation:
            observations[path] = observation
    for taken in set(moves.values()).difference(moves):  # These paths now hold a moved photo.
        observations.pop(taken, None)
    return Survey(observations, moves, tuple(path for path in moves if file_state(path)))


def observe(path: Path, entry: Entry) -> Observation | None:
    """None if the file is untouched since `entry` last saw it, or cannot be read."""
    state = file_state(path)
    if state == entry.file_state or not (stamp := stamp_of(path)):
        return None
    return Observation(stamp, state, entry.stamp, same=not entry.stamp or has_stamp(path, entry.stamp))


class _Search:
    """Only files of the right size are hashed, so one deleted photo does not cost reading a whole folder."""

    def __init__(self, photos: Mapping[Path, Entry], elsewhere: Iterable[Path]) -> None:
        self._photos = photos
        self._unmeasured = list(elsewhere)
        self._by_name: dict[str, list[Path]] = defaultdict(list)
        for path in self._unmeasured:
            if path not in photos:
                self._by_name[path.name].append(path)
        self._by_size: dict[tuple[int, ...], dict[Path, None]] = defaultdict(dict)
        self._folders: set[Path] = set()
        self._taken: set[Path] = set()

    def is_missing(self, path: Path, entry: Entry) -> bool:
        return bool(entry.stamp or path.name in self._by_name) and not file_state(path)

    def find(self, lost: Path, entry: Entry) -> Path | None:
        """By content, or by name if the photo has never been read."""
        if entry.stamp:
            self._measure(lost.parent)
            same_size = sorted(self._by_size[entry.file_state[:1]], key=lambda path: path.name != lost.name)
            found = (path for path in same_size if self._is_free(path) and has_stamp(path, entry.stamp))
        else:
            found = (path for path in self._by_name[lost.name] if path not in self._taken)
        if new := next(found, None):
            self._taken.add(new)
        return new

    def _is_free(self, path: Path) -> bool:
        """A copy of the photo that has been worked on under its own name keeps that work."""
        holder = self._photos.get(path)
        settled = holder and holder.holds_work and (not holder.stamp or has_stamp(path, holder.stamp))
        return path not in self._taken and not settled

    def _measure(self, folder: Path) -> None:
        if folder not in self._folders:
            self._folders.add(folder)
            with suppress(InputError):
                self._unmeasured += list_photos(folder)
        for path in self._unmeasured:
            self._by_size[file_state(path)[:1]][path] = None
        self._unmeasured = []
