"""Random crops of the samples, on random backgrounds, spoilt as ordinary photos are."""

import math
import random
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from symgui.landmarks.detector.networks import PROFILE_SIZE
from symgui.landmarks.schemes import ALL_NAMES, mirror_name
from symgui.training.profiles.samples import MARGIN

_PARTNERS = [ALL_NAMES.index(mirror_name(name)) for name in ALL_NAMES]


@dataclass(frozen=True, eq=False)
class Batch:
    crops: Tensor
    points: Tensor
    hidden: Tensor
    angles: Tensor
    """Yaw, pitch and roll in radians."""
    is_face: Tensor
    """False for a bare background, and for a face that is sideways, upside down, far off or too large."""


def augment(pixels: Tensor, points: Tensor, hidden: Tensor, angles: Tensor, backdrops: Tensor) -> Batch:
    """The first four are the fields of `Sample`, stacked."""
    count = len(pixels)
    # Some crops are as far off as a first look's, and the rest as close as a later one's.
    spread = torch.where(_chance(count, 0.3), 1.0, 0.35)
    turn, zoom = _normal(count) * spread * 0.35, _normal(count) * spread * 0.15
    shift = _normal(count, 2) * spread[:, None] * 0.1
    fault = torch.randint(0, 36, (count,))
    turn = torch.where(fault < 2, _uniform(count, 1.45, 2 * math.pi - 1.45), turn)
    zoom = torch.where(fault == 2, _uniform(count, -1.6, -0.75), zoom)
    astray = functional.normalize(_normal(count, 2)) * _uniform(count, 0.45, 0.7)[:, None]
    shift = torch.where((fault == 3)[:, None], astray, shift)
    mirrored = _chance(count, 0.5)
    sign = 1 - 2 * mirrored.float()

    cos, sin = turn.cos(), turn.sin()
    axes = (
        torch.stack([sign * cos, -sin, sign * sin, cos], 1).view(-1, 2, 2)
        * (zoom.exp() / MARGIN)[:, None, None]
    )
    axes = axes * (1 + 0.03 * _normal(count, 1, 2))
    centre = 2 * shift / MARGIN
    person = _cut(pixels, torch.cat([axes, centre[..., None]], 2))
    points = ((2 * points - 1 - centre[:, None]) @ torch.linalg.inv_ex(axes)[0].mT + 1) / 2
    points = torch.where(mirrored[:, None, None], points[:, _PARTNERS], points)
    hidden = torch.where(mirrored[:, None], hidden[:, _PARTNERS], hidden)
    angles = torch.stack([sign * angles[:, 0].deg2rad(), angles[:, 1].deg2rad(), sign * turn], 1)

    top, left = random.choices(range(backdrops.shape[1] - PROFILE_SIZE), k=2)
    behind = backdrops[:, top : top + PROFILE_SIZE, left : left + PROFILE_SIZE].permute(0, 3, 1, 2)
    behind = behind.contiguous() / 255 * (1 + 0.15 * _normal(count, 3, 1, 1))
    alpha = person[:, 3:] * _each(fault != 4)
    crops = torch.lerp(behind, person[:, :3] * _each(_normal(count) * 0.2).exp(), alpha)
    cover = (_blotches(count, 5) > _each(_uniform(count, 0.9, 1.8))) & _each(_chance(count, 0.3))
    crops = _spoilt(torch.where(cover, behind.roll(1, 0), crops))
    crops[::3] = _cut_off(crops[::3])
    return Batch(crops, points, hidden, angles, fault > 4)


def _spoilt(crops: Tensor) -> Tensor:
    count = len(crops)
    shadows = torch.sigmoid(_blotches(count, 3) * _each(_uniform(count, 1, 12)))
    crops = crops * (1 - shadows * _each(_uniform(count, 0, 0.75) * _chance(count, 0.35)))
    grey = crops.mean(1, keepdim=True)
    crops = grey + (crops * (1 + 0.1 * _normal(count, 3, 1, 1)) - grey) * _each(
        _uniform(count, 0.4, 1.4) * _chance(count, 0.85)
    )
    crops = (crops * _each(_normal(count) * 0.2).exp()).clamp(1e-4, 1) ** _each(_normal(count) * 0.3).exp()
    crops = torch.lerp(
        crops, _each(_uniform(count, 0, 1)), _each(_uniform(count, 0, 0.5) * _chance(count, 0.25))
    )
    crops = crops + _normal(count, 1, PROFILE_SIZE, PROFILE_SIZE) * _each(_uniform(count, 0, 1) ** 4 * 0.08)
    for index, size in enumerate((0.2, 0.25, 0.33, 0.5, 0.5, 0.75)):
        # The batch is in no order, so a slice of it is a random choice.
        crops[index::12] = _blurred(crops[index::12], round(size * PROFILE_SIZE))
    # `Cropper` brightens a dark crop.
    edge = round(0.3 * PROFILE_SIZE)
    brightest = crops[..., edge:-edge:6, edge:-edge:6].mean(1).amax(dim=(1, 2)).clamp(0.04, 0.85)
    return (crops * _each((0.85 / brightest) ** _uniform(count, 0.5, 1.1))).clamp(0, 1)


def _cut_off(crops: Tensor) -> Tensor:
    """As if the photo ended close to the face, faded as `Cropper` fades them."""
    count = len(crops)
    steps = torch.linspace(-0.5, 0.5, PROFILE_SIZE)
    ends = 0.22 + 0.4 * torch.rand(count, 4, 1)
    across, down = (torch.maximum(steps - ends[:, i], -steps - ends[:, i + 1]) for i in (0, 2))
    outside = torch.maximum(across[:, None, None], down[:, None, :, None]).clamp(min=0)
    faded = 0.5 + (_blurred(crops, 8) - 0.5) * torch.exp(-((outside / 0.13) ** 2))
    return torch.lerp(crops, faded, (outside / 0.03).clamp(max=1))


def _cut(pictures: Tensor, matrices: Tensor) -> Tensor:
    grid = functional.affine_grid(
        matrices, [len(pictures), 1, PROFILE_SIZE, PROFILE_SIZE], align_corners=False
    )
    return functional.grid_sample(pictures.permute(0, 3, 1, 2).float(), grid, align_corners=False) / 255


def _blurred(crops: Tensor, size: int) -> Tensor:
    return functional.interpolate(functional.adaptive_avg_pool2d(crops, size), PROFILE_SIZE, mode="bilinear")


def _blotches(count: int, cells: int) -> Tensor:
    rough = functional.interpolate(_normal(count, 1, cells, cells), 20, mode="bicubic")
    return functional.interpolate(rough, PROFILE_SIZE, mode="bilinear")


def _each(values: Tensor) -> Tensor:
    return values[:, None, None, None]


def _normal(*shape: int) -> Tensor:
    return torch.randn(shape).clamp(-2.5, 2.5)


def _uniform(count: int, low: float, high: float) -> Tensor:
    return low + (high - low) * torch.rand(count)


def _chance(count: int, probability: float) -> Tensor:
    return torch.rand(count) < probability
