"""A fitted face, with what several exports need of it worked out only once."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from symgui.analysis.assessment import Assessment
from symgui.analysis.head import FittedView, Head
from symgui.analysis.uncertainty import Uncertainty
from symgui.arrays import Array
from symgui.fitting.result import FitResult
from symgui.io.export.picture_file import png_bytes
from symgui.io.stamp import stamp_of
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo
from symgui.presentation.figure import Figure
from symgui.render.hair import Hair
from symgui.render.lighting import Light
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene


def shown_name(path: Path) -> str:
    """Without its folder, and with any bytes that are not text replaced."""
    return path.name.encode(errors="replace").decode()


@dataclass(frozen=True, eq=False)
class ExportedFace:
    model: MorphableModel
    photo: Photo
    result: FitResult
    photo_path: Path | None = None
    light: Light | None = field(default=None, kw_only=True)
    """In place of the fitted light: for the relit photo, the frontal one and the turntable."""
    stamp: str = field(default="", kw_only=True)
    """Which photo it is. Taken at once, since the file may be replaced before the face is saved."""
    joint: Head | None = field(default=None, kw_only=True)
    """All the views that it was fitted with, if there were others."""
    neutral: bool = field(default=False, kw_only=True)
    """Export the head with every expression at zero."""
    bare: bool = field(default=False, kw_only=True)
    """Export the head without its hair and headwear."""
    figure: Figure | None = field(default=None, kw_only=True)
    """What was made of the head in play, to be exported in its place."""

    def __post_init__(self) -> None:
        stamp = self.stamp or (self.photo_path and stamp_of(self.photo_path))
        object.__setattr__(self, "stamp", stamp or hashlib.sha256(self.photo.pixels.tobytes()).hexdigest())

    @property
    def name(self) -> str:
        return shown_name(self.photo_path) if self.photo_path else "face"

    @property
    def parameters(self) -> Parameters:
        return self.result.parameters

    @cached_property
    def scene(self) -> Scene:
        return Scene(self.model, self.parameters)

    @cached_property
    def bust(self) -> Scene:
        """The head to export away from its photo."""
        if self.figure:
            return Scene(self.model, self.figure.parameters)
        at_rest = replace(self.parameters, expression=0 * self.parameters.expression)
        return Scene(self.model, at_rest) if self.neutral else self.scene

    @cached_property
    def head(self) -> Head:
        source = (self.name, self.stamp) if self.photo_path else ("", "")
        return self.joint or Head(self.model, [FittedView(self.photo, self.result, *source)])

    @property
    def assessment(self) -> Assessment:
        """The reconstruction, its error, the landmarks, the identity vectors and any doubts."""
        return self.head.assessment(self.result)

    @property
    def uncertainty(self) -> Uncertainty:
        """The radii within which the true light, pose and shape lie nine times in ten."""
        return self.head.uncertainty(self.result)

    @property
    def texture(self) -> Array:
        """The photos' own albedo over `model.uvs`, as uint8 RGB."""
        return (self.figure or self.head).texture

    @property
    def hair(self) -> Hair | None:
        return None if self.bare else (self.figure or self.head).hair

    @cached_property
    def texture_png(self) -> bytes:
        return png_bytes(self.texture)
