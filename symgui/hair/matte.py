"""Which of a photo's pixels are hair or headwear."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.special import expit, logit

from symgui.appearance.view import View, filled
from symgui.arrays import Array, smoothstep
from symgui.hair.colour_odds import ColourOdds
from symgui.hair.grid import grid_of
from symgui.hair.parsing import Kind, find_people, parse
from symgui.hair.scalp import ear_middles
from symgui.landmarks.detector.crops import Cropper, RotatedBox
from symgui.mesh.raster import rasterise
from symgui.mesh.vectors import dot, unit
from symgui.model.morphable import MorphableModel, once_per_model
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene

SIDE, SIZE = 448.0, 256
"""The network's crop, in millimetres and in pixels."""
CELL = SIDE / SIZE
FINER = 3
"""The picture's pixels along one of the maps'."""
_BELOW_DOME = 45.0
"""Millimetres down to the crop's middle."""
NAPE = 95.0
"""Millimetres below the dome, where short hair has ended."""
_COLOUR_SAY, _WISPS = 0.5, 9.0
"""The power of a colour's likelihood; and the widest gap between hair and outline, in millimetres."""
_FAINT = 0.06
"""The chance of hair that is enough, where it continues a lock."""
_EAR = 20.0
"""Millimetres to each side of its middle."""
_SCRAP, _SCARF, _BUN = 900.0, 1200.0, 9000.0
"""Square millimetres: too little to be hair; enough by the jaw for a scarf or long hair; the largest bun."""
_LOCK = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
"""The narrowest hair that hangs."""
_DOWN, _ASIDE = (np.indices((SIZE, SIZE), np.float32) + 0.5 - SIZE / 2) * np.float32(CELL)
"""Millimetres from the crop's middle."""


@dataclass(frozen=True, eq=False)
class Matte:
    """Each map is (SIZE, SIZE) float32 over `box`, from 0 to 1."""

    parameters: Parameters
    box: RotatedBox
    scarf: bool
    """Whether the headwear comes down round the face."""
    picture: Array
    """uint8 RGB over `box`, `FINER` than the maps."""
    colours: Array
    """The same from 0 to 1, with a pixel for each of theirs."""
    in_photo: Array
    """0 past its edge, and behind a hand."""
    person: Array
    skin: Array
    hair: Array
    headwear: Array
    """The part of `hair` that is a hat or a scarf."""
    crown: Array
    """The hair, and the skin above the ears. The shell takes both, so a bald head gets its own shape."""
    pure: Array
    """0 where the colour is that of the wall or the clothes, which show between curls."""
    head: Array
    """Where the fitted head lies."""
    others: Array
    """Clothes, arms and other people, which may hide hair."""

    @property
    def hatted(self) -> bool:
        high = _DOWN < -_BELOW_DOME
        return bool(self.headwear[high].sum() > self.hair[high].sum() / 3)

    @property
    def bald(self) -> bool:
        """Whether the top of the head is in the photo, and is skin."""
        top = (distance_from((self.person < 0.5) & (self.in_photo > 0.5)) < 12) & (self.crown > 0.5)
        top &= (np.abs(_ASIDE) < 35) & (_DOWN < -_BELOW_DOME - 45)
        return bool((top & (self.hair < 0.5)).sum() > top.sum() / 2 + 10)

    @property
    def length(self) -> float:
        """Millimetres below the dome to which the hair hangs, or 0 if it ends by the ears."""
        drops = _DOWN[(self.hair * self.pure > 0.5) & (self.headwear < 0.5)] + _BELOW_DOME
        drops = drops[drops > NAPE]
        return float(np.quantile(drops, 0.95)) if len(drops) * CELL**2 > _SCARF else 0.0

    def cells(self, points: Array) -> Array:
        """(..., 2) float32: OpenCV's columns and rows for points (..., 3) in the mesh's frame."""
        places = self.box.from_photo(self.parameters.camera.project(points.reshape(-1, 3))) * SIZE - 0.5
        return np.ascontiguousarray(places, np.float32).reshape(*points.shape[:-1], 2)

    def towards(self, point: Array) -> Array:
        """The unit vector from `point` to the camera, in the mesh's frame."""
        camera = self.parameters.camera
        return unit(camera.eye @ camera.rotation - point).astype(np.float32)


def at(values: Array, cells: Array) -> Array:
    """A map at `cells` (h, w, 2), and 0 outside it."""
    return cv2.remap(values, cells, None, cv2.INTER_LINEAR)


def distance_from(mask: Array) -> Array:
    """Millimetres."""
    return np.minimum(cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, 3), SIZE) * np.float32(CELL)


