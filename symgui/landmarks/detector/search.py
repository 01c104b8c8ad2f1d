"""Where the faces are: proposals from tiles of falling size, verified, then non-maximum suppression."""

from dataclasses import dataclass, replace
from itertools import chain, product

import numpy as np

from symgui.arrays import Array
from symgui.landmarks.detector.crops import Cropper, RotatedBox
from symgui.landmarks.detector.networks import FINDER_SIZE, FINDER_STRIDE, find_boxes
from symgui.landmarks.detector.verify import Detection, verify
from symgui.runtime.threads import in_order

_QUARTER_TURNS = np.arange(4) * np.pi / 2
_TILE_STEP = 0.68
_TILED_LEVELS = 2
"""Smaller tiles would be hundreds, and cover the photo twice. The finder reads it whole, at their scale."""
_LARGEST_BLOCK, _OVERLAP = 560, 40
"""In the finder's pixels. The overlap holds any face that is too small for the level before."""
_SMALLEST_TILE = 80
"""Pixels. The finder needs a face to span a sixth of its tile, and one under 14 px has no features."""
_SURE_SHARE = 0.25
"""A face that spans this share of a tile is not overlooked in it."""
_USUAL_LEVELS = 3
_MOST_LEVELS = 5
_TURNED_LEVELS = 3
_PROPOSAL_LOGIT = -0.8
LEAST_CONFIDENCE = 0.5
_LEAST_TILE_CONFIDENCE = 0.75
"""Many small tiles are many chances to see a face that is not there, so they are held to more."""
_SURE, _SURE_IF_CUT_OFF = 0.95, 0.8
_OTHER_WAY_UP = 3.0
"""Log odds against a face that is upside down beside a surer one, since people stand the same way up."""
_MOST_FAILURES = 12
"""Failed proposals after which a level is given up, so that a busy pattern cannot take long."""


@dataclass(frozen=True, eq=False)
class _Proposal:
    logit: float
    window: RotatedBox
    """Level with the eyes."""
    side_on: RotatedBox
    """Upright from the mouth to the eyes, which holds even where one eye is behind the other."""


def search(cropper: Cropper, largest_only: bool, levels: int | None = None) -> list[Detection]:
    """Faces as `ranked`. With `largest_only`, stop once smaller tiles could add only smaller faces."""
    found: list[Detection] = []
    for level in range(levels or _MOST_LEVELS):
        side = cropper.size.max() / 2**level
        if level and side < _SMALLEST_TILE:
            break
        before = len(found)
        least = _LEAST_TILE_CONFIDENCE if level else LEAST_CONFIDENCE
        way_up = round(_surest(found).window.angle / (np.pi / 2)) * np.pi / 2 if found else 0.0
        _look(cropper, _propose(cropper, level, side, np.array([way_up]), found), found, least)
        if not _sure(found, cropper) and level < _TURNED_LEVELS:
            _look(cropper, _propose(cropper, level, side, way_up + _QUARTER_TURNS[1:], found), found, least)
        if largest_only and any(face.span >= _SURE_SHARE * side for face in _sure(found, cropper)):
            break
        if found and len(found) == before and level + 1 >= _USUAL_LEVELS:
            break
    return ranked(found, cropper)


def ranked(faces: list[Detection], cropper: Cropper) -> list[Detection]:
    """Rescored in the light of the surest. Then the sure ones, largest first, and then the doubtful ones."""
    rescored = []
    for face in faces:
        against = _OTHER_WAY_UP * min(1.0, 1 - np.cos(face.window.angle - _surest(faces).window.angle)) ** 2
        rescored.append(replace(face, evidence=face.evidence - against))
    kept = [face for face in rescored if face.confidence >= LEAST_CONFIDENCE]
    return sorted(kept, key=lambda face: (face not in _sure(kept, cropper), -face.span))


def _surest(faces: list[Detection]) -> Detection:
    return max(faces, key=lambda face: face.evidence)


def _propose(
    cropper: Cropper, level: int, side: float, angles: Array, found: list[Detection]
) -> list[_Proposal]:
    """What the finder sees at the scale of a tile of this `side`, turned by each of `angles`."""
    if level == 0:
        # The wider view finds a face that fills the photo or is cut by its border.
        tiles = [RotatedBox(cropper.size / 2, side * size) for size in (1.05, 1.75)]
    elif level < _TILED_LEVELS:
        tiles = [tile for tile in _tiles(cropper.size, side) if not _inside_any(tile, _sure(found, cropper))]
    else:
        blocks = [block for angle in angles for block in _blocks(cropper.size, side, angle)]
        return [*chain(*in_order(lambda block: _proposals(cropper.block(*block), block[0]), blocks))]
    tiles = _turned(tiles, angles)
    return [*chain(*in_order(lambda tile: _proposals(cropper.cut(tile, FINDER_SIZE), tile), tiles))]


