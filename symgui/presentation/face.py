"""A fitted face, with what several exports need of it worked out only once."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from symgui.analysis.assessment import Assessment, assess
from symgui.appearance.texture import recover_texture
from symgui.arrays import Array
from symgui.fitting.result import FitResult
from symgui.io.export.picture_file import png_bytes
from symgui.io.stamp import stamp_of
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo
from symgui.render.lighting import Light
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene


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

    def __post_init__(self) -> None:
        stamp = self.stamp or (self.photo_path and stamp_of(self.photo_path))
        object.__setattr__(self, "stamp", stamp or hashlib.sha256(self.photo.pixels.tobytes()).hexdigest())

    @property
    def name(self) -> str:
        """The photo's name, without its folder, and with any bytes that are not text replaced."""
        return self.photo_path.name.encode(errors="replace").decode() if self.photo_path else "face"

    @property
    def parameters(self) -> Parameters:
        return self.result.parameters

    @cached_property
    def scene(self) -> Scene:
        return Scene(self.model, self.parameters)

    @cached_property
    def assessment(self) -> Assessment:
        """The reconstruction, its error, the landmarks, the identity vectors and any doubts."""
        return assess(self.model, self.photo, self.result)

    @cached_property
    def texture(self) -> Array:
        """The photo's own albedo over `model.uvs`, as uint8 RGB."""
        return recover_texture(self.model, self.photo, self.parameters, excluded=self.result.inputs.excluded)

    @cached_property
    def texture_png(self) -> bytes:
        return png_bytes(self.texture)
