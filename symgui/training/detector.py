"""Learns `resources/detector.npz` from the London templates: `python -m symgui.training.detector LONDON`.

Nothing in it is random. The twelve held-out people are left out, and so are the test people's side views.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from symgui.annotation.landmark_fit import anchors_on_mesh
from symgui.arrays import Array
from symgui.errors import InputError
from symgui.io.atomic import atomic_path
from symgui.io.photo.file import read_photo
from symgui.landmarks.detector.calibration import CALIBRATION_FILE, RIM, Calibration, head_axes, turn_frame
from symgui.landmarks.detector.crops import Cropper
from symgui.landmarks.detector.faces import measure
from symgui.landmarks.detector.mesh import MESH_POINTS, mesh_in, steady_meshes, window_around, with_eyes
from symgui.landmarks.detector.search import search
from symgui.landmarks.detector.verify import MESH_YAWS
from symgui.landmarks.schemes import ALL_NAMES, IBUG68, OFF_SURFACE, OUTLINE, WEBMORPH189, mirror_name
from symgui.mesh.vectors import dot, unit
from symgui.model.morphable import MorphableModel
from symgui.model_store.library import load_model
from symgui.resources import resource_path
from symgui.training.calibration.depth import joint_fit, side_views
from symgui.training.london import TEST_PEOPLE, Person, ibug_from_template, read_people

_NEIGHBOURS, _LIP_NEIGHBOURS = 16, 6
"""Those further off do not move with a lip, and would leave an open mouth a sixth too shut."""
_POINT_NOISE = 0.01
"""In face widths. The ridge penalty acts as if each dense point were this far off, all by itself."""
_MIRROR_PEOPLE = 12
_PARTNERS = [ALL_NAMES.index(mirror_name(name)) for name in ALL_NAMES]
_FIRST_ROUND = 16
"""People. The fits lean a little towards the anchors' bias, so the others are fitted with most of it gone."""
_UPPER_SEAM = [78, 191, 80, 81, 82, 13, 312, 311, 310, 415, 308]
_LOWER_SEAM = [95, 88, 178, 87, 14, 317, 402, 318, 324]
_CORNERS = [61, 76, 62, 78, 308, 292, 306, 291]


@dataclass(frozen=True, eq=False)
class Example:
    dense: Array
    """(510, 3) from the networks."""
    landmarks: Array
    """(n, 2) `ALL_NAMES`, from the template."""


def learn_mirror(people: Sequence[Person]) -> Array:
    """(468,) partners, found by matching the meshes of faces with those of their mirror images."""
    gaps = np.zeros((MESH_POINTS, MESH_POINTS))
    for person in people[:_MIRROR_PEOPLE]:
        cropper, rough = _rough_mesh(person)
        window = window_around(rough)
        plain, flipped = mesh_in(cropper, window)[0], mesh_in(cropper, replace(window, mirrored=True))[0]
        # Shut lips lie on each other, so they are drawn apart.
        for mesh in (plain, flipped):
            mesh[_LOWER_SEAM, 2] += window.side
        gaps += cdist(plain, flipped, "sqeuclidean")
    return linear_sum_assignment(gaps + gaps.T)[1]


def observe(person: Person, mirror: Array) -> Example:
    cropper, rough = _rough_mesh(person)
    return Example(
        with_eyes(cropper, steady_meshes(cropper, rough, mirror).mean(axis=0)), marked_points(person)
    )


def marked_points(person: Person) -> Array:
    """(n, 2) `ALL_NAMES`, from the template."""
    places = dict(zip(IBUG68, ibug_from_template(person.template), strict=True))
    places.update(zip(WEBMORPH189, person.template, strict=True))
    return np.array([places[name] for name in ALL_NAMES])


def _rough_mesh(person: Person) -> tuple[Cropper, Array]:
    cropper = Cropper(read_photo(person.photo).pixels)
    detections = search(cropper, largest_only=True)
    if not detections or detections[0].mesh is None:
        raise InputError(f"{person.photo}: no frontal face was found")
    return cropper, detections[0].mesh


def learn_calibration(examples: Sequence[Example], mirror: Array) -> Calibration:
    """Ridge regression for each landmark. Mirror images are added, so that neither side is favoured."""
    eyes = np.arange(MESH_POINTS, len(examples[0].dense)).reshape(2, -1)
    dense_partners = np.concatenate([mirror, eyes[1], eyes[0]])
    flipped = [
        Example(e.dense[dense_partners] * (-1, 1, 1), e.landmarks[_PARTNERS] * (-1, 1)) for e in examples
    ]
    dense, landmarks = map(np.array, zip(*map(_in_head_frame, [*examples, *flipped]), strict=True))
    mean_dense, mean_landmarks = dense.mean(axis=0), landmarks.mean(axis=0)

    neighbours = np.array(
        [_neighbours(mean_dense, *item) for item in zip(ALL_NAMES, mean_landmarks, strict=True)]
    )
    weights = np.array(
        [
            _blend(dense[:, near, :2], landmarks[:, index, :2], mean_dense[near], mean_landmarks[index])
            for index, near in enumerate(neighbours)
        ]
    )
    offsets = mean_landmarks - np.einsum("nk,nkc->nc", weights, mean_dense[neighbours])
    unbiased = np.zeros((len(ALL_NAMES), 2))
    return Calibration(
        ALL_NAMES, neighbours.astype(np.int16), weights, offsets, mirror.astype(np.int16), unbiased
    )


