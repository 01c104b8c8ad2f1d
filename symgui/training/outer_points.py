"""Learns `resources/outer-points.npz` from London: `python -m symgui.training.outer_points LONDON`.

It is seeded, and leaves out the test people.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.linalg import solve

from symgui.annotation.learning.look import PARTNERS, Look, look_at, mirror
from symgui.annotation.learning.outer_points import OUTER_POINTS_FILE, REGIONS, SPACINGS, Descent, features
from symgui.arrays import Array
from symgui.errors import InputError
from symgui.io.atomic import atomic_path
from symgui.io.photo.file import read_photo
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.resources import resource_path
from symgui.training.detector import marked_points
from symgui.training.london import TEST_PEOPLE, Person, read_people
from symgui.training.studios import in_another_studio

_STUDIOS = 3
"""Made-up ones in which each person is also shown."""
_RIDGE = 0.008
"""The penalty, for each feature and for each row that one person gives."""
_STARTS = (1.0, 1.7)
"""Times another photo's misses. The detector learnt from these people, so it misses others by more."""
_FOLDS = 5
_LEAST_SPREAD = 0.01


@dataclass(frozen=True, eq=False)
class Marked:
    look: Look
    places: Array
    """(n,) where the template has each of `ALL_NAMES`."""


def observe(person: Person) -> list[Marked]:
    """As photographed, and then in other studios."""
    photo, points = read_photo(person.photo), marked_points(person)
    rng = np.random.default_rng(int(person.name))
    found = []
    for shot, marks in [(photo, points), *(in_another_studio(photo, points, rng) for _ in range(_STUDIOS))]:
        if (face := detect_largest_face(shot)) is None:
            raise InputError(f"{person.photo}: no face was found")
        look = look_at(shot, face)
        found.append(Marked(look, look.from_photo(marks)))
    return found


def learn_steps(people: Sequence[Sequence[Marked]]) -> list[list[Array]]:
    """Each photo starts from the detector's points, and again with another photo's misses."""
    faces = [face for person in people for face in person]
    faces += [Marked(face.look.mirrored(), mirror(face.places[PARTNERS])) for face in faces]
    marked, detected = (
        np.array([face.places for face in faces]),
        np.array([face.look.places for face in faces]),
    )
    rng = np.random.default_rng(0)
    places = np.stack(
        [detected, *(marked + times * rng.permutation(detected - marked) for times in _STARTS)], axis=1
    )
    steps = []
    for spacing in SPACINGS:
        rows: list[list[Array]] = [[] for _ in REGIONS]
        for face, starts in zip(faces, places, strict=True):
            maps = face.look.blurred(spacing)
            for region, read in zip(REGIONS, rows, strict=True):
                read += [features(maps, start, region, spacing) for start in starts]
        matrices = []
        for region, seen in zip(REGIONS, map(np.array, rows), strict=True):
            misses = (marked[:, None] - places)[..., region.moved].reshape(len(seen), -1)
            matrices.append(_robust_ridge(seen, misses, _RIDGE * len(seen) / len(people)))
            places[..., region.moved] += (seen @ matrices[-1]).reshape(*places.shape[:2], -1)
        steps.append(matrices)
    return steps


def _robust_ridge(seen: Array, misses: Array, penalty: float) -> Array:
    """One round of Cauchy's weights, since some templates guess at what hair hides."""
    left = np.mean(np.abs(misses - seen @ _ridge(seen, misses, penalty, np.ones(len(seen)))) ** 2, axis=1)
    trust = 1 / (1 + left / np.median(left))
    return _ridge(seen, misses, penalty, trust / trust.mean())


def _ridge(seen: Array, misses: Array, penalty: float, trust: Array) -> Array:
    """`trust` weighs the rows. The last column of `seen` is the constant, which goes unpunished."""
    mean, mean_miss = np.average(seen[:, :-1], 0, trust), np.average(misses, 0, trust)
    roots = np.sqrt(trust)[:, None]
    centred = (roots * (seen[:, :-1] - mean)).astype(np.float32)
    normal = centred.T @ centred + penalty * len(mean) * np.eye(len(mean))
    weights = solve(normal, centred.T @ (roots * (misses - mean_miss)), assume_a="pos")
    return np.vstack([weights, mean_miss - mean @ weights])


def in_folds(people: Sequence[Sequence[Marked]]) -> list[list[Marked]]:
    """Everyone's photos with refined looks, each by steps that were learnt without them."""
    descents = [
        Descent(learn_steps([each for i, each in enumerate(people) if i % _FOLDS != fold]), np.empty(0))
        for fold in range(_FOLDS)
    ]
    return [
        [Marked(descents[i % _FOLDS].refined(face.look), face.places) for face in person]
        for i, person in enumerate(people)
    ]


def build(people: Sequence[Sequence[Marked]], out: Path) -> None:
    misses = np.array([face.places - face.look.places for person in in_folds(people) for face in person])
    misses = np.vstack([misses, mirror(misses[:, PARTNERS])])
    spreads = np.maximum(np.column_stack([misses.real.std(axis=0), misses.imag.std(axis=0)]), _LEAST_SPREAD)
    arrays = {
        f"step_{step}_{region}": np.dstack([matrix.real, matrix.imag]).astype(np.float16)
        for step, matrices in enumerate(learn_steps(people))
        for region, matrix in enumerate(matrices)
    }
    with atomic_path(out) as scratch:
        np.savez_compressed(scratch, allow_pickle=False, spreads=spreads, **arrays)


if __name__ == "__main__":
    learners = [person for person in read_people(Path(sys.argv[1])) if person.name not in TEST_PEOPLE]
    build(list(map(observe, learners)), resource_path(OUTER_POINTS_FILE))
