"""Labels photos with fits of the model: `python -m symgui.training.profiles.labels DATA FOLDER`.

This is self-training: the detector labels the photos for its own next network. FOLDER gets a cut-out of each
face, and `fits.json`. With `--frontal` only MediaPipe's faces are kept, which is how the first one began.
"""

import json
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from scipy import ndimage

from symgui.annotation.landmark_fit import anchors_on_mesh
from symgui.arrays import Array, smoothstep
from symgui.fitting.pipeline import fit
from symgui.fitting.request import FitRequest
from symgui.io.photo.file import read_photo
from symgui.landmarks.anchors import anchors_at
from symgui.landmarks.detector.faces import DetectedFace, detect_largest_face
from symgui.landmarks.detector.verify import MESH_YAWS
from symgui.landmarks.schemes import IBUG68
from symgui.model_store.library import load_model
from symgui.photo.photo import Photo
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.runtime.threads import core_count
from symgui.runtime.workers import run_each
from symgui.training.london import TEST_PEOPLE

DEVELOPMENT_PEOPLE = ("005", "017", "029", "039", "066", "091", "104", "118", "128", "139")
FAIRFACE_STEP = 5
"""These London people and every fifth FairFace photo are kept for choosing between designs."""

_LEAST_CONFIDENCE = 0.9
_LEAST_INSIDE = 0.88
_FRONTAL_YAW = 45.0
_LONDON_YAWS = {"_01": -86.0, "_05": 86.0}
_REACH = 200.0
_FINEST = 1.2
"""Millimetres from the face to the side of its cut-out, and the most pixels to one of them."""


def training_photos(data: Path) -> list[Path]:
    london = sorted((data / "london").glob("*/*.jpg"))
    fairface = sorted((data / "fairface").glob("*.jpg"))
    return [
        *(path for path in london if path.name[:3] not in TEST_PEOPLE + DEVELOPMENT_PEOPLE),
        *sorted((data / "portraits").glob("*.jpg")),
        *(path for index, path in enumerate(fairface) if index % FAIRFACE_STEP),
    ]


def _label(folder: Path, largest_yaw: float, path: Path) -> tuple[str, dict] | None:
    photo = read_photo(path)
    face = detect_largest_face(photo)
    if face is None or face.confidence < _LEAST_CONFIDENCE:
        return None
    parameters = fit(_request(path, photo, face)).parameters
    camera = parameters.camera
    if abs(camera.angles[0]) > (largest_yaw if is_whole(parameters) else _FRONTAL_YAW):
        return None
    left, top = np.clip(camera.position - _REACH * camera.scale, 0, photo.size).astype(int)
    right, bottom = np.clip(camera.position + _REACH * camera.scale, 0, photo.size).astype(int)
    zoom = min(1.0, _FINEST / camera.scale)
    pixels = cv2.resize(photo.pixels[top:bottom, left:right], None, None, zoom, zoom, cv2.INTER_AREA)
    person = off_the_wall(pixels) if path.parents[1].name == "london" else np.ones(pixels.shape[:2])
    name = f"{path.parent.name}-{path.stem}.webp"
    # Alpha stays above 0, since WebP drops the colours under what is quite clear.
    cut_out = np.dstack([pixels[..., ::-1], 1 + 254 * person]).astype(np.uint8)
    cv2.imwrite(str(folder / name), cut_out, (cv2.IMWRITE_WEBP_QUALITY, 92))
    camera = camera.zoomed(zoom, (left, top), (pixels.shape[1], pixels.shape[0]))
    return name, replace(parameters, camera=camera).to_plain()


def is_whole(parameters: Parameters) -> bool:
    """Whether the photo holds nearly all of the face. The fit of a turned face that is cut off is a guess."""
    points = parameters.camera.project(anchors_on_mesh(Scene(load_model(), parameters), IBUG68))
    return bool(((points > 0) & (points < parameters.camera.size)).all(axis=1).mean() > _LEAST_INSIDE)


def _request(path: Path, photo: Photo, face: DetectedFace) -> FitRequest:
    """The mesh's landmarks are finer than a fit. The profile network's are to be bettered by the pixels."""
    request = FitRequest.of(load_model(), photo, face.anchors())
    if abs(face.angles[0]) < MESH_YAWS[0]:
        return replace(request, last_stage=1)
    anchors = anchors_at({name: face.landmarks[name] for name in IBUG68}, "followed", face.hidden)
    # An outline hardly tells 75 degrees from 90, so self-training would drift without London's known poses.
    yaw = _LONDON_YAWS.get(path.stem[-3:]) if path.parent.name == "views" else None
    return request.with_inputs(anchors=anchors, locked={("rotation", 0): yaw} if yaw else {})


def off_the_wall(pixels: Array) -> Array:
    """(h, w) from 0 on London's grey wall to 1 on the sitter, who can then stand before anything."""
    lab = cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    wall = np.median(np.concatenate([lab[:8], lab[:, :8], lab[:, -8:]], axis=None).reshape(-1, 3), axis=0)
    matte = smoothstep(np.linalg.norm((lab - wall) * (0.25, 1, 1), axis=2), 5, 11)
    return np.maximum(matte, ndimage.binary_erosion(ndimage.binary_fill_holes(matte > 0.5), iterations=2))


def label_photos(data: Path, folder: Path, largest_yaw: float) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    outcomes = run_each(partial(_label, folder, largest_yaw), training_photos(data), core_count())
    fits = sorted(outcome.value for outcome in outcomes if outcome.value)
    (folder / "fits.json").write_text(json.dumps(dict(fits)))


if __name__ == "__main__":
    label_photos(Path(sys.argv[1]), Path(sys.argv[2]), _FRONTAL_YAW if "--frontal" in sys.argv else np.inf)
