"""Binary glTF 2.0: metres, y up, the face towards +z, with its texture, and expressions as morph targets."""

import struct
from typing import Any

import msgspec
import numpy as np

from symgui.arrays import Array
from symgui.io.export.obj import shared_uvs
from symgui.io.export.picture_file import png_bytes
from symgui.mesh.vectors import lengths
from symgui.model.morphable import MorphableModel, Part, once_per_model
from symgui.render.hair import Hair

_METRES = np.float32(0.001)
_STILL = 0.005
"""Millimetres. A morph target leaves out the vertices that move less."""
_MOST_MODES = 16
"""Of expressions that are PCA modes. Each moves every vertex, and a model may have hundreds."""

_COMPONENTS = {"float32": 5126, "uint32": 5125}
_VERTEX_BUFFER, _INDEX_BUFFER = 34962, 34963
_LINEAR, _LINEAR_MIPMAPS, _CLAMP = 9729, 9987, 33071
_TUCK = 3.5
"""Millimetres."""


def glb_bytes(
    model: MorphableModel, vertices: Array, normals: Array, texture_png: bytes, hair: Hair | None = None
) -> bytes:
    """`vertices` (V, 3) are the face at rest in the file, so each morph target adds to its own expression.

    The `hair` is a second primitive of the one mesh, so that the same weights move both.
    """
    names = [model.expressions.names[index] for index in _exported_expressions(model)]
    begun, skin_targets = with_skin_targets(model)
    chunk = begun.copy()

    def primitive(
        material: int, points: Array, normals: Array, uvs: Array, triangles: Array, targets: list[int]
    ) -> dict[str, Any]:
        # A vertex whose triangles have no area has no normal, but glTF insists on one.
        normals = np.where(lengths(normals)[:, None] > 0.5, normals, (0, 0, 1)).astype(np.float32)
        return {
            "attributes": {
                "POSITION": chunk.attribute(points.astype(np.float32) * _METRES),
                "NORMAL": chunk.attribute(normals),
                "TEXCOORD_0": chunk.attribute(uvs),
            },
            "indices": chunk.attribute(triangles.astype(np.uint32).ravel(), _INDEX_BUFFER),
            "material": material,
        } | ({"targets": [{"POSITION": target} for target in targets]} if names else {})

    sources, uvs, triangles = split_at_seams(model)
    primitives = [primitive(0, vertices[sources], normals[sources], uvs, triangles, skin_targets)]
    materials, pictures = [_material("skin", 0, 0.6)], {"skin": texture_png}
    if hair:
        # A ray tracer would draw the shadow of translucent skin as a scar, so it goes under the head's.
        points, used = hair.on(vertices) - _TUCK * hair.veil[:, None] * hair.normals, hair.used
        primitives[0]["attributes"]["COLOR_0"] = chunk.attribute(np.tile(hair.shade[sources, None], 3))
        # Viewers do not sort triangles, so the far ones come first for the usual view, from the front.
        ordered = np.searchsorted(used, hair.triangles[points[hair.triangles[:, 0], 2].argsort()])
        targets = _add_targets(chunk, model, hair.roots[used])
        primitives.append(primitive(1, points[used], hair.normals[used], hair.uvs[used], ordered, targets))
        materials.append(_material("hair", 1, 1.0) | {"alphaMode": "BLEND", "doubleSided": True})
        pictures["hair"] = png_bytes(hair.texture)
    mesh: dict[str, Any] = {"name": "face", "primitives": primitives}
    if names:
        mesh |= {"weights": [0] * len(names), "extras": {"targetNames": names}}
    document = {
        "asset": {"version": "2.0", "generator": "symgui"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "face", "mesh": 0}],
        "meshes": [mesh],
        "materials": materials,
        "textures": [{"source": index, "sampler": 0} for index in range(len(pictures))],
        "samplers": [{"magFilter": _LINEAR, "minFilter": _LINEAR_MIPMAPS, "wrapS": _CLAMP, "wrapT": _CLAMP}],
        "images": [
            {"name": name, "mimeType": "image/png", "bufferView": chunk.view(png)}
            for name, png in pictures.items()
        ],
        "accessors": chunk.accessors,
        "bufferViews": chunk.views,
        "buffers": [{"byteLength": len(chunk.content)}],
    }
    text = msgspec.json.encode(document)
    text += b" " * (-len(text) % 4)
    start = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(chunk.content), b"BIN")
    return struct.pack("<4sII", b"glTF", 2, 12 + len(start) + len(chunk.content)) + start + chunk.content


@once_per_model
def with_skin_targets(model: MorphableModel) -> tuple["_Chunk", list[int]]:
    """The start of every file of this model, and its accessors: the skin's morph targets."""
    chunk = _Chunk()
    return chunk, _add_targets(chunk, model, split_at_seams(model)[0])


