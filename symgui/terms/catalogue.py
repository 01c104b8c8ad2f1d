"""Every term, by the name that recipes use. The first eight are the paper's."""

from pkgutil import resolve_name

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
}
