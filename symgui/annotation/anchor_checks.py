"""What is probably wrong with a face's anchors: swapped sides, and points far from the 3D face."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from symgui.annotation.anchor_moves import AnchorFitter
from symgui.arrays import Array
from symgui.errors import InputError
from symgui.landmarks.anchors import Anchors, anchor_points
from symgui.landmarks.schemes import OFF_SURFACE, OUTLINE, mirror_name
from symgui.mesh.vectors import dot, lengths, unit
from symgui.model.morphable import MorphableModel
from symgui.render.face_grid import face_grid
from symgui.render.scene import Scene
from symgui.terms.anchors import vagueness

_SUSPECT_DISTANCE = 4.5
"""Millimetres from the 3D face, for a sharp feature such as an eye's corner."""
_SUSPECT_TIMES_MEDIAN = 3.0
_OUTLINE_VAGUENESS = 2.5
_FEWEST_KEPT = 6
_CLEARLY_CROSSED = -0.3
"""A pair's width, over its width on a frontal face. A turned head takes it to 0, and no further."""


@dataclass(frozen=True, eq=False)
class Review:
    expected: Mapping[str, Array]
    """Where the 3D face puts each point of the scheme, in the photo."""
    distances: Mapping[str, float]
    """Pixels from there, for each anchor that takes part in a fit."""
    suspects: tuple[str, ...]
    """Those that are too far, worst first."""
    swapped: tuple[str, ...]
    scale: float
    """Pixels per millimetre."""
    grid: Array
    """The 3D face, as `face_grid` gives it."""
    unseen: frozenset[str]
    """The points that it puts out of sight."""


def review_anchors(fitter: AnchorFitter, anchors: Anchors, names: Sequence[str]) -> Review:
    """Fit the anchors, and judge each. Raises `InputError` if they are too few to fix a pose."""
    swapped = find_swapped(fitter.model, anchors)
    mended = fitter.fitted(swap_sides(anchors, swapped))
    scene = fitter.fit(mended)
    # A stray anchor pulls the face towards itself, which hides it and blames its neighbours.
    doubtful = _strays(_distances(fitter.locate(scene, mended), mended), scene, strictness=0.7)
    if doubtful and len(mended) - len(doubtful) >= _FEWEST_KEPT:
        with suppress(InputError):
            scene = fitter.fit({name: anchor for name, anchor in mended.items() if name not in doubtful})
    return review_against(fitter, scene, anchors, names, swapped)


def review_against(
    fitter: AnchorFitter, scene: Scene, anchors: Anchors, names: Sequence[str], swapped: tuple[str, ...] = ()
) -> Review:
    """Judge the anchors against a face that is already fitted."""
    expected = fitter.locate(scene, {*names, *anchors})
    anchors = fitter.fitted(anchors)
    distances = _distances(expected, anchors)
    suspects = _strays(_distances(expected, swap_sides(anchors, swapped)), scene)
    scale, unseen = scene.parameters.camera.scale, fitter.unseen(scene, names)
    return Review(expected, distances, suspects, swapped, scale, face_grid(scene), unseen)


def _distances(expected: Mapping[str, Array], anchors: Anchors) -> dict[str, float]:
    """A point on the outline may lie anywhere along it, so only its distance inwards or outwards counts."""
    judged = expected.keys() - OFF_SURFACE
    names = [name for name, anchor in anchors.items() if name in judged and not anchor.hidden]
    places = np.reshape([expected[name] for name in names], (-1, 2))
    offsets = anchor_points(anchors, names) - places
    across = np.abs(dot(offsets, unit(places - places.mean(axis=0))))
    distances = np.where([name in OUTLINE for name in names], across, lengths(offsets))
    return dict(zip(names, distances.tolist(), strict=True))


def _strays(distances: Mapping[str, float], scene: Scene, strictness: float = 1.0) -> tuple[str, ...]:
    scale = scene.parameters.camera.scale
    errors = {
        name: distance / scale / (_OUTLINE_VAGUENESS if name in OUTLINE else vagueness(name))
        for name, distance in distances.items()
    }
    usual = float(np.median(list(errors.values()))) if errors else 0.0
    limit = strictness * max(_SUSPECT_DISTANCE, _SUSPECT_TIMES_MEDIAN * usual)
    return tuple(sorted((name for name in errors if errors[name] > limit), key=lambda name: -errors[name]))


def find_swapped(model: MorphableModel, anchors: Anchors) -> tuple[str, ...]:
    """The anchors that lie on the wrong side of the face, whatever its roll."""
    known = {name for name in model.anchor_names if name in anchors and not anchors[name].hidden}
    paired = [name for name in anchors if name in known and mirror_name(name) in known]
    lefts = [i for i, name in enumerate(paired) if name.startswith("left_")]
    if not lefts:
        return ()
    partners = [paired.index(mirror_name(name)) for name in paired]
    on_model, seen = model.anchor_points(paired).of(model.shape.mean), anchor_points(anchors, paired)
    # Swapping a pair leaves its midpoint alone, so the midpoints tell which way is up.
    heights = on_model[:, 1] - on_model[:, 1].mean()
    if np.ptp(heights) < 25:
        return ()
    up = heights @ (seen + seen[partners]) / 2 / (heights @ heights)
    widths = (seen - seen[partners])[lefts] @ (-up[1], up[0])
    fractions = widths / (max(up @ up, 1e-12) * (on_model - on_model[partners])[lefts, 0])
    if np.mean(fractions < 0) > 0.9 and np.median(fractions) < _CLEARLY_CROSSED / 3:
        return tuple(name for name in anchors if mirror_name(name) != name)
    crossed = {paired[i] for i, fraction in zip(lefts, fractions, strict=True) if fraction < _CLEARLY_CROSSED}
    return tuple(name for name in anchors if name in crossed or mirror_name(name) in crossed)


def swap_sides(
    anchors: Anchors, names: Collection[str], partner: Callable[[str], str] = mirror_name
) -> Anchors:
    """With each of the named anchors given its mirror partner's name."""
    renamed = {partner(name) if name in names else name: anchor for name, anchor in anchors.items()}
    return {**{name: renamed[name] for name in anchors if name in renamed}, **renamed}
