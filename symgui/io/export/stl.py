"""Binary STL, in millimetres."""

import numpy as np

from symgui.arrays import Array
from symgui.mesh.vectors import cross, unit


def stl_bytes(corners: Array) -> bytes:
    """`corners` is (n, 3, 3)."""
    facets = np.zeros(len(corners), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    facets["normal"] = unit(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    facets["corners"] = corners
    return b"A face, in millimetres".ljust(80) + len(facets).to_bytes(4, "little") + facets.tobytes()
