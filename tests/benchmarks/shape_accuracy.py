"""How true the fitted 3D shape is: python -m tests.benchmarks.shape_accuracy SET...

The model is one that has seen nothing of the test people. It is built first, unless `--model` names one.
`heads` needs the `bench` extra, for eos.
"""

import argparse
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import msgspec
import numpy as np
from rich import print
from rich.table import Table

import symgui
from symgui.analysis.shape_score import scan_error
from symgui.fitting.pipeline import fit_views
from symgui.fitting.recipes import RECIPES
from symgui.fitting.request import FitRequest
from symgui.io.folders import cache_folder
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.presentation.views import portrait
from symgui.render.camera import Camera
from symgui.render.lighting import Light
from symgui.render.picture import LAYERS, paint
from symgui.render.scene import Scene
from symgui.training.calibration.crowd import photos_of
from symgui.training.london import TEST_PEOPLE
from tests.benchmarks import known_heads
from tests.benchmarks.accuracy import DATA, detected, held_out_model, with_fixed
from tests.profile_score import PROFILE_SIDES, profile_error, read_profile
from tests.shape_score import lid_gaps, shape_distance

TURNED = [name for name in TEST_PEOPLE if (DATA / f"london/views/{name}_01.jpg").exists()]
SURREY_HEADS = 6
anchors_of = cache(detected)


def fitted(model, *photos, recipe=RECIPES["default"]):
    """The first photo's scene, from one fit of them all."""
    requests = [FitRequest.of(model, photo, anchors_of(photo), recipe) for photo in photos]
    return Scene(model, fit_views(requests)[0].parameters)


@cache
def london(name, view):
    return symgui.read_photo(next((DATA / "london").glob(f"*/{name}_0{view}.jpg")))


@cache
def _lines(name):
    return [read_profile(DATA / f"london/views/{name}_{end}.jpg") for end in PROFILE_SIDES]


def off_profile(name, model, vertices):
    return np.mean([profile_error(line, model, vertices) for line in _lines(name)])


def _views(index):
    """The three-quarter photo is the left one and the right one by turns."""
    return {"Front": [3], "Three-quarter": [2 + 2 * (index % 2)], "Front and both three-quarters": [3, 2, 4]}


def profiles(model, options):
    table = Table("Photos", "Mean (mm)", "Worst (mm)", title=f"From the profiles of {len(TURNED)} people")
    errors = {"None: the mean face": [off_profile(name, model, model.shape.mean) for name in TURNED]}
    for index, name in enumerate(TURNED):
        for title, views in _views(index).items():
            shape = fitted(model, *(london(name, view) for view in views)).vertices
            errors.setdefault(title, []).append(off_profile(name, model, shape))
    for title, values in errors.items():
        table.add_row(title, f"{np.mean(values):.2f}", f"{max(values):.2f}")
    print(table)


def _head_errors(model, scan, photos):
    surrey = symgui.load_model(known_heads.SURREY)
    sets = [photos[i : i + 3] for i in range(0, len(photos) - 2, 3)]
    return (
        scan_error(scan, model, model.shape.mean),
        np.mean([scan_error(scan, surrey, known_heads.fitted_by_eos(photo)) for photo in photos]),
        np.mean([scan_error(scan, model, fitted(model, photo).vertices) for photo in photos]),
        np.mean([scan_error(scan, model, fitted(model, *views).vertices) for views in sets] or np.nan),
    )


def heads(model, options):
    table = Table("Head", "Mean face", "eos", "One photo", "Three views", title="Millimetres from the truth")
    for make in (known_heads.real_scan, known_heads.older_man, known_heads.phone_portrait):
        table.add_row(make.__name__, *(f"{error:.2f}" for error in _head_errors(model, *make())))
    rows = [_head_errors(model, *known_heads.surrey_head(seed)) for seed in range(SURREY_HEADS)]
    for title, row in [*enumerate(rows), ("all", np.mean(rows, axis=0))]:
        table.add_row(f"Surrey {title}", *(f"{error:.2f}" for error in row))
    print(table)


def smiles(model, options):
    """Each photo's neutral shape, among those of the test people's neutral photos.

    Turned photos without a smile tell the turn's part of the error from the smile's.
    """

    @cache
    def neutral(name, view):
        return fitted(model, london(name, view)).neutral

    def having(view):
        return [name for name in TEST_PEOPLE if any(DATA.glob(f"london/*/{name}_0{view}.jpg"))]

    table = Table("Photos", "Against neutral", "Own (mm)", "Others (mm)", "Own is nearest")
    for *titles, views in (
        ("Frontal smiles", "frontal", {8: 3}),
        ("Three-quarter smiles", "three-quarter", {7: 2, 9: 4}),
        ("Three-quarter smiles", "frontal", {7: 3, 9: 3}),
        ("Three-quarter, no smile", "frontal", {2: 3, 4: 3}),
    ):
        rows = []
        for view, against in views.items():
            for name in having(view):
                shape = neutral(name, view)
                gaps = {one: shape_distance(model, shape, neutral(one, against)) for one in having(against)}
                own = gaps.pop(name)
                rows.append((own, np.mean(list(gaps.values())), own < min(gaps.values())))
        own, others, nearest = np.array(rows).T
        table.add_row(
            *titles, f"{own.mean():.2f}", f"{others.mean():.2f}", f"{nearest.sum():.0f} of {len(rows)}"
        )
    print(table)


