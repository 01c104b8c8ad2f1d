import csv
import shutil

import numpy as np
import pytest
from msgspec.structs import replace

from symgui.errors import InputError
from symgui.io.landmarks.formats import FORMATS, any_names
from symgui.io.landmarks.sheet import Sheet
from symgui.landmarks.anchors import Anchor, anchor_points
from symgui.landmarks.schemes import FIVE_POINT, IBUG68, WEBMORPH189
from symgui.linking.reading import read_all, read_faces
from symgui.linking.writing import prepare_landmarks, write_landmarks
from tests.faces_on_file import blank_photo, scattered_face

NAMING = [key for key, kind in FORMATS.items() if kind.holds is any_names]


@pytest.fixture
def photo(tmp_path):
    return blank_photo(tmp_path / "Zoë's 写真.png")


def round_trip(photo, face, key):
    files = write_landmarks(photo.with_name(f"out{FORMATS[key].suffix}"), [Sheet(photo, [face])], key)
    (back,) = read_faces(*files.texts, photo)
    return back, files.lost


@pytest.mark.parametrize("key", FORMATS)
@pytest.mark.parametrize("names", [IBUG68, WEBMORPH189, FIVE_POINT], ids=len)
def test_whole_schemes_survive_in_order(photo, key, names):
    face = scattered_face(names) | {names[0]: Anchor(-20.25, 410.5)}
    back, lost = round_trip(photo, face, key)
    assert (tuple(back), lost) == (names, ())
    assert np.abs(anchor_points(back) - anchor_points(face)).max() <= (0.5 if key == "dlib" else 1e-4)


@pytest.mark.parametrize("key", NAMING)
def test_own_names_stay_as_they_are(photo, key):
    face = scattered_face(["chin", "=SUM(A1)", "'-x", '<b>"mole" & 50%', "#2; a, b", "痣"])
    assert tuple(round_trip(photo, face, key)[0]) == tuple(face)


def test_a_spreadsheet_sees_no_formula(photo):
    round_trip(photo, {"=SUM(A1)": Anchor(-3, 4), "chin": Anchor(5, 6), "b": Anchor(7, 8)}, "csv")
    assert list(csv.reader(photo.with_name("out.csv").read_text("utf-8-sig").splitlines()))[1][2:4] == [
        "'=SUM(A1)",
        "-3.0",
    ]


@pytest.mark.parametrize("key", ["csv", "labelme", "coco", "tlms"])
def test_hidden_and_proposed_points_are_recorded(photo, key):
    face = {"chin": Anchor(5, 6, "followed", hidden=True), "nose_tip": Anchor(7, 8, "detected")}
    expected = (
        face if key in ("csv", "labelme") else {name: replace(a, origin="placed") for name, a in face.items()}
    )
    assert round_trip(photo, face, key)[0] == expected


@pytest.mark.parametrize("key", FORMATS)
def test_a_face_with_gaps_keeps_its_names_or_is_refused(photo, key):
    face = scattered_face(IBUG68[:20] + IBUG68[22:-1])
    if key in ("pts", "tem"):
        with pytest.raises(InputError, match=r"needs all 68 points .* right_brow_4, right_brow_5"):
            round_trip(photo, face, key)
    else:
        assert tuple(round_trip(photo, face, key)[0]) == tuple(face)


@pytest.mark.parametrize("key", ["pts", "tem", "tps"])
def test_points_that_cannot_be_held_are_named(photo, key):
    back, lost = round_trip(photo, scattered_face((*IBUG68, "mole", "left_pupil")), key)
    assert (tuple(back), lost) == (IBUG68, ("mole", "left_pupil"))


@pytest.mark.parametrize("key", FORMATS)
def test_a_folder_of_photos_with_several_faces(tmp_path, key):
    sheets = [
        Sheet(blank_photo(tmp_path / "in" / "a.png"), [scattered_face(seed=1), scattered_face(seed=2)]),
        Sheet(blank_photo(tmp_path / "in" / "b.1.png", (300, 500)), [scattered_face(seed=3)]),
    ]
    files = write_landmarks(tmp_path / "out", sheets, key)
    back = [face for path in files.texts for sheet in read_all(path) for face in sheet.faces]
    expected = [anchor_points(face) for sheet in sheets for face in sheet.faces]
    np.testing.assert_allclose([anchor_points(face) for face in back], expected, atol=0.5)
    assert prepare_landmarks(tmp_path / "out", sheets, key).existing == list(files.texts)


def test_tps_counts_up_from_the_bottom_of_the_photo_it_names(photo):
    face = scattered_face() | {IBUG68[0]: Anchor(10, 30)}
    round_trip(photo, face, "tps")
    lines = photo.with_name("out.tps").read_text("utf-8").splitlines()
    assert (lines[1], lines[69]) == ("10.00000 370.00000", f"IMAGE={photo.name}")
    with pytest.raises(InputError, match=r"needs the photo gone\.png"):
        write_landmarks(photo.with_name("b.tps"), [Sheet(photo.with_name("gone.png"), [face])])


def test_a_failed_write_replaces_nothing(tmp_path):
    sheets = [Sheet(tmp_path / f"{name}.png", [scattered_face()]) for name in "abc"]
    (tmp_path / "a.pts").write_text("mine")
    (tmp_path / "c.pts").write_text("mine")
    (tmp_path / "b.pts").mkdir()
    with pytest.raises(InputError, match=r"b\.pts: cannot be written"):
        write_landmarks(tmp_path, sheets, "pts", replace=True)
    assert [path.read_text() for path in tmp_path.iterdir() if path.is_file()] == ["mine", "mine"]


@pytest.mark.parametrize("template", ["london/neutral/001_03.tem", "poses/15cm.tem", "poses/lisa1.tem"])
def test_a_templates_lines_survive(data, tmp_path, template):
    def numbers(path):
        return [float(cell) for cell in path.read_text().split()]

    write_landmarks(tmp_path / "converted.tem", read_all(data / template))
    assert numbers(tmp_path / "converted.tem") == pytest.approx(numbers(data / template), abs=1e-4)
    edited = shutil.copyfile(data / template, tmp_path / "edited.tem")
    write_landmarks(edited, [Sheet(None, read_faces(edited))], replace=True)
    assert numbers(edited) == pytest.approx(numbers(data / template), abs=1e-4)


def test_a_new_template_gets_webmorphs_own_lines(data, tmp_path):
    write_landmarks(tmp_path / "a.tem", [Sheet(None, [scattered_face(WEBMORPH189)])])
    theirs = (data / "london/neutral/001_03.tem").read_text().splitlines()[190:]
    assert (tmp_path / "a.tem").read_text().splitlines()[190:] == theirs
