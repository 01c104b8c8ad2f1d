"""Who is in each photo of a data set, and under which light, read from its name. Only scoring uses this."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.io.photo.file import MAX_PHOTOS_IN_FOLDER, is_photo_name
from symgui.render.lighting import direction_from_angles

HARD_AZIMUTH = 60


@dataclass(frozen=True)
class Shot:
    path: Path
    person: str
    light: str
    angles: tuple[float, float] | None = None
    """The light's azimuth, towards the image's right, and elevation in degrees, where the name gives them."""
    in_gallery: bool = False

    @property
    def direction(self) -> Array | None:
        return None if self.angles is None else direction_from_angles(np.array(self.angles))

    @property
    def hard(self) -> bool:
        """Whether it is under hard side light."""
        return self.angles is not None and abs(self.angles[0]) >= HARD_AZIMUTH


@dataclass(frozen=True)
class Naming:
    title: str
    expression: str
    """Matches the end of a photo's path, without its suffix."""
    gallery: str | None = None
    azimuth_sign: int = 1


NAMINGS = (
    Naming(
        "Yale B",
        r"yaleB(?P<person>\d\d)_P00(?P<light>A(?P<azimuth>[+-]\d{3})E(?P<elevation>[+-]\d\d))",
        "A+000E+00",
        azimuth_sign=-1,
    ),
    # The frontal camera only. Lights 00 and 23 are left out, as in the paper.
    Naming("PIE", r"(?P<person>\d{5})(?:/illum/|[_/])27_(?P<light>0[1-9]|1\d|2[0-2])", "01"),
    # The frontal camera and the first, neutral, recording of each session.
    Naming("Multi-PIE", r"(?P<person>\d{3})_\d\d_01_051_(?P<light>\d\d)", "07"),
)

_ANGLE = r"[+-]?\d+(?:\.\d+)?"
_FIELDS = {"person": "[^/]+?", "light": "[^/]+?", "azimuth": _ANGLE, "elevation": _ANGLE}


def find_shots(
    folder: Path, pattern: str | None = None, gallery: str | None = None
) -> tuple[str, list[Shot]]:
    """The naming's title, and the photos at any depth under `folder` that follow it, by person and light."""
    paths = _photos_under(folder)
    namings = NAMINGS if pattern is None else (_naming_from(pattern),)
    naming, shots = max(((naming, _read(naming, paths)) for naming in namings), key=lambda pair: len(pair[1]))
    if not shots:
        raise InputError(
            f"{folder}: no photo's name follows the pattern {pattern!r}"
            if pattern
            else f"{folder}: no photo is named as in Yale B, PIE or Multi-PIE; give a pattern such as "
            "'{person}_{light}'"
        )
    return naming.title, _with_gallery(folder, shots, gallery or naming.gallery)


def passed_over(folder: Path, shots: Collection[Shot]) -> list[Path]:
    """The photos under `folder` that do not follow the naming."""
    used = {shot.path for shot in shots}
    return [path for path in _photos_under(folder) if path not in used]


def choose_people(shots: Collection[Shot], wanted: str | None) -> set[str]:
    """The people in a list such as "11-20,25" or "ann,bob". None means everyone."""
    people = {shot.person for shot in shots}
    chosen: set[str] = set()
    for item in filter(None, map(str.strip, re.split("[,;]", wanted or ""))):
        named = {person for person in people if person.casefold() == item.casefold()}
        if not (named := named or _in_range(item, people)):
            first, last = min(people), max(people)
            raise InputError(
                f"people: {item!r} names nobody in the folder, whose people run from {first} to {last}"
            )
        chosen |= named
    return chosen or people


def _in_range(item: str, people: set[str]) -> set[str]:
    bounds = re.fullmatch(r"(\d{1,9})(?:\s*-\s*(\d{1,9}))?", item)
    numbers = range(int(bounds[1]), int(bounds[2] or bounds[1]) + 1) if bounds else range(0)
    return {person for person in people if person.isdecimal() and int(person) in numbers}


def _photos_under(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"{folder}: is not a folder")
    paths = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths += [Path(parent, name) for name in names if is_photo_name(name)]
        if len(paths) > 10 * MAX_PHOTOS_IN_FOLDER:
            raise InputError(
                f"{folder}: holds over {10 * MAX_PHOTOS_IN_FOLDER:,} photos; choose a part of it"
            )
    return sorted(paths)


def _naming_from(pattern: str) -> Naming:
    """Text, `*` for anything within one name, and the fields of `_FIELDS` in braces."""
    bare = pattern.replace("\\", "/")
    if is_photo_name(f"x{Path(bare).suffix}"):
        bare = bare.rpartition(".")[0]
    parts, fields = [], set()
    for index, part in enumerate(re.split(r"(\{[^{}]*\}|\*+)", bare)):
        field = part[1:-1].strip().casefold()
        if index % 2 == 0 or part.startswith("*"):
            parts.append("[^/]*?" if index % 2 else re.escape(part))
        elif field not in _FIELDS:
            raise InputError(f"pattern {pattern!r}: {part} is unknown; the fields are {', '.join(_FIELDS)}")
        else:
            parts.append(f"(?P={field})" if field in fields else f"(?P<{field}>{_FIELDS[field]})")
            fields.add(field)
    if "person" not in fields or not fields & {"light", "azimuth"}:
        raise InputError(f"pattern {pattern!r}: needs {{person}}, and {{light}} or {{azimuth}}")
    return Naming(pattern, "".join(parts))


def _read(naming: Naming, paths: list[Path]) -> list[Shot]:
    expression = re.compile(rf"(?:^|/){naming.expression}$", re.IGNORECASE)
    shots = []
    for path in paths:
        if match := expression.search(path.absolute().with_suffix("").as_posix()):
            fields = match.groupdict()
            angles = None
            if "azimuth" in fields:
                angles = naming.azimuth_sign * float(fields["azimuth"]), float(fields.get("elevation", 0))
            light = fields.get("light") or " ".join(f"{angle + 0.0:+g}" for angle in angles or ())
            shots.append(Shot(path, fields["person"], light, angles))
    return sorted(shots, key=lambda shot: (shot.person, shot.angles or (), shot.light))


def _with_gallery(folder: Path, shots: list[Shot], light: str | None) -> list[Shot]:
    """Each person's first photo under the gallery's light is their gallery photo."""
    if light is None and shots[0].angles is not None:
        light = min(shots, key=lambda shot: float(np.hypot(*shot.angles or (0, 0)))).light
    gallery: dict[str, Shot] = {}
    for shot in shots:
        if light is not None and shot.light.casefold() == light.casefold():
            gallery.setdefault(shot.person, shot)
    if not gallery:
        lights = ", ".join(sorted({shot.light for shot in shots})[:25])
        fault = f"no photo has the gallery's light {light!r}" if light else "say which light is the gallery's"
        raise InputError(f"{folder}: {fault}; the lights are {lights}")
    return [replace(shot, in_gallery=gallery.get(shot.person) is shot) for shot in shots]
