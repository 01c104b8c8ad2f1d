"""What every landmark format is read into and written from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

from symgui.io.text_file import ContentError, Row, check_commas, is_gap, number
from symgui.landmarks.anchors import Anchor, Anchors, Origin
from symgui.landmarks.scheme import Scheme
from symgui.landmarks.specimen import Specimen

FARTHEST = 1e6
PADDING = (0, -1)
_UNRECORDED = Specimen()


class Remarks(NamedTuple):
    """What a project knows of a face besides its anchors. Only tables have room for it."""

    checked: bool
    checked_by: str
    checked_at: str
    label: str
    note: str


@dataclass(frozen=True, slots=True)
class Sheet:
    """One photo's landmarks."""

    photo: Path | None
    """None where the file names no photo. It need not exist."""
    faces: Sequence[Anchors]
    size: tuple[int, int] | None = None
    """The photo's width and height, where known."""
    lines: str | None = None
    """A `.tem` file's line definitions, as they stood in it."""
    from_bottom: bool = False
    """True while y still counts up from the bottom edge, because the photo's height is not known yet."""
    by_id: bool = False
    """True where the file names no photo for sure: `photo` is at most the ID of the person in it."""
    ids: tuple[str, ...] = ()
    """The cell of each spreadsheet column that may name the photo, until it is known which does."""
    frame: Literal["upright", "likely upright", "unknown", "likely stored"] = "upright"
    """Whether the points are for the upright photo or its pixels as stored, until the photo tells."""
    orientation: int = 1
    """The photo's EXIF orientation, where known."""
    numbers: tuple[int, ...] = ()
    """Each face's number, from 1, where a file gives them. A face that is left out leaves a hole."""
    notes: tuple[str, ...] = ()
    """Sentences for the user, on what was left out or assumed in reading."""
    sources: tuple[Path, ...] = ()
    """The files that it was read from."""
    specimen: Specimen = _UNRECORDED
    scheme: Scheme | None = None
    """Gives the order, lines and curves in which its points are written. Without it, a built-in one does."""
    offset: float = 0.0
    """What reading added to the file's numbers, which matters if they are fractions of the photo's size."""
    remarks: Mapping[int, Remarks] | None = None
    """By the face's number."""
    fitted: Mapping[int, Mapping[str, Sequence[float]]] | None = None
    """Likewise each point's x, y and z on the fitted face, in millimetres."""
    scaled: bool = False
    """A table is to have the points in the units of the specimen's scale."""

    def numbered(self) -> list[tuple[int, Anchors]]:
        """The faces that have points, with their numbers."""
        numbers = self.numbers if len(self.numbers) == len(self.faces) else range(1, len(self.faces) + 1)
        return [(number, face) for number, face in zip(numbers, self.faces, strict=True) if face]

    def noting(self, *notes: str) -> "Sheet":
        return replace(self, notes=tuple(dict.fromkeys((*self.notes, *notes)))) if notes else self


def joined(parts: Mapping[int, Sheet]) -> Sheet:
    """One photo's sheets as one. Each key is the number of that sheet's first face, if it is still free."""
    faces: dict[int, Anchors] = {}
    for first in sorted(parts):
        before = max(first - 1, next(reversed(faces), 0))
        faces |= {before + number: face for number, face in sorted(parts[first].numbered())}
    return replace(
        parts[min(parts)],
        faces=list(faces.values()),
        numbers=tuple(faces),
        notes=tuple(dict.fromkeys(note for part in parts.values() for note in part.notes)),
        sources=tuple(source for first in sorted(parts) for source in parts[first].sources),
    )


class NotLandmarks(ContentError):
    """The file is something else altogether, rather than a landmark file with a fault."""


class NoPoints(NotLandmarks):
    """The file is in a landmark format, but is empty or holds only boxes."""


def is_padding(x: float, y: float) -> bool:
    """What tools write for a missing point, where a format has no gaps."""
    return x == y and x in PADDING


def read_point(x: float | None, y: float | None, offset: float, hidden: bool = False) -> Anchor | None:
    """None for a gap."""
    return None if x is None or y is None or is_padding(x, y) else read_anchor(x, y, offset, hidden)


def cell_anchor(x: str, y: str, line: int, offset: float, hidden: bool = False) -> Anchor | None:
    return read_point(
        None if is_gap(x) else number(x, line), None if is_gap(y) else number(y, line), offset, hidden
    )


def read_anchor(x: float, y: float, offset: float, hidden: bool = False, origin: Origin = "placed") -> Anchor:
    """`offset` is what a format's coordinates lack of ours: 0.5 where the first pixel's centre is 0."""
    if not (abs(x) < FARTHEST and abs(y) < FARTHEST):
        raise no_place(x, y)
    return Anchor(x + offset, y + offset, origin, hidden)


def no_place(x: float, y: float) -> ContentError:
    return ContentError(f"({x:g}, {y:g}) is not a place in a photo")


def written_point(anchor: Anchor, offset: float) -> tuple[float, float]:
    return round(anchor.x - offset, 4), round(anchor.y - offset, 4)


def row_anchors(rows: Sequence[Row], offset: float) -> list[Anchor | None]:
    """An anchor or a gap from each row of x and y."""
    for row in rows:
        if len(row.cells) != 2:
            raise ContentError(f"line {row.line}: expected x and y, found {' '.join(row.cells)[:40]!r}")
    check_commas((row.line, cell) for row in rows for cell in row.cells)
    return [cell_anchor(row.cells[0], row.cells[1], row.line, offset) for row in rows]


def bounds(points: Iterable[tuple[float, float]]) -> tuple[float, float, float, float]:
    """Left, top, width and height."""
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), round(max(xs) - min(xs), 4), round(max(ys) - min(ys), 4)


def named_photo(name: str | None) -> Path | None:
    """A photo's name as a file gives it, perhaps from Windows."""
    if name and "\0" in name:
        raise ContentError(f"{name[:40]!r} is not a file name")
    return Path(name.strip().replace("\\", "/")) if name and name.strip() else None


def photo_name(sheet: Sheet) -> str:
    if sheet.photo is None:
        raise ContentError("this format names its photo, and no photo was given")
    name = sheet.photo.as_posix()
    if name.encode(errors="replace").decode() != name:
        raise ContentError(f"cannot name the photo {name!r}, whose name is not Unicode; rename it")
    return name