def mirror(model, options):
    photos = {
        "London": [london(name, 3) for name in TEST_PEOPLE[:12]],
        "portraits": [symgui.read_photo(path) for path in sorted((DATA / "portraits").glob("*.jpg"))[-12:]],
    }
    for title, group in photos.items():
        gaps = []
        for photo in group:
            image = fitted(model, symgui.Photo(np.ascontiguousarray(photo.pixels[:, ::-1]))).vertices
            gaps.append(
                shape_distance(model, fitted(model, photo).vertices, image[model.mirror] * (-1, 1, 1))
            )
        print(
            f"{len(group)} {title} and their mirror images: {np.mean(gaps):.2f} mm, at most {max(gaps):.2f}"
        )


def lids(model, options):
    groups = {"Shut": known_heads.real_scan()[1], "Open": [london(name, 3) for name in TEST_PEOPLE]}
    for title, photos in groups.items():
        gaps = np.array([lid_gaps(model, fitted(model, photo).vertices) for photo in photos])
        print(
            f"{title} eyes, {len(photos)} photos: {gaps.mean():.1f} mm, {gaps.min():.1f} to {gaps.max():.1f}"
        )


def poses(model, options):
    own = [
        fitted(model, symgui.read_photo(path)).neutral for path in sorted((DATA / "poses").glob("*cm.jpg"))
    ]
    others = [fitted(model, london(name, 3)).neutral for name in TEST_PEOPLE]
    within, between = ([shape_distance(model, a, b) for a in group for b in own] for group in (own, others))
    print(
        f"One person from 15 to 60 cm: at most {max(within):.2f} mm apart; others {min(between):.2f} or more"
    )


def _age_tiles(model, photo, side=224):
    """The photo, the head as the app shows it from the front and the side, and its bare shape."""
    face = symgui.fit_photo(photo, anchors_of(photo), model=model)
    camera = Camera.framing(model.shape.mean, (side, side), (80, 0, 0), 1.0)
    scene = Scene(model, replace(face.parameters, camera=camera, light=Light()))
    bare = paint(scene, LAYERS["clay"](scene), True)[..., :3]
    return np.hstack(
        [cv2.resize(photo.pixels, (side, side)), portrait(face, side), portrait(face, side, 70), bare]
    )


def ages(model, options):
    """The first twenty of each age that were not learnt from, and in which a face is found."""
    for age in ("baby", "child", "old"):
        photos = map(symgui.read_photo, photos_of(DATA / "fairface", age, learnt_from=False)[:30])
        rows = [_age_tiles(model, photo) for photo in list(filter(detect_largest_face, photos))[:20]]
        path = options.sheets / f"{age}.png"
        cv2.imwrite(str(path), np.hstack([np.vstack(rows[:10]), np.vstack(rows[10:])])[..., ::-1])
        print(path)


def ablations():
    default = RECIPES["default"]
    yield "(The whole recipe)", default
    for term in ("contour_edges", "texture_edges", "outline", "shape_symmetry", "openings"):
        yield term, default.without_term(term)
    for block in ("expression", "nearness"):
        yield block, with_fixed(default, block)
    yield "stage 5", msgspec.structs.replace(default, stages=default.stages[:4])
    yield "stages 3 to 5", msgspec.structs.replace(default, stages=default.stages[:2])


def ablation(model, options):
    table = Table("Without", "Front", "Three-quarter", "The scan", title="Millimetres from the truth")
    scan, renders = known_heads.real_scan()
    for title, recipe in ablations():
        errors = [
            [
                off_profile(
                    name, model, fitted(model, london(name, *_views(index)[kind]), recipe=recipe).vertices
                )
                for index, name in enumerate(TURNED)
            ]
            for kind in ("Front", "Three-quarter")
        ]
        errors.append([scan_error(scan, model, fitted(model, p, recipe=recipe).vertices) for p in renders])
        table.add_row(title, *(f"{np.mean(values):.2f}" for values in errors))
    print(table)


def main():
    sets = {work.__name__: work for work in (profiles, heads, smiles, mirror, lids, poses, ages, ablation)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", choices=sets)
    parser.add_argument("--model", help="a name or a path")
    parser.add_argument("--sheets", type=Path, default=cache_folder(), help="the folder for `ages`")
    options = parser.parse_args()
    model = symgui.load_model(options.model or held_out_model())
    for name in options.sets:
        sets[name](model, options)


if __name__ == "__main__":
    main()
