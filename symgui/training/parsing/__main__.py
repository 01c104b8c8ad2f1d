"""`python -m symgui.training.parsing DATA OUT.onnx STEPS`. It downloads DINOv2, to label the photos."""

import sys
from collections import deque
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from symgui.hair.matte import SIDE
from symgui.hair.parsing import INPUTS, PITCH, Kind
from symgui.training.layers import descend, export_onnx
from symgui.training.parsing.labels import label_crops
from symgui.training.parsing.samples import Samples
from symgui.training.segmentation.crops import CROP, cut_head, photos_to_learn_from
from symgui.training.segmentation.features import features
from symgui.training.segmentation.network import SegmentationNetwork

_BATCH, _RATE = 12, 5e-3
_FRESH, _KEPT = 4, 1500
"""Drawing a sample costs as much as learning from it, so each step draws a few, and reuses recent ones."""
_WHOLE = 420.0
"""Millimetres across the crop of a photo that shows a whole head, which FairFace's do not."""


def parsing_network() -> nn.Module:
    layers = nn.Sequential(SegmentationNetwork(INPUTS, len(Kind)), nn.PixelShuffle(2))
    return layers.to(memory_format=torch.channels_last)


def train(network: nn.Module, samples: Samples, steps: int) -> None:
    rng = np.random.default_rng(0)
    recent: deque[torch.Tensor] = deque(maxlen=_KEPT)

    def loss_at(step: int) -> torch.Tensor:
        recent.extend(torch.tensor(samples.draw(), dtype=torch.bfloat16) for _ in range(_FRESH))
        batch = torch.stack([recent[each] for each in rng.integers(len(recent), size=_BATCH)])
        batch = (batch.flip(2) if step % 2 else batch).permute(0, 3, 1, 2)
        with torch.autocast("cpu", torch.bfloat16):
            odds = network(batch[:, :INPUTS].contiguous(memory_format=torch.channels_last))
        return functional.cross_entropy(odds.float().contiguous(), batch[:, INPUTS:].float().contiguous())

    descend(network, _RATE, steps, loss_at)


def export(network: nn.Module, out: Path) -> None:
    export_onnx(network, INPUTS, round(SIDE / PITCH), ["odds"], out)


if __name__ == "__main__":
    paths = photos_to_learn_from(Path(sys.argv[1]))
    tight = list(filter(None, (cut_head(path) for path in paths if path.parent.name == "fairface")))
    whole = list(filter(None, (cut_head(path, _WHOLE) for path in paths if path.parent.name != "fairface")))
    sides = [_WHOLE] * len(whole) + [CROP] * len(tight)
    parsed = label_crops(whole + tight, sides, list(map(features, whole + tight)))
    torch.manual_seed(0)
    train(trained := parsing_network(), Samples(parsed[: len(whole)], parsed[len(whole) :]), int(sys.argv[3]))
    export(trained, Path(sys.argv[2]))
