"""Binary PLY with a colour at each vertex, in millimetres and the model's vertex order."""

import numpy as np

from symgui.arrays import Array
from symgui.render.colour import to_bytes


def ply_bytes(vertices: Array, triangles: Array, colours: Array) -> bytes:
    """`colours` is (V, 3) sRGB from 0 to 1."""
    points = np.empty(len(vertices), [("place", "<f4", 3), ("colour", "u1", 3)])
    points["place"], points["colour"] = vertices, to_bytes(colours)
    faces = np.empty(len(triangles), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, triangles
    header = [
        "ply",
        "format binary_little_endian 1.0",
        "comment millimetres",
        f"element vertex {len(points)}",
        *(f"property float {axis}" for axis in "xyz"),
        *(f"property uchar {channel}" for channel in ("red", "green", "blue")),
        f"element face {len(faces)}",
        "property list uchar int vertex_indices",
        "end_header\n",
    ]
    return "\n".join(header).encode() + points.tobytes() + faces.tobytes()
