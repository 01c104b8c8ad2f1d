"""Labels each pixel of the crops as the person's own or not. No person marks anything.

The fit and the skin's colour give rough labels for cells. A linear probe of the features learns from those,
and cannot repeat their mistakes, since a fringe looks to it like any other hair. Joint bilateral upsampling
(Kopf et al. 2007) then brings its answers to the photo's own edges.
"""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from scipy.ndimage import gaussian_filter
from scipy.special import expit
from torch.nn import functional

from symgui.arrays import Array
from symgui.training.segmentation.crops import CROP, Crop
from symgui.training.segmentation.features import CELL, cells

UNKNOWN = -1.0

# fmt: off
_EXAMPLES = {
    "hand": {17246: (35, 25), 38858: (33, 16), 9475: (29, 16), 4765: (31, 12), 5958: (33, 16),
             28890: (29, 13), 8946: (29, 27), 362: (28, 18), 35457: (26, 22)},
    "hat": {30701: (12, 12), 6653: (13, 24), 16476: (15, 13), 26407: (15, 18), 26266: (12, 18),
            18229: (12, 21), 16550: (14, 14)},
    "fringe": {7131: (14, 16), 17147: (13, 21), 9928: (13, 19), 9647: (13, 21), 6206: (12, 24),
               30974: (15, 15), 24648: (12, 17), 804: (12, 22), 36109: (12, 14)},
    "dark lens": {28876: (18, 16), 28544: (18, 16), 10047: (18, 24), 22920: (18, 23), 33405: (18, 24)},
    "frame": {26416: (18, 26), 32778: (16, 18), 31112: (18, 13), 21462: (16, 23), 19479: (20, 26),
              63: (17, 13), 33262: (18, 20), 12904: (20, 18), 3604: (16, 17), 22794: (17, 25)},
}
"""Model-labelled: FairFace's number for a photo, and the row and column of a cell that shows the thing."""
# fmt: on
_ALIKE = {"hand": 0.66, "hat": 0.7, "fringe": 0.76, "dark lens": 0.8, "frame": 0.72}
"""The cosine with the examples' mean from which a cell shows the same."""
_SKIN_LIKE, _UNLIKE_SKIN = 12.0, 18.0
"""Distances in CIELAB, with lightness counting half."""
_FINE_SPACE, _FINE_COLOUR = 6.0, 6.0
_COLOUR_ODDS = 2.0


def _lab(crop: Crop) -> Array:
    """At one exposure, so that a distance means the same on a dim photo."""
    pixels = crop.pixels.astype(np.float32)
    pixels *= 0.6 / (np.median(pixels[_features_hull(crop)].max(axis=1)) + 5)
    return cv2.cvtColor(pixels.clip(0, 1), cv2.COLOR_RGB2Lab) * np.array([0.5, 1, 1], np.float32)


def _features_hull(crop: Crop) -> Array:
    """From the brows' lower edge to the chin, without the sides of the face."""
    points = np.vstack(
        [crop.points[6:11, :2], crop.points[17:27, :2] + np.array([0, 4]), crop.points[27:, :2]]
    )
    hull = cv2.convexHull(points.astype(np.int32))
    return cv2.fillConvexPoly(np.zeros((CROP, CROP), np.uint8), hull, (1,)) > 0


def unit_features(features: Array) -> Array:
    features = features.astype(np.float32)
    return features / (np.linalg.norm(features, axis=-1, keepdims=True) + 1e-6)


def _rough_labels(crop: Crop, shows: dict[str, Array]) -> Array:
    lab, hull = _lab(crop), _features_hull(crop)
    skin = np.median(lab[hull], axis=0)
    apart = cells(np.linalg.norm(lab - skin, axis=2))
    grain = cells(np.abs(lab[..., 0] - cv2.GaussianBlur(lab[..., 0], (0, 0), 2)))
    smooth, darker = grain < np.median(grain[cells(hull) > 0.9]), cells(lab)[..., 0] < skin[0]
    head, face = cells(crop.head), cells(crop.face) > 0.95
    rows = (np.arange(len(head))[:, None] + 0.5) * CELL
    # Below the nose, what is unlike skin may be a beard.
    upper = rows < crop.points[30, 1]
    brows = cv2.polylines(
        np.zeros(hull.shape, np.uint8), [crop.points[17:27, :2].astype(np.int32)], False, (1,), 12
    )
    inner = (cells(hull | (brows > 0)) > 0.5) & face
    labels = np.full(head.shape, UNKNOWN, np.float32)
    far_from_face = cv2.dilate(face.view(np.uint8), np.ones((7, 7))) == 0
    labels[(apart > _UNLIKE_SKIN) & (upper & darker & ~face | far_from_face & ~(upper & smooth))] = 0
    labels[(head > 0.95) & (apart < _SKIN_LIKE) & (smooth | ~upper) & ~(far_from_face & upper)] = 1
    labels[cv2.dilate(head, np.ones((3, 3))) < 0.05] = 0
    labels[inner | face & ~upper] = 1
    labels[shows["frame"]] = UNKNOWN
    labels[shows["hand"] | shows["hat"] | shows["fringe"] | shows["dark lens"]] = 0
    return np.where(cells(crop.inside) > 0.9, labels, UNKNOWN)


