"""Many fits at a glance: a page of thumbnails, and beside it a CSV table of their figures."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from symgui.analysis.head import Head
from symgui.errors import InputError
from symgui.fitting.result import FitResult
from symgui.io.export.kinds import sheet_files
from symgui.io.export.page import Html, page, tag, without_folders
from symgui.io.export.picture_file import jpeg_address
from symgui.io.output import Output
from symgui.io.photo.file import read_photo
from symgui.io.spreadsheet import csv_text
from symgui.io.stamp import stamp_of
from symgui.model.morphable import MorphableModel
from symgui.presentation.face import ExportedFace
from symgui.presentation.report import plain_look
from symgui.presentation.views import CloseUp, portrait
from symgui.project.document import Entry, FaceRef
from symgui.runtime.one_core import one_core

_SIDE = 176
_FIGURES = (
    *("l1", "yaw", "pitch", "roll", "light_azimuth", "light_elevation"),
    *("albedo_asymmetry", "seconds", "recipe", "model"),
)
_HEADINGS = ("photo", "face", "status", *_FIGURES, "remark")


@dataclass(frozen=True)
class SheetEntry:
    """All that the sheet keeps of a face, so that memory stays small however many there are."""

    name: str
    status: str
    """fitted, doubtful, failed or not fitted."""
    remark: str = ""
    figures: dict[str, object] = field(default_factory=dict)
    picture: str = ""
    face_number: int = 1
    notes: tuple[str, ...] = ()
    """Of how its landmarks were read. They are for the user, and stay off the sheet."""


@one_core()
def sheet_entry(face: ExportedFace, face_number: int = 1) -> SheetEntry:
    close_up, assessment, result = CloseUp(face.scene, face.photo, _SIDE), face.assessment, face.result
    views = [
        close_up.pixels,
        close_up.overlaid(face.scene, plain_look("lit")),
        portrait(face, _SIDE, yaw=-50),
    ]
    numbers = (assessment.l1, *face.parameters.camera.angles, *face.parameters.light.angles)
    values = (
        *(round(float(number), 2) for number in numbers),
        *(
            round(assessment.albedo_asymmetry, 4),
            round(result.seconds, 2),
            result.recipe.name,
            result.model_name,
        ),
    )
    status, remark = "doubtful" if assessment.doubts else "fitted", " ".join(assessment.doubts)
    figures = dict(zip(_FIGURES, values, strict=True))
    return SheetEntry(face.name, status, remark, figures, jpeg_address(np.hstack(views)), face_number)


def failed_entry(photo: Path, error: str, face_number: int = 1, inputs: Iterable[Path] = ()) -> SheetEntry:
    """`inputs` are the other files that the error may name."""
    remark = without_folders(error, [photo, *inputs])
    return SheetEntry(photo.name, "failed", remark.removeprefix(f"{photo.name}: "), face_number=face_number)


def project_entries(
    model: MorphableModel, path: Path, entry: Entry, head_with: Callable[[FaceRef, FitResult], Head]
) -> Iterator[SheetEntry]:
    """One for each face of a project's photo, from the fit that it has. `head_with` is for joint fits."""
    read = cache(read_photo)
    for number, face in enumerate(entry.faces, 1):
        try:
            if face.outdated:
                raise InputError("The photo has changed since it was marked.")
            if (result := face.result) is None and face.failure:
                raise InputError(face.failure)
            if result is None:
                yield SheetEntry(path.name, "not fitted", face_number=number)
            elif result.model_digest != model.digest:
                raise InputError("It was fitted with another model.")
            elif read(path).size != result.parameters.camera.size or (
                face.fit and face.fit.stamp not in ("", stamp_of(path))
            ):
                raise InputError("The photo has changed since it was fitted.")
            else:
                joint = head_with(FaceRef(path, face.id), result) if result.view_count > 1 else None
                yield sheet_entry(ExportedFace(model, read(path), result, path, joint=joint), number)
        except InputError as error:
            yield failed_entry(path, str(error), number)


def sheet_output(path: Path, inputs: Collection[Path] = (), replace: bool = False) -> Output:
    return Output(sheet_files(path), "contact sheet", inputs, replace)


def write_contact_sheet(
    path: Path, entries: Sequence[SheetEntry], output: Output | None = None
) -> tuple[Path, Path]:
    """Without a `sheet_output`, the user has agreed to replace both files."""
    rows = [
        (entry.name, entry.face_number, entry.status, *map(entry.figures.get, _FIGURES), entry.remark)
        for entry in entries
    ]
    fitted = sum(bool(entry.figures) for entry in entries)
    sheet = page(
        "Contact sheet",
        tag(
            "p",
            f"{fitted} of {len(entries)} fitted. Each shows the photo, the model over it, and the head.",
            class_="muted",
        ),
        tag("div", *map(_card, entries), class_="pictures", style="--width: 22rem"),
    )
    contents = (
        sheet,
        "\ufeff" + csv_text([_HEADINGS, *rows]),
    )  # The mark tells Excel that it is UTF-8.
    paths = sheet_files(path)
    (output or sheet_output(path, replace=True)).write(dict(zip(paths, contents, strict=True)))
    return paths


def _card(entry: SheetEntry) -> Html:
    name = entry.name if entry.face_number == 1 else f"{entry.name}, face {entry.face_number}"
    picture = (
        tag("img", src=entry.picture, alt=name)
        if entry.picture
        else tag("div", entry.status, class_="missing")
    )
    l1 = [tag("span", f" L1 {entry.figures['l1']:.1f}", class_="muted")] if entry.figures else []
    remark = [tag("div", entry.remark, class_="warning")] if entry.remark else []
    return tag("figure", picture, tag("figcaption", name, *l1, *remark))
