"""Every term, by the name that recipes use. The first eight are the paper's."""

from collections.abc import Iterable
from difflib import get_close_matches
from pkgutil import resolve_name

from symgui.errors import InputError
from symgui.terms.term import Term


def _term(place: str) -> type[Term]:
    return resolve_name(f"{__package__}.{place}")


TERMS: dict[str, type[Term]] = {
    "anchors": _term("anchors:AnchorTerm"),
    "texture_edges": _term("texture_edges:TextureEdgeTerm"),
    "contour_edges": _term("contour_edges:ContourEdgeTerm"),
    "pixels": _term("pixels:PixelTerm"),
    "symmetry": _term("symmetry:SymmetryTerm"),
    "shape_prior": _term("coefficient_priors:ShapePrior"),
    "albedo_prior": _term("coefficient_priors:AlbedoPrior"),
    "highlights": _term("highlights:HighlightTerm"),
    "expression_prior": _term("expression_prior:ExpressionPrior"),
    "outline": _term("outline:OutlineTerm"),
    "camera_prior": _term("camera_prior:CameraPrior"),
    "light_prior": _term("light_prior:LightPrior"),
    "shape_symmetry": _term("shape_symmetry:ShapeSymmetryTerm"),
    "region_shape_tie": _term("coefficient_priors:RegionShapeTie"),
    "region_albedo_tie": _term("coefficient_priors:RegionAlbedoTie"),
    "openings": _term("openings:OpeningTerm"),
    "skin_tone": _term("skin_tone:SkinToneTerm"),
}
SHIPPED_TERMS = frozenset(TERMS)
"""`own_terms` adds the user's to `TERMS`."""
HOW_TO_LOAD = (
    "If it is your own, give its file with --terms or Fit > Recipe > Load Terms, "
    "or register it at your script's top level"
)


def term_title(name: str) -> str:
    """A stored fit may name a term that is not loaded."""
    return TERMS[name].title if name in TERMS else name


def check_known(names: Iterable[str]) -> None:
    for name in names:
        if name not in TERMS:
            close = "".join(f"; did you mean {other}?" for other in get_close_matches(name, TERMS, n=1))
            raise InputError(f"the term {name[:40]!r} is unknown{close or '.'} {HOW_TO_LOAD}")