def _probe(features: Array, labels: Array) -> Array:
    """Logistic regression that allows for a twentieth of the labels being wrong."""
    x, y = torch.tensor(unit_features(features)), torch.tensor(labels)
    slopes = torch.zeros(x.shape[1] + 1, requires_grad=True)
    optimiser = torch.optim.LBFGS([slopes], max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        odds = 0.05 + 0.9 * torch.sigmoid(x @ slopes[1:] + slopes[0])
        value = functional.binary_cross_entropy(odds, y) + 2e-6 * slopes.square().sum()
        value.backward()
        return value

    optimiser.step(loss)
    return slopes.detach().numpy()


def _upsampled(crop: Crop, log_odds: Array, known: Array) -> Array:
    lab, reach = cv2.GaussianBlur(_lab(crop), (0, 0), 0.7), 2
    count = len(log_odds)
    colours, log_odds, known = (
        np.pad(each, [(reach, reach)] * 2 + [(0, 0)] * (each.ndim - 2))
        for each in (cells(lab), log_odds, known)
    )
    pixels, within = lab.reshape(count, CELL, count, CELL, 3), np.arange(CELL, dtype=np.float32) - CELL // 2
    sums = np.zeros((2, count, CELL, count, CELL), np.float32)
    for down, across in np.ndindex(2 * reach + 1, 2 * reach + 1):
        near = np.s_[down : down + count, None, across : across + count, None]
        space = ((down - reach) * CELL - within)[:, None, None] ** 2 + ((across - reach) * CELL - within) ** 2
        unlike = np.einsum("...c,...c->...", *2 * [pixels - colours[near]]) / _FINE_COLOUR**2
        weights = known[near] * np.exp(-space / (2 * _FINE_SPACE**2)) / (1 + unlike) ** 2
        sums += weights * log_odds[near], weights
    return (sums[0] / (sums[1] + 1e-9)).reshape(CROP, CROP)


def _colour_evidence(crop: Crop, log_odds: Array) -> Array:
    """The log likelihood ratio of each pixel's colour, by this photo's own sure pixels, as in GrabCut."""
    bins = tuple(np.moveaxis((_lab(crop) / 2 + (0, 20, 20)).clip(0, 49).astype(int), 2, 0))
    likelihoods = []
    for sure in (log_odds > 2, log_odds < -2):
        counts = np.zeros((50, 50, 50), np.float32)
        np.add.at(counts, bins, sure & crop.inside & crop.head)
        likelihoods.append(gaussian_filter(counts, 1)[bins] / (counts.sum() + 1) + 1e-5)
    return np.log(likelihoods[0] / likelihoods[1]).clip(-_COLOUR_ODDS, _COLOUR_ODDS)


def example_features(crops: Sequence[Crop], features: Sequence[Array] | Array) -> dict[str, Array]:
    """The unit mean of the listed cells' features, for each thing that they show."""
    numbers = {crop.name: number for number, crop in enumerate(crops)}
    return {
        name: unit_features(
            np.mean([features[numbers[f"fairface/{photo}"]][cell] for photo, cell in kind.items()], 0, float)
        )
        for name, kind in _EXAMPLES.items()
    }


def label_crops(crops: Sequence[Crop], features: Array) -> list[Array]:
    """For each crop (CROP, CROP) float16: the chance that a pixel is the person's own, or `UNKNOWN`."""
    kinds = np.array(list(example_features(crops, features).values()))
    likeness = np.array([unit_features(each) @ kinds.T for each in features]) - list(_ALIKE.values())
    shown = [dict(zip(_EXAMPLES, np.moveaxis(each > 0, 2, 0), strict=True)) for each in likeness]
    rough = np.array(list(map(_rough_labels, crops, shown)))
    # Cover on the face and skin beyond it are rare, so all of them are learnt from, and a part of the rest.
    surprising = rough == np.array([cells(crop.face) < 0.95 for crop in crops])
    surprising &= np.array([cells(crop.face) > 0.5 for crop in crops]) | (rough == 1)
    chosen = surprising | (rough != UNKNOWN) & (np.random.default_rng(0).random(rough.shape) < 0.2)
    slopes = _probe(features[chosen], rough[chosen])
    labels = []
    for crop, own, shows in zip(crops, features, shown, strict=True):
        log_odds = (unit_features(own) @ slopes[1:] + slopes[0]).clip(-5, 5)
        log_odds = _upsampled(crop, log_odds, cells(crop.inside) > 0.6)
        chance = expit(2 * (log_odds + _colour_evidence(crop, log_odds)))
        # Frames are finer than a cell, so they are learnt from drawn ones alone.
        if shows["frame"].sum() > 1:
            top, bottom = crop.points[17:27, 1].min() - 4, crop.points[30, 1]
            band = np.s_[max(int(top), 0) : int(bottom)]
            chance[band] = np.where(chance[band] < 0.02, chance[band], UNKNOWN)
        labels.append(np.where(crop.inside, chance, UNKNOWN).astype(np.float16))
    return labels
