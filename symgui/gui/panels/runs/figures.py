"""The figures of a fit, as tables and plots name them."""

from collections.abc import Callable

from symgui.analysis.variations import Figures
from symgui.model.morphable import REGIONS


def _in_region(region: str) -> Callable[[Figures], float]:
    return lambda figures: figures.region_l1.get(region, float("nan"))


FIGURES: dict[str, Callable[[Figures], float]] = {
    "L1": lambda figures: figures.l1,
    **{f"L1, {region}": _in_region(region) for region in REGIONS},
    "Albedo asymmetry (%)": lambda figures: 100 * figures.albedo_asymmetry,
    "Anchor distance (mm)": lambda figures: figures.anchor_distance,
    "Shape, rms (sd)": lambda figures: figures.shape_spread,
}
