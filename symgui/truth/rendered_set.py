"""What a set of test photos is to show."""

from dataclasses import dataclass

from symgui.errors import InputError

MOST_PHOTOS = 500
ANGLE_LIMITS = {"yaw": 90, "pitch": 45, "roll": 90, "azimuth": 120, "elevation": 90}
"""Degrees to either side."""
MOST_SPREAD = 3.0
Range = tuple[float, float]


@dataclass(frozen=True)
class RenderedSet:
    """Each angle is drawn evenly from its range in degrees, so equal ends fix it."""

    people: int = 40
    photos_each: int = 1
    yaw: Range = (-30, 30)
    pitch: Range = (-10, 10)
    roll: Range = (-5, 5)
    azimuth: Range = (-70, 70)
    elevation: Range = (-10, 35)
    spread: float = 1.0
    """Of the faces' coefficients, in standard deviations. At 0 everybody has the mean face."""
    seed: int = 0

    def __post_init__(self) -> None:
        if min(self.people, self.photos_each) < 1 or self.people * self.photos_each > MOST_PHOTOS:
            raise InputError(f"a set of test photos holds 1 to {MOST_PHOTOS} of them")
        for name, limit in ANGLE_LIMITS.items():
            low, high = getattr(self, name)
            if not -limit <= low <= high <= limit:
                raise InputError(f"{name}: must run upwards, within {-limit} to {limit} degrees")
        if not 0 <= self.spread <= MOST_SPREAD or self.seed < 0:
            raise InputError(f"the spread must be from 0 to {MOST_SPREAD:g}, and the seed 0 or more")
