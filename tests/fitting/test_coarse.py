from dataclasses import replace

import numpy as np

from symgui.analysis.assessment import assess
from symgui.fitting import coarse
from symgui.fitting.pipeline import fit
from symgui.fitting.request import FitRequest
from symgui.model.pairs import spread_pairs
from tests.rendered import pose_error, rendered_face


def test_a_fine_mesh_is_fitted_as_well_through_a_coarse_one(model, monkeypatch):
    face, pairs = rendered_face(model, seed=3), spread_pairs(model, 77)
    own = {"nose_tip": int(model.anchor_points(["nose_tip"]).nearest_vertices()[0])}
    request = FitRequest.of(replace(model), face.photo, face.anchors, pairs=pairs, own_points=own)
    plain = fit(request)

    monkeypatch.setattr(coarse, "MOST_VERTICES", 1000)
    lighter = coarse.on_workable_mesh(request)
    mean = lighter.model.shape.mean
    assert len(mean) < 0.7 * model.vertex_count
    assert np.array_equal(mean[list(lighter.inputs.pairs.right)], model.shape.mean[list(pairs.right)])
    assert np.array_equal(lighter.model.anchors.of(mean), model.anchors.of(model.shape.mean))

    result = fit(request)
    assert (result.inputs.pairs, result.inputs.own_points, result.model_digest) == (pairs, own, model.digest)
    assert 0 < pose_error(result.parameters.camera, plain.parameters.camera) < 1
    assert assess(model, face.photo, result).l1 < assess(model, face.photo, plain).l1 + 0.7
