"""Turn one photo into a 3D face, its skin colour and its light."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "fit_photo": "api.fitter",
    "fit_together": "api.fitter",
    "fit_many": "api.batch",
    "contact_sheet": "api.batch",
    "compare": "evaluation.comparison",
    "FittedFace": "api.face",
    "Cancelled": "errors",
    "InputError": "errors",
    "Anchor": "landmarks.anchors",
    "Photo": "photo.photo",
    "read_photo": "io.photo.file",
    "read_faces": "linking.reading",
    "write_landmarks": "linking.writing",
    "Sheet": "io.landmarks.sheet",
    "detect_faces": "landmarks.detector.faces",
    "load_model": "model_store.library",
    "load_recipe": "io.recipe_file",
    "Truth": "analysis.truth",
    "read_truth": "truth.table",
    "true_errors": "truth.errors",
    "RenderedSet": "truth.rendered_set",
    "render_test_photos": "truth.rendering",
    "Recipe": "fitting.recipe",
    "Stage": "fitting.recipe",
    "edit_recipe": "api.recipes",
    "save_recipe": "api.recipes",
    "Pairs": "model.pairs",
    "mirror_pairs": "model.pairs",
    "Term": "terms.term",
    "Residuals": "terms.term",
    "register_term": "terms.own_terms",
    "load_terms": "terms.own_terms",
    "check_jacobian": "api.checks",
    "shape_score": "api.checks",
    "similarity": "analysis.identity",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that `symgui --help` does not wait for numpy."""
    if name not in _HOMES:
        raise AttributeError(f"module 'symgui' has no attribute {name!r}")
    return getattr(import_module(f"symgui.{_HOMES[name]}"), name)
