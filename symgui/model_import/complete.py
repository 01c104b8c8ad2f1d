"""From what a file holds to a model that every stage and panel can use."""

from dataclasses import replace

import numpy as np

from symgui.io.models.raw import RawModel
from symgui.mesh.surface import SurfacePoints
from symgui.mesh.triangle_mesh import TriangleMesh
from symgui.model.morphable import REGIONS, Expressions, MorphableModel, Part
from symgui.model.pca import Pca
from symgui.model_import.corrections import moved_anchors
from symgui.model_import.holes import closed
from symgui.model_import.mirror import mirror_map
from symgui.model_import.placing import place
from symgui.model_import.registration import register
from symgui.model_import.uvs import usable_uvs
from symgui.runtime.progress import Report, unreported


def complete(
    raw: RawModel, template: MorphableModel, name: str, digest: str = "", report: Report = unreported
) -> MorphableModel:
    """Vertices and components keep their order. Raises `BadModel` if the mesh is not a face."""
    report("Finding the face", 0)
    raw, onto_template = place(raw, template)
    mesh = TriangleMesh(onto_template.apply(raw.shape.mean), raw.triangles)
    report("Registering the built-in head", 0.15)
    registration = register(template, mesh, raw.albedo.mean if raw.albedo else None, raw.anchors)
    report("Working out the mirror map", 0.55)
    mirror = mirror_map(mesh) if raw.mirror is None else raw.mirror

    report("Carrying over anchors, regions and albedo", 0.65)
    sources, loose = registration.on_template(), registration.loose_parts
    parts = np.where(loose == Part.SKIN, template.parts[sources.nearest_vertices()], loose).astype(np.uint8)
    in_face = sources.of(template.face_mask.astype(np.float32))
    in_mesh = np.bincount(raw.triangles.ravel(), minlength=len(parts)) > 0
    face_mask = ((in_face + in_face[mirror] > 1) | (parts != Part.SKIN)) & in_mesh

    report("Laying out the texture", 0.85)
    shown = registration.target_seen
    of_face = (face_mask & (parts != Part.MOUTH_INSIDE))[raw.triangles].all(axis=1)
    face_middle = mesh.vertices[face_mask & (parts == Part.SKIN)].mean(axis=0)
    uvs = usable_uvs(mesh, raw.uvs, 0.03 + 0.1 * shown + (shown & of_face), face_middle)
    triangles, uvs = closed(mesh, uvs, face_mask, loose)
    regions = sources.of(template.regions)
    # Pupils may land on the caps that close the eyes, but lips may not land on the mouth's cap.
    eye_caps = regions[triangles[len(shown) :, 0], REGIONS.index("eyes")] > 0.5
    registration = replace(
        registration, target=TriangleMesh(mesh.vertices, triangles), target_seen=np.r_[shown, eye_caps]
    )
    edges = registration.on_target(SurfacePoints.joined(template.edge_curves))
    return MorphableModel(
        name=name,
        digest=digest,
        source=raw.source,
        licence=raw.licence,
        shape=raw.shape,
        albedo=_albedo(raw.albedo, template.albedo, sources),
        expressions=raw.expressions or Expressions((), np.zeros((len(parts), 3, 0), np.float32), np.zeros(0)),
        triangles=triangles,
        uvs=uvs,
        mirror=mirror,
        parts=parts,
        face_mask=face_mask,
        regions=regions,
        anchor_names=template.anchor_names,
        anchors=moved_anchors(
            registration.on_target(template.anchors), template.anchor_names, registration.table
        ),
        edge_curves=edges.split([len(curve) for curve in template.edge_curves]),
    )


def _albedo(own: Pca | None, borrowed: Pca, sources: SurfacePoints) -> Pca:
    if own is not None and own.basis.any():
        return own
    return Pca(sources.of(borrowed.mean) if own is None else own.mean, sources.of(borrowed.basis))
