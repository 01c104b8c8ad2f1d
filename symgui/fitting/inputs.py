"""What the user decides about the fit of one photo, as one value that is stored, compared and rerun whole."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from symgui.fitting.recipe import Recipe
from symgui.landmarks.anchors import Anchors
from symgui.model.pairs import Pairs
from symgui.visibility.map import Disc

Lock = tuple[str, int]
"""A block's name, and the index of one of its values."""


@dataclass(frozen=True)
class FitInputs:
    anchors: Anchors
    recipe: Recipe
    pairs: Pairs
    own_points: Mapping[str, int] = field(default_factory=dict)
    """The vertex of each anchor that the user defined or moved on the 3D face."""
    excluded: tuple[Disc, ...] = ()
    """Parts of the photo that are not to be believed."""
    locked: Mapping[Lock, float] = field(default_factory=dict)
    """Values that are set at the start of every stage that runs, and held there."""
    included: tuple[Disc, ...] = ()
    """Parts of the photo that are the face, whatever the visibility map makes of them."""
