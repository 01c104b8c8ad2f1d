"""Tells what a spreadsheet's columns hold: coordinates by their headings, and photos by their contents."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from symgui.io.landmarks.layouts import COUNTS, is_known
from symgui.io.photo.file import PHOTO_SUFFIXES
from symgui.io.text_file import ContentError, is_gap, is_number

_AXIS_FIRST = re.compile(r"(?P<axis>[xy])(?:_|(?=[0-9])|$)(?P<point>.*)")
_AXIS_LAST = re.compile(r"(?P<point>.*[0-9_])(?P<axis>[xy])")
_AXIS_INSIDE = re.compile(r"(?P<point>.+_)(?P<axis>[xy])_?(?P<number>[0-9]+)")
_NUMBERED = re.compile(r"(.*?)_?([0-9]{1,6})")
_NOT_A_POINT = re.compile(r"(^|_)(b?box|rect|roi|gaze|pose|offset|resolution|scale|size|dpi)(_|$)")

_PHOTO_NAME = re.compile(rf"(.+?(?:{'|'.join(map(re.escape, PHOTO_SUFFIXES))}))(?::.*)?", re.IGNORECASE)
_PHOTO_HEADING = re.compile(r"(photo|image|img|picture|file|path)_?(name|id|file|path)?")
_PERSON_HEADING = re.compile(
    r"(subject|subj|specimen|participant|patient|person|individual|sample|case)_?(id|no|number|code|name)?"
)
_ID_HEADINGS = ("id", "name", "label", "code", "face", "face_id")
_POINT_HEADING = re.compile(
    r"(landmark|point|keypoint|part|lm|pt|kp)s?_?(id|no|number|name|index|idx|label)?"
)
_LABEL_HEADINGS = ("name", "label", "index", "id", "number", "n", "#")
_MEASURE_HEADING = re.compile(
    r"(age|sex|gender|height|weight|width|area|mean|min|max|score|date|year|time|timestamp|slice|ch|z)(_.*)?"
)


def plain_heading(cell: str) -> str:
    """`noseTip X (px)` becomes `nose_tip_x`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z][a-z]|[XY]$)", "_", cell).casefold()
    return re.sub(r"_(px|pixels?)$", "", re.sub(r"[^\w#]+|_+", "_", words).strip("_"))


@dataclass(frozen=True)
class Coordinates:
    """Where a header row has x and y."""

    pairs: dict[str, tuple[int, int]]
    """The columns of each point, by its label. A table with a row for each point has one pair."""
    unread: tuple[str, ...] = ()
    """The x headings of other points, such as OpenFace's eye model."""
    taken: frozenset[int] = frozenset()
    """Every column that holds a coordinate, read or not."""


def find_coordinates(header: Sequence[str]) -> Coordinates | None:
    axes: dict[str, dict[str, list[int]]] = {}
    for index, cell in enumerate(header):
        if found := _axis_and_point(plain_heading(cell)):
            axes.setdefault(found[1], {"x": [], "y": []})[found[0]].append(index)
    lone = {
        point: [*both["x"], *both["y"]][0] for point, both in axes.items() if not (both["x"] and both["y"])
    }
    axes = {point: both for point, both in axes.items() if point not in lone}
    taken = frozenset(index for both in axes.values() for index in both["x"] + both["y"])
    # Take the last x before the first y: R heads its row names X, and OpenFace repeats X and Y in mm.
    pairs = {
        point: (max((x for x in both["x"] if x < both["y"][0]), default=both["x"][0]), both["y"][0])
        for point, both in axes.items()
    }
    if "" in axes and len(axes[""]["y"]) > 2:
        xs, ys = axes[""]["x"], axes[""]["y"]
        pairs = {str(number): pair for number, pair in enumerate(zip(xs[-len(ys) :], ys, strict=False))}
    pairs = {point: pair for point, pair in pairs.items() if not _NOT_A_POINT.search(point)}
    if not pairs:
        return None
    if len(pairs) == 1 or (len(pairs) == 2 and "" in pairs):
        return Coordinates({"": pairs.get("") or next(iter(pairs.values()))}, (), taken)
    chosen = _numbered_run(pairs) or {point: pair for point, pair in pairs.items() if point}
    last = max((int(point) for point in chosen if point.isdecimal()), default=None)
    for point, index in lone.items():
        if is_known(point) or (last and (stray := _NUMBERED.fullmatch(point)) and int(stray[2]) == last + 1):
            raise ContentError(f"its column {header[index][:40]} has no partner for the other axis")
    read = set(chosen.values())
    return Coordinates(chosen, tuple(header[pair[0]] for pair in pairs.values() if pair not in read), taken)


def _axis_and_point(heading: str) -> tuple[str, str] | None:
    for pattern in (_AXIS_FIRST, _AXIS_LAST, _AXIS_INSIDE):
        if found := pattern.fullmatch(heading):
            return found["axis"], (found["point"] + found.groupdict().get("number", "")).strip("_")
    return None


def _numbered_run(pairs: dict[str, tuple[int, int]]) -> dict[str, tuple[int, int]] | None:
    """The longest run such as `part_0`, `part_1` and so on, by number. None if the points have names."""
    runs: dict[str, dict[str, tuple[int, int]]] = {}
    for point, pair in pairs.items():
        if numbered := _NUMBERED.fullmatch(point):
            runs.setdefault(numbered[1], {})[str(int(numbered[2]))] = pair
    run = max(runs.values(), key=len, default={})
    # R and pandas rename repeated headings to X, X.1, X.2 and so on.
    if "" in pairs and "0" not in run and len(run) + 1 in COUNTS:
        run = {"0": pairs[""], **run}
    named = sum(map(is_known, pairs))
    return run if len(run) > named and (len(run) in COUNTS or 2 * len(run) > len(pairs)) else None


