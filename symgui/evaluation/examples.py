"""The paper's Figure 1: photos beside each recipe's fit of them."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.evaluation.records import Record, Store, Task
from symgui.io.photo_file import read_photo
from symgui.model.morphable import MorphableModel
from symgui.render.picture import bounding_window, render
from symgui.render.scene import Scene

_ROWS = 4
_HEIGHT = 200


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
            rows.append(_row(model, read_photo(task.shot.path).pixels, records))
    return np.vstack(rows) if rows else None


def _row(model: MorphableModel, pixels: Array, records: Sequence[Record]) -> Array:
    rows, columns = bounding_window(Scene(model, records[-1].parameters), model.face_mask)
    side = max(rows.stop - rows.start, columns.stop - columns.start, 1)
    corner = (columns.start + columns.stop - side) / 2, (rows.start + rows.stop - side) / 2
    zoom, size = _HEIGHT / side, (_HEIGHT, _HEIGHT)
    small = cv2.resize(pixels, None, fx=min(zoom, 1), fy=min(zoom, 1), interpolation=cv2.INTER_AREA)
    rest = max(zoom, 1)
    shift = (rest - 1) / 2 - zoom * np.array(corner)
    tiles = [cv2.warpAffine(small, np.column_stack([rest * np.eye(2), shift]), size)]
    for record in records:
        zoomed = replace(record.parameters, camera=record.parameters.camera.zoomed(zoom, corner, size))
        tiles += [render(model, zoomed, layer)[..., :3] for layer in ("lit", "albedo")]
    return np.hstack(tiles)
