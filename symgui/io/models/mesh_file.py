"""The meshes that a model can be built from: OBJ and PLY, coloured by vertex or by a texture."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.io.models.formats import as_damage
from symgui.io.models.obj import Mesh, named_files, parse_obj, read_text
from symgui.io.models.raw import BadModel, numbers, triangle_list
from symgui.io.photo.file import read_photo
from symgui.io.text_file import error_context


def list_meshes(folder: Path) -> list[Path]:
    """Those in `folder` and below. Where a mesh is there in both formats, the OBJ."""
    if not folder.is_dir():
        raise InputError(f"{folder}: is not a folder")
    files = (
        file
        for file in sorted(folder.rglob("[!.]*"), reverse=True)
        if file.suffix.lower() in (".obj", ".ply")
    )
    return sorted({file.with_suffix(""): file for file in files}.values())


def read_mesh(path: Path) -> Mesh:
    with error_context(path), as_damage():
        return _read_obj(path) if path.suffix.lower() == ".obj" else _read_ply(path)


def _read_obj(path: Path) -> Mesh:
    text = read_text(path)
    mesh = parse_obj(text)
    if mesh.colours is not None or mesh.uvs is None:
        return mesh
    libraries = [file for file in named_files(path, text, "mtllib") if file.is_file()]
    textures = {texture for file in libraries for texture in named_files(file, read_text(file), "map_Kd")}
    if len(textures) > 1:
        raise BadModel("it has several textures; bake them into one, or into vertex colours")
    return replace(mesh, colours=_sampled(textures.pop(), mesh, mesh.uvs)) if textures else mesh


def _sampled(texture: Path, mesh: Mesh, uvs: Array) -> Array:
    pixels = read_photo(texture).pixels
    height, width = pixels.shape[:2]
    per_vertex = np.zeros((len(mesh.vertices), 2))
    per_vertex[mesh.triangles] = np.where((uvs < 0) | (uvs > 1), uvs % 1, uvs)
    columns, rows = (
        np.minimum((per_vertex * (1, -1) + (0, 1)) * (width, height), (width - 1, height - 1)).astype(int).T
    )
    return pixels[rows, columns] / np.float32(255)


def _read_ply(path: Path) -> Mesh:
    from trimesh.exchange.ply import load_ply
    from trimesh.geometry import triangulate_quads

    with path.open("rb") as stream:
        found = load_ply(stream, fix_texture=False, skip_materials=True)
    if found.get("faces") is None:
        raise BadModel("it has no faces")
    vertices = numbers("the list of vertices", found["vertices"])
    colours = found.get("vertex_colors")
    if colours is not None:
        colours = numbers("the list of colours", colours[:, :3]) / (
            1 if colours.dtype.kind == "f" else np.iinfo(colours.dtype).max
        )
    return Mesh(vertices, triangle_list(triangulate_quads(found["faces"]), len(vertices)), colours=colours)
