"""The one model type. Nothing downstream knows which file it came from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from symgui.arrays import Array
from symgui.mesh.surface import SurfacePoints
from symgui.model.pca import Pca

REGIONS = ("eyes", "nose", "mouth", "rest")


class Part(IntEnum):
    SKIN = 0
    EYEBALL = 1
    MOUTH_INSIDE = 2


@dataclass(frozen=True, eq=False)
class Expressions:
    """Offsets from the neutral face: `basis` (V, 3, E) float32 in millimetres. E may be 0."""

    names: tuple[str, ...]
    basis: Array
    deviations: Array
    """(E,) how large each coefficient usually is in photos; the prior's unit."""
    one_sided: bool = True
    """True for blend shapes, which run from 0 to 1; False for PCA modes, which go both ways."""


@dataclass(frozen=True, eq=False)
class MorphableModel:
    """V vertices and T triangles, in millimetres: x to the subject's left, y up, z out of the face."""

    name: str
    digest: str
    """A hash of the model's file, by which projects and fits recognise it."""
    source: str
    licence: str
    shape: Pca
    albedo: Pca
    """RGB from 0 to 1, encoded as a photo is (sRGB), under even white light."""
    expressions: Expressions
    triangles: Array
    """(T, 3) int32, anticlockwise seen from outside."""
    uvs: Array
    """(T, 3, 2) float32 for each triangle's corners, 0 to 1 with v up. No two triangles overlap."""
    mirror: Array
    """(V,) int32: each vertex's partner across the midline. A midline vertex is its own."""
    parts: Array
    """(V,) uint8 `Part`."""
    face_mask: Array
    """(V,) bool: lower forehead to chin and cheek to cheek, with the eyeballs and the inside of the mouth."""
    regions: Array
    """(V, 4) float32: smooth weights of `REGIONS`, summing to one, and exactly 0 far from a region."""
    anchor_names: tuple[str, ...]
    anchors: SurfacePoints
    """Where each named anchor lies. Those on the jaw's outline lie where it is seen from the front."""
    edge_curves: tuple[SurfacePoints, ...]
    """Texture edges (lids, lips, brows), each a run of points in order along the curve."""
    corrections: str = ""
    """A hash of the user's corrections to the anchors and the mirror map, if there are any."""
    derived: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)
    """What `once_per_model` functions have worked out. Pickles leave it out."""

    def __repr__(self) -> str:
        return f"<MorphableModel {self.name}: {self.vertex_count:,} vertices>"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "derived": {}}

    @property
    def vertex_count(self) -> int:
        return len(self.shape.mean)

    def anchor_points(self, names: tuple[str, ...] | list[str]) -> SurfacePoints:
        index = {name: i for i, name in enumerate(self.anchor_names)}
        return self.anchors[[index[name] for name in names]]


_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")


def once_per_model(
    work: Callable[Concatenate[MorphableModel, _Arguments], _Value],
) -> Callable[Concatenate[MorphableModel, _Arguments], _Value]:
    """Remember `work`'s result on the model itself, so that it is freed with the model."""

    @wraps(work)
    def remembered(model: MorphableModel, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Value:
        key = (work, args, tuple(kwargs.items()))
        if key not in model.derived:
            model.derived[key] = work(model, *args, **kwargs)
        return model.derived[key]

    return remembered
