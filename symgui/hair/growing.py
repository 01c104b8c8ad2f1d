"""From a person's fitted views to their hair."""

from collections.abc import Sequence

import cv2
import numpy as np

from symgui.appearance.view import View
from symgui.arrays import Array, smoothstep
from symgui.hair.beard import CHIN_HEIGHT, beard_of
from symgui.hair.grid import DEGREES, DROPS, ROWS, as_sheet, blurred, normals_of, sheet_triangles
from symgui.hair.matte import find_hair
from symgui.hair.reading import Sheet, unlikeness
from symgui.hair.scalp import Scalp, has_scalp, scalp_of
from symgui.hair.shell import swell
from symgui.hair.texture import paint_shell
from symgui.mesh.vectors import lengths, unit
from symgui.model.morphable import MorphableModel, Part, once_per_model
from symgui.render.colour import DISPLAY_GAMMA
from symgui.render.hair import Hair
from symgui.runtime.one_core import one_core

_MOST_VIEWS = 7
_TURN, _TURN_PER_YAW = 32.0, 0.35
"""Degrees that a frontal photo allows to each side, and how much of a photo's own yaw is added."""
_DEEPEST_SHADE, _SHADE_REACH = 0.9, 18.0
"""The share of the light that thick hair keeps from the skin under it, and that shadow's sigma in mm."""
_HEM = 35.0
"""Millimetres over which long hair fades out, as the neck does."""
_HEM_RISE = ((112, 145), (0, 40))
"""Degrees round, and millimetres. Behind the neck it ends sooner, or it would show under it like a collar."""


@one_core()
def grow_hair(model: MorphableModel, views: Sequence[View], skin_texture: Array) -> Hair | None:
    """None if the model has no scalp. `skin_texture` is the head's, which skin on the shell must match."""
    if not has_scalp(model):
        return None
    views = _spread_out(views)
    scenes = [view.scene(model) for view in views]
    mattes = list(map(find_hair, scenes, views))
    scalp, roots = scalp_of(model, scenes[0].neutral), _roots(model)
    hanging, covered, under_hat = swell(scalp, mattes)
    under = (_at_roots(model, skin_texture) / np.float32(255)).reshape(ROWS + 1, -1, 3)[1:, 1:-1]
    front = int(np.argmax([matte.towards(scalp.grid.middle)[2] for matte in mattes]))
    moved = (scenes[front].vertices - scenes[front].neutral)[roots].reshape(ROWS + 1, -1, 3)[1:, 1:-1]
    beard = beard_of(scalp, under, covered, mattes[front], moved)
    lenses = scalp.lenses * all(view.dark_lenses for view in views)
    # Sunglasses hang from the brow, clear of the eyes.
    thickness = np.max([hanging, beard.thickness, lenses * (scalp.draped(-4, 0.1) - scalp.radii + 1)], axis=0)
    points = scalp.grid.points(scalp.radii + thickness)
    bald = sum(matte.bald for matte in mattes) > len(mattes) / 2
    shade = _shade(scalp, hanging * (not bald), scenes[0].neutral)
    off_ears = np.maximum(smoothstep(scalp.heights, -5, 10), smoothstep(DEGREES, 75, 65))
    sheet = Sheet(
        points=as_sheet(points),
        normals=unit(as_sheet(blurred(normals_of(points), 5))),
        albedo=as_sheet(beard.albedo) * shade[roots, None] ** (1 / DISPLAY_GAMMA),
        beard=as_sheet(beard.share),
        lenses=as_sheet(lenses),
        covered=as_sheet(covered),
        always=as_sheet(scalp.always),
        face=as_sheet(scalp.face),
        under_hat=as_sheet(under_hat),
        thin=as_sheet(smoothstep(thickness, 14, 7) * off_ears * smoothstep(scalp.heights, -70, -50)),
        heights=as_sheet(scalp.heights),
        degrees=as_sheet(np.broadcast_to(DEGREES, scalp.radii.shape)),
        hem=as_sheet(smoothstep(DROPS[-1] - DROPS[:, None] - np.interp(DEGREES, *_HEM_RISE), 0, _HEM)),
    )
    uvs = _uvs(sheet.points)
    texture = paint_shell(sheet, uvs, mattes, beard.grain, bald)
    turn = _TURN + _TURN_PER_YAW * max(abs(float(view.parameters.camera.angles[0])) for view in views)
    offsets = sheet.points - scenes[0].neutral[roots]
    showing, veil = _showing(uvs, texture, sheet.albedo)
    return Hair(roots, offsets, sheet.normals, showing, uvs, texture, (-turn, turn), shade, veil)


