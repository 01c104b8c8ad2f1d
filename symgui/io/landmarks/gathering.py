"""Reads many landmark files at once, for many photos."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from symgui.errors import InputError
from symgui.io.landmarks.files import match_photos, read_faces
from symgui.photo.anchors import Anchors

_LATER_FACE = re.compile(r"\.face(\d+)$")
"""How `matching.face_file` names the files of a photo's second and later faces."""


def gather_faces(
    files: Sequence[Path], photos: Sequence[Path], on_progress: Callable[[int, int], object]
) -> tuple[dict[Path, list[Anchors]], list[InputError]]:
    """The faces of each photo that `files` cover, and the faults of those files that could not be used."""
    by_stem = defaultdict(list)
    for photo in photos:
        by_stem[photo.stem].append(photo)
    found: dict[Path, dict[int, list[Anchors]]] = defaultdict(dict)
    errors = []
    for done, file in enumerate(files):
        later = None if file.stem in by_stem else _LATER_FACE.search(file.stem)
        stem, number = (file.stem[: later.start()], int(later[1])) if later else (file.stem, 1)
        try:
            covered = _namesakes(file, by_stem[stem]) if stem in by_stem else match_photos(file, photos)
            if not covered:
                raise InputError(f"{file}: has no points for any of the open photos")
        except InputError as error:
            errors.append(error)
            continue
        for photo in covered:
            on_progress(done, len(files))
            try:
                if number in found[photo]:
                    raise InputError(f"{file}: is left out, because another file has {photo.name}'s points")
                found[photo][number] = read_faces(file, photo)
            except InputError as error:
                errors.append(error)
    in_order = {
        photo: [face for _, held in sorted(parts.items()) for face in held] for photo, parts in found.items()
    }
    return {photo: faces for photo, faces in in_order.items() if faces}, errors


def _namesakes(file: Path, photos: list[Path]) -> list[Path]:
    """Of the photos with the file's stem, the one that it is for."""
    chosen = [photo for photo in photos if photo.parent == file.parent] or photos
    if len(chosen) > 1:
        raise InputError(f"{file}: could be for {chosen[0]} or for {chosen[1]}; load it for one photo")
    return chosen
