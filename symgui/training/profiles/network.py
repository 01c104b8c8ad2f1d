"""The profile network: a small ResNet, with integral regression (Sun et al. 2018) for the points."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from symgui.landmarks.detector.networks import PROFILE_SIZE
from symgui.landmarks.schemes import ALL_NAMES
from symgui.training.layers import Residual, layer

_COUNT = len(ALL_NAMES)
_CELLS = PROFILE_SIZE // 8


class ProfileNetwork(nn.Module):
    """From crops (b, 3, size, size): points (b, n, 2), logits that they are hidden (b, n), and a summary.

    The summary (b, 5) has the logit of an upright face, yaw, pitch and roll in radians, and the logarithm of
    the points' expected error. Lengths are fractions of the crop's side.
    """

    def __init__(self) -> None:
        super().__init__()
        stem = layer(3, 16, stride=2), layer(16, 32, stride=2), layer(32, 32)
        self.fine = nn.Sequential(*stem, layer(32, 48, stride=2), Residual(48))
        self.middle = nn.Sequential(layer(48, 80, stride=2), Residual(80), Residual(80))
        self.coarse = nn.Sequential(layer(80, 112, stride=2), Residual(112))
        self.whole = nn.Sequential(
            layer(112, 32, 1), nn.Flatten(), nn.Linear(32 * (_CELLS // 4) ** 2, 128), nn.ReLU()
        )
        self.from_coarse, self.from_middle = layer(112, 80, 1), layer(80, 48)
        self.heatmaps = nn.Sequential(layer(48, 64), nn.Conv2d(64, _COUNT, 1))
        self.hidden, self.summary = nn.Linear(128, _COUNT), nn.Linear(128, 5)
        # The grid reaches past the crop, as the crown and the neck do.
        steps = torch.linspace(0, 1, _CELLS)
        steps[0], steps[-1] = -0.3, 1.3
        self.register_buffer("grid", torch.cartesian_prod(steps, steps).flip(1))

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        fine = self.fine(crops - 0.5)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        middle = middle + functional.interpolate(self.from_coarse(coarse), scale_factor=2)
        heatmaps = self.heatmaps(fine + functional.interpolate(self.from_middle(middle), scale_factor=2))
        whole = self.whole(coarse)
        with torch.autocast(crops.device.type, enabled=False):
            points = heatmaps.float().flatten(2).softmax(dim=2) @ self.grid
            return points, self.hidden(whole.float()), self.summary(whole.float())
