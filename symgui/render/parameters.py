"""Everything that a fit finds, as one immutable value."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec
import numpy as np

from symgui.arrays import Array
from symgui.model.morphable import REGIONS, MorphableModel
from symgui.photo.photo import MAX_PIXELS
from symgui.render.camera import Camera
from symgui.render.colour import ColourTransform
from symgui.render.lighting import Light


@dataclass(frozen=True, eq=False)
class Identity:
    """What belongs to the person, in standard deviations.

    The regional sets are (4, K) offsets from the global coefficients, in the order of `REGIONS`. They are
    zero until stage 5.
    """

    shape: Array
    albedo: Array
    region_shape: Array
    region_albedo: Array

    @classmethod
    def mean(cls, model: MorphableModel) -> "Identity":
        shapes, albedos, regions = model.shape.count, model.albedo.count, len(REGIONS)
        return cls(
            np.zeros(shapes), np.zeros(albedos), np.zeros((regions, shapes)), np.zeros((regions, albedos))
        )

    def coefficients(self) -> Array:
        """The vector of Eq. 18: global then regional shape, global then regional albedo."""
        sets = (self.shape, self.shape + self.region_shape, self.albedo, self.albedo + self.region_albedo)
        return np.concatenate([values.ravel() for values in sets])


@dataclass(frozen=True)
class Block:
    """A group of unknowns that a stage frees together, and where it lives in `Parameters`."""

    owner: str | None
    attribute: str
    title: str
    labels: tuple[str, ...] = ()
    """A name for each value; empty where the model decides how many there are."""
    lowest: float = -np.inf
    highest: float = np.inf

    @property
    def of_person(self) -> bool:
        """All views of a person share it."""
        return self.owner == "identity"


_RGB = ("red", "green", "blue")
BLOCKS = {
    "rotation": Block("camera", "angles", "Head turn", ("yaw", "pitch", "roll")),
    "position": Block("camera", "position", "Position in the photo", ("x", "y")),
    "scale": Block("camera", "scale", "Pixels per millimetre", ("scale",), 1e-3),
    "nearness": Block("camera", "nearness", "Perspective (1 / metres)", ("nearness",), 0.02, 5.5),
    "expression": Block(None, "expression", "Expression"),
    "shape": Block("identity", "shape", "Shape"),
    "albedo": Block("identity", "albedo", "Albedo"),
    "light_direction": Block("light", "angles", "Light direction", ("azimuth", "elevation")),
    "ambient": Block("light", "ambient", "Ambient light", _RGB, 0.0),
    "directed": Block("light", "directed", "Directed light", _RGB, 0.0),
    "specular": Block("light", "specular", "Specular reflectance", ("reflectance",), 0.0, 1.0),
    "shininess": Block("light", "shininess", "Shininess", ("shininess",), 2.0, 200.0),
    "harmonics": Block("light", "harmonics", "Soft light", tuple(f"harmonic {i}" for i in range(1, 9))),
    "gain": Block("colour", "gain", "Gain", _RGB, 0.05),
    "offset": Block("colour", "offset", "Offset", _RGB),
    "contrast": Block("colour", "contrast", "Colour contrast", ("contrast",), 0.0, 2.0),
    "gamma": Block("colour", "gamma", "Response curve", ("gamma",), 0.7, 3.2),
}


@dataclass(frozen=True, eq=False)
class Parameters:
    """The person (`identity`), and what belongs to one photo of them (the rest)."""

    identity: Identity
    expression: Array
    camera: Camera
    light: Light = field(default_factory=Light)
    colour: ColourTransform = field(default_factory=ColourTransform)

    def __repr__(self) -> str:
        angles = (*self.camera.angles, *self.light.angles)
        return "<Parameters: pose ({:.1f}, {:.1f}, {:.1f}), light ({:.1f}, {:.1f})>".format(*angles)

    @classmethod
    def mean(cls, model: MorphableModel, camera: Camera) -> "Parameters":
        """The average face, neutral, under plain frontal light."""
        return cls(Identity.mean(model), np.zeros(len(model.expressions.names)), camera)

    def block(self, name: str) -> Array:
        """The values of one of `BLOCKS`, always as a vector."""
        block = BLOCKS[name]
        return np.atleast_1d(getattr(getattr(self, block.owner) if block.owner else self, block.attribute))

    def with_blocks(self, values: Mapping[str, Array]) -> "Parameters":
        """A copy with these blocks replaced, each held within its bounds."""
        changes: dict[str | None, dict[str, Any]] = {None: {}}
        for name, vector in values.items():
            block = BLOCKS[name]
            bounded = np.minimum(np.maximum(np.asarray(vector, dtype=float), block.lowest), block.highest)
            value = bounded.item() if len(block.labels) == 1 else bounded
            changes.setdefault(block.owner, {})[block.attribute] = value
        owners = {owner: replace(getattr(self, owner), **new) for owner, new in changes.items() if owner}
        return replace(self, **owners, **changes[None])

    def fault(self, model: MorphableModel) -> str | None:
        """Why these values, which came from a file, cannot be drawn with `model`; None if they can."""
        expected = Parameters.mean(model, Camera.framing(model.shape.mean, (100, 100)))
        for name, block in BLOCKS.items():
            values = self.block(name)
            if values.shape != expected.block(name).shape:
                return f"{name} has {values.size} values, not {expected.block(name).size}"
            if ((values < max(block.lowest, -1e7)) | (values > min(block.highest, 1e7))).any():
                return f"{name} is out of range"
        for name in ("region_shape", "region_albedo"):
            if getattr(self.identity, name).shape != getattr(expected.identity, name).shape:
                return f"{name} has the wrong size"
        width, height = self.camera.size
        if self.camera.centre.shape != (2,) or min(width, height) < 1 or width * height > MAX_PIXELS:
            return "the camera's picture has an impossible size"
        return None

    def to_plain(self) -> dict[str, Any]:
        """Dictionaries, lists and numbers, from which `from_plain` gives back exactly this."""
        return msgspec.json.decode(msgspec.json.encode(self, enc_hook=lambda value: value.tolist()))

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> "Parameters":
        """Raises a ValueError or msgspec's ValidationError if `plain` is not what `to_plain` gives."""
        found = msgspec.convert(plain, cls, dec_hook=lambda _, values: np.asarray_chkfinite(values, float))
        for part, values in found.to_plain().items():
            if values != plain.get(part):  # msgspec has filled in a default.
                raise ValueError(f"its {part} is incomplete")
        return found
