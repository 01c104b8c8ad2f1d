"""Bad inputs, made from a good photo and its landmarks.

Each spoiler takes a `Sitter` and a strength, from 0 (the least that a careful person would call bad) to 1,
and returns the same with wrong points or wrong pixels.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from symgui.landmarks.anchors import anchors_at
from symgui.landmarks.schemes import ALL_NAMES, IBUG68, mirror_name
from symgui.photo.photo import Photo

EYES_TO_MOUTH = 70.0
PARTNERS = [ALL_NAMES.index(mirror_name(name)) for name in ALL_NAMES]


@dataclass(frozen=True)
class Sitter:
    pixels: np.ndarray
    points: np.ndarray
    """`ALL_NAMES`, as x + iy."""
    hidden: frozenset
    rng: np.random.Generator
    other: np.ndarray | None = None
    """The points of another photo, as fractions of its size."""

    @classmethod
    def of(cls, photo, face, seed=0, other=None):
        points = np.array([face.landmarks[name] for name in ALL_NAMES]) @ (1, 1j)
        return cls(photo.pixels, points, face.hidden, np.random.default_rng(seed), other)

    @property
    def photo(self):
        return Photo(np.ascontiguousarray(self.pixels))

    def anchors(self, names=IBUG68):
        places = dict(zip(ALL_NAMES, _xy(self.points), strict=True))
        return anchors_at({name: places[name] for name in names}, "placed", self.hidden)

    @property
    def down(self):
        """A millimetre towards the chin."""
        return (self.points[48:68].mean() - self.points[36:48].mean()) / EYES_TO_MOUTH

    @property
    def middle(self):
        return self.points[27:68].mean()

    @property
    def size(self):
        return complex(*self.pixels.shape[1::-1])

    def any_way(self):
        return np.exp(2j * np.pi * self.rng.random())

    def either(self):
        return self.rng.choice((-1, 1))

    def moved(self, points):
        return replace(self, points=points)

    def showing(self, pixels):
        return replace(self, pixels=np.clip(np.round(pixels), 0, 255).astype(np.uint8))


def _xy(points):
    return np.column_stack([points.real, points.imag])


def _between(least, most, strength):
    return least * (most / least) ** strength


def scaled(sitter, strength):
    """Made for a copy of another size, or drawn too large or small about the face."""
    if sitter.either() > 0:
        return sitter.moved(sitter.points * _between(1.06, 2, strength) ** sitter.rng.choice((-1, -1, 0.6)))
    factor = _between(1.25, 1.8, strength) ** sitter.either()
    return sitter.moved(sitter.middle + factor * (sitter.points - sitter.middle))


def shifted(sitter, strength):
    return sitter.moved(sitter.points + _between(8, 60, strength) * sitter.down * sitter.any_way())


def turned(sitter, strength):
    turn = np.exp(1j * np.radians(_between(15, 100, strength)) * sitter.either())
    return sitter.moved(sitter.middle + turn * (sitter.points - sitter.middle))


def upside_down(sitter, strength):
    """With y counted from the bottom, or turned by half a turn about the photo's middle or the face's."""
    ways = sitter.points.conj() + 1j * sitter.size.imag, sitter.size - sitter.points
    return sitter.moved([*ways, 2 * sitter.middle - sitter.points][sitter.rng.integers(3)])


def mirrored(sitter, strength):
    """With x counted from the right, or in place with left and right swapped."""
    flipped = sitter.size.real - sitter.points.conj()
    return sitter.moved(flipped if sitter.either() > 0 else sitter.points[PARTNERS])


def on_the_wall(sitter, strength):
    corner = sitter.size.real * (0.5 + 0.37 * sitter.either()) + 0.15j * sitter.size.imag
    return sitter.moved(corner + (sitter.points - sitter.middle) * _between(1, 0.4, strength))


def of_another_photo(sitter, strength):
    """Two studio photos can be framed alike, and then the points are not far off. Those are moved apart."""
    points = sitter.other.real * sitter.size.real + 1j * sitter.other.imag * sitter.size.imag
    while np.abs(points - sitter.points)[27:68].mean() < 8 * abs(sitter.down):
        points = points + sitter.down * (0.6 + 0.8j)
    return sitter.moved(points)


def stray(sitter, strength):
    """One point of the jaw slides along the outline's tangent, or one of the features goes anywhere."""
    on_jaw = sitter.rng.random() < 0.7
    seen = [i for i in (range(1, 16) if on_jaw else range(27, 68)) if ALL_NAMES[i] not in sitter.hidden]
    points, index = sitter.points.copy(), sitter.rng.choice(seen)
    along = np.exp(1j * np.angle(points[index + 1] - points[index - 1])) * sitter.either()
    way = 2 * along if on_jaw else sitter.any_way()
    points[index] += _between(20, 100, strength) * abs(sitter.down) * way
    return sitter.moved(points)


def _laid_over(sitter, pixels, mask):
    soft = cv2.GaussianBlur(mask.astype(np.float32), (0, 0), 0.7 * abs(sitter.down))[..., None]
    return sitter.showing(soft * pixels + (1 - soft) * sitter.pixels)


def _folds(sitter, depth):
    coarse = sitter.rng.normal(1, depth, (40, 15)).astype(np.float32)
    return cv2.resize(coarse, sitter.pixels.shape[1::-1], interpolation=cv2.INTER_CUBIC)[..., None]


