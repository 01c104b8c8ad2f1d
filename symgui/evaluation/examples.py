"""The paper's Figure 1: photos beside each recipe's fit of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from symgui.arrays import Array
from symgui.evaluation.records import Record, Store, Task
from symgui.io.photo.file import read_photo
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo
from symgui.presentation.views import CloseUp
from symgui.render.picture import render
from symgui.render.scene import Scene

_ROWS = 4
_SIDE = 200


def example_fits(model: MorphableModel, store: Store, probes: Sequence[Task]) -> Array | None:
    """RGB uint8. A row holds a photo, then each recipe's reconstruction and model albedo.

    Rows are spread evenly over the people and the lights, whatever their scores.
    """
    people = sorted({task.shot.person for task in probes})
    rows, shown = [], set()
    for share in np.linspace(0, 1, _ROWS):
        own = [task for task in probes if task.shot.person == people[round(share * (len(people) - 1))]]
        task = own[round(share * (len(own) - 1))]
        records = [record for recipe in store.recipes if (record := store.read(task, recipe))]
        if len(records) == len(store.recipes) and task not in shown:
            shown.add(task)
            rows.append(_row(model, read_photo(task.shot.path), records))
    return np.vstack(rows) if rows else None


def _row(model: MorphableModel, photo: Photo, records: Sequence[Record]) -> Array:
    close_up = CloseUp(Scene(model, records[-1].parameters), photo, _SIDE, margin=0.0)
    tiles = [close_up.pixels]
    for record in records:
        zoomed = replace(record.parameters, camera=close_up.camera(record.parameters.camera))
        tiles += [render(model, zoomed, layer)[..., :3] for layer in ("lit", "albedo")]
    return np.hstack(tiles)
