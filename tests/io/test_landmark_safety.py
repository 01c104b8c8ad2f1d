"""No point or file is passed over in silence, and no user's file or folder name is given away."""

import json

import numpy as np
import pytest
from typer.testing import CliRunner

from symgui.cli.main import app
from symgui.errors import InputError
from symgui.io.landmarks.formats import FORMATS
from symgui.io.landmarks.sheet import Sheet
from symgui.landmarks.anchors import Anchor, anchor_points
from symgui.landmarks.schemes import IBUG68
from symgui.linking.reading import files_beside, read_all, read_beside, read_faces, read_sheet
from symgui.linking.writing import prepare_landmarks, write_landmarks
from tests.faces_on_file import blank_photo, scattered_face

FIVE = "100 150\n200 150\n150 200\n110 260\n190 260\n"
PTS = f"{{\n{FIVE}}}"


@pytest.fixture
def photo(tmp_path):
    return blank_photo(tmp_path / "a.png")


def convert(*arguments):
    return CliRunner().invoke(app, ["landmarks", "convert", *map(str, arguments)], catch_exceptions=False)


def rows(count, seed):
    return "".join(f"{x} {y}\n" for x, y in np.random.default_rng(seed).integers(5, 295, (count, 2)))


@pytest.mark.parametrize("key", [key for key in FORMATS if key not in ("pts", "tem")])
@pytest.mark.parametrize(("landmarks", "curves"), [(18, ()), (0, (12,)), (5, (17, 3)), (12, ()), (68, (4,))])
def test_any_points_and_curves_of_a_tps_survive(photo, key, landmarks, curves):
    blocks = "".join(f"POINTS={count}\n{rows(count, count)}" for count in curves)
    source = photo.with_name("in.tps")
    source.write_text(f"LM={landmarks}\n{rows(landmarks, 1)}CURVES={len(curves)}\n{blocks}IMAGE=a.png\n")
    (face,) = read_faces(source, photo)
    assert len(face) == landmarks + sum(curves)
    files = write_landmarks(photo.parent / "out", [Sheet(photo, [face])], key)
    (back,) = read_faces(*files.texts, photo)
    assert (tuple(back), files.lost) == (tuple(face), ())
    np.testing.assert_allclose(anchor_points(back), anchor_points(face), atol=0.5)
    if key == "tps":
        assert all(f"POINTS={count}\n" in text for count in curves for text in files.texts.values())


@pytest.mark.parametrize("gap", ["0 0", "NA NA", "nan NaN", "0.000 0.000"])
@pytest.mark.parametrize(
    ("suffix", "form"), [(".pts", "{{\n{}}}"), (".tem", "68\n{}"), (".txt", "{}"), (".tps", "LM=68\n{}")]
)
def test_padding_is_a_gap(photo, suffix, form, gap):
    photo.with_suffix(suffix).write_text(form.format(f"{gap}\n" * 3 + rows(65, 0)))
    assert tuple(read_beside(photo).faces[0]) == IBUG68[3:]


def test_the_face_of_a_whole_body_is_read(photo):
    people = [
        {"image_id": 1, "keypoints": [5, 6, 2] * 17, "face_kpts": [7, 8, 1.0] * 68, "face_valid": valid}
        for valid in (True, False)
    ]
    document = {"images": [{"id": 1, "file_name": "a.png"}], "annotations": people}
    photo.with_suffix(".json").write_text(json.dumps(document))
    sheet = read_beside(photo)
    assert [tuple(face) for face in sheet.faces] == [IBUG68]
    assert ["body" in sheet.notes[0], "not marked valid" in sheet.notes[1]] == [True, True]


@pytest.mark.parametrize(
    ("name", "count"),
    {
        "curves.tps": 22,
        "onlycurves.tps": 17,
        "na.tps": 66,
        "own18.tps": 18,
        "wholebody.json": 68,
        "zerofill.pts": 39,
    }.items(),
)
def test_real_files_keep_all_their_points(data, name, count):
    (photo,) = (data / "cases").rglob("a.jpg")
    (face,) = read_faces(data / "cases/points" / name, photo)
    assert len(face) == count
    if nose := face.get("nose_tip"):
        assert (nose.x, nose.y) == pytest.approx((221.7, 250.7), abs=1)


def test_shapes_that_are_not_read_are_named_and_boxes_alone_are_no_landmarks(photo):
    def shapes(*kinds):
        drawn = [{"label": "chin", "shape_type": kind, "points": [[50, 60]]} for kind in kinds]
        photo.with_suffix(".json").write_text(json.dumps({"shapes": drawn}))

    shapes("point", "linestrip")
    assert "left out: 1 linestrip." in convert(photo.parent, photo.with_name("out.csv")).stderr
    shapes("linestrip")
    with pytest.raises(InputError, match="1 linestrip"):
        read_beside(photo)
    shapes(*["rectangle"] * 9)
    assert read_beside(photo) is None