def prepare_hair(model: MorphableModel) -> None:
    """Do now the part of `grow_hair` that needs no fit, so that it can run beside one."""
    if has_scalp(model):
        _root_places(model)


def _spread_out(views: Sequence[View]) -> list[View]:
    """A few of many, from all the way round. The first stays first."""
    yaws, chosen = np.array([view.parameters.camera.angles[0] for view in views]), [0]
    while len(chosen) < min(len(views), _MOST_VIEWS):
        gaps = np.abs(yaws[:, None] - yaws[chosen]).min(axis=1)
        gaps[chosen] = -1
        chosen.append(int(gaps.argmax()))
    return [views[index] for index in chosen]


def _shade(scalp: Scalp, thickness: Array, vertices: Array) -> Array:
    """Ambient occlusion. Without it a face looks cut out and laid on its hair."""
    walls = cv2.resize(blurred(smoothstep(thickness, 2, 22), _SHADE_REACH), None, fx=4, fy=4)
    x, y = (4 * np.column_stack(scalp.grid.places(vertices))).clip(0, np.subtract(walls.T.shape, 1)).T
    return 1 - np.float32(_DEEPEST_SHADE) * walls[y.astype(int), x.astype(int)]


def _uvs(points: Array) -> Array:
    """Each row is spread by its length, so that hair that stands far out gets its share of texels.

    The two sides are spread alike, so that the texture's mirror image is the head's.
    """
    steps = lengths(np.diff(points.reshape(ROWS + 1, -1, 3), axis=1))
    steps = cv2.GaussianBlur(steps + steps[:, ::-1], (1, 0), 0.1, sigmaY=5, borderType=cv2.BORDER_REPLICATE)
    u = np.pad(steps.cumsum(axis=1) / steps.sum(axis=1, keepdims=True), ((0, 0), (1, 0)))
    v = np.broadcast_to(np.linspace(0, 1, ROWS + 1)[:, None], u.shape)
    return np.dstack([u, v]).reshape(-1, 2).clip(0, 1).astype(np.float32)


def _showing(uvs: Array, texture: Array, skin: Array) -> tuple[Array, Array]:
    """The triangles that are not wholly clear; and `Hair.veil`, for the `skin` under each vertex."""
    coarse = cv2.resize(texture, None, fx=1 / 8, fy=1 / 8, interpolation=cv2.INTER_AREA) / np.float32(255)
    x, y = (uvs * np.subtract(coarse.shape[1::-1], 1)).round().astype(int).T
    near, triangles = cv2.dilate(coarse[..., 3], np.ones((3, 3), np.uint8))[y, x] > 0, sheet_triangles()
    showing = triangles[near[triangles].any(axis=1)]
    fading = smoothstep(cv2.erode(coarse[..., 3], np.ones((3, 3), np.uint8))[y, x], 1, 0.85)
    veil = fading * smoothstep(unlikeness(coarse[y, x, :3], skin), 0.3, 0.15)
    return showing, veil


def _at_roots(model: MorphableModel, texture: Array) -> Array:
    x, y = (_root_places(model) * (len(texture) - 1)).astype(int).T
    return texture[y, x]


@once_per_model
def _root_places(model: MorphableModel) -> Array:
    """On the skin's texture, with y down."""
    uvs = np.zeros((model.vertex_count, 2), np.float32)
    uvs[model.triangles] = model.uvs
    return uvs[_roots(model)] * (1, -1) + (0, 1)


@once_per_model
def _roots(model: MorphableModel) -> Array:
    from scipy.spatial import KDTree  # It would slow the start of every `symgui fit`.

    skin, scalp = np.flatnonzero(model.parts == Part.SKIN), scalp_of(model, model.shape.mean)
    # What hangs before the throat rides on the chin.
    points = as_sheet(scalp.grid.points(scalp.draped(CHIN_HEIGHT, 0)))
    return skin[KDTree(model.shape.mean[skin]).query(points)[1]]
