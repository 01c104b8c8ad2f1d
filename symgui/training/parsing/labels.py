"""Labels each pixel of the crops with its `Kind`. No person marks anything.

The fit and the two networks that we already have label the cells of which they are sure: what covers a scalp
is hair unless the photo has a hat, and what lies well below a chin is not. A linear probe of DINOv2's
features learns from those, and so finds the same things everywhere else.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
import torch
from scipy.special import softmax
from torch.nn import functional

from symgui.arrays import Array
from symgui.hair.colour_odds import ColourOdds
from symgui.hair.matte import SIDE
from symgui.hair.parsing import PITCH, Kind, find_people
from symgui.landmarks.detector.crops import RotatedBox
from symgui.photo.photo import Photo
from symgui.training.segmentation.crops import CROP, Crop
from symgui.training.segmentation.features import CELL, cells
from symgui.training.segmentation.labels import example_features, unit_features
from symgui.visibility import segmentation

_UNKNOWN = -1
_SCARVES = [f"fairface/{photo}" for photo in (219, 32109, 8834, 4866, 6719, 36928, 1059, 32335, 3952, 31928)]
"""Model-labelled: photos in which all that lies round the face is a headscarf."""
_HAT_CELLS, _HATLESS, _HATTED = 12, 0.44, 0.56
"""How many cells a hat fills; and their cosines with the examples' that mean none, and surely one."""
_HAND, _SAME_HAIR, _UNLIKE = 0.6, 0.5, 0.22
"""Cosines: with the examples of hands, with the hair on the same scalp, and with hair and hats in general."""
_COMPLEXION, _FLESHY = np.array([[0.2, 1], [0.2, 0], [0, -1]]), 0.35
"""From log colours to lightness and warmth, and how near to the face's those are on other skin."""
_LEAST_HAIR = 1500.0
"""Square millimetres."""
_CELLS = 40_000
"""Of each kind, for the probe."""


class Parsed(NamedTuple):
    """A crop at the network's `PITCH`. All maps are float32, from 0 to 1."""

    colours: Array
    kinds: Array
    """(n, n, kinds)."""
    frame: Array
    """(n, n, 4): the photo's extent, the people, and the fitted head and face."""
    points: Array
    """(68, 2) iBUG's."""
    yaw: float


def _people(crop: Crop, side: float) -> Array:
    """MediaPipe is asked as the matte asks it, in a wider square."""
    margin = round((SIDE / side - 1) * CROP / 2)
    wider = cv2.copyMakeBorder(crop.pixels, *4 * (margin,), cv2.BORDER_REPLICATE) / np.float32(255)
    return find_people(wider, np.pad(crop.face, margin))[margin:-margin, margin:-margin]


