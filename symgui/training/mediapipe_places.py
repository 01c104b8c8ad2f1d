"""Learns where MediaPipe's points lie among ours: `python -m symgui.training.mediapipe_places LONDON`.

The detector's mesh network is MediaPipe's, so each photo gives both sets. Smiles tell the lips apart.
"""

import sys
from pathlib import Path

import msgspec
import numpy as np

from symgui.annotation.places import with_offset
from symgui.annotation.scheme_making import Example, with_places
from symgui.io.atomic import write_atomically
from symgui.io.photo.file import read_photo
from symgui.landmarks.anchors import anchors_from_points
from symgui.landmarks.detector.calibration import shipped_calibration
from symgui.landmarks.detector.crops import Cropper
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.landmarks.detector.mesh import MESH_POINTS, mesh_in, steady_meshes
from symgui.landmarks.mediapipe import MEDIAPIPE478, PLACES_FILE, Learnt
from symgui.landmarks.scheme import Place, Scheme
from symgui.landmarks.schemes import ALL_NAMES, mirror_name
from symgui.model_store.library import load_model
from symgui.resources import resource_path
from symgui.training.london import TEST_PEOPLE

_NAMES = MEDIAPIPE478[:MESH_POINTS]
_NEUTRAL_PHOTOS = 20


def example_of(path: Path) -> Example | None:
    if (face := detect_largest_face(photo := read_photo(path))) is None:
        return None
    cropper = Cropper(photo.pixels)
    mesh = np.mean(
        steady_meshes(cropper, mesh_in(cropper, face.window)[0], shipped_calibration().mirror), axis=0
    )
    return Example(anchors_from_points(_NAMES, mesh[:, :2]), face.anchors(ALL_NAMES), photo.size)


def _symmetric(own: Place, partners: Place) -> Place:
    """The mean of a place and its partner's mirror image."""
    mirrored = {mirror_name(name): share for name, share in partners.near.items()}
    near = {
        name: round((own.near.get(name, 0) + mirrored.get(name, 0)) / 2, 3)
        for name in {**own.near, **mirrored}
    }
    return with_offset(Place(near, fitted=False), (own.offset + np.multiply(partners.offset, (-1, 1, 1))) / 2)


def main(london: Path) -> None:
    neutral, smiling = (
        [path for path in sorted((london / kind).glob("*.jpg")) if path.name[:3] not in TEST_PEOPLE]
        for kind in ("neutral", "smiling")
    )
    examples = list(filter(None, map(example_of, neutral[:_NEUTRAL_PHOTOS] + smiling)))
    places = with_places(Scheme("", _NAMES), examples, load_model()).places
    partners = {name: _NAMES[other] for name, other in zip(_NAMES, shipped_calibration().mirror, strict=True)}
    learnt = Learnt(
        {name: partners[name] for name in places if partners[name] != name},
        {name: _symmetric(place, places[partners[name]]) for name, place in places.items()},
    )
    write_atomically(resource_path(PLACES_FILE), msgspec.json.encode(learnt))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
