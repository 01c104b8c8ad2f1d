"""Colour, pose and light: python -m tests.benchmarks.accuracy SET...

`london` and `fairness` first build models without the people that they score.
"""

import argparse
import os
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import msgspec
import numpy as np
from rich import print
from rich.table import Table

import symgui
from symgui.analysis import identity
from symgui.evaluation.shots import find_shots
from symgui.fitting.recipes import RECIPES
from symgui.io.folders import cache_folder
from symgui.io.photo.file import list_photos
from symgui.mesh.vectors import degrees_between
from symgui.render.camera import Camera
from symgui.render.colour import DISPLAY_GAMMA, LUMINANCE, decode, encode, to_bytes
from symgui.render.picture import render
from symgui.runtime.threads import core_count
from symgui.runtime.workers import run_each
from symgui.training.built_in import build_built_in_model
from symgui.training.london import TEST_PEOPLE, landmark_error, read_people
from tests.benchmarks.kept import kept_file
from tests.benchmarks.tones import by_tone
from tests.rendered import pose_error, rendered_face

DATA = Path(os.environ.get("SYMGUI_DATA", Path(__file__).parents[3] / "shared" / "data"))
CASTS = {"as taken": (1, 1, 1), "tungsten cast": (1.25, 0.8, 0.35), "blue cast": (0.5, 0.85, 1.5)}
FOLDS = 5


def each(work, items):
    """`work`'s values in the order of the items. A failure ends the benchmark, so none is left out unseen."""
    outcomes = sorted(
        run_each(partial(_numbered, work), enumerate(items), core_count()), key=lambda o: o.item[0]
    )
    assert not any(outcome.error for outcome in outcomes), [outcome.error for outcome in outcomes]
    return [outcome.value for outcome in outcomes]


def _numbered(work, item):
    return work(item[1])


def detected(photo):
    return symgui.detect_faces(photo)[0].anchors()


def model_without(people):
    names = [person.name for person in people]
    path = kept_file(".symmodel", DATA / "london" / "neutral", names)
    if not path.exists():
        build_built_in_model(DATA, path, names)
    return path


def held_out_model():
    """The path of one that has seen nothing of the test people. `SYMGUI_HELD_OUT_MODEL` spares the build."""
    people = [person for person in read_people(DATA / "london") if person.name in TEST_PEOPLE]
    return os.environ.get("SYMGUI_HELD_OUT_MODEL") or model_without(people)


def with_fixed(recipe, block):
    stages = [
        msgspec.structs.replace(stage, free=tuple(name for name in stage.free if name != block))
        for stage in recipe.stages
    ]
    return msgspec.structs.replace(recipe, stages=tuple(stages))


def _london_fit(model, cast, from_template, person):
    pixels = symgui.read_photo(person.photo).pixels
    photo = symgui.Photo(to_bytes(encode(decode(pixels / 255, DISPLAY_GAMMA) * cast, DISPLAY_GAMMA)))
    landmarks = person.photo.with_suffix(".tem") if from_template else None
    assessment = symgui.fit_photo(photo, landmarks, model=model).assessment
    return assessment.l1, landmark_error(assessment.landmarks, person.template), assessment.brightness


def london(options):
    people = [person for person in read_people(DATA / "london") if person.held_out]
    model = held_out_model()
    table = Table(
        "Anchors", "Photos", "Mean L1", "Landmark error", title="12 London people left out of the model"
    )
    for from_template, name in [(True, "as taken"), *((False, name) for name in CASTS)]:
        l1, error, _ = np.mean(each(partial(_london_fit, model, CASTS[name], from_template), people), axis=0)
        table.add_row(".tem" if from_template else "detected", name, f"{l1:.1f}", f"{error:.1%}")
    print(table)


def fairness(options):
    people, rows = read_people(DATA / "london"), []
    for fold in range(FOLDS):
        model = model_without(people[fold::FOLDS])
        rows += each(partial(_london_fit, model, CASTS["as taken"], False), people[fold::FOLDS])
    l1, landmarks, brightness = np.array(rows).T
    measures = {
        ("L1", ".1f"): l1,
        ("L1 over brightness", ".3f"): l1 / brightness,
        ("Landmark error", ".1%"): landmarks,
    }
    print(by_tone([person for fold in range(FOLDS) for person in people[fold::FOLDS]], measures))
    relative, fifth = (l1 / brightness)[np.argsort(brightness)], len(people) // 5
    darkest, lightest = relative[:fifth].mean(), relative[-fifth:].mean()
    print(f"All {len(people)} London people, cross-validated: mean L1 {l1.mean():.1f}. L1 over brightness:")
    print(f"darkest fifth {darkest:.4f}, lightest fifth {lightest:.4f}, ratio {darkest / lightest:.2f}")


def _render_errors(seed):
    face = rendered_face(symgui.load_model(), seed, size=(600, 600))
    found = symgui.fit_photo(face.photo, face.anchors).parameters
    return pose_error(found.camera, face.truth.camera), degrees_between(
        found.light.direction, face.truth.light.direction
    )


def renders(options):
    errors = np.array(each(_render_errors, range(1000, 1040)))
    (pose, light), (worst_pose, worst_light) = np.median(errors, axis=0), errors.max(axis=0)
    print(f"40 rendered faces: median pose error {pose:.2f} degrees (worst {worst_pose:.1f}),", end=" ")
    print(f"light {light:.2f} (worst {worst_light:.1f})")


