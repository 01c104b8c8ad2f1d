import numpy as np
import pytest

from symgui.landmarks import schemes
from symgui.landmarks.catalogue import PLACES, SCHEMES, scheme_of
from symgui.landmarks.scheme_checks import check_scheme
from symgui.landmarks.schemes import ALL_NAMES, IBUG68, WEBMORPH189, describe, mirror_name

LISTS = [scheme.names for scheme in SCHEMES.values()]


def test_schemes_have_their_counts_and_no_repeats():
    for key, scheme in SCHEMES.items():
        count = {"short": 12, "five-point": 5}.get(key) or int(key.split("-")[1])
        assert len(set(scheme.names)) == len(scheme.names) == count
        check_scheme(scheme)
    assert {name for names in LISTS for name in names} == {*ALL_NAMES, *PLACES}
    assert set(ALL_NAMES) > schemes.OUTLINE | schemes.OFF_SURFACE


def test_ibug_and_webmorph_share_the_points_that_are_compared():
    ibug = [36, 39, 42, 45, 33, 48, 54, 8, 51, 62, 66, 57]
    webmorph = [18, 22, 23, 27, 55, 87, 93, 129, 90, 96, 101, 106]
    assert [IBUG68[i] for i in ibug] == [WEBMORPH189[i] for i in webmorph]


def test_every_point_has_its_own_description():
    for scheme in SCHEMES.values():
        assert len(set(map(scheme.note, scheme.names))) == len(scheme.names)
    assert describe("left_eye_outer") == "Outer corner of the left eye"
    assert describe("my {mole}") == "my {mole}"


def test_the_smallest_scheme_is_recognised():
    assert [scheme_of(names) for names in LISTS] == list(SCHEMES.values())
    assert scheme_of(IBUG68[:20]) == SCHEMES["ibug-68"]
    assert scheme_of(["chin", "mole"]) is None


@pytest.mark.parametrize(
    ("names", "pattern", "header", "tolerance"),
    [(WEBMORPH189, "london/neutral/*.tem", 1, 0.06), (IBUG68, "landmarks/pts/takeo.pts", 3, 0.25)],
)
def test_sides_and_mirror_partners_match_real_faces(data, names, pattern, header, tolerance):
    faces = [np.loadtxt(path, skiprows=header, max_rows=len(names)) for path in data.glob(pattern)]
    mean = dict(zip(names, np.mean(faces, axis=0), strict=True))
    span = mean["left_eye_outer"][0] - mean["right_eye_outer"][0]
    middle = mean["nose_base"][0]
    for name, (x, y) in mean.items():
        assert np.hypot(*(mean[mirror_name(name)] - (2 * middle - x, y))) < tolerance * span, name
        if name != mirror_name(name):
            assert (x > middle) == name.startswith("left_"), name
