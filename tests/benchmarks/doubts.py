"""Which inputs are doubted, and why: python -m tests.benchmarks.doubts [good] [bad]

With `--development` it uses the people on whom the limits were set, and not the others.
"""

import sys
from collections import Counter
from functools import cache

import cv2
import numpy as np
from rich import print
from rich.table import Table

import symgui
from symgui.errors import InputError
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.landmarks.schemes import FIVE_POINT, IBUG68, SHORT
from symgui.linking.reading import read_faces
from symgui.training.london import TEST_PEOPLE
from tests import spoilt
from tests.benchmarks.accuracy import DATA, each

DEVELOPING = "--development" in sys.argv
STRENGTHS = 24
"""Inputs of each kind."""
_LONGEST_SIDE = 700


def _half(pattern, developing):
    return sorted(DATA.glob(pattern))[not developing :: 2]


def _london(pattern, developing):
    everyone = [path.name[:3] for path in sorted(DATA.glob("london/neutral/*.jpg"))]
    developed_on = set(everyone[::2]) - set(TEST_PEOPLE)
    paths = sorted(DATA.glob(f"london/{pattern}.jpg"))
    return [path for path in paths if (path.name[:3] in developed_on) == developing]


def good_inputs(developing):
    """Each set's photos, and the ending of the landmark files to use in place of the detector."""
    yale = [
        path for path in sorted(DATA.glob("yale-b/*/*")) if (int(path.parent.name[-2:]) <= 10) == developing
    ]
    return {
        "London, front": (_london("neutral/*", developing), None),
        "Portraits": (_half("portraits/*.jpg", developing), None),
        "London, turned": (_london("views/*", developing)[::5], None),
        "London, template's points": (_london("neutral/*", developing)[::3], ".tem"),
        "Everyday, marked points": (_half("everyday/*.jpg", developing)[::2], ".pts"),
        "Yale B": (yale[::3], None),
    }


def good_input(path, ending):
    photo = symgui.read_photo(path)
    return photo, read_faces(path.with_suffix(ending), path)[0] if ending else detect_largest_face(
        photo
    ).anchors()


def bad_inputs(developing):
    """A spoiler, a strength, a photo, another photo and a seed."""
    sets = [paths for title, (paths, _) in good_inputs(developing).items() if title.startswith(("L", "P"))]
    paths, rng = sets[0] + sets[1] + sets[2][::2], np.random.default_rng(int(developing))
    return [
        (spoiler, strength, *rng.choice(paths, 2, replace=False), int(rng.integers(2**31)))
        for spoiler in spoilt.WRONG_POINTS + spoilt.WRONG_PIXELS
        for strength in np.linspace(0, 1, STRENGTHS)
    ]


@cache
def _found(path):
    pixels = symgui.read_photo(path).pixels
    zoom = min(1, _LONGEST_SIDE / max(pixels.shape))
    photo = symgui.Photo(cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA))
    return photo, detect_largest_face(photo)


def bad_input(spoiler, strength, path, other_path, seed):
    """A spoilt photo gets the detector's points or the good photo's by turns, and those if none are found."""
    other = spoilt.Sitter.of(*_found(other_path))
    fractions = other.points.real / other.size.real + 1j * other.points.imag / other.size.imag
    sitter = spoilt.Sitter.of(*_found(path), seed, fractions)
    by_hand = sitter.moved(
        sitter.points + sitter.down * (sitter.rng.normal(0, 0.8, (len(fractions), 2)) @ (1, 1j))
    )
    sitter = spoiler(by_hand, strength)
    if spoiler in spoilt.WRONG_PIXELS and seed % 3 and (face := detect_largest_face(sitter.photo)):
        return sitter.photo, face.anchors()
    few = spoiler is not spoilt.stray and not sitter.hidden
    return sitter.photo, sitter.anchors({0: SHORT, 1: FIVE_POINT}.get(seed % 8 if few else None, IBUG68))


RIGHT_CAUSES = {
    spoilt.on_the_wall: {"no_face"},
    spoilt.of_another_photo: {"other_photo", "no_face"},
    spoilt.masked: {"cover"},
    spoilt.behind_a_hand: {"cover"},
    spoilt.blurred: {"blur"},
    spoilt.black: {"dark"},
}
"""Any other spoiler has its cause's name."""
TONES = {"dark": (0, 50), "medium": (50, 65), "light": (65, 101)}
"""The cheeks' lightness L* in the photo."""


def _cause(face):
    return face.assessment.reasons[0].cause if face.assessment.reasons else ""


def _lightness(face):
    points = face.assessment.landmarks
    cheeks = np.vstack([np.linspace(points[at], points[to], 12)[3:-3] for at, to in ((41, 48), (46, 54))])
    x, y = np.clip(cheeks, 0, np.subtract(face.photo.size, 1)).astype(int).T
    return np.median(cv2.cvtColor(face.photo.pixels[y, x][None] / np.float32(255), cv2.COLOR_RGB2Lab)[..., 0])


def _good(job):
    face = symgui.fit_photo(*good_input(*job))
    return _cause(face), _lightness(face)


def _counts(causes):
    return ", ".join(f"{count} {cause}" for cause, count in Counter(filter(None, causes)).most_common())


def good():
    table, studio = Table("Good inputs", "Count", "Doubted"), []
    for title, (paths, ending) in good_inputs(DEVELOPING).items():
        rows = each(_good, [(path, ending) for path in paths])
        table.add_row(title, str(len(rows)), _counts(cause for cause, _ in rows))
        studio += rows if title in ("London, front", "Portraits") else []
    for tone, (low, high) in TONES.items():
        causes = [cause for cause, lightness in studio if low <= lightness < high]
        table.add_row(f"Of the first two, {tone} skin", str(len(causes)), _counts(causes))
    print(table)


def _bad(job):
    try:
        return _cause(symgui.fit_photo(*bad_input(*job)))
    except InputError:
        return "refused"


def bad():
    table, jobs = (
        Table("Bad inputs", "Count", "Silent", "Right cause", "Other causes"),
        bad_inputs(DEVELOPING),
    )
    rows = [
        (spoiler.__name__, cause, cause in RIGHT_CAUSES.get(spoiler, {spoiler.__name__}))
        for (spoiler, *_), cause in zip(jobs, each(_bad, jobs), strict=True)
    ]
    for kind in [*dict.fromkeys(row[0] for row in rows), "All"]:
        _, causes, right = map(np.array, zip(*(row for row in rows if kind in (row[0], "All")), strict=True))
        table.add_row(
            kind, *map(str, (len(right), np.sum(causes == ""), right.sum())), _counts(causes[~right])
        )
    print(table)


if __name__ == "__main__":
    for part in [part for part in (good, bad) if part.__name__ in sys.argv] or (good, bad):
        part()
