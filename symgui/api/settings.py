"""What a script may decide about a fit besides its anchors, recipe and model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from symgui.api.recipes import StageName, stage_index
from symgui.arrays import Array
from symgui.errors import InputError
from symgui.fitting.inputs import Lock
from symgui.fitting.request import FitRequest
from symgui.io.pairs_file import read_pairs
from symgui.landmarks.anchors import anchor_points
from symgui.model.morphable import MorphableModel
from symgui.model.pairs import Pairs
from symgui.render.parameters import BLOCKS, Parameters
from symgui.render.surface import mean_parameters
from symgui.visibility.discs import discs_covering
from symgui.visibility.map import Disc

Mask = Array | Sequence[Disc]
"""(H, W) bool over the photo, or discs."""
Locks = Mapping[str | Lock, Any]


@dataclass(frozen=True, eq=False)
class Settings:
    """None leaves a setting as the request has it."""

    pairs: str | Path | Pairs | None = None
    locks: Locks | None = None
    exclude: Mask | None = None
    include: Mask | None = None
    start: Parameters | None = None
    last_stage: StageName | None = None

    def applied(self, request: FitRequest) -> FitRequest:
        """`request` must have its anchors and its recipe by now."""
        if self.pairs is not None:
            request = request.with_inputs(pairs=_pairs(self.pairs, request.model))
        if self.locks is not None:
            request = request.with_inputs(locked=_locked(self.locks, request.model))
        if self.exclude is not None:
            request = request.with_inputs(excluded=_discs("exclude", self.exclude, request))
        if self.include is not None:
            request = request.with_inputs(included=_discs("include", self.include, request))
        if self.start is not None:
            if fault := self.start.fault(request.model):
                raise InputError(f"start: does not suit the model {request.model.name}: {fault}")
            if self.start.camera.size != request.photo.size:
                raise InputError("start: its camera is for a photo of another size")
            request = replace(request, restart=(0, self.start))
        if self.last_stage is not None:
            names = [stage.name for stage in request.inputs.recipe.stages]
            request = replace(request, last_stage=stage_index(names, self.last_stage))
        return request


def _pairs(given: str | Path | Pairs, model: MorphableModel) -> Pairs:
    if not isinstance(given, Pairs):
        return read_pairs(Path(given), model)
    weights = np.array(given.weights if len(given.weights) else np.ones(len(given)), float)
    if not len(given.left) == len(given.right) == len(weights) or not (weights >= 0).all():
        raise InputError("pairs: left, right and weights must be of one length, and no weight below 0")
    return Pairs(tuple(map(int, given.left)), tuple(map(int, given.right)), tuple(weights.tolist()))


def _locked(locks: Locks, model: MorphableModel) -> dict[Lock, float]:
    locked: dict[Lock, float] = {}
    for key, given in locks.items():
        name = key if isinstance(key, str) else key[0]
        if name not in BLOCKS:
            raise InputError(f"locks: no block is called {name!r}; they are {', '.join(BLOCKS)}")
        block, every = BLOCKS[name], range(len(mean_parameters(model).block(name)))
        indices, values = every if isinstance(key, str) else [key[1]], np.ravel(given).astype(float)
        if len(values) not in (1, len(indices)) or not all(index in every for index in indices):
            raise InputError(f"locks: {name} has {len(every)} values, counted from 0")
        if not (np.isfinite(values) & (values >= block.lowest) & (values <= block.highest)).all():
            raise InputError(f"locks: {name} must be finite, from {block.lowest:g} to {block.highest:g}")
        held = np.broadcast_to(values, len(indices)).tolist()
        locked |= {(name, int(index)): value for index, value in zip(indices, held, strict=True)}
    return locked


def _discs(name: str, mask: Mask, request: FitRequest) -> tuple[Disc, ...]:
    values, (width, height) = np.asarray(mask), request.photo.size
    if values.shape == (height, width) and values.dtype == bool:
        return discs_covering(values, anchor_points(request.inputs.anchors))
    if values.size and (values.ndim != 2 or values.shape[1] != 3 or not np.isfinite(values).all()):
        raise InputError(f"{name}: must be a bool array of shape {height, width}, or rows of x, y and radius")
    return tuple((x, y, radius) for x, y, radius in values.astype(float).tolist())
