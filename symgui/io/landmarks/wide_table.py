"""Our table with a row for each face. It has the same coordinates as the one with a row for each point."""

from symgui.io.landmarks import our_table
from symgui.io.landmarks.layouts import scheme_to_write
from symgui.io.landmarks.sheet import Sheet
from symgui.io.landmarks.table import read
from symgui.io.spreadsheet import csv_cells

__all__ = ["read", "write"]


def write(sheets: list[Sheet]) -> str:
    names, (headings, details) = _names(sheets), our_table.details_of(sheets)
    fitted = any(sheet.fitted is not None for sheet in sheets)
    header = ["photo", "face", *headings, "hidden", *(f"{name}_{axis}" for name in names for axis in "xy")]
    header += [f"{name}_{axis}" for name in names for axis in our_table.FITTED if fitted]
    rows = [csv_cells(header)[:-1]]
    for sheet in sheets:
        for number, face in sheet.numbered():
            hidden = our_table.BETWEEN_NAMES.join([name for name, at in face.items() if at.hidden])
            cells = our_table.coordinate_cells(sheet, map(face.get, names))
            cells += our_table.fitted_cells(sheet, number, names) if fitted else ()
            start = our_table.keys_of(sheet, number) + details(sheet, number) + csv_cells([hidden])
            rows.append(start + ",".join(cells))
    return our_table.END.join([*rows, ""])


def _names(sheets: list[Sheet]) -> list[str]:
    """Every point of the faces, in their scheme's order. A scheme that was given keeps all its columns."""
    kinds = {tuple(face): (face, sheet.scheme) for sheet in sheets for face in sheet.faces if face}
    names: dict[str, None] = {}
    for face, given in sorted(kinds.values(), key=lambda kind: -len(kind[0])):
        scheme = scheme_to_write(face, given)
        names |= dict.fromkeys(
            (*scheme.names, *face) if 2 * len(face.keys() & scheme.names) > len(face) else face
        )
    present = {name for kind in kinds for name in kind}.union(
        *(given.names for _, given in kinds.values() if given)
    )
    return [name for name in names if name in present]
