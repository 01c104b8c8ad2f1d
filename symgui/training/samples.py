"""Renders the sample pictures in `resources/samples/`: `python -m symgui.training.samples`."""

import numpy as np

from symgui.arrays import Array
from symgui.io.atomic import write_atomically
from symgui.io.export.picture_file import picture_bytes
from symgui.io.samples import SIDE_LIGHT, rendered_sample
from symgui.model.morphable import MorphableModel
from symgui.model_store.library import load_model
from symgui.truth.rendering import in_studio, photograph

_SIDE = 640
_SAMPLES = {
    "side-lit": (0, (0, 2, 0), SIDE_LIGHT, 0.04),
    "turned": (7, (30, 4, -3), (12, 22), 0.2),
}
"""The arguments of `render_sample`."""


def render_sample(
    model: MorphableModel,
    seed: int,
    turn: tuple[float, float, float],
    light: tuple[float, float],
    ambient: float,
) -> Array:
    rng = np.random.default_rng(seed)
    face = {name: 0.7 * rng.normal(size=getattr(model, name).count) for name in ("shape", "albedo")}
    return photograph(model, in_studio(model, face, turn, np.array(light, float), ambient, _SIDE))


if __name__ == "__main__":
    for name, settings in _SAMPLES.items():
        write_atomically(rendered_sample(name), picture_bytes(render_sample(load_model(), *settings), ".jpg"))