def masked(sitter, strength):
    """From the jaw up to the nose's tip, and at full strength to its bridge."""
    points, mask = sitter.points, np.zeros(sitter.pixels.shape[:2], np.uint8)
    outline = np.append(points[2:15] + 3 * sitter.down, points[30] + strength * (points[28] - points[30]))
    cv2.fillConvexPoly(mask, cv2.convexHull(_xy(outline).astype(np.int32)), 1)
    colours = (150, 195, 225), (235, 235, 235), (25, 25, 28), (40, 150, 70), (200, 40, 50), (120, 120, 125)
    colour = np.array(colours[sitter.rng.integers(len(colours))])
    return _laid_over(sitter, colour * _folds(sitter, 0.06), mask)


def behind_a_hand(sitter, strength):
    """A palm and four fingers in the cheek's own colour, over the mouth and more and more of the nose."""
    up = -sitter.down * np.exp(1j * sitter.rng.uniform(-0.6, 0.6))
    palm, width = sitter.points[66] - up * (45 - 25 * strength), abs(up)
    relief = np.zeros(sitter.pixels.shape[:2], np.float32)
    limbs = [(palm - 60 * up, palm, 44)]
    limbs += [
        (palm + 1j * x * up, palm + (1.2j * x + 88 - abs(x) / 2) * up, 10.5) for x in (-32, -11, 11, 32)
    ]
    for start, end, radius in limbs:
        limb = np.zeros(relief.shape, np.uint8)
        cv2.line(limb, *_xy(np.array([start, end])).astype(int).tolist(), 1, round(2 * radius * width))
        relief = np.maximum(relief, np.minimum(cv2.distanceTransform(limb, cv2.DIST_L2, 3) / (7 * width), 1))
    x, y = np.clip(_xy(sitter.points[27:36]), 0, np.array(relief.shape[::-1]) - 1).astype(int).T
    skin = np.median(sitter.pixels[y, x], axis=0) * (0.55 + 0.45 * relief[..., None] ** 0.5)
    return _laid_over(sitter, skin * _folds(sitter, 0.04), relief > 0)


def _with_grain(sitter, pixels):
    return sitter.showing(pixels + sitter.rng.normal(0, sitter.rng.uniform(0, 2), (*pixels.shape[:2], 1)))


def blurred(sitter, strength):
    """Out of focus, shaken, or enlarged from a thumbnail: each as wide as a Gaussian of 2.5 to 9 mm."""
    sigma, pixels = _between(2.5, 9, strength) * abs(sitter.down), sitter.pixels.astype(np.float32)
    way = sitter.rng.integers(4)
    if way == 0:
        return _with_grain(sitter, cv2.GaussianBlur(pixels, (0, 0), sigma))
    if way == 1:
        small = cv2.resize(pixels, None, fx=0.4 / sigma, fy=0.4 / sigma, interpolation=cv2.INTER_AREA)
        return sitter.showing(cv2.resize(small, pixels.shape[1::-1], interpolation=cv2.INTER_LINEAR))
    reach = round(2 * sigma)
    kernel = np.zeros((2 * reach + 1,) * 2, np.float32)
    if way == 2:
        cv2.circle(kernel, (reach, reach), reach, 1, -1)
    else:
        cv2.line(kernel, *(reach * (1 + _xy(sitter.any_way() * np.array([-1, 1])))).astype(int).tolist(), 1)
    return _with_grain(sitter, cv2.filter2D(pixels, -1, kernel / kernel.sum()))


def _skin_levels(sitter):
    mask = np.zeros(sitter.pixels.shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, cv2.convexHull(_xy(sitter.points[:68]).astype(np.int32)), 1)
    return sitter.pixels[mask > 0, 1]


def burnt_out(sitter, strength):
    """Overexposed until 40 to 95% of the face is white in its green channel."""
    return sitter.showing(
        sitter.pixels * (255 / max(np.quantile(_skin_levels(sitter), 0.6 - 0.55 * strength), 1))
    )


def black(sitter, strength):
    """Underexposed to a few levels, or with 65 to 95% of the face crushed to black."""
    levels = _skin_levels(sitter)
    if sitter.either() > 0:
        return _with_grain(sitter, sitter.pixels * (_between(10, 3, strength) / np.quantile(levels, 0.9)))
    return sitter.showing(sitter.pixels - np.quantile(levels, 0.65 + 0.3 * strength))


def cut_off(sitter, strength):
    """The photo's border takes an eye, both eyes or the mouth, and at full strength half of the face."""
    places, (axis, side) = _xy(sitter.points), divmod(sitter.rng.integers(4), 2)
    along = places[:, axis] * (1 - 2 * side)
    first = [np.sort([along[36:42].mean(), along[42:48].mean()])[0], along[(27, 66)[side]]][axis]
    first += 8 * abs(sitter.down)
    cut = max(int(abs(first + strength * max(along[30] - first, 0))), 1)
    kept = [slice(None), slice(None)]
    kept[1 - axis] = slice(cut) if side else slice(cut, None)
    return replace(
        sitter, pixels=sitter.pixels[tuple(kept)], points=sitter.points - (1 - side) * cut * 1j**axis
    )


WRONG_POINTS = scaled, shifted, turned, upside_down, mirrored, on_the_wall, of_another_photo, stray
WRONG_PIXELS = masked, behind_a_hand, blurred, burnt_out, black, cut_off
