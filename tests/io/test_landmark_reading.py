import json
import shutil

import numpy as np
import pytest

from symgui.errors import InputError
from symgui.io.photo.file import read_photo
from symgui.landmarks.anchors import Anchor, anchor_points
from symgui.landmarks.detector.faces import detect_faces
from symgui.landmarks.schemes import ALL_NAMES, FIVE_POINT, OFF_SURFACE, OUTLINE
from symgui.linking.reading import assign_photos, files_beside, read_all, read_faces
from tests.faces_on_file import blank_photo

FIVE = [(100.5, 150.25), (200, 150), (150, 200), (110, 260), (190, 260)]
ROWS = "".join(f"{x} {y}\n" for x, y in FIVE)
NAMED = "".join(f"{name},{x},{y}\n" for name, (x, y) in zip(FIVE_POINT, FIVE, strict=True))


@pytest.fixture
def read(tmp_path):
    photo = blank_photo(tmp_path / "a.png")

    def read(suffix, text):
        (tmp_path / f"a{suffix}").write_bytes((text if isinstance(text, str) else json.dumps(text)).encode())
        return read_faces(tmp_path / f"a{suffix}", photo)

    return read


@pytest.mark.parametrize(
    ("file", "photo"),
    [
        ("landmarks/pts/takeo.pts", "landmarks/pts/takeo.ppm"),
        ("landmarks/pts/einstein.pts", "landmarks/pts/einstein.jpg"),
        ("landmarks/coco/test_300w.json", "landmarks/coco/indoor_020.png"),
        ("landmarks/dlib/training_with_face_landmarks.xml", "landmarks/dlib/2008_001009.jpg"),
        ("landmarks/five-point/vd006.txt", "landmarks/five-point/vd006.png"),
        ("landmarks/openface/lennon-1.csv", "landmarks/openface/lennon-1.jpg"),
        ("landmarks/wflw/test_wflw.json", "landmarks/wflw/36_Football_americanfootball_ball_36_415.jpg"),
        ("landmarks/lapa/test_lapa.json", "landmarks/lapa/13609937564_5.jpg"),
        ("landmarks/cofw/test_cofw.json", "landmarks/cofw/001805.jpg"),
        ("landmarks/aflw/test_aflw.json", "landmarks/aflw/image04476.jpg"),
        ("landmarks/tlms/target.tlms", "landmarks/tlms/target.png"),
        ("landmarks/tps/LondonSet.tps", "london/neutral/002_03.jpg"),
        ("london/neutral/002_03.tem", "london/neutral/002_03.jpg"),
        ("poses/60cm.tem", "poses/60cm.jpg"),
        ("poses/lisa4.tem", "poses/lisa4.jpg"),
    ],
)
def test_real_points_land_where_the_detector_sees_them(data, file, photo):
    detected = [face.anchors(ALL_NAMES) for face in detect_faces(read_photo(data / photo))]
    for face in read_faces(data / file, data / photo):
        names = sorted(face.keys() & set(ALL_NAMES) - OUTLINE - OFF_SURFACE)
        assert len(names) >= 5
        errors = [
            np.linalg.norm(anchor_points(face, names) - anchor_points(other, names), axis=1)
            / np.linalg.norm(np.diff(anchor_points(other, ["left_pupil", "right_pupil"]), axis=0))
            for other in detected
        ]
        closest = min(errors, key=np.mean)
        assert closest.mean() < 0.1
        assert closest.max() < 0.3


def test_real_ljson_is_an_upright_face_with_its_sides_right(data):
    (old,), (new,) = (read_faces(data / f"landmarks/ljson/v{version}.ljson") for version in (2, 3))
    assert old == new
    assert new["right_jaw_1"] == Anchor(200.534483 + 0.5, 268.62069 + 0.5)
    assert new["right_eye_outer"].x < new["left_eye_outer"].x
    assert new["chin"].y > new["nose_tip"].y > new["left_brow_3"].y


def test_named_points_are_picked_from_other_shapes(data):
    (face,) = read_faces(data / "landmarks/labelme/img_dog_cat.json")
    assert len(face) == 7
    assert (face["mouth"].x, face["mouth 2"].x) == pytest.approx((341.9448, 444.3988))
    (sheet,) = read_all(data / "landmarks/cvat/task.xml")
    assert (sheet.photo.name, anchor_points(sheet.faces[0]).tolist()) == (
        "img1.jpg",
        [[1, 2], [3, 4], [5, 6]],
    )


