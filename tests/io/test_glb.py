import json
import struct
from dataclasses import replace

import numpy as np

from symgui.io.export.glb import glb_bytes
from symgui.io.models.raw import expression_modes
from symgui.model.morphable import Part


def document_of(model):
    content = glb_bytes(model, model.shape.mean, model.shape.mean * 0, b"")
    return json.loads(content[20 : 20 + struct.unpack_from("<I", content, 12)[0]])


def test_modes_listed_region_by_region_are_exported_for_the_whole_face(model):
    """As in GNM: the left eye's, the right eye's, the lower face's and the tongue's, each largest first."""
    sites = model.anchor_points(["left_pupil", "right_pupil", "upper_lip_top"]).of(model.shape.mean)
    distances = np.linalg.norm(model.shape.mean - sites[:, None], axis=2)
    regions = [*(distances < [[25], [25], [45]]), model.parts == Part.MOUTH_INSIDE]
    modes = [
        region[:, None] * size / rank * np.random.default_rng(rank).normal(size=(model.vertex_count, 3))
        for region, size in zip(regions, (1, 1, 5, 20), strict=True)
        for rank in range(1, 21)
    ]
    regional = replace(model, expressions=expression_modes(np.stack(modes, axis=2).astype(np.float32)))
    names = document_of(regional)["meshes"][0]["extras"]["targetNames"]
    indices = [regional.expressions.names.index(name) for name in names]
    left, right, lower, tongue = np.bincount(np.array(indices) // 20, minlength=4)
    assert len(set(indices)) == 16 and {0, 20, 40} <= set(indices)
    assert lower > left == right > tongue == 0


def test_sparse_targets_spell_out_the_defaults_that_vtk_lacks(model):
    document = document_of(model)
    sparse = [accessor for accessor in document["accessors"] if "sparse" in accessor]
    assert len(sparse) > 15 and document["buffers"][0]["byteLength"] < 4e6
    for accessor in sparse:
        assert accessor["sparse"]["indices"]["byteOffset"] == accessor["sparse"]["values"]["byteOffset"] == 0
        assert document["bufferViews"][accessor["bufferView"]]["byteLength"] == 12 * accessor["count"]
