"""The photos to learn from, cut as the network sees them, with what a fit of their landmarks says of them."""

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from symgui.annotation.landmark_fit import anchors_on_mesh
from symgui.arrays import Array
from symgui.fitting.pipeline import fit
from symgui.fitting.request import FitRequest
from symgui.io.photo.file import read_photo
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.landmarks.schemes import IBUG68
from symgui.mesh.raster import rasterise
from symgui.model_store.library import load_model
from symgui.render.scene import Scene
from symgui.training.london import TEST_PEOPLE
from symgui.visibility.segmentation import SIDE, head_box

MARGIN, CROP = 7 / 6, 280
"""How many times wider a crop is than the network's, and its pixels: one to the millimetre."""


@dataclass(frozen=True, eq=False)
class Crop:
    name: str
    pixels: Array
    """(CROP, CROP, 3) uint8."""
    inside: Array
    """Where the photo reaches. This, `face` and `head` are (CROP, CROP) bool."""
    face: Array
    head: Array
    normals: Array
    """(CROP, CROP, 3) float16, of the fitted head, in the view frame."""
    points: Array
    """(68, 3) iBUG's, with their height towards the camera."""
    yaw: float


def photos_to_learn_from(data: Path) -> list[Path]:
    """The odd portraits and the London test people are kept for measuring. London's views are much alike."""
    london = (
        sorted((data / "london/neutral").glob("*.jpg")) + sorted((data / "london/views").glob("*.jpg"))[::3]
    )
    return [
        *(path for path in london if path.name[:3] not in TEST_PEOPLE),
        *sorted((data / "portraits").glob("*.jpg"))[::2],
        *sorted((data / "fairface").glob("*.jpg")),
    ]


def cut_head(path: Path, side: float = MARGIN * SIDE) -> Crop | None:
    """`side` is in millimetres."""
    model, photo = load_model(), read_photo(path)
    if (face := detect_largest_face(photo)) is None:
        return None
    scene = Scene(model, fit(replace(FitRequest.of(model, photo, face.anchors()), last_stage=1)).parameters)
    camera = scene.parameters.camera
    box = replace(head_box(model, camera), side=side * camera.scale)
    to_photo = np.column_stack([box.axes.T / CROP, box.to_photo(np.full(2, 0.5 / CROP)) - 0.5])
    smooth = cv2.GaussianBlur(photo.pixels, (0, 0), max(0.4 * box.side / CROP - 0.3, 0.1))
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    pixels = cv2.warpAffine(smooth, to_photo, (CROP, CROP), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    inside = cv2.warpAffine(np.ones(smooth.shape[:2], np.uint8), to_photo, (CROP, CROP), flags=flags) > 0
    raster = rasterise(box.from_photo(scene.pixels) * CROP, scene.depth, model.triangles, (CROP, CROP))
    points = anchors_on_mesh(scene, IBUG68)
    return Crop(
        f"{path.parent.name}/{path.stem}",
        pixels,
        inside,
        raster.interpolate(model.face_mask.astype(np.float32)) > 0.5,
        raster.mask,
        raster.interpolate(scene.rotated_normals).astype(np.float16),
        np.column_stack([box.from_photo(camera.project(points)) * CROP, camera.rotate(points)[:, 2]]),
        float(camera.angles[0]),
    )
