"""The columns of the two tables that we write, with a row for each point or for each face."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import compress

import msgspec
import numpy as np

from symgui.arrays import Array
from symgui.io.landmarks.columns import Coordinates, plain_heading
from symgui.io.landmarks.sheet import Remarks, Sheet, photo_name
from symgui.io.spreadsheet import csv_cells
from symgui.landmarks.anchors import Anchor

KEYS = ("photo", "face", "name")
_SPECIMEN = ("id", "scale", "scale_unit", "unit", "comment")
DETAILS = (*_SPECIMEN, *Remarks._fields)
FITTED = ("x3d", "y3d", "z3d")
PIXELS = "px"
BETWEEN_NAMES = "; "
_GAP = Anchor(math.nan, math.nan)
END = "\r\n"


def coordinates_of(header: Sequence[str]) -> Coordinates | None:
    """None unless this is the header of one of our tables. There, a point's name stands as it is."""
    headings = list(map(plain_heading, header))
    # People move and delete columns, and a scaled table that passed for another's would be read as pixels.
    scaled = {"scale", "scale_unit", "unit"} <= (present := set(headings))
    if not ("photo" in present and (scaled or {"face", "hidden"} <= present)):
        return None
    if {"name", "x", "y"} <= present and (scaled or "origin" in present):
        pairs = {"": (headings.index("x"), headings.index("y"))}
    else:
        xs, ys = (
            {cell[:-2]: index for index, cell in enumerate(header) if re.fullmatch(f".+[_ .][{axis}]", cell)}
            for axis in ("xX", "yY")
        )
        pairs = {name: (index, ys[name]) for name, index in xs.items() if name in ys}
    fitted = (index for index, heading in enumerate(headings) if heading.endswith(FITTED))
    taken = frozenset((*fitted, *(index for pair in pairs.values() for index in pair)))
    return Coordinates(pairs, (), taken) if pairs else None


def keys_of(sheet: Sheet, face: int) -> str:
    return csv_cells([photo_name(sheet) if sheet.photo else "", face])


def details_of(sheets: Sequence[Sheet]) -> tuple[Sequence[str], Callable[[Sheet, int], str]]:
    """The headings that these sheets have use for, and a face's cells under them."""
    specimens = [sheet.specimen for sheet in sheets]
    scale, remarks = any(each.scale for each in specimens), any(sheet.remarks for sheet in sheets)
    used = [any(each.id for each in specimens), scale, scale, scale, any(each.comments for each in specimens)]
    used += [remarks] * len(Remarks._fields)

    def cells(sheet: Sheet, face: int) -> str:
        specimen, remark = sheet.specimen, (sheet.remarks or {}).get(face, Remarks(False, "", "", "", ""))
        unit = (specimen.unit or "units") if sheet.scaled else PIXELS
        known = (specimen.id_of(face), specimen.scale, specimen.unit, unit, "\n".join(specimen.comments))
        return csv_cells(compress((*known, int(remark.checked), *remark[1:]), used))

    return list(compress(DETAILS, used)), cells if any(used) else lambda *_: ""


def coordinate_cells(sheet: Sheet, anchors: Iterable[Anchor | None]) -> list[str]:
    """x and y of each in turn, to a ten-thousandth of a pixel."""
    scale = sheet.specimen.scale if sheet.scaled and sheet.specimen.scale else 1.0
    points = [at or _GAP for at in anchors]
    values = np.array([[at.x for at in points], [at.y for at in points]], float).T.ravel()
    return _cells((values * scale).round(4 - math.floor(math.log10(scale))))


def fitted_cells(sheet: Sheet, face: int, names: Sequence[str]) -> list[str]:
    """x, y and z of each in turn, to a micrometre."""
    points = (sheet.fitted or {}).get(face, {})
    return _cells(np.round([points.get(name, (math.nan,) * 3) for name in names], 3).ravel())


def _cells(values: Array) -> list[str]:
    """JSON's encoder prints numbers several times faster than Python does. A gap is an empty cell."""
    return msgspec.json.encode(values.tolist())[1:-1].decode().replace("null", "").split(",")
