"""`python -m symgui.training.segmentation DATA OUT.onnx STEPS`. It downloads DINOv2, to label the photos."""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from symgui.training.layers import descend, export_onnx
from symgui.training.segmentation.covers import Labelled
from symgui.training.segmentation.crops import cut_head, photos_to_learn_from
from symgui.training.segmentation.features import features
from symgui.training.segmentation.labels import label_crops
from symgui.training.segmentation.network import SegmentationNetwork
from symgui.training.segmentation.samples import sample
from symgui.visibility.segmentation import SIZE

_BATCH, _RATE = 16, 4e-3
_WHOLE_HEADS = 4.0
"""How many times likelier a photo is to be drawn if it shows the whole head, which FairFace's do not."""


def train(labelled: Sequence[Labelled], steps: int) -> SegmentationNetwork:
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    odds = np.array([_WHOLE_HEADS if each.crop.inside.mean() > 0.9 else 1 for each in labelled])
    odds /= odds.sum()
    network = SegmentationNetwork().to(memory_format=torch.channels_last)

    def loss_at(step: int) -> torch.Tensor:
        chosen = [labelled[number] for number in rng.choice(len(labelled), 2 * _BATCH, p=odds)]
        batch = [sample(rng, each, chosen[_BATCH:]) for each in chosen[:_BATCH]]
        crops, own, weights = (torch.tensor(np.array(part)) for part in zip(*batch, strict=True))
        with torch.autocast("cpu", torch.bfloat16):
            log_odds = functional.pixel_shuffle(network(crops.permute(0, 3, 1, 2)), 2)[:, 0]
        return functional.binary_cross_entropy_with_logits(log_odds.float(), own, weights)

    descend(network, _RATE, steps, loss_at)
    return network


def export(network: SegmentationNetwork, out: Path) -> None:
    export_onnx(network, 3, SIZE, ["odds"], out)


if __name__ == "__main__":
    heads = list(filter(None, map(cut_head, photos_to_learn_from(Path(sys.argv[1])))))
    labels = label_crops(heads, np.array(list(map(features, heads))))
    export(train(list(map(Labelled, heads, labels)), int(sys.argv[3])), Path(sys.argv[2]))
