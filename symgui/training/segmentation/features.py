"""DINOv2's features (Oquab et al. 2023) of the crops. They help to label, and are not shipped."""

from functools import cache

import cv2
import numpy as np
import torch

from symgui.arrays import Array
from symgui.training.segmentation.crops import CROP, Crop

CELL = 7
"""Pixels of a crop to each feature."""
_PATCH, _WIDTH = 14, 384
_MEAN, _DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])


@cache
def _encoder() -> torch.nn.Module:
    from transformers import AutoModel

    return AutoModel.from_pretrained("facebook/dinov2-small", dtype=torch.bfloat16).eval()


def cells(picture: Array) -> Array:
    """The mean of each cell."""
    return cv2.resize(picture.astype(np.float32), 2 * (CROP // CELL,), interpolation=cv2.INTER_AREA)


@torch.inference_mode()
def features(crop: Crop) -> Array:
    """(cells, cells, 384) float16, and zero far past the photo."""
    left, top, width, height = cv2.boundingRect((cells(crop.inside) > 0.3).astype(np.uint8))
    part = crop.pixels[CELL * top : CELL * (top + height), CELL * left : CELL * (left + width)]
    part = cv2.resize(part, (_PATCH * width, _PATCH * height), interpolation=cv2.INTER_CUBIC)
    batch = torch.tensor((part / 255 - _MEAN) / _DEVIATION, dtype=torch.bfloat16).permute(2, 0, 1)[None]
    tokens = _encoder()(batch).last_hidden_state[0, 1:].float().numpy()
    whole = np.zeros((CROP // CELL, CROP // CELL, _WIDTH), np.float16)
    whole[top : top + height, left : left + width] = tokens.reshape(height, width, -1)
    return whole
