from io import BytesIO

import cv2
import numpy as np
import pytest
from PIL import Image

from symgui.io.export.picture_file import png_bytes


@pytest.mark.parametrize("shape", [(1, 1, 3), (37, 21), (37, 21, 3), (300, 501, 4)])
def test_two_other_readers_get_a_pngs_pixels_back(shape):
    pixels = np.random.default_rng(0).integers(0, 256, shape, np.uint8)[:, ::-1]
    content = png_bytes(pixels)
    Image.open(BytesIO(content)).verify()
    assert np.array_equal(Image.open(BytesIO(content)), pixels)
    blue_first = np.atleast_3d(cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_UNCHANGED))
    assert np.array_equal(blue_first[..., 2::-1], np.atleast_3d(pixels)[..., :3])


def test_wider_pixels_are_refused_and_not_wrapped_round():
    with pytest.raises(TypeError):
        png_bytes(np.full((2, 2), 300, np.uint16))