def _skin(crop: Crop, side: float) -> Array:
    size = round(segmentation.SIDE / side * CROP / 2) * 2
    odds = segmentation.segment(Photo(crop.pixels), RotatedBox(np.full(2, CROP / 2), size))
    return np.pad(cv2.resize(odds, (size, size)), (CROP - size) // 2)


def _rough_labels(
    crop: Crop, side: float, people: Array, features: Array, examples: dict[str, Array]
) -> Array:
    likeness = {name: features @ example for name, example in examples.items()}
    skin, people, head, face = map(cells, (_skin(crop, side), people, crop.head, crop.face))
    down, across = (np.indices(head.shape) + 0.5) * CELL
    brows, chin, scale = crop.points[17:27, 1].min(), crop.points[8], side / CROP
    below_chin, cover = (down - chin[1]) * scale, (skin < -2) & (people > 0.8)
    hat = np.sort(likeness["hat"], axis=None)[-_HAT_CELLS]
    labels = np.full(head.shape, _UNKNOWN)
    labels[(skin > 2) & (head > 0.9)] = Kind.SKIN
    labels[(below_chin > 10) & (np.abs(across - chin[0]) * scale < 35) & cover] = Kind.OTHER
    labels[(below_chin > 95) | (likeness["hand"] > _HAND) | (likeness["dark lens"] > 0.8)] = Kind.OTHER
    labels[(cv2.dilate(people, np.ones((3, 3))) < 0.2) & (head == 0) & (side > CROP)] = Kind.OTHER
    labels[(people < 0.6) & (cv2.dilate(skin, np.ones((3, 3))) > 2) & (down > brows) & (side > CROP)] = (
        Kind.OTHER
    )
    on_scalp = cover & (down < brows) & (head > 0.5) & (likeness["frame"] < 0.6)
    if crop.name in _SCARVES:
        labels[(skin < -2) & (cv2.dilate(face, np.ones((7, 7))) > 0.5) & (face < 0.9)] = Kind.HEADWEAR
    elif hat > _HATTED and side == CROP:
        labels[on_scalp & (likeness["hat"] > _HATLESS)] = Kind.HEADWEAR
    elif hat < _HATLESS or side > CROP:
        # Without examples of hair that hangs, the probe would learn that hair is high up.
        alike = features @ unit_features(features[on_scalp].sum(axis=0)) > _SAME_HAIR
        labels[on_scalp | (alike & (skin < 1) & (people > 0.7) & (face < 0.3) & (down > brows))] = Kind.HAIR
        # Ears and the rim of a bald head pass for cover. Their hue tells them from all but fair hair.
        colours = np.log(cells(crop.pixels) + 10)
        from_skin = np.abs((colours - np.median(colours[face > 0.5], axis=0)) @ _COMPLEXION).sum(axis=2)
        bald = on_scalp.sum() * (CELL * scale) ** 2 < _LEAST_HAIR
        if bald or np.median(from_skin[on_scalp]) > 2 * _FLESHY:
            near = cv2.dilate(head, np.ones((3, 3))) > 0.5
            labels[near & (people > 0.6) & (from_skin < _FLESHY) & (below_chin < -40)] = Kind.SKIN
    return np.where(cells(crop.inside) > 0.9, labels, _UNKNOWN)


def _probe(features: Array, labels: Array) -> Array:
    """(width + 1, kinds): softmax regression that allows for some of the labels being wrong."""
    x, y = torch.tensor(unit_features(features)), torch.tensor(labels)
    slopes = torch.zeros(x.shape[1] + 1, len(Kind), requires_grad=True)
    optimiser = torch.optim.LBFGS([slopes], max_iter=50, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        chances = 0.02 + 0.92 * torch.softmax(x @ slopes[1:] + slopes[0], 1)
        value = functional.nll_loss(chances.log(), y) + 1e-5 * slopes.square().sum()
        value.backward()
        return value

    optimiser.step(loss)
    return slopes.detach().numpy()


def _parsed(crop: Crop, side: float, people: Array, odds: Array) -> Parsed:
    size = 2 * (round(side / PITCH),)
    colours, frame = (
        cv2.resize(each.astype(np.float32), size, interpolation=cv2.INTER_AREA)
        for each in (crop.pixels / 255, np.dstack([crop.inside, people, crop.head, crop.face]))
    )
    # A cell that is mostly past the photo takes its neighbours' answer.
    known = np.dstack(len(Kind) * [cells(crop.inside) > 0.6]).astype(np.float32)
    odds = np.where(known, odds, cv2.blur(odds * known, (3, 3)) / (cv2.blur(known, (3, 3)) + 1e-6))
    odds[..., Kind.OTHER] += 9 * (odds == 0).all(axis=2)
    chances = softmax(cv2.resize(odds, size), axis=2).transpose(2, 0, 1)
    palette, inside = ColourOdds(colours), frame[..., 0] > 0.9
    kinds = palette.sharpened(chances**1.5, inside, 0.8)
    if side > CROP:
        # Before a plain wall the outline can be had exactly. A rim of wall would betray a pasted person.
        soft = cv2.GaussianBlur(frame[..., 1], (0, 0), 1.5).clip(0.01, 0.99)
        person = cv2.erode(palette.sharpened(np.array([soft, 1 - soft]), inside, 1.5)[0], np.ones((2, 2)))
        kinds *= person
        # What is left of that rim would pass for hair.
        thick = cv2.dilate(cv2.erode(kinds[Kind.HAIR], np.ones((2, 2))), np.ones((2, 2)), anchor=(0, 0))
        kinds[[Kind.OTHER, Kind.SKIN]] += (kinds[Kind.HAIR] - thick) / 2
        kinds[Kind.HAIR] = thick
        kinds[Kind.OTHER] += 1 - person
        frame[..., 1] = person
    points = crop.points[:, :2] * size[0] / CROP
    return Parsed(colours, cv2.merge(list(kinds)), frame, points, crop.yaw)


def label_crops(crops: Sequence[Crop], sides: Sequence[float], features: Sequence[Array]) -> list[Parsed]:
    """`sides` are the crops', in millimetres."""
    examples, people = example_features(crops, features), list(map(_people, crops, sides))
    rough = np.array(
        [
            _rough_labels(crop, side, found, own, examples)
            for crop, side, found, own in zip(crops, sides, people, map(unit_features, features), strict=True)
        ]
    )
    rng = np.random.default_rng(0)

    def some(mask: Array, count: int) -> Array:
        places = rng.permutation(np.argwhere(mask))[:count]
        return np.array([features[number][row, column] for number, row, column in places])

    chosen = [some(rough == kind, _CELLS) for kind in Kind]
    # FairFace's backgrounds are of every sort: whatever lies off the head and is unlike what is on it.
    off_head = np.array([(cells(crop.head) == 0) & (cells(crop.inside) > 0.9) for crop in crops])
    loose = some(off_head & (rough == _UNKNOWN) & (np.array(sides) == CROP)[:, None, None], _CELLS)
    usual = unit_features(np.array([each.mean(axis=0, dtype=float) for each in chosen[Kind.HAIR :]]))
    chosen[Kind.OTHER] = np.vstack(
        [chosen[Kind.OTHER], loose[(unit_features(loose) @ usual.T).max(axis=1) < _UNLIKE]]
    )
    slopes = _probe(np.vstack(chosen), np.repeat(list(Kind), list(map(len, chosen))))
    return [
        _parsed(crop, side, found, unit_features(own) @ slopes[1:] + slopes[0])
        for crop, side, found, own in zip(crops, sides, people, features, strict=True)
    ]
