"""Damages model files at random. Each must be read or refused, with no other error.

python -m tests.fuzz_models [ROUNDS]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from symgui.errors import InputError
from symgui.io.models.formats import read_raw
from tests import model_files as files

WRITERS = {
    "basel.mat": files.write_basel_mat,
    "basel.h5": files.write_basel_h5,
    "eos.bin": files.write_eos,
    "gnm.npz": files.write_gnm,
    "flame.pkl": files.write_flame,
}


def fuzz(path, rounds, seed=0):
    """Returns how many were refused."""
    random = np.random.default_rng(seed)
    whole = np.fromfile(WRITERS[path.name](path, files.random_model()), np.uint8)
    refused = 0
    for _ in range(rounds):
        content = whole.copy()
        places = random.integers(
            min(len(whole), random.choice([400, 4000, 10**6])), size=random.integers(1, 9)
        )
        content[places] = random.integers(256, size=len(places))
        content.tofile(path)
        try:
            raw = read_raw(path)
        except InputError as error:
            assert "\n" not in str(error)
            refused += 1
        else:
            assert np.isfinite(raw.shape.basis).all() and np.isfinite(raw.shape.mean).all()
            assert 0 <= raw.triangles.min() <= raw.triangles.max() < len(raw.shape.mean)
    return refused


if __name__ == "__main__":
    rounds = int(sys.argv[1]) if sys.argv[1:] else 3000
    with tempfile.TemporaryDirectory() as folder:
        for name in WRITERS:
            print(f"{name}: {fuzz(Path(folder, name), rounds)} of {rounds} refused", flush=True)
