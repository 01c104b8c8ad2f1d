"""The perspective camera, and the head's pose in front of it.

The view frame has x to the image's right, y up and z towards the camera, in millimetres, with its origin at
the mesh's. Light directions are in this frame.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from symgui.arrays import Array
from symgui.mesh.vectors import from_components, times

_NEAREST_DEPTH_RATIO = 0.05


@dataclass(frozen=True, eq=False)
class Camera:
    """A pinhole camera, described so that changing the perspective leaves the face's place and size alone."""

    angles: Array
    """Yaw, pitch, roll in degrees. Positive turns the nose to the image's right, the nose down, and the head
    anticlockwise in the image."""
    position: Array
    """Where the mesh's origin falls in the photo, in pixels."""
    scale: float
    """Pixels per millimetre at the depth of the mesh's origin."""
    nearness: float
    """One over the distance to the mesh's origin, in metres."""
    centre: Array
    """The principal point, in pixels."""
    size: tuple[int, int]
    """The photo's width and height."""

    @classmethod
    def framing(
        cls, points: Array, size: tuple[int, int], angles: tuple[float, float, float] = (0, 0, 0),
        fill: float = 0.85,
    ) -> "Camera":  # fmt: skip
        """A portrait camera that shows `points` (n, 3) in the middle of a picture, spanning `fill` of it."""
        middle = np.array(size) / 2
        camera = cls(np.array(angles, dtype=float), middle, 1.0, 1.0, middle, size)
        seen = camera.project(points) - middle
        low, high = seen.min(axis=0), seen.max(axis=0)
        scale = fill * float(np.min(size / (high - low)))
        origin = middle - scale * (low + high) / 2
        return replace(camera, position=origin, centre=origin, scale=scale)

    @property
    def distance(self) -> float:
        """Millimetres to the mesh's origin, along the optical axis."""
        return 1000 / self.nearness

    @property
    def focal(self) -> float:
        """The focal length in pixels."""
        return self.scale * self.distance

    @cached_property
    def _axis_rotations(self) -> tuple[Array, Array, Array]:
        (cy, cp, cr), (sy, sp, sr) = np.cos(np.radians(self.angles)), np.sin(np.radians(self.angles))
        yaw = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
        pitch = np.array([[1, 0, 0], [0, cp, -sp], [0, sp, cp]])
        roll = np.array([[cr, -sr, 0], [sr, cr, 0], [0, 0, 1]])
        return yaw, pitch, roll

    @cached_property
    def rotation(self) -> Array:
        """(3, 3), from the mesh's frame to the view frame."""
        yaw, pitch, roll = self._axis_rotations
        return roll @ pitch @ yaw

    @cached_property
    def rotation_axes(self) -> Array:
        """(3, 3): a degree more of angle i moves a view-frame vector q by cross(rotation_axes[i], q)."""
        _, pitch, roll = self._axis_rotations
        return np.radians(np.array([(roll @ pitch)[:, 1], roll[:, 0], [0, 0, 1]]))

    @cached_property
    def eye(self) -> Array:
        """The camera's own place in the view frame."""
        x, y = (self.centre - self.position) / self.scale
        return np.array([x, -y, self.distance])

    @property
    def matrix(self) -> Array:
        """(3, 4), from homogeneous mesh coordinates to the photo's. The third row gives the depth."""
        intrinsic = np.array(
            [[self.focal, 0, -self.centre[0]], [0, -self.focal, -self.centre[1]], [0, 0, -1]]
        )
        return intrinsic @ np.column_stack([self.rotation, -self.eye])

    def rotate(self, vectors: Array) -> Array:
        """Points or directions (n, 3), from the mesh's frame to the view frame."""
        return times(vectors, self.rotation.T)

    def depth(self, rotated: Array) -> Array:
        """(n,) millimetres in front of the camera, for view-frame points."""
        return np.maximum(self.distance - rotated[:, 2], _NEAREST_DEPTH_RATIO * self.distance)

    def to_pixels(self, rotated: Array) -> Array:
        """(n, 2) photo positions of view-frame points."""
        zoom = self.focal / self.depth(rotated).astype(float)
        x, y = rotated[:, 0] - self.eye[0], self.eye[1] - rotated[:, 1]
        return from_components(self.centre[0] + x * zoom, self.centre[1] + y * zoom)

    def project(self, points: Array) -> Array:
        """(n, 2) photo positions of mesh points (n, 3)."""
        return self.to_pixels(self.rotate(points))

    def vjp(self, rotated: Array, by_pixels: Array) -> tuple[Array, dict[str, Array]]:
        """The chain rule through `to_pixels`.

        `by_pixels` (n, m, 2) holds the derivatives of m values at each point by its photo position. Returns
        their derivatives by the view-frame point (n, m, 3), and by the camera's blocks other than rotation.
        """
        by_position = by_pixels * (self.distance / self.depth(rotated))[:, None, None]
        by_x, by_y = by_position[..., 0], by_position[..., 1]
        off_axis = (self.to_pixels(rotated) - self.centre).astype(rotated.dtype)
        outward = by_x * off_axis[:, :1] + by_y * off_axis[:, 1:]
        by_point = from_components(by_x * self.scale, by_y * -self.scale, outward / self.distance)
        return by_point, {
            "position": by_position,
            "scale": (by_x * rotated[:, :1] - by_y * rotated[:, 1:2])[..., None],
            "nearness": (outward * rotated[:, 2:] / 1000)[..., None],
        }

    def aimed_at_origin(self) -> "Camera":
        """The same, with the optical axis through the mesh's origin."""
        return replace(self, centre=self.position)

    def zoomed(self, factor: float, corner: tuple[float, float], size: tuple[int, int]) -> "Camera":
        """The same view for a picture of `size` from the photo's `corner` on, `factor` times as large."""
        return replace(
            self,
            position=(self.position - corner) * factor,
            centre=(self.centre - corner) * factor,
            scale=self.scale * factor,
            size=size,
        )


def degrees_turned(camera: Camera, angles: Array) -> float:
    """The angle of the one rotation that takes the camera's pose to this yaw, pitch and roll."""
    cosine = (np.trace(camera.rotation @ replace(camera, angles=angles).rotation.T) - 1) / 2
    return float(np.degrees(np.arccos(np.clip(cosine, -1, 1))))
