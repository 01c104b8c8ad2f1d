"""What the networks that we train have in common."""

from torch import Tensor, nn, optim
from torch.nn import functional

_WARM_UP, _DECAY = 100, 0.7
"""The steps over which the rate rises, and the last fraction of all steps over which it falls."""


def layer(before: int, after: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(before, after, size, stride, size // 2, bias=False), nn.BatchNorm2d(after), nn.ReLU()
    )


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.branch = nn.Sequential(layer(width, width), layer(width, width)[:2])

    def forward(self, values: Tensor) -> Tensor:
        return functional.relu(values + self.branch(values))


def optimiser_for(
    network: nn.Module, rate: float, steps: int
) -> tuple[optim.AdamW, optim.lr_scheduler.LambdaLR]:
    optimiser = optim.AdamW(network.parameters(), rate, weight_decay=0.05, fused=True)
    return optimiser, optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP, 1, (1 - step / steps) / _DECAY)
    )
