"""The whole head: python -m tests.benchmarks.hair outline | sheets FOLDER [--development]

`outline` scores the head against the outlines of the London test people, with the bare head as its control.
`sheets` draws 48 faces from the front and at 35 degrees to both sides, for a reader to judge. They are spread
evenly over the odd-numbered everyday photos and portraits, without those whose faults have shaped the code.
`--development` takes the other people, and the even-numbered photos.
"""

import sys
import time
from pathlib import Path

import cv2
import numpy as np

import symgui
from symgui.io.export.picture_file import png_bytes
from symgui.presentation.views import CloseUp, portrait
from symgui.training.london import TEST_PEOPLE
from tests.benchmarks.accuracy import DATA, each
from tests.hair_score import overlap, person_before_wall

DEVELOPING = "--development" in sys.argv
SIDE, ROWS = 320, 4


def _scores(path):
    face = symgui.fit_photo(path)
    _, start = face.texture, time.process_time()
    dressed, seconds = face.scene.wearing(face.hair), time.process_time() - start
    person = person_before_wall(face.photo.pixels)
    return overlap(dressed, person), overlap(face.scene, person), seconds


def outline():
    for title, pattern in (("front", "neutral/*_03.jpg"), ("three-quarter", "views/*_0[24].jpg")):
        paths = [
            path
            for path in sorted((DATA / "london").glob(pattern))
            if (path.name[:3] in TEST_PEOPLE) != DEVELOPING
        ]
        hair, bare, seconds = np.array(each(_scores, paths)).T
        print(f"{len(paths)} {title}: mean {hair.mean():.1%}, worst {hair.min():.1%}")
        print(f"  bare: {bare.mean():.1%} and {bare.min():.1%}. Processor time: {np.median(seconds):.2f} s")


def _row(path):
    points = path.with_suffix(".pts")
    face = symgui.fit_photo(path, points if points.exists() else None)
    photo = CloseUp(face.scene, face.photo, SIDE, margin=0.6).pixels
    cv2.putText(photo, path.stem, (4, 16), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (255, 255, 0))
    return np.hstack([photo, *(portrait(face, SIDE, yaw) for yaw in (-35, 0, 35))])


def _spread(paths, count):
    return [paths[index * len(paths) // count] for index in range(count)]


def sheets(folder):
    paths = []
    for name, count in (("everyday", 32), ("portraits", 16)):
        found = sorted((DATA / name).glob("*.jpg"))[not DEVELOPING :: 2]
        studied = _spread(found, count)
        paths += studied if DEVELOPING else _spread([path for path in found if path not in studied], count)
    rows = each(_row, paths)
    Path(folder).mkdir(parents=True, exist_ok=True)
    for first in range(0, len(rows), ROWS):
        Path(folder, f"heads-{first // ROWS + 1:02}.png").write_bytes(
            png_bytes(np.vstack(rows[first : first + ROWS]))
        )


if __name__ == "__main__":
    sheets(sys.argv[2]) if sys.argv[1] == "sheets" else outline()
