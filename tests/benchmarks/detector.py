"""The detector's accuracy and speed: python -m tests.benchmarks.detector [london] [yale] [speed]"""

import sys
import time

import cv2
import numpy as np
from rich import print
from rich.table import Table

from symgui.evaluation.shots import find_shots
from symgui.io.photo.file import read_photo
from symgui.landmarks.anchors import anchor_points
from symgui.landmarks.detector.calibration import shipped_calibration
from symgui.landmarks.detector.faces import detect_faces, detect_largest_face
from symgui.photo.photo import Photo
from symgui.training.detector import learn_calibration, observe
from symgui.training.london import landmark_error, read_people
from tests.benchmarks.accuracy import DATA, FOLDS, each
from tests.benchmarks.tones import by_tone

SCORED = [36, 39, 42, 45, 33, 48, 54]
LAST_TUNING_PERSON = 10


def _points(path):
    face = detect_largest_face(read_photo(path))
    return face and anchor_points(face.anchors())


def _example(person):
    return observe(person, shipped_calibration().mirror)


def london():
    people = read_people(DATA / "london")
    held_out = [person for person in people if person.held_out]
    found = each(_points, [person.photo for person in held_out])
    errors = [landmark_error(points, person.template) for points, person in zip(found, held_out, strict=True)]
    yield "London, 12 held out: landmark error", f"{np.mean(errors):.2%}"

    examples, errors = each(_example, people), []
    for fold in range(FOLDS):
        taught = [example for index, example in enumerate(examples) if index % FOLDS != fold]
        calibration = learn_calibration(taught, shipped_calibration().mirror)
        for example, person in zip(examples[fold::FOLDS], people[fold::FOLDS], strict=True):
            errors.append(landmark_error(calibration.locate(example.dense), person.template))
    folded = [person for fold in range(FOLDS) for person in people[fold::FOLDS]]
    print(by_tone(folded, {("Landmark error, in folds", ".2%"): errors}))
    yield f"London, all {len(errors)} in {FOLDS} folds", f"{np.mean(errors):.2%}"


def yale():
    """The crops are aligned, so a person's front-lit points are the yardstick for their other photos."""
    _, shots = find_shots(DATA / "yale-b")
    found = dict(zip(shots, each(_points, [shot.path for shot in shots]), strict=True))
    yield "Yale B: faces found", f"{sum(points is not None for points in found.values())} of {len(shots)}"
    fronts = {shot.person: points for shot, points in found.items() if shot.in_gallery}
    gaps = []
    for shot, points in found.items():
        if shot.hard and int(shot.person) > LAST_TUNING_PERSON and points is not None:
            front = fronts[shot.person]
            pupils = np.linalg.norm(front[36:42].mean(axis=0) - front[42:48].mean(axis=0))
            gaps.append(np.linalg.norm((points - front)[SCORED], axis=1).mean() / pupils)
    yield "Yale B, people 11 on, hard side light against front", f"{np.mean(gaps):.1%}, worst {max(gaps):.1%}"


def speed():
    cv2.setNumThreads(1)
    usual = read_photo(read_people(DATA / "london")[0].photo)
    photos = {
        "1350 px": usual,
        "48 MP": Photo(cv2.resize(usual.pixels, (6928, 6928))),
        "no face, 1.3 MP": read_photo(DATA / "landmarks/openface/no_face.jpg"),
        "no face, 48 MP": Photo(
            cv2.resize(read_photo(DATA / "landmarks/openface/no_face.jpg").pixels, (6928, 6928))
        ),
    }
    detect_largest_face(usual)
    for name, photo in photos.items():
        for detect in (detect_largest_face, detect_faces):
            start = time.process_time()
            detect(photo)
            yield f"{detect.__name__}, {name}", f"{time.process_time() - start:.2f} s on one core"


if __name__ == "__main__":
    table = Table("On", "Result")
    for part in (london, yale, speed):
        for row in part() if part.__name__ in sys.argv or len(sys.argv) == 1 else ():
            table.add_row(*row)
    print(table)
