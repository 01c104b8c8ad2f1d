"""Tells which files of a fit are untouched where there are no receipts, as on another computer."""

import struct
from pathlib import Path

from symgui.errors import InputError
from symgui.io.export.kinds import files_of
from symgui.io.export.obj import mtl_text, obj_text
from symgui.io.export.picture_file import picture_bytes
from symgui.io.stamp import stamp_of
from symgui.render.picture import render
from symgui.render.scene import Scene
from symgui.results.earlier_fit import read_fit
from symgui.results.fit_file import FIT_FILE, is_as_written, read_photo_stamp
from symgui.runtime.one_core import one_core


@one_core()
def untouched_files(folder: Path, photo: Path | None) -> list[Path]:
    """Those that the folder's `fit.json`, if it is of this photo, gives again byte for byte.

    The texture differs between versions, so it is compared with the copy in the GLB.
    """
    fit = folder / FIT_FILE
    if photo is None or read_photo_stamp(fit) != stamp_of(photo):
        return []
    try:
        model, parameters = read_fit(fit)
    except InputError:
        return []
    mesh, material, skin = files_of(folder / "mesh.obj")
    again = {
        mesh: obj_text(model, Scene(model, parameters).vertices, material.name).encode(),
        material: mtl_text(skin.name).encode(),
        folder / "reconstruction.png": picture_bytes(render(model, parameters), ".png"),
    }
    found = [path for path, content in again.items() if _content(path) == content]
    glb, texture = _content(folder / "mesh.glb"), _content(skin)
    if texture and texture in glb:
        found += [skin, folder / "mesh.glb"] if _is_our_glb(glb) else [skin]
    return [*found, fit] if is_as_written(fit) else found


def _is_our_glb(content: bytes) -> bool:
    """Its layout differs between versions, but a program that saves a GLB names itself as the generator."""
    whole = content.startswith(struct.pack("<4sII", b"glTF", 2, len(content) % 2**32))
    return whole and b'"generator":"symgui"' in content


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes() if path.is_file() else b""
    except OSError:
        return b""
