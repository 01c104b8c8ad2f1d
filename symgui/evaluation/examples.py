"""The paper's Figure 1: photos beside each recipe's fit of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from symgui.arrays import Array
from symgui.evaluation.summary import Summary
from symgui.fitting.result import FitResult
from symgui.io.photo.file import read_photo
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo
from symgui.presentation.views import CloseUp
from symgui.render.picture import render
from symgui.render.scene import Scene

_ROWS = 4
_SIDE = 200


def example_fits(summary: Summary) -> Array | None:
    """RGB uint8. A row holds a photo, then each recipe's reconstruction and model albedo.

    Rows are spread evenly over the people and the lights, whatever their scores.
    """
    probes = list(zip(*summary.rows.values(), strict=True))
    people = sorted({fits[0].case.person for fits in probes})
    rows, shown = [], set()
    for share in np.linspace(0, 1, _ROWS):
        own = [fits for fits in probes if fits[0].case.person == people[round(share * (len(people) - 1))]]
        fits = own[round(share * (len(own) - 1))]
        if not any(fit.failure for fit in fits) and fits not in shown:
            shown.add(fits)
            results = [fit.record().result for fit in fits]
            rows.append(_row(fits[0].variant.load_model(), read_photo(fits[0].case.path), results))
    return np.vstack(rows) if rows else None


def _row(model: MorphableModel, photo: Photo, results: Sequence[FitResult]) -> Array:
    close_up = CloseUp(Scene(model, results[-1].parameters), photo, _SIDE, margin=0.0)
    tiles = [close_up.pixels]
    for result in results:
        zoomed = replace(result.parameters, camera=close_up.camera(result.parameters.camera))
        tiles += [render(model, zoomed, layer)[..., :3] for layer in ("lit", "albedo")]
    return np.hstack(tiles)
