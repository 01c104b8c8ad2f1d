"""Checks for work on the method: of a term's Jacobians, and of a shape against a scan."""

from pathlib import Path

import numpy as np

from symgui.analysis.shape_score import scan_error
from symgui.api.face import FittedFace, region_index
from symgui.arrays import Array
from symgui.errors import InputError
from symgui.fitting.recipe import Stage
from symgui.fitting.request import FitRequest
from symgui.fitting.setup import observe, stage_space
from symgui.model.morphable import MorphableModel
from symgui.render.parameters import BLOCKS
from symgui.runtime.one_core import one_core
from symgui.terms.catalogue import TERMS, check_known
from symgui.terms.jacobian_check import TOLERANCE, jacobian_errors
from symgui.terms.term import Term
from symgui.truth.scans import read_scan

_DIRECTIONS = 3


@one_core()
def check_jacobian(
    term: str | type[Term], face: FittedFace, *, region: str | None = None, tolerance: float = TOLERANCE
) -> dict[str, float]:
    """The relative error by each block, at `face`'s parameters. Beyond `tolerance` it is an `InputError`."""
    if isinstance(term, str):
        check_known([term])
        term = TERMS[term]
    observed, _ = observe(FitRequest(face.model, face.photo, face.result.inputs))
    everything = Stage(name="", free=tuple(BLOCKS), weights={})
    space = stage_space(face.scene, everything, None if region is None else region_index(region))
    errors = jacobian_errors(term(observed, space), _DIRECTIONS)
    if wrong := [f"{block} ({error:.0%})" for block, error in errors.items() if not error <= tolerance]:
        raise InputError(
            f"{term.__name__}: its Jacobian is off from finite differences by {', '.join(wrong)}"
        )
    return errors


@one_core()
def shape_score(scan: str | Path, model: MorphableModel, vertices: Array) -> float:
    """Mean millimetres from a scan to `vertices` (V, 3) of `model`'s mesh, after the best similarity."""
    if np.shape(vertices) != model.shape.mean.shape or not np.isfinite(vertices).all():
        raise InputError(f"the vertices must be finite, and of {model.name}'s shape {model.shape.mean.shape}")
    return scan_error(read_scan(scan), model, np.asarray(vertices, np.float32))
