import pytest

from symgui.errors import InputError
from symgui.evaluation.shots import choose_people, find_shots


def folder_of(tmp_path, *names):
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path


def described(shots):
    return [(shot.person, shot.light, shot.in_gallery) for shot in shots]


def test_yale_lights_point_as_the_set_defines(data):
    title, shots = find_shots(data / "yale-b")
    assert (title, len(shots), sum(shot.in_gallery for shot in shots)) == ("Yale B", 414, 19)
    shot = next(shot for shot in shots if shot.light == "A+060E+20")
    assert shot.hard
    assert shot.direction == pytest.approx([-0.8138, 0.3420, 0.4698], abs=1e-4)


@pytest.mark.parametrize(
    ("names", "title", "expected"),
    [
        (
            [
                "04000/illum/27_01.ppm",
                "04000/illum/27_02.ppm",
                "04000/illum/27_23.ppm",
                "04000/illum/05_02.ppm",
            ],
            "PIE",
            [("04000", "01", True), ("04000", "02", False)],
        ),
        (
            [
                "s1/001_01_01_051_07.PNG",
                "s2/001_02_01_051_07.png",
                "001_01_02_051_03.png",
                "._001_01_01_051_03.png",
            ],
            "Multi-PIE",
            [("001", "07", True), ("001", "07", False)],
        ),
    ],
)
def test_known_namings_take_the_frontal_neutral_photos(tmp_path, names, title, expected):
    found, shots = find_shots(folder_of(tmp_path, *names))
    assert (found, described(shots)) == (title, expected)


def test_a_pattern_may_span_folders_and_give_angles(tmp_path):
    folder = folder_of(tmp_path, "Zoë/a (1)_-30_10.jpg", "Zoë/b_5_0.jpg", "Zoë/notes.txt")
    _, shots = find_shots(folder, "{Person}/*_{azimuth}_{elevation}.jpg")
    assert described(shots) == [("Zoë", "-30 +10", False), ("Zoë", "+5 +0", True)]


@pytest.mark.parametrize(
    ("pattern", "gallery", "cause"),
    [
        (None, None, "give a pattern"),
        ("{person}", None, "needs"),
        ("{who}_{light}", None, "{who} is unknown"),
        ("{person}-{light}", None, "no photo's name follows"),
        ("{person}_{light}", None, "the lights are front, side"),
        ("{person}_{light}", "top", "no photo has the gallery's light 'top'"),
    ],
)
def test_unusable_namings_name_the_cause(tmp_path, pattern, gallery, cause):
    with pytest.raises(InputError, match=cause):
        find_shots(folder_of(tmp_path, "ann_front.png", "ann_side.png"), pattern, gallery)


def test_people_are_chosen_by_name_number_or_range(tmp_path):
    folder = folder_of(tmp_path, *(f"{name}_a.png" for name in ("01", "02", "11", "13", "Ann")))
    _, shots = find_shots(folder, "{person}_{light}", "A")
    assert choose_people(shots, "1, 11 - 20;ann,") == {"01", "11", "13", "Ann"}
    assert len(choose_people(shots, None)) == 5
    with pytest.raises(InputError, match="'7' names nobody"):
        choose_people(shots, "1,7")