def test_a_real_tps_of_an_unknown_scheme_is_kept_under_its_numbers(data, tmp_path):
    first = (data / "landmarks/tps/landmarks.tps").read_text().partition("Brandon")[0]
    (tmp_path / "one.tps").write_text(first + "Brandon")
    blank_photo(tmp_path / "Brandon.png", (2000, 3000))
    ((face,),) = (sheet.faces for sheet in read_all(tmp_path / "one.tps"))
    assert (len(face), face["point_1"]) == (22, Anchor(584, 3000 - 1264))


def coco(keypoints, labels=()):
    return {
        "images": [{"id": 7, "file_name": "photos/a.png"}],
        "annotations": [{"image_id": 7, "category_id": 1, "keypoints": keypoints}],
        "categories": [{"id": 1, "keypoints": labels}],
    }


def cvat(shapes):
    return f"<annotations><image name='a.png' width='300' height='400'>{shapes}</image></annotations>"


@pytest.mark.parametrize(
    ("suffix", "text", "offset"),
    [
        (".pts", f"version: 1\nn_points: 5\n{{\n{ROWS}}}", -0.5),
        (".tem", f"5\n{ROWS}0", 0),
        (".tem", f"2024 study\n\n5\n{ROWS}", 0),
        (".txt", ROWS, 0.5),
        (".ljson", {"version": 2, "landmarks": {"points": [[y, x] for x, y in FIVE]}}, 0.5),
        (
            ".tlms",
            NAMED.replace(",", " ")
            .replace("_pupil", ".eye.pupil.center 1")
            .replace("tip", "tip 1")
            .replace("corner", "corner 1"),
            0,
        ),
        (".tps", "LM=5\r" + "".join(f"{x} {400 - y}\r" for x, y in FIVE) + "IMAGE=C:\\faces\\A.PNG\r", 0),
        (".tps", "LM=5\n" + "".join(f"{x} {-y}\n" for x, y in FIVE) + "ID=a", 0),
        (".tps", f"lm=5\n{ROWS}CURVES=0\nimage=a.png\nSCALE=0.1", 0),
        (".json", coco([value for x, y in FIVE for value in (x, y, 1)]), 0.5),
        (".json", {"shapes": [{"label": "face", "shape_type": "points", "points": FIVE}]}, 0),
        (
            ".xml",
            cvat(f"<points label='face' points='{ROWS.strip().replace(' ', ',').replace(chr(10), ';')}'/>"),
            0,
        ),
        (".csv", "x0,y0,x1,y1,x2,y2,x3,y3,x4,y4\n" + ",".join(ROWS.split()), 0.5),
        (".csv", "name,x,y\n" + NAMED, 0),
        (".csv", NAMED, 0),
        (".csv", ROWS.replace(" ", ","), 0),
        (".csv", "".join(f"{index},{x},{y}\n" for index, (x, y) in enumerate(FIVE, 1)), 0),
        (
            ".csv",
            "\ufeffMy points;;\r\n\r\nLabel;X;Y\r\n"
            + NAMED.upper().replace(",", ";").replace(".", ",")
            + ";;\r\n",
            0,
        ),
        (".CSV", "Point\tX\tY\n" + NAMED.replace(",", "\t").replace("_", " "), 0),
        (
            ".pts",
            "\ufeffA title\r\nN_POINTS:\t5\r\n{\r\n\r\n" + ROWS.replace(" ", ";").replace(".", ",") + "}",
            -0.5,
        ),
        (".txt", "x y\n" + ROWS.replace(" ", ", "), 0.5),
    ],
)
def test_each_origin_and_spelling_gives_the_same_points(read, suffix, text, offset):
    (face,) = read(suffix, text)
    assert face == {
        name: Anchor(x + offset, y + offset) for name, (x, y) in zip(FIVE_POINT, FIVE, strict=True)
    }


def test_dlibs_five_points_are_its_own(read):
    parts = "".join(f"<part name='{index}' x='{10 * index}' y='1'/>" for index in range(5))
    (face,) = read(
        ".xml", f"<dataset><images><image file='a.png'><box>{parts}</box></image></images></dataset>"
    )
    assert (face["left_eye_outer"], face["nose_base"]) == (Anchor(0.5, 1.5), Anchor(40.5, 1.5))


def test_missing_and_covered_points(read):
    (face,) = read(".json", coco([5, 6, 2, 7, 8, 1, 0, 0, 0], ["chin", "Nose Tip", "nose_base"]))
    assert face == {"chin": Anchor(5.5, 6.5), "nose_tip": Anchor(7.5, 8.5, hidden=True)}
    (face,) = read(".xml", cvat("<skeleton><points label='chin' occluded='1' points='3,4'/></skeleton>"))
    assert face == {"chin": Anchor(3, 4, hidden=True)}