def test_every_face_beside_a_photo_is_read_and_other_files_are_named(photo):
    for name in ("a.face2.Pts", "A.FACE4.pts", "a.face2.txt", "a.face3.pts"):
        photo.with_name(name).write_text(FIVE if name.endswith("txt") else PTS)
    blank_photo(photo.with_name("a.face3.png"))
    sheet = read_beside(photo)
    assert [path.name for path in files_beside(photo)] == ["a.face2.Pts", "A.FACE4.pts"]
    assert (sheet.numbers, list(sheet.sources)) == ((2, 4), files_beside(photo))
    assert sheet.notes == ("a.face2.txt is passed over, because a.face2.Pts is read.",)


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        (".txt", FIVE.encode("utf-16"), "not UTF-8"),
        (".txt", FIVE.encode("utf-16-le"), "not UTF-8"),
        (".pts", PTS.encode("utf-16"), "not UTF-8"),
        (".json", json.dumps({"landmarks": FIVE.split()}).encode(), "neither labelme nor COCO"),
        (".txt", " ".join(FIVE.split()).encode(), "no columns headed x and y"),
    ],
    ids=range(5),
)
def test_landmarks_that_cannot_be_read_are_reported(photo, suffix, content, cause):
    photo.with_suffix(suffix).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_beside(photo)


@pytest.mark.parametrize("key", FORMATS)
@pytest.mark.parametrize("out", [".", "export", "Smith/visit/points"])
def test_no_folders_name_is_written(tmp_path, key, out):
    photos = [blank_photo(tmp_path / name) for name in ("Smith/visit/a.png", "Jones/b.png")]
    files = write_landmarks(tmp_path / out, [Sheet(photo, [scattered_face()]) for photo in photos], key)
    text = b"".join(path.read_bytes() for path in files.texts)
    assert not [word for word in (b"Smith", b"Jones", b"visit") if word in text]
    assert bool(files.notes) == FORMATS[key].opens_photo


def test_photos_of_one_name_stay_apart(tmp_path):
    photos = [blank_photo(tmp_path / name) for name in ("Smith/one/a.png", "Jones/two/a.png")]
    sheets = [Sheet(photo, [scattered_face(seed=seed)]) for seed, photo in enumerate(photos)]
    write_landmarks(table := tmp_path / "all.csv", sheets)
    assert "Smith" not in table.read_text()
    assert read_faces(table, photos[1])[0]["chin"].x == pytest.approx(sheets[1].faces[0]["chin"].x, abs=1e-3)


def test_a_named_file_needs_leave_and_an_input_is_never_replaced(photo):
    (source := photo.with_suffix(".pts")).write_text(PTS)
    (mine := photo.with_name("mine.csv")).write_text("mine")
    with pytest.raises(InputError, match="add --replace"):
        convert(source, mine)
    with pytest.raises(InputError, match="there already"):
        write_landmarks(mine, read_all(source))
    for arguments in ((source, source), (photo.parent, photo.parent, "--to", "pts")):
        with pytest.raises(InputError, match="is an input"):
            convert(*arguments, "--replace")
    assert (source.read_text(), mine.read_text()) == (PTS, "mine")
    assert convert(source, mine, "--replace").exit_code == 0
    assert len(read_faces(mine)[0]) == 5


def test_a_face_that_is_gone_leaves_no_file_behind(photo):
    write_landmarks(photo.parent, [Sheet(photo, [scattered_face()] * 3)], "pts")
    fewer = [Sheet(photo, [scattered_face(seed=1)])]
    assert len(prepare_landmarks(photo.parent, fewer, "pts").existing) == 3
    write_landmarks(photo.parent, fewer, "pts", replace=True)
    assert len(read_beside(photo).faces) == 1


def test_converting_one_later_face_leaves_the_others_alone(photo):
    write_landmarks(photo.parent, [Sheet(photo, [scattered_face()] * 2)], "pts")
    for name in ("a.pts", "a.face2.pts", "a.pts"):
        convert(photo.with_name(name), photo.parent / "out", "--to", "tem", "--replace")
    assert sorted(path.name for path in (photo.parent / "out").iterdir()) == ["a.face2.tem", "a.tem"]


def test_a_refused_face_blocks_no_other_and_all_keep_their_numbers(photo):
    faces = [scattered_face(IBUG68[1:]), {}, scattered_face()]
    write_landmarks(table := photo.with_name("all.csv"), [Sheet(photo, faces)])
    assert read_sheet(table).numbers == (1, 3)
    outcome = convert(table, photo.parent / "out", "--to", "pts")
    assert outcome.exit_code == 1
    assert "Face 1 of a.png is not written" in outcome.stderr
    assert [path.name for path in (photo.parent / "out").iterdir()] == ["a.face3.pts"]


@pytest.mark.parametrize("key", FORMATS)
def test_a_hidden_point_stays_hidden_or_the_user_is_told(photo, key):
    face = {**scattered_face(), "chin": Anchor(20, 30, hidden=True)}
    files = write_landmarks(target := photo.with_suffix(FORMATS[key].suffix), [Sheet(photo, [face])], key)
    assert read_sheet(target, photo).faces[0]["chin"].hidden != ("hidden" in "".join(files.notes))
