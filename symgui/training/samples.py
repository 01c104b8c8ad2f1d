"""Renders the sample pictures in `resources/samples/`: `python -m symgui.training.samples`."""

from dataclasses import replace

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.io.atomic import write_atomically
from symgui.io.export.picture_file import picture_bytes
from symgui.io.samples import rendered_sample
from symgui.model.morphable import MorphableModel
from symgui.model_store.library import load_model
from symgui.render.camera import Camera
from symgui.render.colour import DISPLAY_GAMMA, ColourTransform, decode
from symgui.render.lighting import Light
from symgui.render.parameters import Parameters
from symgui.render.picture import render

_SIDE = 640
_SAMPLES = {
    "side-lit": (0, (0, 2, 0), (-62, 14), 0.04),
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
    face = model.shape.mean[model.face_mask]
    camera = Camera.framing(face, (2 * _SIDE, 2 * _SIDE), turn, fill=0.6)
    # Framed low, so that the scalp is in the picture and the neck's cut end is not.
    camera = camera.zoomed(1, (0, -0.3 * _SIDE), camera.size)
    exposure = 0.42 / decode(model.albedo.mean[model.face_mask].mean(), DISPLAY_GAMMA)
    parameters = replace(
        Parameters.mean(model, camera),
        light=Light(
            np.array(light, float),
            np.full(3, ambient * exposure),
            np.full(3, (1 - ambient) * exposure),
            shadows=True,
        ),
        colour=ColourTransform(gamma=DISPLAY_GAMMA, albedo_gamma=DISPLAY_GAMMA),
    ).with_blocks({name: 0.7 * rng.normal(size=getattr(model, name).count) for name in ("shape", "albedo")})
    head = render(model, parameters, whole_head=True)
    backdrop = np.linspace((84, 92, 106), (44, 48, 58), 2 * _SIDE).astype(np.uint8)[:, None]
    picture = np.where(head[..., 3:] > 0, head[..., :3], backdrop)
    return cv2.resize(picture, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)


if __name__ == "__main__":
    for name, settings in _SAMPLES.items():
        write_atomically(rendered_sample(name), picture_bytes(render_sample(load_model(), *settings), ".jpg"))
