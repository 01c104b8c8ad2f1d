"""How true the fitted 3D shape is: python -m tests.benchmarks.shape_accuracy scan ict poses

The stand-in heads are random ICT-FaceKit shapes in the skin of the held-out London people, rendered as the
scan's views are. Seed 0 is for development and seed 1 for reporting.
"""

import argparse
import json
import os
import pickle
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from rich import print
from rich.table import Table

from symgui.appearance.view_merge import View, recover_albedo
from symgui.fitting.pipeline import fit
from symgui.fitting.request import FitRequest
from symgui.io.atomic import write_atomically
from symgui.io.photo.file import read_photo
from symgui.io.recipe_file import load_recipe
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.model_store.library import load_model
from symgui.photo.photo import Photo
from symgui.render.camera import Camera
from symgui.render.colour import DISPLAY_GAMMA, ColourTransform
from symgui.render.lighting import Light
from symgui.render.parameters import Parameters
from symgui.render.picture import paint
from symgui.render.scene import Scene
from symgui.training.london import read_people
from tests.benchmarks.accuracy import model_without
from tests.benchmarks.kept import kept_file
from tests.shape_score import SCORED_ANCHORS, Scan, read_scan, scan_error, shape_distance

DATA = Path(os.environ.get("SYMGUI_DATA", Path(__file__).parents[3] / "shared" / "data"))
YAWS, LIGHTS = (-30, 0, 30), ((0, 15), (-50, 10), (65, 20))


def fitted(model, recipe, photo):
    return fit(FitRequest.of(model, photo, detect_largest_face(photo).anchors(), recipe)).parameters


def real_scan():
    """The scan, and its nine photos."""
    truth = json.loads((DATA / "scan" / "truth.json").read_text())
    scan = read_scan(DATA / "scan")
    return scan, [read_photo(DATA / "scan" / view["image"]) for view in truth["views"]]


def stand_ins(ict_path, seed, count=12):
    """Heads like `real_scan`'s, with three of the nine views each. They are kept in the cache folder."""
    ict, rng = load_model(ict_path), np.random.default_rng(seed)
    kept = kept_file(".pickle", DATA / "london" / "neutral", ict.digest, ict.corrections, seed, count)
    if not kept.exists():
        donors = [read_photo(person.photo) for person in read_people(DATA / "london") if person.held_out]
        heads = [_stand_in(ict, rng, donors[index], index) for index in range(count)]
        write_atomically(kept, pickle.dumps(heads))
    return pickle.loads(kept.read_bytes())


def _stand_in(ict, rng, donor, index):
    skin = recover_albedo(ict, [View(donor, fitted(ict, load_recipe("default"), donor))])
    shape = rng.normal(size=ict.shape.count)
    vertices = ict.shape.sample(shape).astype(float)
    landmarks = ict.anchor_points(SCORED_ANCHORS).of(vertices)
    size, middle = 90 / np.linalg.norm(landmarks[3] - landmarks[0]), landmarks[:4].mean(axis=0) - (0, 30, 25)
    photos = []
    for turn, yaw in enumerate(YAWS):
        centre = np.full(2, 512.0)
        camera = Camera(np.array([yaw, 0.0, 0]), centre, 3.33 * size, 1 / 0.9, centre, (1024, 1024))
        camera = replace(camera, position=2 * centre - camera.project(middle[None])[0])
        light = Light(np.array(LIGHTS[(index + turn) % 3], float), np.full(3, 0.2), np.ones(3), shadows=True)
        colour = ColourTransform(gamma=DISPLAY_GAMMA, albedo_gamma=DISPLAY_GAMMA)
        truth = replace(Parameters.mean(ict, camera), light=light, colour=colour).with_blocks(
            {"shape": shape}
        )
        scene = Scene(ict, truth)
        picture = paint(scene, scene.shade(skin), whole_head=True)
        pixels = np.where(picture[..., 3:] > 0, picture[..., :3], np.uint8(82))
        photos.append(Photo(cv2.resize(pixels, (512, 512), interpolation=cv2.INTER_AREA)))
    return Scan(vertices * size, ict.triangles, landmarks * size), photos


def score_heads(title, heads, model, recipe):
    table = Table("Head", "Mean face (mm)", "Fitted (mm)", "Gain", "Each view", title=title)
    rows = []
    for number, (scan, photos) in enumerate(heads, 1):
        shapes = [Scene(model, fitted(model, recipe, photo)).vertices for photo in photos]
        unfitted, *errors = (scan_error(scan, model, shape) for shape in (model.shape.mean, *shapes))
        rows.append((str(number), unfitted, np.mean(errors), " ".join(f"{error:.2f}" for error in errors)))
    if len(rows) > 1:
        rows.append(("all", *np.mean([row[1:3] for row in rows], axis=0), ""))
    for name, unfitted, error, each in rows:
        table.add_row(name, f"{unfitted:.2f}", f"{error:.2f}", f"{1 - error / unfitted:.0%}", each)
    print(table)


def score_poses(model, recipe):
    def neutral(path):
        parameters = fitted(model, recipe, read_photo(path))
        return Scene(model, replace(parameters, expression=0 * parameters.expression)).vertices

    own = {path.stem: neutral(path) for path in sorted((DATA / "poses").glob("*cm.jpg"))}
    london = [neutral(person.photo) for person in read_people(DATA / "london")]
    table = Table(
        "Photo", "Farthest own shape (mm)", "Nearest London shape (mm)", title="One person, 15 to 60 cm"
    )
    for name, shape in own.items():
        farthest = max(shape_distance(model, other, shape) for other in own.values())
        nearest = min(shape_distance(model, other, shape) for other in london)
        table.add_row(name, f"{farthest:.2f}", f"{nearest:.2f}")
    print(table)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", choices=("scan", "ict", "poses"))
    parser.add_argument("--model", default="built-in", help="held-out builds one without the skins' donors")
    parser.add_argument("--recipe", default="default")
    parser.add_argument("--ict", default="ict-facekit", help="ICT-FaceKit's folder, or its installed name")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--heads", type=int, default=12, help="how many of the twelve stand-ins to score")
    options = parser.parse_args()
    if options.model == "held-out":
        options.model = model_without([person for person in read_people(DATA / "london") if person.held_out])
    model, recipe = load_model(options.model), load_recipe(options.recipe)
    if "scan" in options.sets:
        score_heads("The scan's nine views", [real_scan()], model, recipe)
    if "ict" in options.sets:
        score_heads("Stand-in heads", stand_ins(options.ict, options.seed)[: options.heads], model, recipe)
    if "poses" in options.sets:
        score_poses(model, recipe)


if __name__ == "__main__":
    main()
