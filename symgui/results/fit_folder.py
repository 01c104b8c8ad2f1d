"""The folder of files that a fit leaves, and the choice of a photo's folder."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, count
from operator import call
from pathlib import Path

from symgui.io.export.glb import with_skin_targets
from symgui.io.export.kinds import KINDS, files_of
from symgui.io.export.obj import obj_faces
from symgui.io.export.picture_file import picture_bytes
from symgui.io.output import Output, has_other_owner
from symgui.io.overwrite import InTheWayError, existing, inputs_among
from symgui.io.stamp import file_state, stamp_of
from symgui.model.morphable import MorphableModel
from symgui.presentation.face import ExportedFace
from symgui.results.exporting import make_exports
from symgui.results.fit_file import FIT_FILE, fit_text, read_photo_stamp
from symgui.results.photo_output import photo_output
from symgui.runtime.threads import in_order

FIT_NAMES = ("mesh.obj", "mesh.mtl", "texture.png", "mesh.glb", "reconstruction.png", FIT_FILE)
_ALL_NAMES = {*FIT_NAMES, *(file.name for kind in KINDS.values() for file in files_of(Path(kind.file_name)))}

Files = Mapping[Path, bytes | str]


def fit_files(folder: Path, face: ExportedFace, model_reference: str | None = None) -> Files:
    """`fit.json` comes last: if it is there, all is."""

    def head() -> Files:
        _ = face.hair  # The longest wait. The other thread encodes the skin meanwhile.
        return make_exports(face, {folder / "mesh.glb": "glb"})

    def rest() -> Files:
        return {
            # On another computer it is known by its bytes, which `png_bytes` does not promise.
            folder / "reconstruction.png": picture_bytes(face.assessment.reconstruction, ".png"),
            folder / FIT_FILE: fit_text(face.head, face.result, model_reference),
            **make_exports(face, {folder / "mesh.obj": "obj"}),
        }

    _ = face.head  # Both threads must have the same one.
    files = {path: content for part in in_order(call, (head, rest)) for path, content in part.items()}
    return {folder / name: files[folder / name] for name in FIT_NAMES}


def prepare_files(model: MorphableModel) -> None:
    """Do now the part of `fit_files` that needs no fit."""
    obj_faces(model), with_skin_targets(model)


class _TakenError(Exception):
    """Another run has written to the folder since it was chosen."""


@dataclass(frozen=True)
class PhotoFolder:
    """Where a photo's files are to go, and how that folder looked when the run began."""

    photo: Path
    folder: Path
    names: Sequence[str]
    inputs: Collection[Path]
    replace: bool
    states: object

    def check(self) -> None:
        """Refuse before the slow work. A folder that another run has just filled is no reason to."""
        try:
            self._output(self.folder, stamp_of(self.photo)).check()
        except InTheWayError:
            if self._is_unchanged():
                raise

    def write(self, files: Files, stamp: str) -> list[Path]:
        """Returns the files, which go to the next free folder if another run has taken this one meanwhile."""
        place = self
        while True:
            moved = {place.folder / path.name: content for path, content in files.items()}
            try:
                self._output(place.folder, stamp).write(moved, partial(place._hold, stamp))
            except _TakenError:
                free = next(path for path in _folders(self.photo, self.folder.parent) if not existing([path]))
                place = replace(self, folder=free, states=[])
            else:
                return list(moved)

    def _output(self, folder: Path, stamp: str) -> Output:
        paths = [folder / name for name in self.names]
        return photo_output(paths, self.photo, stamp, self.inputs, self.replace)

    def _is_unchanged(self) -> bool:
        return _states(self.folder, self.names) == self.states

    def _hold(self, stamp: str) -> None:
        if not self._is_unchanged() or _is_anothers(self.folder, lambda: stamp):
            raise _TakenError


def photo_folders(
    photos: Sequence[Path],
    out: Path,
    names: Sequence[str] = FIT_NAMES,
    inputs: Iterable[Path] = (),
    replace: bool = False,
) -> list[PhotoFolder]:
    """For each photo `out/<stem>`, or `<stem>-2` and so on if another photo's result or an input is there.

    Fitting the same photo again finds its old folder. `names` are the files that each will get.
    """
    # A photo can be in the way of another's files only if it lies in one of the folders.
    inside = out.resolve()
    inputs = (*inputs, *(photo for photo in photos if photo.resolve().parent.parent == inside))
    # Folding case keeps two photos apart on file systems that ignore it.
    stems = {photo.stem.casefold() for photo in photos}
    taken: set[str] = set()
    places = []
    for photo in photos:
        for folder in _folders(photo, out, stems):
            if folder.name.casefold() in taken:
                continue
            states = _states(folder, names)
            if not (
                inputs_among((folder / name for name in names), inputs)
                or _is_anothers(folder, partial(stamp_of, photo))
            ):
                break
        taken.add(folder.name.casefold())
        places.append(PhotoFolder(photo, folder, names, inputs, replace, states))
    return places


def _folders(photo: Path, out: Path, reserved: Collection[str] = ()) -> Iterator[Path]:
    stem = photo.stem if photo.stem.strip(".") else photo.name
    numbered = (name for number in count(2) if (name := f"{stem}-{number}").casefold() not in reserved)
    return (out / name for name in chain([stem], numbered))


def _states(folder: Path, names: Iterable[str]) -> object:
    return [(path.name, file_state(path)) for path in existing(folder / name for name in names)]


def _is_anothers(folder: Path, stamp: Callable[[], str]) -> bool:
    """The photo is read for its `stamp` only if there is something to compare it with."""
    if not (present := existing(folder / name for name in _ALL_NAMES)):
        return False
    if theirs := read_photo_stamp(folder / FIT_FILE):
        return theirs != stamp()
    return has_other_owner(present, stamp())
