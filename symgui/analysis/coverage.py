"""Which further photo would help a head most."""

from collections.abc import Iterable

_WANTED = (
    ((-20, 20), "from the front"),
    ((25, 60), "with the nose turned half way to the picture's right"),
    ((-60, -25), "with the nose turned half way to the picture's left"),
    ((65, 180), "in profile"),
)
"""Ranges of yaw, in the order in which they lower the shape's error. Either profile will do."""


def missing_angle(yaws: Iterable[float]) -> str | None:
    """Words to follow "a photo", or None if all that is worth having is there."""
    folded = [abs(yaw) if abs(yaw) > 65 else yaw for yaw in yaws]
    return next(
        (words for (low, high), words in _WANTED if not any(low <= yaw <= high for yaw in folded)), None
    )
