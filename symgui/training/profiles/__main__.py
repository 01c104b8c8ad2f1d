"""`python -m symgui.training.profiles FOLDER OUT.onnx STEPS`, on a FOLDER that `labels` has filled.

The weights are also kept in FOLDER, and the next round of training starts from them.
"""

import json
import multiprocessing
import random
import sys
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from symgui.arrays import Array
from symgui.landmarks.detector.networks import PROFILE_SIZE
from symgui.landmarks.schemes import ALL_NAMES, IBUG68, OFF_SURFACE, OUTLINE
from symgui.model_store.library import load_model
from symgui.render.parameters import Parameters
from symgui.training.layers import export_onnx, optimiser_for
from symgui.training.profiles.augment import Batch, augment
from symgui.training.profiles.network import ProfileNetwork
from symgui.training.profiles.samples import Sample, Source, backdrop, read_cut_out

_TURNED_YAW = 55.0
"""Real photos past this yaw are few, and are what the network is for."""
_TURNS, _TURNS_IF_TURNED, _BACKDROPS = 5, 16, 2
"""For each photo."""
_MIXTURE = (0.25, 0.15, 0.6)
"""How much of a batch is real and turned, real and not, and rendered."""
_BATCH, _RATE = 36, 2e-3


@cache
def _photos(folder: Path) -> list[Array]:
    return [read_cut_out(path)[..., :3] for path in sorted(folder.glob("*.webp"))[::3]]


def _samples_of(folder: Path, item: tuple[int, tuple[str, dict]]) -> tuple[list[Sample], list[Array]]:
    cv2.setNumThreads(1)
    seed, (name, plain) = item
    rng, source = (
        np.random.default_rng(seed),
        Source(load_model(), folder / name, Parameters.from_plain(plain)),
    )
    real = source.as_it_is()
    turns = _TURNS_IF_TURNED if abs(real.angles[0]) > _TURNED_YAW else _TURNS
    samples = [real, *(source.turned(rng) for _ in range(turns))]
    return samples, [backdrop(rng, _photos(folder)) for _ in range(_BACKDROPS)]


def _loss(batch: Batch, weights: Tensor, points: Tensor, hidden: Tensor, summary: Tensor) -> Tensor:
    """The points' part is the likelihood of a Laplace distribution whose width the network states."""
    weights = weights * (1 - 0.7 * batch.hidden)
    misses = ((points - batch.points).norm(dim=2) * weights).sum(dim=1) / weights.sum(dim=1)
    log_error = summary[:, 4] - 4
    of_faces = (
        misses * (25 + 0.5 * torch.exp(-log_error.detach()))
        + 0.3 * (misses.detach() * torch.exp(-log_error) + log_error + 4)
        + 2 * (summary[:, 1:4] - batch.angles).abs().mean(dim=1)
        + functional.binary_cross_entropy_with_logits(hidden, batch.hidden, reduction="none").mean(dim=1)
    )
    presence = functional.binary_cross_entropy_with_logits(summary[:, 0], batch.is_face.float())
    return (of_faces * batch.is_face).mean() + 2 * presence


def make_samples(folder: Path) -> list[tuple[list[Sample], list[Array]]]:
    """For each photo: its samples, the real one first, and some backdrops."""
    fits = json.loads((folder / "fits.json").read_text())
    with multiprocessing.Pool() as pool:
        return pool.map(partial(_samples_of, folder), enumerate(fits.items()))


def train(made: list[tuple[list[Sample], list[Array]]], checkpoint: Path, out: Path, steps: int) -> None:
    torch.manual_seed(0)
    random.seed(0)
    samples = [sample for some, _ in made for sample in some]
    pixels = torch.stack([torch.as_tensor(sample.pixels) for sample in samples])
    backdrops = torch.stack([torch.as_tensor(picture) for _, some in made for picture in some])
    points, hidden, angles = (
        torch.tensor(np.array([getattr(sample, name) for sample in samples], np.float32))
        for name in ("points", "hidden", "angles")
    )
    real = torch.tensor([index == 0 for some, _ in made for index in range(len(some))])
    turned = angles[:, 0].abs() > _TURNED_YAW
    kinds = torch.stack([real & turned, real & ~turned, ~real])
    odds = torch.tensor(_MIXTURE) @ (kinds / kinds.sum(dim=1, keepdim=True).clamp(min=1))
    weights = torch.tensor(
        [
            0.05 if name in OFF_SURFACE else 0.3 if name in OUTLINE or name not in IBUG68 else 1.0
            for name in ALL_NAMES
        ]
    )

    network = ProfileNetwork().to(memory_format=torch.channels_last)
    if checkpoint.exists():
        network.load_state_dict(torch.load(checkpoint))
    optimiser, schedule = optimiser_for(network, _RATE, steps)
    for step in range(steps):
        chosen, behind = torch.multinomial(odds, _BATCH, True), torch.randint(len(backdrops), (_BATCH,))
        batch = augment(pixels[chosen], points[chosen], hidden[chosen], angles[chosen], backdrops[behind])
        with torch.autocast(pixels.device.type, torch.bfloat16):
            outputs = network(batch.crops.contiguous(memory_format=torch.channels_last))
        loss = _loss(batch, weights, *outputs)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        optimiser.step()
        schedule.step()
        if step % 500 == 0:
            miss = (outputs[0] - batch.points)[batch.is_face, 17:68].norm(dim=2).mean()
            print(f"step {step}: loss {loss.item():.3f}, miss {miss.item():.4f} of the crop", flush=True)

    torch.save(network.state_dict(), checkpoint)
    export_onnx(network, 3, PROFILE_SIZE, ["points", "hidden", "summary"], out)


if __name__ == "__main__":
    labelled = Path(sys.argv[1])
    train(make_samples(labelled), labelled / "network.pt", Path(sys.argv[2]), int(sys.argv[3]))