def with_turn_bias(calibration: Calibration, model: MorphableModel, people: Sequence[Person]) -> Calibration:
    """The same, with three-quarter views' landmarks moved to where fits of all five views have them."""
    misses = [miss for person in people for miss in _turned_misses(calibration, model, person)]
    on_face = ~np.isin(ALL_NAMES, list(OFF_SURFACE))
    return replace(
        calibration, turn_bias=calibration.turn_bias + np.median(misses, axis=0) * on_face[:, None]
    )


def _turned_misses(calibration: Calibration, model: MorphableModel, person: Person) -> Iterator[Array]:
    """What each three-quarter view would add to `turn_bias`."""
    views, meshes, landmarks = [], [], []
    for photo in map(read_photo, side_views(person)):
        cropper = Cropper(photo.pixels)
        for detection in search(cropper, largest_only=True)[:1]:
            face = measure(cropper, detection, calibration)
            views.append((photo, face.anchors()))
            meshes.append(detection.mesh if abs(face.angles[0]) < MESH_YAWS[0] else None)
            landmarks.append(np.array([face.landmarks[name] for name in ALL_NAMES]))
    front, *sides = (
        scene.parameters.camera.project(anchors_on_mesh(scene, ALL_NAMES))
        for _, scene in joint_fit(model, person, views)
    )
    shared = _models_fault(front, marked_points(person)) @ np.linalg.inv(
        turn_frame(_rough_mesh(person)[1])[1]
    )
    for fitted, detected, mesh in zip(sides, landmarks, meshes, strict=True):
        if mesh is not None:
            sine, axes = turn_frame(mesh)
            miss = ((fitted - detected) @ np.linalg.inv(axes) - shared) / abs(sine)
            yield miss if sine > 0 else miss[_PARTNERS] * (-1, 1)


def _in_head_frame(example: Example) -> tuple[Array, Array]:
    """Dense points and landmarks in face widths. A landmark takes its depth from the mesh around it.

    One on the outline takes the rim's. The cheek just inside is far nearer, which shows once the head turns.
    """
    mesh = example.dense[:MESH_POINTS]
    nearness = 1 / (cdist(example.landmarks, mesh[:, :2], "sqeuclidean") + 1) ** 3
    nearness[np.ix_(np.isin(ALL_NAMES, list(OUTLINE)), ~np.isin(range(MESH_POINTS), RIM))] = 0
    landmarks = np.column_stack([example.landmarks, nearness @ mesh[:, 2] / nearness.sum(axis=1)])
    origin, to_head = mesh.mean(axis=0), np.linalg.inv(head_axes(mesh))
    return (example.dense - origin) @ to_head, (landmarks - origin) @ to_head


def _neighbours(dense: Array, name: str, landmark: Array) -> Array:
    """The nearest dense points that move with this landmark when the mouth opens or the eyes shut or turn."""
    number = np.arange(len(dense))
    seam = dense[_UPPER_SEAM]
    below = dense[:, 1] > np.interp(dense[:, 0], seam[:, 0], seam[:, 1])
    below[_UPPER_SEAM], below[_LOWER_SEAM] = False, True
    in_eye = np.where(number < MESH_POINTS, -1, (number - MESH_POINTS) % 21)
    iris = in_eye >= 16
    gaps = np.linalg.norm(dense - landmark, axis=1)
    if "pupil" in name or "iris" in name:
        # There are fewer iris points than neighbours, so they repeat.
        return np.resize(np.argsort(np.where(iris, gaps, np.inf))[:5], _NEIGHBOURS)
    barred = iris.copy()
    if "lower_lip" in name:
        barred |= ~below & ~np.isin(number, _CORNERS)
    elif "upper_lip" in name:
        barred |= below & ~np.isin(number, _CORNERS)
    elif name in OFF_SURFACE:
        barred |= in_eye >= 0
    nearest = np.argsort(np.where(barred, np.inf, gaps))
    return np.resize(nearest[:_LIP_NEIGHBOURS] if "lip" in name else nearest, _NEIGHBOURS)


def _blend(points: Array, targets: Array, mean_points: Array, mean_target: Array) -> Array:
    """(k,) weights that sum to one, for `points` (examples, k, 2) and `targets` (examples, 2).

    A point's penalty grows with its distance, since far points part from the landmark in an expression.
    """
    gaps = points - targets[:, None]
    gaps -= gaps.mean(axis=0)
    distances = np.linalg.norm(mean_points - mean_target, axis=1)
    penalty = _POINT_NOISE**2 * (0.5 + 0.5 * (distances / distances.mean()) ** 2)
    weights = np.linalg.solve(
        np.einsum("ekc,elc->kl", gaps, gaps) / len(gaps) + np.diag(penalty), np.ones(len(penalty))
    )
    return weights / weights.sum()


def _models_fault(fitted: Array, marked: Array) -> Array:
    """(n, 2) misses of a frontal fit, but none across the outline: from the side, that is other skin."""
    misses, outward = fitted - marked, unit(marked - marked[ALL_NAMES.index("nose_tip")])
    return misses - outward * (dot(misses, outward) * np.isin(ALL_NAMES, list(OUTLINE)))[:, None]


def build_calibration(london: Path, out: Path) -> None:
    people = [person for person in read_people(london) if not person.held_out]
    mirror = learn_mirror(people)
    calibration = learn_calibration([observe(person, mirror) for person in people], mirror)
    turned = [person for person in people if side_views(person) and person.name not in TEST_PEOPLE]
    for group in (turned[:_FIRST_ROUND], turned[_FIRST_ROUND:]):
        calibration = with_turn_bias(calibration, load_model(), group)
    with atomic_path(out) as scratch:
        np.savez_compressed(scratch, **asdict(calibration))


if __name__ == "__main__":
    build_calibration(Path(sys.argv[1]), resource_path(CALIBRATION_FILE))