def _wild_faces(path, side=200):
    photo, rows = symgui.read_photo(path), []
    for found in symgui.detect_faces(photo):
        face = symgui.fit_photo(photo, found.anchors())
        low, high = face.assessment.landmarks.min(axis=0), face.assessment.landmarks.max(axis=0)
        zoom = side / (1.5 * (high - low).max())
        corner = (low + high) / 2 - side / zoom / 2
        crop = cv2.warpAffine(photo.pixels, np.column_stack([zoom * np.eye(2), -zoom * corner]), (side, side))
        cameras = [face.parameters.camera.zoomed(zoom, corner, (side, side))]
        cameras += [Camera.framing(face.vertices, (side, side), (yaw, 0, 0), 1.0) for yaw in (0, 70)]
        views = [replace(face.parameters, camera=camera) for camera in cameras]
        drawn = render(face.model, views[0])
        tiles = [crop, np.where(drawn[..., 3:] > 0, drawn[..., :3], crop)]
        tiles += [render(face.model, view, "clay", whole_head=True)[..., :3] for view in views[1:]]
        rows.append((face.assessment.l1, bool(face.assessment.doubts), np.hstack(tiles)))
    return rows


def wild(options):
    folders = [*sorted((DATA / "landmarks").iterdir()), DATA / "london" / "smiling"]
    faces = [
        face for faces in each(_wild_faces, [p for f in folders for p in list_photos(f)]) for face in faces
    ]
    l1, doubted, tiles = map(list, zip(*faces, strict=True))
    tiles += [0 * tiles[0]] * (-len(tiles) % 3)
    sheet = np.vstack([np.hstack(tiles[i : i + 3]) for i in range(0, len(tiles), 3)])
    cv2.imwrite(str(options.sheet), sheet[..., ::-1])
    print(
        f"{len(l1)} faces: mean L1 {np.mean(l1):.1f},",
        f"{np.sum(np.array(l1) <= 18)} at most 18,",
        f"{sum(doubted)} doubted.",
    )
    print(f"Their contact sheet is {options.sheet}")


def ablations():
    """The default recipe, and the same without each thing that it adds to the paper's."""
    default = RECIPES["default"]
    yield "default", default
    for option, used in msgspec.structs.asdict(default.options).items():
        if used:
            options = msgspec.structs.replace(default.options, **{option: False})
            yield f"no {option}", msgspec.structs.replace(default, options=options)
    yield "no robust loss", msgspec.structs.replace(default, losses=RECIPES["paper"].losses)
    for block in ("expression", "nearness", "gamma"):
        yield f"{block} fixed", with_fixed(default, block)
    for term in ("symmetry", "shape_symmetry", "light_prior"):
        yield f"no {term}", default.without_term(term)
    late = default.without_term("anchors").stages[3:]
    yield "no anchors after stage 2", msgspec.structs.replace(default, stages=default.stages[:3] + late)


def _yale_errors(recipes, path):
    from symgui.analysis.metrics import compare
    from symgui.render.lighting import direction_from_angles
    from symgui.render.scene import Scene

    truth = direction_from_angles(np.array([-float(path.stem[-8:-4]), float(path.stem[-3:])]))
    photo = symgui.read_photo(path)
    anchors, rows = detected(photo), []
    for recipe in recipes:
        face = symgui.fit_photo(photo, anchors, recipe)
        l1 = compare(Scene(face.model, face.parameters), photo.pixels).l1
        rows.append((l1, degrees_between(face.parameters.light.direction, truth)))
    return rows


def ablation(options):
    names, recipes = zip(*ablations(), strict=True)
    photos = [path for path in sorted((DATA / "yale-b").glob("*/*.pgm")) if int(path.parent.name[-2:]) > 10]
    rows = np.array(each(partial(_yale_errors, recipes), photos))
    table = Table(
        "Recipe", "Mean L1", "Median light error", "Mean light error", title=f"{len(photos)} Yale photos"
    )
    for name, (l1, light) in zip(names, rows.transpose(1, 2, 0), strict=True):
        table.add_row(name, f"{l1.mean():.1f}", f"{np.median(light):.1f}", f"{light.mean():.1f}")
    print(table)


def _crop_features(path):
    grey = symgui.read_photo(path).pixels @ LUMINANCE / 255
    grey = cv2.resize(grey, (identity._WIDTH, identity._HEIGHT), interpolation=cv2.INTER_AREA)
    seen = np.ones_like(grey)
    return identity._gabor_cells(
        identity.band_pass(identity.FrontalMap.log(grey), seen, 0.6, 1.6), seen
    ).ravel()


def control(options):
    """Recognition on Yale B with no detector and no fit: `identity`'s pixel features on the raw crops."""
    _, shots = find_shots(DATA / "yale-b")
    gallery = {shot.person: _crop_features(shot.path) for shot in shots if shot.in_gallery}
    probes = [shot for shot in shots if not shot.in_gallery and int(shot.person) > 10]

    def is_recognised(shot):
        features = _crop_features(shot.path)
        return shot.person == max(gallery, key=lambda person: symgui.similarity(features, gallery[person]))

    hits = np.array([is_recognised(shot) for shot in probes])
    hard = hits[[shot.hard for shot in probes]]
    print(f"No fit, against {len(gallery)} people: rank-1 {hits.sum()} of {len(hits)},", end=" ")
    print(f"and {hard.sum()} of {len(hard)} under hard side light")


def main():
    sets = {work.__name__: work for work in (london, fairness, renders, wild, ablation, control)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", choices=sets)
    parser.add_argument("--sheet", type=Path, default=cache_folder() / "contact-sheet.png")
    options = parser.parse_args()
    for name in options.sets:
        sets[name](options)


if __name__ == "__main__":
    main()
