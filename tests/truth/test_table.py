import numpy as np
import pytest

from symgui import Anchor, InputError, Sheet, Truth, read_truth, write_landmarks
from symgui.io.export.picture_file import png_bytes

A = Truth("Ann", light=(-50.5, 10), pose=(30, 0, -2))


@pytest.fixture
def photos(tmp_path):
    for name in ("a.png", "b.png"):
        (tmp_path / name).write_bytes(png_bytes(np.zeros((80, 80, 3), np.uint8)))
    return [tmp_path / "a.png", tmp_path / "b.png"]


def read(photos, text):
    photos[0].with_name("truth.csv").write_text(text, encoding="utf-8")
    return read_truth(photos)


@pytest.mark.parametrize(
    "text",
    [
        "photo,person,light_azimuth,light_elevation,yaw,pitch,roll\na.png,Ann,-50.5,10,30,0,-2\n",
        "\ufeffSet 2;;\r\n\r\nImage;Subject;Azimuth (deg);Elevation (deg);Yaw;Pitch;Roll;Note\r\n"
        "C:\\old\\A.PNG;Ann;\u221250,5;10°;30;0;-2;x\r\n;;;;;;;\r\n",
        "roll\tpitch\tyaw\tlightElevation\tlightAzimuth\tscan\tperson\tfile\n-2\t0\t30\t10\t-50.5\tNA\tAnn\ta\n",
    ],
)
def test_a_table_beside_the_photos_is_read_as_people_save_it(photos, text):
    assert read(photos, text) == {photos[0]: A}


def test_files_are_found_from_the_table_and_a_direction_becomes_angles(photos, tmp_path):
    points = {"nose_tip": Anchor(40, 40), "chin": Anchor(40, 70)}
    write_landmarks(tmp_path / "points.csv", [Sheet(photos[1], [points])])
    (tmp_path / "head.ply").touch()
    found = read(photos, "photo,light_x,light_y,light_z,landmarks,scan\nb.png,2,0,2,points.csv,head.ply")
    assert found == {photos[1]: Truth(light=(45, 0), landmarks=points, scan=tmp_path / "head.ply")}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("photo,age\na.png,3", "needs a row of headings"),
        ("photo,yaw\na.png,3", "line 2: has yaw but no pitch"),
        ("photo,azimuth,elevation\na.png,left,0", "line 2: 'left' is not a number"),
        ("photo,azimuth,elevation\na.png,5,5,10", "line 2: has more cells"),
        ("photo,person\na.png,Ann\na.png,Bob", "lines 2 and 3 differ"),
        ("photo,scan\na.png,lost.ply", "line 2: there is no scan"),
    ],
)
def test_a_fault_names_its_line(photos, text, cause):
    with pytest.raises(InputError, match=f"truth.csv: {cause}"):
        read(photos, text)


def test_no_table_is_no_truth_but_a_named_one_must_list_a_photo(photos, tmp_path):
    assert read_truth(photos) == {}
    (tmp_path / "other.csv").write_text("photo,person\nc.png,Cy")
    with pytest.raises(InputError, match="lists none"):
        read_truth(photos, tmp_path / "other.csv")
