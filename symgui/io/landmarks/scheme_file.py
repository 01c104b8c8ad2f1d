"""Schemes as TOML files that people can read, edit and share."""

import math
from collections.abc import Iterator
from pathlib import Path

import msgspec
import tomli_w

from symgui.errors import InputError
from symgui.io.atomic import write_atomically
from symgui.io.text_file import ContentError, error_context, read_text
from symgui.io.toml_file import converted, known, parsed, table_of
from symgui.landmarks.catalogue import PLACES, SCHEMES
from symgui.landmarks.scheme import Curve, Place, Scheme
from symgui.landmarks.scheme_checks import check_scheme
from symgui.landmarks.schemes import ALL_NAMES, mirror_name

SUFFIX = ".toml"

_MAX_BYTES = 2_000_000
_FARTHEST = 500
"""Millimetres."""
_HEADING = """\
# A symgui landmark scheme. Use it with --scheme THIS_FILE, or load it in the window.
# Files hold the points in the order below. Left and right are the subject's own.
# A point lies `near` a blend of built-in points, and then `offset` millimetres further:
# to the subject's left, up, and out of the face.
"""


class _Point(msgspec.Struct):
    name: str
    note: str = ""
    partner: str = ""
    near: str | list[str] | dict[str, float] | None = None
    offset: tuple[float, float, float] = (0.0, 0.0, 0.0)
    fitted: bool = True


class _File(msgspec.Struct):
    points: list[object]
    title: str = ""
    lines: tuple[tuple[str, ...], ...] = ()
    curves: list[object] = []


def load_scheme(given: str | Path | Scheme) -> Scheme:
    """One of `SCHEMES` by name, or the scheme in a file."""
    if isinstance(given, Scheme):
        return given
    if scheme := SCHEMES.get(str(given).casefold()):
        return scheme
    with error_context(path := Path(given)):
        if not path.exists():
            raise InputError(f"{path}: is neither a scheme file nor one of {', '.join(SCHEMES)}")
        scheme = _scheme(parsed(read_text(path, _MAX_BYTES)), path.stem)
    try:
        check_scheme(scheme)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return scheme


def write_scheme(path: Path, scheme: Scheme) -> None:
    write_atomically(path, "\n".join(_rows(scheme)) + "\n")


def _scheme(plain: object, stem: str) -> Scheme:
    file = converted(table_of(plain, _File.__struct_fields__, ""), _File, "")
    points = [
        converted(table_of(point, _Point.__struct_fields__, where := f"point {number}: "), _Point, where)
        for number, point in enumerate(file.points, 1)
    ]
    curves = tuple(
        converted(table_of(curve, ("name", "points", "closed"), where := f"curve {number}: "), Curve, where)
        for number, curve in enumerate(file.curves, 1)
    )
    partners = {point.name: point.partner for point in points if point.partner}
    return Scheme(
        file.title.strip() or stem,
        tuple(point.name for point in points),
        {other: name for name, other in partners.items()} | partners,
        file.lines,
        {point.name: point.note for point in points if point.note},
        {point.name: place for point in points if (place := _place(point))},
        curves,
    )


def _place(point: _Point) -> Place | None:
    where = f"the point {point.name[:40]}: "
    if point.near is None:
        if point.name in ALL_NAMES or point.name in PLACES:
            return PLACES.get(point.name)
        raise ContentError(f'{where}is not built in, so it needs a place, such as near = "nose_tip"')
    near = [point.near] if isinstance(point.near, str) else point.near
    given = near if isinstance(near, dict) else dict.fromkeys(near, 1.0)
    weights = {known(name, ALL_NAMES, f"{where}near: "): weight for name, weight in given.items()}
    total = sum(weights.values())
    if not (math.isfinite(total) and total > 0 and max(map(abs, weights.values())) < 10 * total):
        raise ContentError(f"{where}near: the weights must add up to more than 0")
    if not all(abs(length) < _FARTHEST for length in point.offset):
        raise ContentError(f"{where}offset: must be millimetres, below {_FARTHEST}")
    if abs(total - 1) > 1e-3:
        weights = {name: weight / total for name, weight in weights.items()}
    return Place(weights, point.offset, point.fitted)


def _rows(scheme: Scheme) -> Iterator[str]:
    """`tomli_w` would give each item of a list a line of its own."""
    yield _HEADING
    yield f"title = {_quoted(scheme.title)}"
    yield from ("lines = [", *(f"    {_list(line)}," for line in scheme.lines), "]")
    for curve in scheme.curves:
        yield from ("", "[[curves]]", f"name = {_quoted(curve.name)}", f"points = {_list(curve.points)}")
        yield f"closed = {str(curve.closed).lower()}"
    for name in scheme.names:
        yield from ("", "[[points]]", f"name = {_quoted(name)}")
        if name in scheme.notes:
            yield f"note = {_quoted(scheme.notes[name])}"
        if scheme.partner(name) != mirror_name(name):
            yield f"partner = {_quoted(scheme.partner(name))}"
        if place := scheme.places.get(name):
            yield f"near = {{ {', '.join(f'{other} = {share}' for other, share in place.near.items())} }}"
            yield f"offset = {list(place.offset)}"
            yield from () if place.fitted else ("fitted = false",)


def _list(names: tuple[str, ...]) -> str:
    return f"[{', '.join(map(_quoted, names))}]"


def _quoted(text: str) -> str:
    return tomli_w.dumps({"text": text}).partition(" = ")[2].rstrip("\n")