def _blocks(size: Array, side: float, angle: float) -> list[tuple[RotatedBox, int, int]]:
    """The turned photo in few pieces, at the scale of a tile. Each is the arguments of `Cropper.block`."""
    zoom, axes = FINDER_SIZE / side, RotatedBox(size, 1, angle).axes
    lengths = np.maximum(np.round(np.abs(axes) @ size * zoom), FINDER_SIZE)
    counts = np.ceil((lengths - _OVERLAP) / (_LARGEST_BLOCK - _OVERLAP)).astype(int)
    shape = np.ceil(((lengths - _OVERLAP) / counts + _OVERLAP) / FINDER_STRIDE).astype(int) * FINDER_STRIDE
    corners = np.array([*product(*map(np.linspace, (0, 0), lengths - shape, counts))])
    centres = size / 2 + (corners + (shape.max() - lengths) / 2) @ axes / zoom
    width, height = shape.tolist()
    return [(RotatedBox(centre, shape.max() / zoom, angle), width, height) for centre in centres]


def _tiles(size: Array, side: float) -> list[RotatedBox]:
    def centres(length: float) -> Array:
        count = int(np.ceil((length - side) / (_TILE_STEP * side))) + 1
        return np.linspace(side / 2, length - side / 2, count) if count > 1 else np.array([length / 2])

    return [RotatedBox(np.array(centre), side) for centre in product(*map(centres, size))]


def _turned(windows: list[RotatedBox], angles: Array) -> list[RotatedBox]:
    return [replace(window, angle=float(angle)) for window in windows for angle in angles]


def _inside_any(tile: RotatedBox, faces: list[Detection]) -> bool:
    return any(face.area.holds(tile.to_photo(np.array([[0.2, 0.2], [0.8, 0.8]]))) for face in faces)


def _sure(faces: list[Detection], cropper: Cropper) -> list[Detection]:
    """Faces not worth a second look. One that fills the photo scores low because it is cut off."""
    whole = cropper.size.max()
    return [face for face in faces if face.confidence >= (_SURE_IF_CUT_OFF if face.span > whole else _SURE)]


def _look(
    cropper: Cropper, proposals: list[_Proposal], found: list[Detection], least_confidence: float
) -> None:
    """Add the new faces among `proposals` to `found`, by greedy non-maximum suppression."""
    proposals = sorted(proposals, key=lambda proposal: -proposal.logit)
    failures, verified = 0, dict[_Proposal, Detection | None]()
    for index, proposal in enumerate(proposals):
        window = proposal.window
        if any(_covers(face, window) and window.side < 2 * face.span for face in _sure(found, cropper)):
            continue
        if proposal not in verified:
            # While there is no face, the others will very likely have their turn, and can take it at once.
            batch = proposals[index : index + (_MOST_FAILURES - failures if failures and not found else 1)]
            faces = in_order(lambda each: verify(cropper, each.window, each.side_on), batch)
            verified.update(zip(batch, faces, strict=True))
        face = verified[proposal]
        if face is not None and face.confidence >= least_confidence:
            rivals = [other for other in found if _covers(face, other.window) or _covers(other, face.window)]
            if all(_suppression_score(face) > _suppression_score(rival) for rival in rivals):
                found[:] = [*(other for other in found if other not in rivals), face]
                continue
        failures += 1
        if failures == _MOST_FAILURES:
            return


def _covers(face: Detection, window: RotatedBox) -> bool:
    return bool(np.linalg.norm(window.centre - face.window.centre) < 0.42 * face.span)


def _suppression_score(face: Detection) -> float:
    """Size counts, because a nose and mouth alone can pass for a smaller face."""
    return face.evidence + 3 * float(np.log(face.span))


def _proposals(crop: Array, tile: RotatedBox) -> list[_Proposal]:
    """One for each cluster of the finder's boxes, blended as in BlazeFace's weighted suppression."""
    logits, centres, sides, keypoints = find_boxes(crop)
    left = np.flatnonzero((logits > _PROPOSAL_LOGIT) & (sides * max(crop.shape) > 0.02 * FINDER_SIZE))
    proposals = []
    while len(left):
        best = left[logits[left].argmax()]
        near = np.linalg.norm(centres[left] - centres[best], axis=1) < 0.5 * sides[best]
        cluster, left = left[near], left[~near]
        right_eye, left_eye, _, mouth = keypoints[cluster].mean(axis=0) @ tile.axes @ (1, 1j)
        window = RotatedBox(
            tile.to_photo(centres[cluster].mean(axis=0)), 1.5 * sides[cluster].mean() * tile.side
        )
        angles = np.angle([left_eye - right_eye, (mouth - (left_eye + right_eye) / 2) / 1j])
        proposals.append(_Proposal(logits[best], *_turned([window], angles)))
    return proposals
