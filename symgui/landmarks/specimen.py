"""What a morphometrician records of a photo beside its points."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Specimen:
    id: str = ""
    comments: tuple[str, ...] = ()
    scale: float | None = None
    """Units for each pixel, as a `.tps` file's `SCALE=`."""
    unit: str = ""
    """The unit's name, such as "mm". Empty if it is not known."""
