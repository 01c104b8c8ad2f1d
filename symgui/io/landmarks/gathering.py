"""Reads many landmark files at once, for many photos."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from symgui.errors import InputError
from symgui.io.landmarks.files import assign_photos, read_for
from symgui.io.landmarks.neighbours import folded, folder_at, stem_and_face
from symgui.io.landmarks.sheet import Sheet, joined


def gather_faces(
    files: Sequence[Path], photos: Sequence[Path], on_progress: Callable[[int, int], object]
) -> tuple[dict[Path, Sheet], list[InputError]]:
    """The faces of each photo that `files` cover, and the faults of those files that could not be used."""
    by_stem = defaultdict(list)
    for photo in photos:
        by_stem[folded(photo.stem)].append(photo)
        by_stem[folded(photo.name)].append(photo)
    found: dict[Path, dict[int, Sheet]] = defaultdict(dict)
    errors: list[InputError] = []
    folders = cache(folder_at)
    for done, file in enumerate(files):
        stem, number = (file.stem, 1) if folded(file.stem) in by_stem else stem_and_face(file.stem)
        try:
            namesakes = by_stem.get(folded(stem))
            covered, doubts = (
                (_namesakes(file, stem, namesakes), []) if namesakes else assign_photos(file, photos)
            )
            errors += doubts
            if not covered and not doubts:
                raise InputError(f"{file}: has no points for any of the open photos")
        except InputError as error:
            errors.append(error)
            continue
        for photo in covered:
            on_progress(done, len(files))
            try:
                if number in found[photo]:
                    raise InputError(f"{file}: is left out, because another file has {photo.name}'s points")
                found[photo][number] = read_for(file, photo, folders)
            except InputError as error:
                errors.append(error)
    return {photo: joined(parts) for photo, parts in found.items() if parts}, errors


def _namesakes(file: Path, stem: str, photos: list[Path]) -> list[Path]:
    """Of the photos with the file's stem, the one that it is for."""
    chosen = [photo for photo in photos if photo.parent == file.parent] or photos
    chosen = [photo for photo in chosen if photo.stem == stem] or chosen
    if len(chosen) > 1:
        raise InputError(f"{file}: could be for {chosen[0]} or for {chosen[1]}; load it for one photo")
    return chosen
