"""Rebuild the built-in model and compare it with the shipped one: python -m tests.benchmarks.built_in_model

It also measures the detail in the London photos that is too fine for any per-vertex albedo, which sets a
floor under the pixel error. The first run downloads MakeHuman's assets.
"""

import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from rich import print
from rich.table import Table

from symgui.io.models.native import read_model
from symgui.io.photo.file import read_photo
from symgui.model_store.store import built_in_file
from symgui.training.built_in import build_built_in_model
from symgui.training.london import pupil_distance, read_people
from tests.benchmarks.accuracy import DATA

BROWS_TO_CHIN = [71, 73, 80, 82, 133, 131, 129, 127, 125]


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def fine_detail(person):
    """The face's mean brightness, and its mean difference from itself blurred by 1.5 mm."""
    pixels = read_photo(person.photo).pixels
    face = (
        cv2.fillPoly(np.zeros(pixels.shape[:2], np.uint8), [np.int32(person.template[BROWS_TO_CHIN])], 1) > 0
    )
    blurred = cv2.GaussianBlur(pixels, (0, 0), 1.5 * pupil_distance(person.template) / 63)
    return pixels[face].mean(), cv2.absdiff(pixels, blurred)[face].mean()


def main():
    shipped, loading = timed(lambda: read_model(built_in_file()))
    with tempfile.TemporaryDirectory() as folder:
        rebuilt, building = timed(lambda: build_built_in_model(DATA, Path(folder, "new.symmodel")))
    table = Table("Measure", "Value")
    table.add_row("File", f"{built_in_file().stat().st_size / 1e6:.1f} MB")
    table.add_row("Loading, CPU time", f"{loading:.2f} s")
    table.add_row("Building, CPU time", f"{building:.0f} s")
    table.add_row("The rebuild has the shipped hash", str(rebuilt.digest == shipped.digest))
    faces = np.array(sorted(map(fine_detail, read_people(DATA / "london"))))
    for name, fifth in (("darkest", faces[: len(faces) // 5]), ("lightest", faces[-(len(faces) // 5) :])):
        brightness, detail = fifth.T
        share = np.mean(detail / brightness)
        table.add_row(f"Fine detail, {name} fifth", f"{detail.mean():.1f} levels, {share:.1%} of brightness")
    print(table)


if __name__ == "__main__":
    main()
