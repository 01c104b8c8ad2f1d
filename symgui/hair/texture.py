"""The shell's texture: the photos' pixels where they show it squarely, and their like everywhere else."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from symgui.arrays import Array, smoothstep
from symgui.hair.bald import believed, glimpsed_colour, horseshoe, plainly_seen
from symgui.hair.edge import behind_locks, coverage
from symgui.hair.grid import sheet_triangles, wrapped
from symgui.hair.matte import FINER, Matte, at
from symgui.hair.reading import Reading, Sheet, read_shell, unlikeness
from symgui.hair.strands import frayed, strands, stubble
from symgui.mesh.raster import rasterise
from symgui.mesh.vectors import unit
from symgui.render.colour import LUMINANCE, TOE

_SIZE = (1280, 640)
_COARSE = (256, 128)
"""All weights are worked out at this size, at which a texel is about 3 mm."""
_LEVELS = ((128, 64), (64, 64), (32, 32), (16, 32), (8, 16), (4, 8), (2, 2), (1, 1))
"""They shrink round the head sooner than down it, so that a hat's colour stays above the hair's."""
_MIRRORED, _FROM_AFAR = 0.3, 0.08
"""Weights, beside 1 for a well seen colour: of the other side's, and of the next coarser level's."""
_UNSEEN, _UNSEEN_GRAIN = np.array([0.22, 0.26, 0.28], np.float32), 0.12
"""Hair that no photo shows is dark, as most is: its shares of the skin's albedo, and its deviation."""
_GUESS = 10
"""That guess counts as much as so many texels. A glimpse of hair may be a glint, or the wall."""
_CRUSHED = (0.13, 0.04)
"""The albedos over which a photo loses the hair's strands."""
_BRIGHTEST = 4
"""The most by which a photo's pixel is multiplied."""


def paint_shell(sheet: Sheet, uvs: Array, mattes: Sequence[Matte], whiskers: float, bald: bool) -> Array:
    """RGBA uint8. Each spot takes a photo's pixels, or else the other side's, or else borrowed strands.

    `whiskers` is the grain of any beard.
    """
    raster = rasterise(uvs * _COARSE, np.ones(len(uvs)), sheet_triangles(), _COARSE, perspective=False)
    texels = Sheet(*map(raster.interpolate, sheet))
    texels = texels._replace(normals=unit(texels.normals))
    every = Reading(
        *map(np.array, zip(*(read_shell(sheet.points, texels, matte) for matte in mattes), strict=True))
    )

    hatted, scarf = any(matte.hatted for matte in mattes), any(matte.scarf for matte in mattes)
    below: Array | None
    if bald:
        below = horseshoe(texels, every)
        kept = believed(texels, every, below)
        every = every._replace(detail=every.detail * kept, tone=every.tone * kept)
    else:
        below = texels.under_hat if hatted and not scarf else None
    fill = _fill(texels, every, bald, below)
    best = int(every.tone.sum(axis=(1, 2)).argmax())
    grain = strands(mattes[best], fill, every.cells[best], every.tone[best], _SIZE)
    if not bald and every.tone.sum() < _GUESS:
        grain = stubble(_UNSEEN_GRAIN, _SIZE)
    unlike_skin = smoothstep(unlikeness(fill, texels.albedo), 0.15, 0.4)
    if bald and below is not None:
        grain = _blend(stubble(_UNSEEN_GRAIN, _SIZE), grain, np.full_like(unlike_skin, plainly_seen(every)))
        grain = _blend(np.full_like(grain, 128), grain, np.maximum(unlike_skin, below / 2))
    if whiskers:
        fill += (
            smoothstep(texels.beard, 0, 0.3)[..., None]
            * (1 - texels.always[..., None])
            * (texels.albedo - fill)
        )
        grain = _blend(grain, stubble(whiskers, _SIZE), smoothstep(texels.beard, 0, 0.3))
    texture = cv2.multiply(_fine(_bytes(fill)), cv2.cvtColor(grain, cv2.COLOR_GRAY2RGB), scale=1 / 128)

    own, behind = _own_pixels(mattes, every), behind_locks(texels, every)
    hairless = 1 - np.maximum((every.seen * every.core).max(axis=0), behind * (not bald))
    lent = (every.detail[:, :, ::-1] * np.maximum(every.core[:, :, ::-1], hairless)).max(axis=0)
    texture = _blend(_blend(texture, cv2.flip(own, 1), lent), own, every.detail.max(axis=0))
    # A camera crushes black hair to one flat tone, which on a head looks like a helmet.
    crushed = (
        smoothstep(fill @ LUMINANCE, *_CRUSHED) * (1 - every.hat.max(axis=0) * hatted) * (1 - texels.lenses)
    )
    sheen = cv2.multiply(
        _sheen(), _fine(_bytes(crushed * (0.6 + 0.4 * smoothstep(texels.heights, 0, 60)))), scale=1 / 255
    )
    texture = cv2.cvtColor(cv2.add(texture, cv2.cvtColor(sheen, cv2.COLOR_GRAY2RGB)), cv2.COLOR_RGB2RGBA)
    opacity = _fine(_bytes(coverage(texels, every, behind, scarf)))
    # Skin, cloth and lenses have plain edges.
    combed = smoothstep(texels.beard + texels.lenses, 0.1, 0) * (not hatted)
    texture[..., 3] = _blend(opacity, frayed(opacity), combed * unlike_skin * texels.hem)
    return texture


