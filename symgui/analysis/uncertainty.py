"""How far the truth may lie from a fit: the posterior's spread, calibrated on photos whose truth is known."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag

from symgui.analysis.covariance import Covariance, stage_covariance
from symgui.arrays import Array
from symgui.fitting.result import FitResult
from symgui.mesh.vectors import cross, dot
from symgui.model.morphable import MorphableModel, Part, once_per_model
from symgui.model.normals import mean_normals
from symgui.model.smoothing import vertex_areas
from symgui.photo.photo import Photo
from symgui.runtime.one_core import one_core

_SCALED_BY_MISFIT = ("rotation", "shape")
"""Their covariance is multiplied by the pixels' reduced chi-squared, as in any least squares. The light's is
not: it rests on broad shading, and its error does not follow the fine detail that the model misses."""
_FACE_POINTS = 500


class Calibration(NamedTuple):
    """From a posterior's standard deviation to a radius. The floor is the error that no term can see."""

    floor: float
    factor: float

    def radius(self, spread: float) -> float:
        return float(np.hypot(self.floor, self.factor * spread))


CALIBRATIONS = {
    "light_degrees": Calibration(floor=6.17, factor=5.19),
    "pose_degrees": Calibration(floor=0.0, factor=5.21),
    "shape_mm": Calibration(floor=0.58, factor=2.98),
}
"""From `python -m tests.benchmarks.uncertainty calibrate`."""


@dataclass(frozen=True)
class Uncertainty:
    """Each is the radius that holds the truth nine times in ten, or None if no pixels were fitted for it."""

    light_degrees: float | None
    """Between the fitted light's direction and the true one."""
    pose_degrees: float | None
    """The turn from the fitted head to the true one."""
    shape_mm: float | None
    """The mean distance from the true surface of the face to the fitted one, once they are aligned."""

    def __str__(self) -> str:
        parts = ("light ±{:.0f}°", "pose ±{:.1f}°", "shape ±{:.1f} mm")
        radii = zip(parts, vars(self).values(), strict=True)
        return ", ".join(part.format(radius) for part, radius in radii if radius is not None)


class Posterior:
    """Of one fit's views. Each block is judged in the last stage that freed it over the whole face."""

    def __init__(self, model: MorphableModel, photos: Sequence[Photo], results: Sequence[FitResult]) -> None:
        self._model, self._photos, self._results = model, photos, results
        self._covariances: dict[int, Covariance] = {}

    def uncertainty(self, view: int) -> Uncertainty:
        radii = {
            name: None if spread is None else min(CALIBRATIONS[name].radius(spread), 180.0)
            for name, spread in self.spreads(view).items()
        }
        return Uncertainty(**radii)

    @one_core()
    def spreads(self, view: int) -> dict[str, float | None]:
        """Root mean square errors by the names of `Uncertainty`, before calibration."""
        parameters = self._results[view].parameters
        points = _face_points(self._model)
        return {
            "light_degrees": self._turn("light_direction", view, parameters.light.direction_jacobian()),
            "pose_degrees": self._turn("rotation", view, parameters.camera.rotation_axes.T),
            "shape_mm": None
            if self._shape is None
            else float(_spreads(self._model, points, self._shape).mean()),
        }

    @cached_property
    @one_core()
    def shape_known(self) -> Array:
        """(V,) how much of the model's own spread along each normal the photos have taken away, 0 to 1."""
        model, spread = self._model, self.spreads(0)["shape_mm"]
        if self._shape is None or not spread:
            return np.zeros(model.vertex_count)
        left = _spreads(model, slice(None), self._shape) * CALIBRATIONS["shape_mm"].radius(spread) / spread
        prior = _spreads(model, slice(None), np.eye(model.shape.count))
        return np.clip(1 - left / np.maximum(prior, 1e-6), 0, 1)

    @cached_property
    def _shape(self) -> Array | None:
        """(K, K). The components that were not free keep the model's own variance."""
        free = self._block("shape", 0)
        return None if free is None else block_diag(free, np.eye(self._model.shape.count - len(free)))

    def _turn(self, block: str, view: int, radians_per_value: Array) -> float | None:
        covariance = self._block(block, view)
        if covariance is None or not np.diag(covariance).all():  # A locked angle is not an estimate.
            return None
        return float(np.degrees(np.trace(radians_per_value @ covariance @ radians_per_value.T) ** 0.5))

    def _block(self, block: str, view: int) -> Array | None:
        first = self._results[0]
        ran = enumerate(first.recipe.stages[: len(first.stages)])
        stage = max((at for at, each in ran if block in each.free and not each.regions), default=None)
        if stage is None:
            return None
        if stage not in self._covariances:
            self._covariances[stage] = stage_covariance(self._model, self._photos, self._results, stage)
        whole = self._covariances[stage]
        # Without the pixels the calibration would not hold.
        if whole.misfit is None or (block, view) not in whole.columns:
            return None
        if not np.isfinite(own := whole.of(block, view=view)).all():
            return None
        return own * whole.misfit if block in _SCALED_BY_MISFIT else own


@once_per_model
def _face_points(model: MorphableModel) -> Array:
    """Vertices of the face's skin, spread evenly by area."""
    areas = np.cumsum(vertex_areas(model) * (model.face_mask & (model.parts == Part.SKIN)))
    return np.searchsorted(areas, (np.arange(_FACE_POINTS) + 0.5) / _FACE_POINTS * areas[-1])


def _spreads(model: MorphableModel, vertices: Array | slice, covariance: Array) -> Array:
    """Millimetres along the normals, less a similarity. Sliding within the surface changes no shape."""
    motions, similarities = _motions(model, vertices)
    motions -= similarities @ _similarity_in_components(model)
    return np.sqrt(np.maximum(dot(motions @ covariance.astype(np.float32), motions), 0))


def _motions(model: MorphableModel, vertices: Array | slice) -> tuple[Array, Array]:
    """Along each normal: by each component (n, K), and by a shift, a turn and a change of size (n, 7)."""
    normals = mean_normals(model)[vertices]
    arms = (model.shape.mean[vertices] - model.shape.mean[model.face_mask].mean(axis=0)) / 100
    similarities = np.column_stack([normals, cross(arms, normals), dot(arms, normals)])
    return (normals[:, None] @ model.shape.basis[vertices])[:, 0], similarities


@once_per_model
def _similarity_in_components(model: MorphableModel) -> Array:
    motions, similarities = _motions(model, _face_points(model))
    return np.linalg.lstsq(similarities, motions)[0]