def find_hair(scene: Scene, view: View) -> Matte:
    model, box = scene.model, _box(scene)
    picture = cv2.convertScaleAbs(Cropper(view.photo.pixels).plain(box, FINER * SIZE), alpha=255)
    colours = cv2.resize(picture, (SIZE, SIZE), interpolation=cv2.INTER_AREA) / np.float32(255)
    places = box.to_photo(np.dstack([_ASIDE, _DOWN]) / SIDE + 0.5)
    x, y = np.moveaxis(places, 2, 0)
    in_photo = (x > 0) & (y > 0) & (x < view.photo.size[0]) & (y < view.photo.size[1])
    in_photo &= ~filled(view.hands, box, SIZE)

    cells = box.from_photo(scene.pixels) * SIZE
    raster = rasterise(cells, scene.depth, model.triangles, (SIZE, SIZE), backs=False)
    head, corners = raster.mask, raster.surface.corners[:, 0]
    face, features = (raster.spread(each[corners]) for each in (model.face_mask, _features(model)))
    level = (model.anchor_points(("right_jaw_1", "left_jaw_1")).of(cells)[:, 1].mean() - SIZE / 2) * CELL
    below_ears, away = _DOWN - level, distance_from(head)

    people, odds = find_people(colours, face & in_photo), ColourOdds(colours)
    visible = np.ones((SIZE, SIZE), np.float32)
    asked = face | (head & (below_ears < 30))
    visible[asked] = view.visibility.at(places[asked])
    chances = parse(colours, in_photo, people, head, face, CELL)
    # The visibility map is finer, and holds the user's brush strokes.
    chances[Kind.SKIN, asked] *= 0.1 + 2 * visible[asked]
    chances /= chances.sum(axis=0)
    # An ear in shadow passes for hair, but its colour is more like the face's than the crown's.
    ears = box.from_photo(scene.parameters.camera.project(ear_middles(model))) * SIDE - SIDE / 2
    at_ears = np.any([(_ASIDE - x) ** 2 + ((_DOWN - y) / 1.8) ** 2 < _EAR**2 for x, y in ears], axis=0)
    on_top = in_photo & (chances[Kind.HAIR :].sum(axis=0) > 0.8) & (below_ears < -35)
    fleshy = odds.between(face & in_photo & (chances[Kind.SKIN] > 0.5), on_top, in_photo, 1.5)
    chances[Kind.SKIN] += at_ears * smoothstep(fleshy, 0.5, 2) * 2 * chances[Kind.HAIR]
    chances = odds.sharpened(chances, in_photo, _COLOUR_SAY)
    own = 1 - chances[Kind.OTHER]
    person = _outline(odds, in_photo, np.maximum(np.maximum(people, own), features))
    within, skin = (person > 0.5) & in_photo, chances[Kind.SKIN]
    worn = cv2.GaussianBlur(chances[Kind.HAIR] + chances[Kind.HEADWEAR], (0, 0), 1)
    hair = _tidied(within & ~features & (worn > 0.4), head, below_ears < -15)
    hair |= _hanging_from(hair & (below_ears > 10), within & ~head & (skin < 0.3) & (worn > _FAINT))
    hairlike = odds.between(on_top, in_photo & ~within, in_photo, 2) > 0.5
    hair |= hairlike & _perched_on(hair, within & ~hair & ~head, below_ears < -15)
    # Wisps at the outline are too fine for the network.
    hair |= within & (skin < 0.15) & (distance_from(_locks(hair)) + distance_from(~within) < _WISPS)
    crown = hair | (within & (below_ears < -20) & (away < 20) & (distance_from(own > 0.5) < 4))
    headwear = hair & (cv2.GaussianBlur(chances[Kind.HEADWEAR], (0, 0), 2) > worn / 2)
    around = in_photo & ~hair & (skin < 0.5) & (distance_from(hair) < 25)
    pure = smoothstep(
        odds.between((distance_from(~hair) > 4) & (away < 25), around, in_photo, 0.8), -1.8, -0.3
    )
    sure = hair & ~headwear & (below_ears < -15) & (away < 20)
    pure *= smoothstep(worn, 0.55, 0.8) * np.maximum(
        _thickness_of(colours, sure, in_photo & (person < 0.1)), smoothstep(below_ears, -25, -50)
    )
    # The neck and the ears show between locks.
    pure *= 1 - smoothstep(fleshy, 0.8, 2) * smoothstep(below_ears, -40, -20)
    pure = np.maximum(pure, headwear * smoothstep(worn, 0.7, 0.9))
    # Where frames cross the hair, they have been painted out in the colour of skin.
    unframed = 1 - cv2.blur(filled(view.frames, box, SIZE).astype(np.float32), (3, 3))
    pure *= unframed
    skin *= np.maximum(unframed, distance_from(hair) > 6)
    skin[face] *= smoothstep(visible[face], 0.1, 0.5)
    maps = (
        in_photo,
        person,
        skin * (away < 20),
        hair,
        headwear,
        crown,
        pure,
        head,
        within & (own < 0.3) & ~hair,
    )
    scarf = bool((headwear & (below_ears > 25) & (away < 20)).sum() * CELL**2 > _SCARF)
    return Matte(scene.parameters, box, scarf, picture, colours, *(each.astype(np.float32) for each in maps))