@pytest.mark.parametrize(
    ("suffix", "text", "cause"),
    [
        (".pts", f"n_points: 6\n{{\n{ROWS}}}", "n_points is 6, but 5"),
        (".pts", f"{{\n{ROWS}", "cut short"),
        (".pts", f"{{\n{ROWS}1 2\n}}", "6 unnamed points"),
        (".pts", "{\n" + ROWS.replace("190", "19o") + "}", "line 6: '19o' is not a number"),
        (".pts", "{\n" + ROWS.replace("190", "1e30") + "}", "not a place in a photo"),
        (".pts", "{\n" + ROWS.replace("0 ", "00 ") + "}", "4 of 5 points lie outside"),
        (".pts", "{\n" + "".join(f"{1 + x / 300} {1 + y / 400}\n" for x, y in FIVE) + "}", "fractions"),
        (".tem", f"6\n{ROWS}", "fewer follow"),
        (".tem", f"4\n{ROWS}", "more follow"),
        (
            ".tem",
            "12\n" + "".join(f"{50 + i * i % 7 * 30} {50 + i * 5 % 12 * 20}\n" for i in range(12)),
            "no known scheme.*--scheme",
        ),
        (".tps", f"LM=5\n{ROWS}IMAGE=b.png\nLM=5\n{ROWS}IMAGE=c.png", "no points for a.png"),
        (".tlms", "center.chin.tip 1 2 3\ncenter.chin.tip 1 4 5", "two points named chin"),
        (".csv", "name;x;y\nchin;1,234;200\n", "thousands or decimals"),
        (".csv", "name,x,y\nchin,12,5,20,5\n", "more cells than the header"),
        (".csv", "name,x,y\nchin,12,b\n", "line 2: 'b' is not a number"),
        (
            ".json",
            {
                "shapes": [{"label": "a", "shape_type": "point", "points": [[1, 2]]}],
                "imageWidth": 400,
                "imageHeight": 300,
            },
            "turned",
        ),
        (".json", "[" * 100_000, "neither labelme nor COCO"),
        (".json", '{"shapes": ' + "[" * 100_000, "nested too deeply"),
        (".ljson", {"version": 1}, "version 1"),
        (".xml", "<?xml version='1.0' encoding='nope'?><dataset/>", "XML"),
        (".pts", "1 2\n" * 600_000, "limit of 2 MB"),
        (".tlms", "", "holds no points"),
        (".doc", "", "not a landmark file"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_are_named(read, suffix, text, cause):
    with pytest.raises(InputError, match=f"a\\{suffix}: .*{cause}"):
        read(suffix, text)


def test_photos_are_matched_by_name_and_then_by_folder(tmp_path):
    photos = [
        blank_photo(tmp_path / name) for name in ("one/a.png", "two/a.png", "two/Zoë.png", "three/a.png")
    ]
    table = tmp_path / "all.csv"
    table.write_text(
        "photo,name,x,y\none/a.png,chin,1,9\ntwo\\a.png,chin,2,9\nZOE\u0308.jpg,chin,3,9\n", "utf-8"
    )
    assert [read_faces(table, photo)[0]["chin"].x for photo in photos[:3]] == [1, 2, 3]
    assert assign_photos(table, [*photos[:3], tmp_path / "other.png"])[0] == photos[:3]
    with pytest.raises(InputError, match="could be its one"):
        read_faces(table, photos[3])


def test_other_files_beside_a_photo_are_not_taken_for_landmarks(tmp_path):
    photo = blank_photo(tmp_path / "a.b.png")
    strays = {"txt": "0 0.5 0.5 0.2 0.3", "json": '{"title": "a"}', "xml": "<annotation/>", "csv": "age\n31"}
    for suffix, text in strays.items():
        (tmp_path / f"a.b.{suffix}").write_text(text)
    assert files_beside(photo) == []
    (tmp_path / "a.b.txt").write_text(ROWS + "1 2")
    assert files_beside(photo) == [tmp_path / "a.b.txt"]
    (tmp_path / "a.b.PTS").touch()
    assert files_beside(photo)[0].samefile(tmp_path / "a.b.PTS")


def test_a_large_file_is_read_again_when_it_changes(tmp_path, data):
    path = shutil.copyfile(data / "landmarks/tps/LondonSet.tps", tmp_path / "all.tps")
    assert read_all(path)[0].faces[0]["right_pupil"].x == 565
    path.write_text(path.read_text().replace("565", "566.5", 1))
    assert read_all(path)[0].faces[0]["right_pupil"].x == 566.5
