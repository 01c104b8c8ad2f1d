"""What either painter needs to colour a head. The light itself is worked out in `render`, for each vertex."""

from dataclasses import dataclass, field

import numpy as np

from symgui.arrays import Array
from symgui.model.morphable import MorphableModel
from symgui.render.camera import Camera
from symgui.render.colour import ColourTransform
from symgui.render.lighting import Light
from symgui.render.parameters import Parameters


@dataclass(frozen=True, eq=False)
class Surface:
    """A pixel's albedo is `paint + texture_share * texture`, which is then lit as `Scene.shade` does.

    `paint`, `irradiance` and `highlight` are (V, 3), and `opacity` (V,), or one number for all vertices.
    With the defaults, `paint` is shown as it is.
    """

    paint: Array | float
    irradiance: Array | float = 1.0
    highlight: Array | float = 0.0
    colour: ColourTransform = field(default_factory=ColourTransform)
    texture: Array | None = None
    """(h, w, 3) uint8 over the model's UVs; row 0 is v = 1."""
    texture_share: float = 1.0
    opacity: Array | float = 1.0

    def columns(self, vertex_count: int) -> Array:
        """(V, 10) float32: paint, irradiance, highlight and opacity."""
        values = np.empty((vertex_count, 10), np.float32)
        values[:, :3], values[:, 3:6], values[:, 6:9] = self.paint, self.irradiance, self.highlight
        values[:, 9] = self.opacity
        return values


def mean_parameters(model: MorphableModel) -> Parameters:
    """The average face from the front, under a light that shows its form."""
    start = Parameters.mean(model, Camera.framing(model.shape.mean, (512, 512)))
    light = Light(np.array([-22.0, 20.0]), ambient=np.full(3, 0.52), directed=np.full(3, 0.55))
    return Parameters(start.identity, start.expression, start.camera, light)
