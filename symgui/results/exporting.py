"""Makes exports and writes them. The window, the command line and the API all come through here."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.hair.solid import printable_hair
from symgui.io.export.glb import glb_bytes
from symgui.io.export.kinds import KINDS, files_of
from symgui.io.export.obj import mtl_text, obj_text
from symgui.io.export.picture_file import picture_bytes
from symgui.io.export.ply import ply_bytes
from symgui.io.export.stl import stl_bytes
from symgui.mesh.solid import closed_solid
from symgui.presentation import films, layers, views
from symgui.presentation.face import ExportedFace
from symgui.presentation.report import report_html
from symgui.presentation.web_head import web_head_html
from symgui.results.film_file import film_bytes
from symgui.results.photo_output import photo_output
from symgui.runtime.one_core import one_core
from symgui.runtime.progress import FractionDone, Report, unreported, within


def export(face: ExportedFace, targets: Mapping[Path, str], on_progress: Report | None = None) -> list[Path]:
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
    face: ExportedFace, targets: Mapping[Path, str], on_progress: Report | None = None
) -> dict[Path, bytes | str]:
    """The contents of what `export` writes."""
    files: dict[Path, bytes | str] = {}
    for index, (path, key) in enumerate(targets.items()):
        part = within(on_progress or unreported, index / len(targets), (index + 1) / len(targets))
        report = partial(part, KINDS[key].title)
        report(0)
        try:
            files |= zip(files_of(path), _contents(face, key, path, report), strict=True)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        report(1)
    return files


_PICTURES: dict[str, Callable[[ExportedFace], Array]] = {
    "relit": views.relit,
    "frontal": views.frontal,
    "albedo": layers.albedo,
    "shading": partial(layers.layer, name="shading"),
    "normal": partial(layers.layer, name="normals"),
    "mask": layers.mask,
    "visibility": layers.visibility,
}


def _contents(face: ExportedFace, key: str, path: Path, report: FractionDone) -> list[bytes | str]:
    """For each of `files_of(path)`."""
    model, scene, suffix = face.model, face.bust, path.suffix.lower()
    match key:
        case "obj":
            _, material, texture = files_of(path)
            return [obj_text(model, scene.vertices, material.name), mtl_text(texture.name), face.texture_png]
        case "glb":
            return [glb_bytes(model, scene.vertices, scene.normals, face.texture_png, face.hair)]
        case "ply":
            return [ply_bytes(scene.vertices, model.triangles, face.head.albedo)]
        case "stl":
            hair = printable_hair(model, face.hair, scene.vertices) if face.hair else None
            return [stl_bytes(closed_solid(scene.vertices, model.triangles, hair))]
        case "turntable" | "story":
            return [film_bytes((films.story if key == "story" else films.turntable)(face), suffix, report)]
        case "depth":
            return [layers.depth_bytes(face, suffix)]
        case "webhead":
            return [web_head_html(face)]
        case "report":
            return [report_html(face, report)]
    return [picture_bytes(_PICTURES[key](face), suffix)]
