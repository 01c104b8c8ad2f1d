"""Profiles and turned faces: python -m tests.benchmarks.profiles [london] [spoilt] [jaw] [fairface]

With `--development` it uses the people and photos on which designs may be chosen, and not the held-out ones.
"""

import sys
from functools import partial

import cv2
import numpy as np
from rich import print
from rich.table import Table

import symgui
from symgui.annotation.landmark_fit import fit_anchors
from symgui.errors import InputError
from symgui.landmarks.anchors import anchor_points
from symgui.landmarks.schemes import IBUG68
from symgui.linking.reading import read_faces
from symgui.model_store.library import load_model
from symgui.photo.photo import Photo
from symgui.training.london import TEST_PEOPLE
from symgui.training.profiles.labels import DEVELOPMENT_PEOPLE, FAIRFACE_STEP, off_the_wall
from tests.benchmarks.accuracy import DATA, each, held_out_model
from tests.profile_score import PROFILE_SIDES, profile_error, read_profile

DEVELOPING = "--development" in sys.argv
SIDE_ON = 72
BAD_PROFILE = 1.0
"""Millimetres: no better than the mean face."""
YAW_BANDS = ((0, 15), (15, 30), (30, 90))


def before_clutter(pixels, seed):
    """The wall gives way to the corner of an everyday photo."""
    scene = symgui.read_photo(sorted((DATA / "everyday").glob("*.jpg"))[seed * 7 % 180]).pixels
    corner = cv2.resize(scene[: len(scene) // 3, : scene.shape[1] // 3], pixels.shape[1::-1])
    person = cv2.erode(off_the_wall(pixels), np.ones((3, 3)))[..., None]
    return (person * pixels + (1 - person) * corner).astype(np.uint8)


def dark_and_noisy(pixels, seed):
    return np.clip(pixels / 6 + np.random.default_rng(seed).normal(0, 2, pixels.shape), 0, 255).astype(
        np.uint8
    )


SPOILERS = {
    "as taken": lambda pixels, _: pixels,
    "before clutter": before_clutter,
    "grey, before clutter": lambda pixels, seed: before_clutter(pixels, seed)[..., [1, 1, 1]],
    "dark and noisy": dark_and_noisy,
    "at 216 px": lambda pixels, _: cv2.resize(pixels, (216, 216), interpolation=cv2.INTER_AREA),
}


def _profiles():
    people = DEVELOPMENT_PEOPLE if DEVELOPING else TEST_PEOPLE
    return [path for path in sorted((DATA / "london/views").glob("*_0[15].jpg")) if path.name[:3] in people]


def _fit_profile(model, spoiler, path):
    """Whether it is side-on, the error, and whether there is a doubt. With no face, it scores the mean's."""
    pixels = SPOILERS[spoiler](symgui.read_photo(path).pixels, int(path.stem.replace("_", "")))
    try:
        face = symgui.fit_photo(Photo(np.ascontiguousarray(pixels)), model=model)
    except InputError:
        return False, _mean_face_error(model, path), False
    yaw = face.parameters.camera.angles[0] * PROFILE_SIDES[path.stem[-2:]]
    error = profile_error(read_profile(path), face.model, face.scene.neutral)
    return yaw >= SIDE_ON, error, bool(face.assessment.doubts)


def _mean_face_error(model, path):
    return profile_error(read_profile(path), load_model(model), load_model(model).shape.mean)


def _row(spoiler, paths):
    side_on, errors, doubted = np.array(each(partial(_fit_profile, held_out_model(), spoiler), paths)).T
    counts = f"{side_on.sum():.0f} of {len(paths)} side-on, {doubted.sum():.0f} doubted"
    counts += f", among them {doubted[errors > BAD_PROFILE].sum():.0f} of {np.sum(errors > BAD_PROFILE)} bad"
    return f"London profiles, {spoiler}", f"{counts}; {errors.mean():.2f} mm, worst {errors.max():.2f}"


def london():
    yield _row("as taken", _profiles())
    errors = each(partial(_mean_face_error, held_out_model()), _profiles())
    yield "The mean face", f"{np.mean(errors):.2f} mm"


def spoilt():
    for spoiler in list(SPOILERS)[1:]:
        yield _row(spoiler, _profiles())


def jaw_misses(points, truth):
    """(17,) from each jaw point to the marked jaw line, in heights from the nose's bridge to the chin."""
    line = np.interp(np.linspace(0, 16, 800), range(17), truth[:17] @ (1, 1j))
    return np.abs((points[:17] @ (1, 1j))[:, None] - line).min(axis=1) / np.linalg.norm(truth[27] - truth[8])


def _jaw(path):
    """The yaw that the marked points give, and misses: of the near jaw, its third point, the far jaw."""
    (marked,) = read_faces(path.with_suffix(".pts"), path)
    photo, truth = symgui.read_photo(path), anchor_points(marked, IBUG68)
    found = [anchor_points(face.anchors()) for face in symgui.detect_faces(photo)]
    points = min(found, key=lambda points: np.abs(points - truth).sum())
    yaw = fit_anchors(load_model(), marked, photo.size).camera.angles[0]
    misses = jaw_misses(points, truth)[:: 1 if yaw > 0 else -1]
    return abs(yaw), misses[:8].mean(), misses[2], misses[9:].mean()


def jaw():
    rows = np.array(each(_jaw, sorted((DATA / "everyday").glob("*.jpg"))[not DEVELOPING :: 2]))
    for low, high in YAW_BANDS:
        band = rows[(rows[:, 0] >= low) & (rows[:, 0] < high), 1:]
        words = "near jaw {:.1%}, its third point {:.1%}, far jaw {:.1%}"
        yield f"{len(band)} everyday faces, yaw {low} to {high}", words.format(*band.mean(axis=0))


def _yaw(path):
    faces = symgui.detect_faces(symgui.read_photo(path))
    return abs(faces[0].angles[0]) if faces else np.nan


def fairface():
    paths = sorted((DATA / "fairface").glob("*.jpg"))[::FAIRFACE_STEP][not DEVELOPING :: 2]
    yaws = np.array(each(_yaw, paths))
    yield "FairFace", f"{np.isfinite(yaws).sum()} of {len(yaws)} found, {(yaws > 60).sum()} past 60 degrees"


if __name__ == "__main__":
    table, parts = Table("On", "Result"), (london, spoilt, jaw, fairface)
    for part in [part for part in parts if part.__name__ in sys.argv] or parts:
        for row in part():
            table.add_row(*row)
    print(table)
