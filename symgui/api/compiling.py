"""Compiles the kernels of a fit into their cache: python -m symgui.api.compiling"""

import gc
import os
from importlib import import_module

_MODULES = (
    "mesh.sampling", "mesh.surface", "terms.space", "mesh.raster", "render.occlusion", "photo.pyramid",
    "model.pca", "mesh.poisson", "appearance.albedo", "appearance.texture",
)  # fmt: skip
"""In the order in which a fit needs them."""


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Its threads would spin as it loads.
    gc.disable()
    from symgui.runtime.kernels import compile_declared

    for name in _MODULES:
        compile_declared(import_module(f"symgui.{name}"))


if __name__ == "__main__":
    main()
