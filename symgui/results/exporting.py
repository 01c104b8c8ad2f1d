"""Makes exports and writes them. The window, the command line and the API all come through here."""

from collections.abc import Callable, Mapping
from pathlib import Path

from symgui.appearance.albedo import recover_albedo
from symgui.errors import InputError
from symgui.io.export.glb import glb_bytes
from symgui.io.export.kinds import KINDS, files_of
from symgui.io.export.obj import mtl_text, obj_text
from symgui.io.export.picture_file import picture_bytes, png_bytes
from symgui.io.export.ply import ply_bytes
from symgui.io.export.stl import stl_bytes
from symgui.presentation import films, layers, views
from symgui.presentation.face import ExportedFace, Report
from symgui.presentation.report import report_html
from symgui.results.film_file import film_bytes
from symgui.results.photo_output import photo_output
from symgui.runtime.one_core import one_core

OnProgress = Callable[[str, float], None]
"""Takes what is being made and the share of all that is done. It may raise `Cancelled`."""


def export(
    face: ExportedFace, targets: Mapping[Path, str], on_progress: OnProgress | None = None
) -> list[Path]:
    """Write each path as its key of `KINDS`, for a user who has agreed to replace them. Returns the files.

    All is made before anything is written, so a failed or cancelled export leaves the disk as it was.
    """
    paths = [file for target in targets for file in files_of(target)]
    output = photo_output(paths, face.photo_path, face.stamp, replace=True)
    output.check()
    output.write(files := make_exports(face, targets, on_progress))
    return list(files)


@one_core()
def make_exports(
    face: ExportedFace, targets: Mapping[Path, str], on_progress: OnProgress | None = None
) -> dict[Path, bytes | str]:
    """The contents of what `export` writes."""
    files: dict[Path, bytes | str] = {}
    for index, (path, key) in enumerate(targets.items()):

        def report(share: float, index: int = index, title: str = KINDS[key].title) -> None:
            if on_progress:
                on_progress(title, (index + share) / len(targets))

        report(0)
        try:
            files |= zip(files_of(path), _contents(face, key, path, report), strict=True)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        report(1)
    return files


def _contents(face: ExportedFace, key: str, path: Path, report: Report) -> list[bytes | str]:
    """For each of `files_of(path)`."""
    model, scene, suffix = face.model, face.scene, path.suffix.lower()
    match key:
        case "obj":
            _, material, texture = files_of(path)
            return [obj_text(model, scene.vertices, material.name), mtl_text(texture.name), face.texture_png]
        case "glb":
            return [glb_bytes(model, scene.vertices, scene.normals, face.texture_png)]
        case "ply":
            colours = recover_albedo(model, face.photo, face.parameters, face.result.inputs.excluded)
            return [ply_bytes(scene.vertices, model.triangles, colours)]
        case "stl":
            return [stl_bytes(scene.vertices, model.triangles)]
        case "relit":
            return [picture_bytes(views.relit(face), suffix)]
        case "frontal":
            return [picture_bytes(views.frontal(face), suffix)]
        case "turntable":
            return [film_bytes(films.turntable(face), suffix, report)]
        case "story":
            return [film_bytes(films.story(face), suffix, report)]
        case "albedo":
            return [png_bytes(layers.albedo(face))]
        case "shading":
            return [png_bytes(layers.layer(face, key))]
        case "normal":
            return [png_bytes(layers.layer(face, "normals"))]
        case "depth":
            return [layers.depth_bytes(face, suffix)]
        case "mask":
            return [png_bytes(layers.mask(face))]
        case "report":
            return [report_html(face, report)]
    raise NotImplementedError(key)