def _box(scene: Scene) -> RotatedBox:
    camera, middle = scene.parameters.camera, grid_of(scene.model).middle - (0, _BELOW_DOME, 0)
    centre, above = camera.project(middle + np.outer((0, 50), (0, 1, 0)))
    (x, y), depth = above - centre, camera.depth(camera.rotate(middle[None]))[0]
    return RotatedBox(centre, SIDE * camera.focal / depth, float(np.arctan2(x, -y)))


@once_per_model
def _features(model: MorphableModel) -> Array:
    """(V,) bool: the eyes, nose, mouth and cheeks. What covers those is glasses, a hand or a mask."""
    x, y, z = (model.shape.mean - grid_of(model).middle).T
    return (np.abs(x) < 56) & (y < -3) & (y > -135) & (z > 60)


def _outline(odds: ColourOdds, in_photo: Array, found: Array) -> Array:
    """The networks' blurred outline, brought to where the colours on its two sides part."""
    depth = distance_from(found < 0.5) - distance_from(found >= 0.5)
    upper = in_photo & (_DOWN < 90)
    evidence = odds.between(
        upper & (depth > 4) & (depth < 25), upper & (depth < -5) & (depth > -40), in_photo, 0.8
    )
    return expit(np.clip(logit(found.clip(0, 1)), -2, 2) + depth / 2 + 2 * evidence)


def _locks(hair: Array) -> Array:
    return cv2.morphologyEx(hair.view(np.uint8), cv2.MORPH_OPEN, _LOCK).view(bool)


def _hanging_from(hair: Array, maybe: Array) -> Array:
    """What `maybe` hair, straight below a lock of it. On the shoulders, the network doubts long hair."""
    rows, locks = np.arange(SIZE)[:, None], _locks(hair)
    last_lock, last_gap = (np.maximum.accumulate(each * rows) for each in (locks, ~(maybe | hair)))
    return _locks(last_lock > last_gap)


def _perched_on(hair: Array, rest: Array, high: Array) -> Array:
    """The `rest` of a person that has no body under it, such as a bun. An arm or a neighbour has one."""
    pieces = _locks(rest)
    pieces = pieces & ~joined_to(pieces & ~high, pieces)
    return joined_to(hair, _smaller(pieces, _BUN) & ~_smaller(pieces, _SCRAP))


def _smaller(mask: Array, area: float) -> Array:
    """Its pieces of under so many square millimetres."""
    _, labels, sizes, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    return mask & (sizes[:, cv2.CC_STAT_AREA] * CELL**2 < area)[labels.astype(np.intp)]


def _tidied(hair: Array, head: Array, high: Array) -> Array:
    """Low down, a thin line is the shadow of a jaw, and a scrap that hangs from nothing is a collar."""
    hair = joined_to(head, np.where(high, hair, _locks(hair)))
    return joined_to(hair & (high | ~_smaller(hair, _SCRAP)), hair)


def _thickness_of(colours: Array, hair: Array, wall: Array) -> Array:
    """From 0 to 1: how little of the `wall` shows through, where a colour mixes it with the `hair`."""
    sums = cv2.resize(
        np.dstack([colours, np.ones_like(wall)]) * wall[..., None], (16, 16), interpolation=cv2.INTER_AREA
    )
    sums = cv2.GaussianBlur(sums, (0, 0), 1)
    behind = cv2.resize(sums[..., :3] / (sums[..., 3:] + 1e-4), (SIZE, SIZE))
    step = colours[hair].sum(axis=0) / (hair.sum() + 1).astype(np.float32) - behind
    # Where the two are alike, no harm is done.
    return smoothstep(
        (dot(cv2.blur(colours, (3, 3)) - behind, step) + 0.05) / (dot(step, step) + 0.05), 0.5, 0.75
    )


def joined_to(head: Array, hair: Array) -> Array:
    """The pieces of one mask that touch another."""
    count, labels = cv2.connectedComponents((hair | head).view(np.uint8))
    return hair & (np.bincount(labels[head], minlength=count) > 0).take(labels.astype(np.intp))
