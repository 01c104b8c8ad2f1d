"""What is known about a photo apart from any fit. Only scoring reads it."""

from dataclasses import dataclass, field, fields, replace
from pathlib import Path

from symgui.landmarks.anchors import Anchors

TRUE_ERRORS = {
    "shape_mm": "Shape error (mm)",
    "light_degrees": "Light error (degrees)",
    "pose_degrees": "Pose error (degrees)",
    "landmarks_percent": "Landmark error (%)",
}
"""The title of each measure that `truth.errors.true_errors` can give. Less is better in all."""


@dataclass(frozen=True)
class Truth:
    """Every part is optional. It is about the photo's first face."""

    person: str = ""
    """Photos that share this name show one person."""
    light: tuple[float, float] | None = None
    """Azimuth and elevation in degrees, as `Light.angles`."""
    pose: tuple[float, float, float] | None = None
    """Yaw, pitch and roll in degrees, as `Camera.angles`."""
    landmarks: Anchors = field(default_factory=dict, repr=False)
    scan: Path | None = None
    """An OBJ or PLY mesh of the face, in any units and frame."""

    def __bool__(self) -> bool:
        return self != Truth()

    def overlaid(self, newer: "Truth") -> "Truth":
        """With every part that `newer` has in place of this one's."""
        parts = {part.name: getattr(newer, part.name) for part in fields(newer)}
        return replace(self, **{name: value for name, value in parts.items() if value})
