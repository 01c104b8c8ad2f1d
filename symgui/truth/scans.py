"""Reads a scan in any units and frame, and finds its landmarks."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from symgui.analysis.shape_score import SCORED_ANCHORS, Scan
from symgui.arrays import Array
from symgui.errors import InputError
from symgui.io.models.mesh_file import read_mesh
from symgui.io.models.obj import Mesh
from symgui.io.models.raw import BadModel, RawModel
from symgui.io.stamp import file_state
from symgui.io.text_file import error_context
from symgui.mesh.triangle_mesh import TriangleMesh
from symgui.model.pca import Pca
from symgui.model_import.placing import place
from symgui.model_import.registration import register
from symgui.model_store.library import import_template
from symgui.runtime.one_core import one_core

SCAN_SUFFIXES = (".obj", ".ply")


def read_scan(path: str | Path) -> Scan:
    """The first reading of a mesh that is not the built-in model's takes some seconds."""
    path = Path(path)
    if path.suffix.lower() not in SCAN_SUFFIXES:
        raise InputError(f"{path}: a scan must be an OBJ or a PLY file")
    return _placed(path.absolute(), file_state(path))


@lru_cache(maxsize=4)
@one_core()
def _placed(path: Path, _state: object) -> Scan:
    mesh, template = read_mesh(path), import_template()
    is_ours = np.array_equal(mesh.triangles, template.triangles)
    vertices, triangles = (mesh.vertices, mesh.triangles) if is_ours else _welded(mesh)
    shape = Pca(vertices, np.zeros((len(vertices), 3, 0), np.float32))
    with error_context(path):
        try:
            raw, onto_template = place(RawModel("", "", shape, triangles), template)
        except BadModel as error:
            raise BadModel("does not look like a face from any side") from error
    vertices, sites = raw.shape.mean, template.anchor_points(SCORED_ANCHORS)
    if not is_ours:
        laid = TriangleMesh(onto_template.apply(vertices), raw.triangles)
        sites = register(template, laid, None, {}).on_target(sites)
    return Scan(vertices, raw.triangles, sites.of(vertices))


def _welded(mesh: Mesh) -> tuple[Array, Array]:
    """Scanners split vertices at seams, or give each triangle its own. Those joins would pass for edges."""
    vertices, merged = np.unique(mesh.vertices, axis=0, return_inverse=True)
    return vertices, merged.reshape(-1).astype(np.int32)[mesh.triangles]
