"""Where the viewer stands, relative to the photo's camera."""

from dataclasses import dataclass, replace

import numpy as np

from symgui.arrays import Array
from symgui.model.morphable import MorphableModel, once_per_model
from symgui.render.camera import Camera
from symgui.render.scene import Scene

_HEAD_PER_FACE = 0.95
"""How far a head reaches from the middle of its face, in face heights. Shoulders are not framed."""
_FILL = 0.9
PORTRAIT_NEARNESS = 0.8
_ZOOM_RANGE = (0.4, 12.0)
_STEEPEST_PITCH = 85.0


@once_per_model
def head_bounds(model: MorphableModel) -> tuple[Array, float]:
    """The point (3,) that the head turns about, and its height, in millimetres."""
    vertices = model.shape.mean.astype(float)
    face = vertices[model.face_mask]
    middle = (face.min(axis=0) + face.max(axis=0)) / 2
    reach = _HEAD_PER_FACE * np.ptp(face[:, 1])
    low, high = (np.clip(end, middle - reach, middle + reach) for end in (vertices.min(0), vertices.max(0)))
    return (low + high) / 2, float(high[1] - low[1])


@dataclass(frozen=True)
class Orbit:
    """The default is the photo's own viewpoint, with the head centred and filling the view."""

    yaw: float = 0.0
    pitch: float = 0.0
    zoom: float = 1.0
    pan: tuple[float, float] = (0.0, 0.0)
    """The head's shift across and down the view, in millimetres."""
    frontal: float = 0.0
    """From 0 to 1: how much of the photo's pose and perspective gives way to a level portrait's."""

    def rotated(self, yaw: float, pitch: float) -> "Orbit":
        pitch = float(np.clip(self.pitch + pitch, -_STEEPEST_PITCH, _STEEPEST_PITCH))
        return replace(self, yaw=(self.yaw + yaw + 180) % 360 - 180, pitch=pitch)

    def panned(self, millimetres: Array) -> "Orbit":
        return replace(self, pan=(self.pan[0] + float(millimetres[0]), self.pan[1] + float(millimetres[1])))

    def zoomed(self, factor: float, about: Array) -> "Orbit":
        """Magnified, holding still what lies `about` (2,) millimetres from the view's middle."""
        zoom = float(np.clip(self.zoom * factor, *_ZOOM_RANGE))
        return replace(self.panned(about * (self.zoom / zoom - 1)), zoom=zoom)

    def towards(self, other: "Orbit", fraction: float) -> "Orbit":
        start, end = (np.array([o.yaw, o.pitch, o.zoom, *o.pan, o.frontal]) for o in (self, other))
        yaw, pitch, zoom, across, down, frontal = (start + fraction * (end - start)).tolist()
        return Orbit(yaw, pitch, zoom, (across, down), frontal)

    def around(self, scene: Scene) -> "Orbit":
        """Drawn back far enough to take in the scene's hair."""
        if scene.hair is None:
            return self
        pivot, height = head_bounds(scene.model)
        x, y, _ = (scene.hair.on(scene.model.shape.mean)[scene.hair.used] - pivot).T
        above = max(float(y.max()) - height / 2, 0)
        needed = max(height + above, 2 * _FILL * float(np.abs(x).max()) / 0.9)
        return replace(self.panned(np.array([0, above / 2])), zoom=self.zoom * height / needed)

    def scale(self, model: MorphableModel, size: tuple[int, int]) -> float:
        """View pixels per millimetre. In profile a head is about 0.9 as wide as it is high."""
        return self.zoom * _FILL * min(size[0] / 0.9, size[1]) / head_bounds(model)[1]

    def camera(self, model: MorphableModel, photo: Camera, size: tuple[int, int]) -> Camera:
        """The camera for a view of `size`."""
        pivot, kept = head_bounds(model)[0][None], 1 - self.frontal
        camera = replace(
            photo,
            angles=kept * photo.angles + (self.yaw, self.pitch, 0),
            nearness=kept * photo.nearness + self.frontal * PORTRAIT_NEARNESS,
            scale=self.scale(model, size),
            size=size,
        )
        # A face at the edge of a photo is seen from one side; the eye keeps that place beside the head.
        eye = camera.rotate(pivot)[0, :2] + kept * (photo.eye[:2] - photo.rotate(pivot)[0, :2])
        camera = replace(camera, position=np.zeros(2), centre=eye * (1, -1) * camera.scale)
        shift = np.divide(size, 2) + np.multiply(self.pan, camera.scale) - camera.project(pivot)[0]
        return replace(camera, position=shift, centre=camera.centre + shift)
