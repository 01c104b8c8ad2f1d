"""The folder of files that a fit leaves, and the choice of its name."""

from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from symgui.fitting.assessment import Assessment, assess
from symgui.fitting.result import FitResult
from symgui.io.atomic import write_together
from symgui.io.export.exporting import make_exports
from symgui.io.export.face import ExportedFace
from symgui.io.export.picture_file import png_bytes
from symgui.io.fit_file import PhotoStamp, fit_text, read_photo_stamp
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo

FIT_FILE = "fit.json"


def write_fit(
    folder: Path,
    model: MorphableModel,
    photo: Photo,
    result: FitResult,
    assessment: Assessment | None = None,
    photo_path: Path | None = None,
    model_reference: str | None = None,
) -> Assessment:
    """Everything is made before anything is written, and `fit.json` comes last: if it is there, all is."""
    assessment = assessment or assess(model, photo, result)
    stamp = PhotoStamp.of(photo_path) if photo_path and photo_path.is_file() else None
    meshes = {folder / "mesh.obj": "obj", folder / "mesh.glb": "glb"}
    files = make_exports(ExportedFace(model, photo, result, photo_path), meshes)
    files[folder / "reconstruction.png"] = png_bytes(assessment.reconstruction)
    files[folder / FIT_FILE] = fit_text(result, assessment, stamp, model_reference)
    write_together(files)
    return assessment


def fit_folders(photos: Iterable[Path], out: Path) -> Iterator[tuple[Path, Path]]:
    """Each photo with its folder: `out/<stem>`, or `<stem>-2` and so on where that is another photo's.

    Fitting the same photo again finds its old folder.
    """
    photos = list(photos)
    # Folding case keeps two photos apart on file systems that ignore it.
    stems = {photo.stem.casefold() for photo in photos}
    taken: set[str] = set()
    for photo in photos:
        stem = photo.stem if photo.stem.strip(".") else photo.name
        numbered = (name for number in count(2) if (name := f"{stem}-{number}").casefold() not in stems)
        name = stem
        while name.casefold() in taken or _is_anothers(out / name, photo):
            name = next(numbered)
        taken.add(name.casefold())
        yield photo, out / name


def _is_anothers(folder: Path, photo: Path) -> bool:
    if (theirs := read_photo_stamp(folder / FIT_FILE)) is None:
        return False
    try:
        ours = PhotoStamp.of(photo)
    except OSError:
        return False
    return theirs.content != ours.content and theirs.place != ours.place
