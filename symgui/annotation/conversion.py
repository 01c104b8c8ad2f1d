"""One scheme's points from another's."""

from collections.abc import Collection

import numpy as np

from symgui.annotation.anchor_moves import AnchorFitter
from symgui.annotation.places import blend, nearest_blend
from symgui.landmarks.anchors import Anchors, anchor_points, anchors_at
from symgui.landmarks.scheme import Place
from symgui.mesh.vectors import lengths


def estimated(fitter: AnchorFitter, face: Anchors, names: Collection[str]) -> Anchors:
    """The points `names`, where the 3D face has them, moved as the nearest of the face's own are from theirs.

    Raises `InputError` if the face has too few points for a pose.
    """
    scene = fitter.fit(face)
    at = fitter.locate(scene, {*face, *names})
    seen = [name for name, anchor in face.items() if name in at and not anchor.hidden]
    on_mesh = np.array([at[name] for name in seen])
    misses = dict(zip(seen, anchor_points(face, seen) - on_mesh, strict=True))
    moved = {
        name: at[name] + blend(Place(nearest_blend(seen, lengths(on_mesh - at[name]))), misses)
        for name in names
        if name in at
    }
    return anchors_at(moved, "followed", fitter.unseen(scene, names))
