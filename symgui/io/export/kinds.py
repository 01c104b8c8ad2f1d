"""The table of exports. It loads no heavy library, so that menus and help can list it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from symgui.errors import InputError

_PHOTO = (".png", ".jpg", ".jpeg")


@dataclass(frozen=True)
class Kind:
    title: str
    tip: str
    group: str
    stem: str
    """Its file's name in a folder of exports."""
    suffixes: tuple[str, ...]
    """The endings that it can be written with, the usual one first."""

    @property
    def file_name(self) -> str:
        return self.stem + self.suffixes[0]

    @property
    def is_picture_or_mesh(self) -> bool:
        return self.group != _PAGES


_MODELS, _PICTURES, _LAYERS, _PAGES = "3D models", "Pictures and animations", "Layers", "Reports"

KINDS = {
    "glb": Kind(
        "3D Model (GLB)",
        "One file with the skin and the expressions, for most 3D viewers",
        _MODELS,
        "mesh",
        (".glb",),
    ),
    "obj": Kind(
        "Textured Mesh (OBJ)", "The mesh, with a material and a texture beside it", _MODELS, "mesh", (".obj",)
    ),
    "ply": Kind(
        "Coloured Mesh (PLY)", "The mesh, with the skin's colour at each vertex", _MODELS, "mesh", (".ply",)
    ),
    "stl": Kind(
        "Solid for Printing (STL)",
        "A closed head at the model's size, on a flat base",
        _MODELS,
        "mesh",
        (".stl",),
    ),
    "relit": Kind(
        "Relit Photo", "The whole photo in a new light", _PICTURES, "relit", (".jpg", ".jpeg", ".png")
    ),
    "frontal": Kind("Frontal Photo", "The head facing the camera, evenly lit", _PICTURES, "frontal", _PHOTO),
    "turntable": Kind(
        "Turntable",
        "An animation of the head turning round",
        _PICTURES,
        "turntable",
        (".gif", ".webp", ".mp4"),
    ),
    "story": Kind(
        "Story of the Fit",
        "An animation of each stage, with captions",
        _PICTURES,
        "story",
        (".webp", ".gif", ".mp4"),
    ),
    "albedo": Kind("Albedo", "The skin without its light, at the photo's size", _LAYERS, "albedo", (".png",)),
    "shading": Kind(
        "Shading", "The fitted light on plain skin, at the photo's size", _LAYERS, "shading", (".png",)
    ),
    "normal": Kind(
        "Normals", "Which way the surface faces, at the photo's size", _LAYERS, "normal", (".png",)
    ),
    "depth": Kind(
        "Depth",
        "The distance from the camera, at the photo's size",
        _LAYERS,
        "depth",
        (".png", ".tif", ".tiff"),
    ),
    "mask": Kind("Mask", "The face region in white, at the photo's size", _LAYERS, "mask", (".png",)),
    "report": Kind(
        "Report (HTML)", "One page with the fit's pictures and figures", _PAGES, "report", (".html", ".htm")
    ),
}


def _kind_of(path: Path, key: str | None = None) -> str:
    """`key` if it suits the path's ending. Else the ending decides, then the name: `a-depth.png`."""
    suffix = path.suffix.lower()
    if key is not None:
        kind = KINDS[_known(path, key)]
        if suffix not in kind.suffixes:
            raise InputError(f"{path}: the name of this export must end in {' or '.join(kind.suffixes)}")
        return key.lower()
    suited = [key for key, kind in KINDS.items() if suffix in kind.suffixes]
    chosen = suited if len(suited) == 1 else [key for key in suited if key in path.stem.lower()]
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
