"""python -m tests.benchmarks.several_photos [speed] [videos] [strangers] [--development]"""

import argparse
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import cache

import numpy as np

import symgui
from symgui.analysis.head import FittedView, Head
from symgui.fitting.pipeline import fit_views
from symgui.fitting.request import FitRequest
from tests.benchmarks.accuracy import DATA
from tests.profile_score import TEST_PEOPLE

LONDON = DATA / "london"


@cache
def request_for(path):
    photo = symgui.read_photo(path)
    return FitRequest.of(symgui.load_model(), photo, symgui.detect_faces(photo)[0].anchors())


def london(person, view):
    return LONDON / ("neutral" if view == "03" else "views") / f"{person}_{view}.jpg"


def head_of(paths):
    requests = [request_for(path) for path in paths]
    return Head(
        requests[0].model, list(map(FittedView, (each.photo for each in requests), fit_views(requests)))
    )


def speed(options):
    """Against the same views fitted one by one, and against the front alone. Ten views are five, twice."""
    for views in (["03", "02", "04"], ["03", "02", "04", "01", "05"] * 2):
        rows = []
        for person in TEST_PEOPLE[:8]:
            requests = [request_for(london(person, view)) for view in views]
            fit_views(requests[:1])
            alone = [min(fit_views([each])[0].seconds for _ in range(2)) for each in requests[:5]]
            together = min(fit_views(requests)[0].seconds for _ in range(2))
            rows.append((together, together / np.mean(alone), together / alone[0]))
        tracemalloc.start()
        fit_views(requests)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(
            len(views),
            "views: {:.2f} s, {:.2f} times the mean view, {:.2f} times the front;".format(
                *np.median(rows, 0)
            ),
            f"{peak:.0f} MB",
        )


def videos(options):
    for clip in sorted((DATA / "video").glob("*.m*")):
        with tempfile.TemporaryDirectory() as out:
            started = time.perf_counter()
            said = subprocess.run(
                [sys.executable, "-m", "symgui", "fit", clip, "--out", out], capture_output=True, text=True
            )
            print(
                f"{clip.name}: {time.perf_counter() - started:.1f} s",
                said.stdout.split(": ", 1)[-1].strip(),
                said.stderr,
            )


def strangers(options):
    """How often a set of one person is doubted, and how often one with the next person's photo in it."""
    everyone = sorted({path.name[:3] for path in (LONDON / "views").glob("*.jpg")})
    people = [each for each in everyone if (each in TEST_PEOPLE) != options.development][
        :: 6 if options.development else 1
    ]
    rng = np.random.default_rng(0)
    yale = [
        sorted((DATA / "yale-b").rglob(f"yaleB{number:02}_*.pgm"))
        for number in (range(1, 11) if options.development else range(11, 21))
    ]
    sets = {
        " + ".join(views): [[london(person, view) for view in views] for person in people]
        for views in (("03", "02"), ("03", "05"), ("03", "02", "04"), ("03", "04", "05"))
    }
    sets["Yale, two lights"] = [list(rng.choice(photos, 2, replace=False)) for photos in yale * 2 if photos]
    for title, rows in sets.items():
        mixed = [[*row[:-1], other[-1]] for row, other in zip(rows, rows[1:] + rows[:1], strict=True)]
        heads = [
            [
                (head.strangers.any(), np.nanmax([-1, *head._correlations[-1, :-1]]))
                for head in map(head_of, each)
            ]
            for each in (rows, mixed)
        ]
        (false, own), (caught, foreign) = (np.array(each).T for each in heads)
        print(f"{title}: {false.sum():.0f} of {len(rows)} doubted; with a stranger {caught.sum():.0f}")
        if options.development:
            print("  correlations", np.sort(own).round(2), np.sort(foreign).round(2), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=["speed", "videos", "strangers"])
    parser.add_argument("--development", action="store_true", help="Use the people that may be tuned on.")
    chosen = parser.parse_args()
    for part in chosen.parts:
        {"speed": speed, "videos": videos, "strangers": strangers}[part](chosen)
