"""Anchors that the 3D face proposes, and that move with it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from symgui.annotation.landmark_fit import fit_anchors, out_of_sight
from symgui.annotation.places import blend, points_on
from symgui.annotation.three_clicks import THREE_CLICKS, read_clicks
from symgui.arrays import Array
from symgui.fitting.start import usable_anchors
from symgui.landmarks.anchors import Anchors, anchor_points, anchors_at, anchors_from_points
from symgui.landmarks.catalogue import PLACES
from symgui.landmarks.detector.faces import read_face
from symgui.landmarks.detector.profile import profile_window
from symgui.landmarks.scheme import Place
from symgui.landmarks.schemes import IBUG68
from symgui.mesh.vectors import lengths
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo
from symgui.render.scene import Scene

_LARGEST_MISS = 0.25
"""How far a face that the networks read may lie off the clicks, in distances from the eye to the mouth."""
_NEIGHBOURHOOD = 18.0
"""Millimetres around a dragged anchor within which untouched ones give way to it."""
_FEWEST_HOLDING = 4


@dataclass(frozen=True, eq=False)
class AnchorFitter:
    """Fits one model to anchors on a photo of one size. Too few anchors raise `InputError`."""

    model: MorphableModel
    size: tuple[int, int]
    own_points: Mapping[str, int]
    places: Mapping[str, Place] = field(default_factory=PLACES.copy)
    """Of every point that the model has no name for, as `Document.places` gives them."""

    def fit(self, anchors: Anchors, start: Scene | None = None) -> Scene:
        return Scene(self.model, fit_anchors(self.model, anchors, self.size, self.own_points, start))

    def locate(self, scene: Scene, names: Iterable[str]) -> dict[str, Array]:
        """The photo position of each of `names` that the model has a place for."""
        known = self._known(names)
        points = scene.parameters.camera.project(points_on(scene, known, self.own_points, self.places))
        return dict(zip(known, points, strict=True))

    def complete(self, anchors: Anchors, names: Sequence[str]) -> Anchors:
        """The anchors called `names`: those that are given, and the rest from the face that they suggest."""
        return self._filled(self.fit(anchors), anchors, names)

    def from_three_clicks(self, clicks: Array, names: Sequence[str], photo: Photo | None = None) -> Anchors:
        """A whole set from (3, 2) clicks: an eye, the other eye or a profile's nose, and the mouth's middle.

        Three points hardly tell how the head is turned, so the `photo` is asked first.
        """
        usable_anchors(self.model, anchors_from_points(THREE_CLICKS, clicks), {}, fewest=3)
        readings = read_clicks(self.model, clicks)
        guess = self.fit({**readings[0].cues, **readings[0].placed})
        points = np.array(list(self.locate(guess, IBUG68).values()))
        seen = photo and read_face(photo, profile_window(points, guess.parameters.camera.angles[2]))
        limit = _LARGEST_MISS * np.linalg.norm(clicks[2] - clicks[0])
        for placed in (reading.placed for reading in readings):
            if seen and lengths(anchor_points(seen.anchors(placed)) - clicks).max() < limit:
                # The middle of an open or turned mouth is no one point, so that click has only shown the way.
                kept = dict(list(placed.items())[:2])
                return self._filled(self.fit({**seen.anchors(), **kept}), kept, names)
        return self._filled(guess, readings[0].placed, names)

    def unseen(self, scene: Scene, names: Iterable[str]) -> frozenset[str]:
        """Those of `names` that are out of sight on the far side."""
        known = self._known(names)
        return frozenset(
            compress(known, out_of_sight(scene, points_on(scene, known, self.own_points, self.places)))
        )

    def fitted(self, anchors: Anchors) -> Anchors:
        """Without the user's own points that lie on no one spot of the skin, and so take no part in a fit."""
        direct = {*self.model.anchor_names, *self.own_points}
        return {name: anchor for name, anchor in anchors.items() if name in direct}

    def _known(self, names: Iterable[str]) -> list[str]:
        direct = {*self.model.anchor_names, *self.own_points}
        return [
            name
            for name in names
            if name in direct or (name in self.places and direct.issuperset(self.places[name].near))
        ]

    def _filled(self, scene: Scene, anchors: Anchors, names: Sequence[str]) -> Anchors:
        placed = [name for name in self._known(names) if name in self.places]
        at = self.locate(scene, {*names, *(other for name in placed for other in self.places[name].near)})
        # A point between others goes with their anchors, which are truer than the 3D face.
        misses = {
            name: anchor_points(anchors, [name])[0] - at[name] if name in anchors else np.zeros(2)
            for name in at
        }
        at |= {name: at[name] + blend(self.places[name], misses) for name in placed}
        found = {**anchors_at(at, "followed", self.unseen(scene, names)), **anchors}
        return {name: found[name] for name in names if name in found}


class Following:
    """How the untouched anchors move while the `held` ones are dragged.

    Each moves as its place on the 3D face does, and does not jump to that place: the detector's point is
    often nearer the truth than the model's. Those close to the drag leave the fit, so that the face bends
    there. The others hold it still, so that mending one feature does not spoil the rest.
    """

    def __init__(self, fitter: AnchorFitter, anchors: Anchors, held: Collection[str]) -> None:
        self._fitter, self._held = fitter, held
        self._start = fitter.fit(anchors)
        untouched = [
            name for name, anchor in anchors.items() if anchor.origin != "placed" and name not in held
        ]
        gaps = np.linalg.norm(
            anchor_points(anchors, untouched)[:, None] - anchor_points(anchors, held), axis=2
        )
        near = gaps.min(axis=1) < _NEIGHBOURHOOD * self._start.parameters.camera.scale
        loose = {name for name, is_near in zip(untouched, near, strict=True) if is_near}
        fitted = fitter.fitted(anchors)
        holding = {name: anchor for name, anchor in fitted.items() if name not in loose}
        self._holding = holding if len(holding.keys() - held) >= _FEWEST_HOLDING else anchors
        # A point that is not in the fit cannot hold its part of the face still, so it would be swung about.
        untouched = [name for name in untouched if name in fitted or name in loose]
        # Every later fit has the same start as this one, so a drag that ends where it began moves nothing.
        self._rest = fitter.locate(fitter.fit(self._holding, self._start), untouched)

    def follow(self, dragged: Anchors) -> tuple[Scene, dict[str, Array]]:
        """The face once the held anchors are as in `dragged`, and how far each untouched one then moves."""
        scene = self._fitter.fit(
            {**self._holding, **{name: dragged[name] for name in self._held}}, self._start
        )
        return scene, {
            name: at - self._rest[name] for name, at in self._fitter.locate(scene, self._rest).items()
        }
