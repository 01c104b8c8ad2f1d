"""Every term, by the name that recipes use. The first eight are the paper's."""

from symgui.terms.anchors import AnchorTerm
from symgui.terms.camera_prior import CameraPrior
from symgui.terms.coefficient_priors import AlbedoPrior, RegionAlbedoTie, RegionShapeTie, ShapePrior
from symgui.terms.contour_edges import ContourEdgeTerm
from symgui.terms.expression_prior import ExpressionPrior
from symgui.terms.highlights import HighlightTerm
from symgui.terms.light_prior import LightPrior
from symgui.terms.pixels import PixelTerm
from symgui.terms.shape_symmetry import ShapeSymmetryTerm
from symgui.terms.symmetry import SymmetryTerm
from symgui.terms.term import Term
from symgui.terms.texture_edges import TextureEdgeTerm

TERMS: dict[str, type[Term]] = {
    "anchors": AnchorTerm,
    "texture_edges": TextureEdgeTerm,
    "contour_edges": ContourEdgeTerm,
    "pixels": PixelTerm,
    "symmetry": SymmetryTerm,
    "shape_prior": ShapePrior,
    "albedo_prior": AlbedoPrior,
    "highlights": HighlightTerm,
    "expression_prior": ExpressionPrior,
    "camera_prior": CameraPrior,
    "light_prior": LightPrior,
    "shape_symmetry": ShapeSymmetryTerm,
    "region_shape_tie": RegionShapeTie,
    "region_albedo_tie": RegionAlbedoTie,
}
