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
    later_ids: tuple[str, ...] = ()
    """Those of the photo's second face and so on, where a file gave each its own."""

    def id_of(self, face: int) -> str:
        """`face` counts from 1."""
        return self.later_ids[face - 2] if 0 <= face - 2 < len(self.later_ids) else self.id

    def overlaid(self, newer: "Specimen") -> "Specimen":
        """With all that `newer` tells. A scale that is the same keeps its unit."""
        same = newer.scale in (None, self.scale)
        return Specimen(
            newer.id or self.id,
            tuple(dict.fromkeys((*self.comments, *newer.comments))),
            newer.scale or self.scale,
            newer.unit or (self.unit if same else ""),
            newer.later_ids or self.later_ids,
        )