def photo_in(cell: str) -> str | None:
    """ImageJ adds a colon and the selection's name to the photo's."""
    found = _PHOTO_NAME.fullmatch(cell)
    return found[1] if found else None


@dataclass(frozen=True, eq=False)
class Column:
    """A column that holds no coordinate."""

    heading: str
    cells: list[str]

    @cached_property
    def values(self) -> list[str]:
        return [value for value in dict.fromkeys(self.cells) if not is_gap(value)]

    @cached_property
    def is_numeric(self) -> bool:
        return all(map(is_number, self.values))

    @cached_property
    def counts_rows(self) -> bool:
        """Like the row names that R, pandas and ImageJ add."""
        return any(
            all(cell == str(number) for number, cell in enumerate(self.cells, first)) for first in (0, 1)
        )

    @cached_property
    def changes(self) -> int:
        return sum(above != below for above, below in pairwise(filter(None, self.cells)))

    @property
    def is_measure(self) -> bool:
        return bool(_MEASURE_HEADING.fullmatch(self.heading)) or (
            self.is_numeric and not all(re.fullmatch(r"[0-9]+([.,]0*)?", value) for value in self.values)
        )

    @property
    def is_headed_id(self) -> bool:
        named = _PERSON_HEADING.fullmatch(self.heading) or _PHOTO_HEADING.fullmatch(self.heading)
        return bool(named) or self.heading in _ID_HEADINGS


def photo_column(columns: Sequence[Column]) -> Column | None:
    """The one that surely names photos: by their endings, or else by its heading."""
    headed = [column for column in columns if column.values and _PHOTO_HEADING.fullmatch(column.heading)]
    for column in (*headed, *columns):
        if 2 * sum(photo_in(value) is not None for value in column.values) > len(column.values):
            return column
    best = min(headed, key=lambda column: column.is_numeric, default=None)
    # Beside a column of subjects, a number under `image_id` may be only a database's key.
    if best and best.is_numeric and any(_PERSON_HEADING.fullmatch(column.heading) for column in columns):
        return None
    return best


def label_column(columns: Sequence[Column]) -> Column | None:
    """In a table with a row for each point, the one that says which point."""

    def varies(column: Column) -> bool:
        return len(column.cells) < min(COUNTS) or 2 * column.changes >= len(column.cells)

    columns = [column for column in columns if column.values]
    candidates = [
        *(column for column in columns if 2 * sum(map(is_known, column.values)) > len(column.values)),
        *(column for column in columns if _POINT_HEADING.fullmatch(column.heading)),
        *(c for heading in _LABEL_HEADINGS for c in columns if c.heading == heading and varies(c)),
        *(
            column
            for column in columns
            # Under an unknown heading, only numbers that start again for each face.
            if column.is_numeric and not column.is_measure and varies(column)
            if {"1", "2", "3"} <= set(column.values) and not _is_row_name(column)
        ),
    ]
    return min(candidates, key=lambda column: column.counts_rows, default=None)


def id_columns(columns: Sequence[Column], labels: Column | None, row_is_face: bool) -> list[Column]:
    """Those that may name photos without their endings, the likeliest first. The photos decide which."""
    able = [
        column
        for column in columns
        if column.values and not column.is_measure and not _is_row_name(column)
        if _parts_faces(column, labels, row_is_face)
    ]
    able.sort(key=lambda column: (column.counts_rows, not column.is_headed_id))
    # A number matches some photo's name too easily, so only the likeliest columns of numbers may.
    numeric = [column for column in able if column.is_numeric]
    trusted = [column for column in numeric if column.is_headed_id and not column.counts_rows] or [
        column for column in numeric[:1] if column.is_headed_id or not any(c.is_headed_id for c in able)
    ]
    return [column for column in able if not column.is_numeric or column in trusted]


def _is_row_name(column: Column) -> bool:
    """R keeps the old row names of a table that was filtered or sorted, so they need not count up."""
    unheaded = column.heading in ("", "x", "unnamed_0", "index", "row", "n", "no", "#")
    plain = all(re.fullmatch(r"0|[1-9][0-9]*", value) for value in column.values)
    if column.counts_rows:
        return not column.is_headed_id or column.heading == "face"
    return unheaded and plain and len(column.values) == len(column.cells)


def _parts_faces(column: Column, labels: Column | None, row_is_face: bool) -> bool:
    """Whether the rows that share a value could be one face."""
    if row_is_face:
        return column.is_headed_id or 2 * len(column.values) > len(column.cells)
    if labels and not labels.counts_rows:
        if len(labels.values) == len(labels.cells):
            return len(column.values) == 1
        pairs = set(zip(filled_down(column), labels.cells, strict=True))
        return not column.counts_rows and (column.is_headed_id or len(pairs) == len(column.cells))
    sizes = Counter(filled_down(column)).values()
    return (
        len(sizes) == 1 or all(size in COUNTS for size in sizes) or (column.is_headed_id and min(sizes) > 1)
    )


def filled_down(column: Column) -> list[str]:
    """Where each name stands only on its block's first row, as merged cells are saved, fill in the rest."""
    filled = len(column.cells) - column.cells.count("")
    if filled == len(column.cells) or len(set(column.cells) - {""}) < filled:
        return column.cells
    above = ""
    return [(above := cell or above) for cell in column.cells]
