"""From a person's fitted views to their hair."""

from collections.abc import Sequence

import cv2
import numpy as np

from symgui.appearance.view import View
from symgui.arrays import Array, smoothstep
from symgui.hair.grid import AZIMUTHS, DROPS, ROWS, as_sheet, blurred, normals_of, sheet_triangles
from symgui.hair.matte import find_hair
from symgui.hair.scalp import has_scalp, scalp_of
from symgui.hair.shell import swell
from symgui.hair.texture import paint_shell
from symgui.mesh.vectors import lengths, unit
from symgui.model.morphable import MorphableModel, Part, once_per_model
from symgui.render.hair import Hair
from symgui.render.scene import Scene
from symgui.runtime.one_core import one_core


@one_core()
def grow_hair(model: MorphableModel, views: Sequence[View]) -> Hair | None:
    """None if the model has no scalp."""
    if not has_scalp(model):
        return None
    scenes = [Scene(model, view.parameters) for view in views]
    mattes = list(map(find_hair, scenes, views))
    scalp = scalp_of(model, scenes[0].neutral)
    thickness = swell(scalp, mattes)
    points = scalp.grid.points(scalp.radii + thickness)
    normals = unit(blurred(normals_of(points), 5))
    skin = smoothstep(thickness, 14, 7) * np.maximum(
        smoothstep(scalp.heights, -5, 10), smoothstep(np.degrees(np.abs(AZIMUTHS)), 75, 65)
    )
    fade = smoothstep(DROPS, DROPS[-1], DROPS[-1] - 35)[:, None] + 0 * skin
    values = as_sheet(np.dstack([normals, thickness, scalp.always, skin, fade]))
    vertices, uvs, triangles = as_sheet(points), _uvs(points), sheet_triangles()
    texture = paint_shell((vertices, triangles, uvs), values, mattes)
    near = cv2.dilate(
        cv2.resize(texture[..., 3], (160, 80), interpolation=cv2.INTER_AREA), np.ones((3, 3), np.uint8)
    )
    x, y = (uvs * (159.9, 79.9)).astype(int).T
    roots = _roots(model)
    return Hair(
        roots,
        vertices - scenes[0].neutral[roots],
        unit(values[:, :3]),
        triangles[(near[y, x] > 0)[triangles].any(axis=1)],
        uvs,
        texture,
    )


def _uvs(points: Array) -> Array:
    """Each row is spread by its length, so that hair that stands far out gets its share of texels."""
    sheet = as_sheet(points).reshape(ROWS + 1, -1, 3)
    steps = lengths(np.diff(sheet, axis=1))
    steps = cv2.GaussianBlur(steps + steps[:, ::-1], (1, 0), 0.1, sigmaY=5, borderType=cv2.BORDER_REPLICATE)
    u = np.pad(steps.cumsum(axis=1) / steps.sum(axis=1, keepdims=True), ((0, 0), (1, 0)))
    v = np.broadcast_to(np.linspace(0, 1, ROWS + 1)[:, None], u.shape)
    return np.dstack([u, v]).reshape(-1, 2).clip(0, 1).astype(np.float32)


@once_per_model
def _roots(model: MorphableModel) -> Array:
    from scipy.spatial import KDTree

    skin = np.flatnonzero(model.parts == Part.SKIN)
    return skin[KDTree(model.shape.mean[skin]).query(as_sheet(scalp_of(model, model.shape.mean).points))[1]]
