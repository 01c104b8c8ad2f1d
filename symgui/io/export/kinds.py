"""The table of exports. It loads no heavy library, so that menus and help can list it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from symgui.errors import InputError

_PHOTO = (".png", ".jpg", ".jpeg")


@dataclass(frozen=True)
class Kind:
    group: str
    stem: str
    """Its file's name in a folder of exports."""
    suffixes: tuple[str, ...]
    """The endings that it can be written with, the usual one first."""
    title: str
    tip: str

    @property
    def file_name(self) -> str:
        return self.stem + self.suffixes[0]

    @property
    def is_picture_or_mesh(self) -> bool:
        return ".html" not in self.suffixes


def _mesh(suffix: str, title: str, tip: str) -> Kind:
    return Kind("3D models", "mesh", (suffix,), title, tip)


def _layer(stem: str, title: str, tip: str, *more: str) -> Kind:
    return Kind("Layers", stem, (".png", *more), title, f"{tip}, at the photo's size")


_picture = partial(Kind, "Pictures and animations")
KINDS = {
    "glb": _mesh(".glb", "3D Model (GLB)", "One file with skin, hair and expressions, for most 3D viewers"),
    "obj": _mesh(".obj", "Textured Mesh (OBJ)", "The mesh, with a material and a texture beside it"),
    "ply": _mesh(".ply", "Coloured Mesh (PLY)", "The mesh, with the skin's colour at each vertex"),
    "stl": _mesh(".stl", "Solid for Printing (STL)", "A closed head at the model's size, on a flat base"),
    "webhead": Kind(
        "3D models",
        "webhead",
        (".html", ".htm"),
        "Head for Phones (HTML)",
        "One page in which the head turns under a finger, with no network",
    ),
    "relit": _picture("relit", (".jpg", ".jpeg", ".png"), "Relit Photo", "The whole photo in a new light"),
    "frontal": _picture("frontal", _PHOTO, "Frontal Photo", "The head facing the camera, evenly lit"),
    "turntable": _picture(
        "turntable", (".gif", ".webp", ".mp4"), "Turntable", "An animation of the head turning"
    ),
    "story": _picture(
        "story", (".webp", ".gif", ".mp4"), "Story of the Fit", "An animation of each stage, with captions"
    ),
    "albedo": _layer("albedo", "Albedo", "The skin without its light"),
    "shading": _layer("shading", "Shading", "The fitted light on plain skin"),
    "normal": _layer("normal", "Normals", "Which way the surface faces"),
    "depth": _layer("depth", "Depth", "The distance from the camera", ".tif", ".tiff"),
    "mask": _layer("mask", "Mask", "The face region in white"),
    "visibility": _layer("visibility", "Visibility", "The face's visible skin, eyes and lips in white"),
    "report": Kind(
        "Reports",
        "report",
        (".html", ".htm"),
        "Report (HTML)",
        "One page with the fit's pictures and figures",
    ),
}


def _kind_of(path: Path, key: str | None = None) -> str:
    """`key` if it suits the path's ending. Else the ending decides, then the name: `a-depth.png`.

    A web page whose name says nothing is a report.
    """
    suffix = path.suffix.lower()
    if key is not None:
        kind = KINDS[_known(path, key)]
        if suffix not in kind.suffixes:
            raise InputError(f"{path}: the name of this export must end in {' or '.join(kind.suffixes)}")
        return key.lower()
    suited = [key for key, kind in KINDS.items() if suffix in kind.suffixes]
    chosen = suited if len(suited) == 1 else [key for key in suited if key in path.stem.lower()]
    if not chosen and "report" in suited:
        return "report"
    if len(chosen) != 1:
        raise InputError(
            f"{path}: its name does not say what to export; choose a kind: {', '.join(suited or KINDS)}"
        )
    return chosen[0]


def sheet_files(path: Path) -> tuple[Path, Path]:
    """A contact sheet's page and its table."""
    if path.is_dir() or not path.suffix:
        path /= "contact-sheet.html"
    if path.suffix.lower() != ".html":
        raise InputError(f"{path}: a contact sheet's name must end in .html")
    return path, path.with_suffix(".csv")


def files_of(path: Path) -> list[Path]:
    """All that an export to `path` writes: an OBJ comes with its material and its texture."""
    if path.suffix.lower() != ".obj":
        return [path]
    # OBJ has no way to quote a name.
    stem = re.sub(r"[^\w.-]|^-", "_", path.stem)
    return [
        path,
        path.with_name(f"{stem}.mtl"),
        path.with_name("texture.png" if stem == "mesh" else f"{stem}-texture.png"),
    ]


def export_targets(out: Path, keys: Sequence[str] = ()) -> dict[Path, str]:
    """Which file gets which export. `out` is a folder if it is one or has no ending; no `keys` means all."""
    if out.is_dir() or not out.suffix:
        return folder_targets(out, keys)
    if len(keys) > 1:
        raise InputError(f"{out}: is one file, but there are several kinds; export to a folder")
    return {out: _kind_of(out, *keys)}


def folder_targets(folder: Path, keys: Sequence[str] = ()) -> dict[Path, str]:
    chosen = [_known(folder, key) for key in keys] or list(KINDS)
    return {folder / KINDS[key].file_name: key for key in chosen}


def _known(out: Path, key: str) -> str:
    if key.lower() not in KINDS:
        raise InputError(f"{out}: there is no export called {key!r}; there are {', '.join(KINDS)}")
    return key.lower()
