"""What the networks that we train have in common."""

from collections.abc import Callable, Sequence
from pathlib import Path

import torch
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


def descend(network: nn.Module, rate: float, steps: int, loss_at: Callable[[int], Tensor]) -> None:
    """`loss_at` draws each step's batch, and gives the network's loss on it."""
    optimiser, schedule = optimiser_for(network, rate, steps)
    for step in range(steps):
        loss = loss_at(step)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if step % 100 == 0:
            print(f"step {step}: loss {loss.item():.4f}", flush=True)


def export_onnx(network: nn.Module, channels: int, side: int, outputs: Sequence[str], out: Path) -> None:
    """For one square crop at a time."""
    example = (torch.zeros(1, channels, side, side),)
    torch.onnx.export(network.eval(), example, out, output_names=outputs, opset_version=13, dynamo=False)