def _add_targets(chunk: "_Chunk", model: MorphableModel, roots: Array) -> list[int]:
    basis = model.expressions.basis[roots]
    return [chunk.offsets(np.ascontiguousarray(basis[..., index])) for index in _exported_expressions(model)]


def _material(name: str, texture: int, roughness: float) -> dict[str, Any]:
    surface = {"baseColorTexture": {"index": texture}, "metallicFactor": 0, "roughnessFactor": roughness}
    return {"name": name, "pbrMetallicRoughness": surface}


@once_per_model
def _exported_expressions(model: MorphableModel) -> list[int]:
    """Every blend shape, or the PCA modes that together move the face most.

    Their order in the model says little: GNM lists a hundred for each eye before any for the mouth. So modes
    are picked greedily, by the sum of the vertices' standard deviations, which favours parts not yet moved.
    """
    expressions = model.expressions
    count = len(expressions.names)
    if expressions.one_sided or count <= _MOST_MODES:
        return list(range(count))
    on_face = expressions.basis[model.face_mask & (model.parts != Part.MOUTH_INSIDE)]
    variances = np.einsum("vce,vce->ev", on_face, on_face) * expressions.deviations[:, None] ** 2
    chosen: list[int] = []
    for _ in range(_MOST_MODES):
        movement = np.sqrt(variances[chosen].sum(axis=0) + variances).sum(axis=1)
        movement[chosen] = -1
        chosen.append(int(movement.argmax()))
    return sorted(chosen)


@once_per_model
def split_at_seams(model: MorphableModel) -> tuple[Array, Array, Array]:
    """glTF gives a vertex one place in the texture, with v down. Returns sources, UVs and triangles."""
    uvs, corners = shared_uvs(model)
    distinct, triangles = np.unique(
        model.triangles.astype(np.int64) * len(uvs) + corners, return_inverse=True
    )
    sources, places = np.divmod(distinct, len(uvs))
    flipped = np.column_stack([uvs[places, 0], 1 - uvs[places, 1]])
    return sources, flipped, triangles


class _Chunk:
    """The binary part of the file. Each method adds to it, and returns the new view's or accessor's index."""

    def __init__(self) -> None:
        self.content = bytearray()
        self.views: list[dict[str, int]] = []
        self.accessors: list[dict[str, Any]] = []
        self._zeros: dict[int, int] = {}

    def copy(self) -> "_Chunk":
        other = _Chunk()
        vars(other).update({name: part.copy() for name, part in vars(self).items()})
        return other

    def view(self, content: bytes, **extra: int) -> int:
        self.views.append({"buffer": 0, "byteOffset": len(self.content), "byteLength": len(content), **extra})
        self.content += content + bytes(-len(content) % 4)
        return len(self.views) - 1

    def attribute(self, values: Array, target: int = _VERTEX_BUFFER) -> int:
        return self._accessor(values, bufferView=self.view(values.tobytes(), target=target))

    def offsets(self, millimetres: Array) -> int:
        sizes = lengths(millimetres)
        # A sparse accessor may not be empty.
        moving = sizes >= min(_STILL, sizes.max())
        values = millimetres.astype(np.float32) * moving[:, None] * _METRES
        if moving.mean() > 0.7:
            return self.attribute(values)
        indices = np.flatnonzero(moving).astype(np.uint32)
        # glTF lets a sparse accessor leave out offsets of 0, and the zeros that it starts from. VTK, and so
        # F3D, needs both. A primitive's targets share one block of zeros.
        sparse = {
            "count": len(indices),
            "indices": {
                "bufferView": self.view(indices.tobytes()),
                "byteOffset": 0,
                "componentType": _COMPONENTS["uint32"],
            },
            "values": {"bufferView": self.view(values[indices].tobytes()), "byteOffset": 0},
        }
        if len(values) not in self._zeros:
            self._zeros[len(values)] = self.view(
                bytes(values.nbytes), target=_VERTEX_BUFFER, byteStride=values[0].nbytes
            )
        return self._accessor(values, bufferView=self._zeros[len(values)], sparse=sparse)

    def _accessor(self, values: Array, **source: object) -> int:
        columns = values.reshape(len(values), -1).T
        self.accessors.append(
            {
                "componentType": _COMPONENTS[values.dtype.name],
                "type": f"VEC{len(columns)}" if len(columns) > 1 else "SCALAR",
                "count": len(values),
                "min": [column.min().item() for column in columns],
                "max": [column.max().item() for column in columns],
                **source,
            }
        )
        return len(self.accessors) - 1