def _fill(texels: Sheet, every: Reading, bald: bool, below: Array | None) -> Array:
    """The colours, continued everywhere, except that a hat or a bald crown gives way to the hair `below`."""
    logs = np.log(every.albedo + TOE)
    guess = np.log((glimpsed_colour(texels, every) if bald else texels.albedo * _UNSEEN) + TOE)

    def continued(weights: Array, guessed: Array) -> Array:
        # Logarithms are averaged, so that a sunlit lock counts little.
        colours = (logs * weights[..., None]).sum(axis=0) + guessed[..., None] * guess
        sums = np.dstack([colours, weights.sum(axis=0) + guessed]).astype(np.float32)
        return cv2.resize(np.exp(_continued(sums + _MIRRORED * sums[:, ::-1])) - TOE, _COARSE)

    faintly = np.full_like(texels.heights, _GUESS / texels.heights.size)
    if below is None:
        return continued(every.tone, faintly)
    # The photo may show only a hat's rim, which must outweigh the hair below it, and the guess.
    on_hat = every.tone * np.maximum(every.hat, smoothstep(texels.heights, 10, 30))
    upper = texels.albedo if bald else continued(on_hat, faintly / 20)
    lower = continued(every.tone * every.core * smoothstep(every.hat, 0.3, 0), faintly)
    return upper + below[..., None] * (lower - upper)


def _own_pixels(mattes: Sequence[Matte], every: Reading) -> Array:
    """Views do not line up, so the one that sees a spot most squarely has it almost to itself."""

    def pixels(view: int) -> Array:
        lit = at(mattes[view].picture, _fine((every.cells[view] + 0.5) * FINER - 0.5))
        return cv2.multiply(lit, _fine(_bytes(every.unlight[view] / _BRIGHTEST)), scale=_BRIGHTEST / 255)

    merits = (
        np.array([cv2.GaussianBlur(each, (0, 0), 2) for each in every.facing]) ** 12 * every.detail + 1e-20
    )
    own = pixels(0)
    for view, share in enumerate((merits / merits.cumsum(axis=0))[1:], 1):
        own = _blend(own, pixels(view), share)
    return own


def _continued(sums: Array) -> Array:
    """Smooth colours everywhere, from weighted colours and their weights (h, w, 4), by pull and push."""
    levels = [sums]
    for size in _LEVELS:
        level = cv2.resize(levels[-1], size, interpolation=cv2.INTER_AREA)
        levels.append(cv2.GaussianBlur(wrapped(level, 1), (3, 3), 0)[:, 1:-1])
    filled = levels[-1][..., :3] / levels[-1][..., 3:]
    for level in levels[-2:0:-1]:
        height, width = level.shape[:2]
        margin = width // filled.shape[1]
        wider = cv2.resize(wrapped(filled, 1), (width + 2 * margin, height))[:, margin:-margin]
        filled = (level[..., :3] + _FROM_AFAR * wider) / (level[..., 3:] + _FROM_AFAR)
    return filled


@cache
def _sheen() -> Array:
    """uint8: the few grey levels by which black hair's strands and locks shine."""
    random = np.random.default_rng(1)
    strands, locks = (
        _fine(random.standard_normal(np.array(_SIZE[::-1]) // each, np.float32))
        for each in ((24, 2), (60, 9))
    )
    return cv2.convertScaleAbs(np.exp(0.45 * strands + 0.35 * locks), alpha=13)


def _blend(under: Array, over: Array, share: Array) -> Array:
    part = _fine(share.astype(np.float32))
    return cv2.blendLinear(over, under, part, 1 - part)


def _bytes(values: Array) -> Array:
    return cv2.convertScaleAbs(values.astype(np.float32), alpha=255)


def _fine(values: Array) -> Array:
    return cv2.resize(values, _SIZE)
