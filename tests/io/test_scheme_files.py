from dataclasses import replace

import numpy as np
import pytest

from symgui.annotation.places import point_of
from symgui.errors import InputError
from symgui.io.landmarks.formats import FORMATS
from symgui.io.landmarks.layouts import Layouts
from symgui.io.landmarks.scheme_file import load_scheme, write_scheme
from symgui.io.landmarks.sheet import Sheet
from symgui.landmarks.anchors import Anchor, anchor_points, anchors_from_points
from symgui.landmarks.catalogue import SCHEMES
from symgui.landmarks.scheme import Curve, Place, Scheme
from symgui.landmarks.specimen import Specimen
from symgui.linking.reading import read_all, read_faces
from symgui.linking.writing import write_landmarks
from tests.faces_on_file import blank_photo, scattered_face

OWN = ("zygion R", "zygion L", 'a "mole"', "rim_1", "rim_2", "rim_3", "tail")
LAB = Scheme(
    "Zoë's lab",
    ("rim_1", "chin", *OWN[:3], *OWN[4:]),
    {"zygion R": "zygion L", "zygion L": "zygion R"},
    (("zygion R", "chin", "zygion L"),),
    {"chin": "Gnathion,\nnot menton"},
    {name: Place({"nose_tip": 0.25, "chin": 0.75}, (i, 2.5, 0.0), i > 1) for i, name in enumerate(OWN)},
    (Curve("rim", ("rim_1", "rim_2", "rim_3"), closed=True), Curve("spur", ("rim_3", "tail"))),
)


@pytest.mark.parametrize("scheme", [LAB, SCHEMES["ibug-68"], SCHEMES["wflw-98"]], ids=lambda s: s.title)
def test_a_scheme_survives_its_file(tmp_path, scheme):
    write_scheme(tmp_path / "a.toml", scheme)
    assert load_scheme(tmp_path / "a.toml") == scheme


def test_a_typed_scheme_needs_little(tmp_path):
    (tmp_path / "lab.toml").write_text(
        'Points = [{name = "a", near = "Chin", partner = "b"}, {name = "b", near = ["chin", "nose tip"]}]'
    )
    scheme = load_scheme(tmp_path / "lab.toml")
    assert (scheme.title, scheme.partner("b")) == ("lab", "a")
    assert scheme.places["b"] == Place({"chin": 0.5, "nose_tip": 0.5})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('points = [{name = "a"}]', "point a: is not built in"),
        ('points = [{name = "a", near = "chinn"}]', "did you mean chin"),
        ('points = [{name = "a", near = {chin = 0}}]', "add up"),
        ('points = [{name = "a", near = "chin", offset = [nan, 0, 0]}]', "millimetres"),
        ('points = [{name = "chin", nte = ""}]', "point 1: 'nte' is unknown; did you mean note"),
        ('points = [{name = "chin", partner = "b"}]', "does not have both"),
        ('points = [{name = "chin"}]\nlines = [["chin", "b"]]', "Line 1 goes through b"),
        ('points = [{name = "chin"}]\ncurves = [{name = "c"}]', "curve 1: .*points"),
        ("title = lab", "not valid TOML.*title = lab"),
    ],
)
def test_a_faulty_scheme_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "lab.toml").write_text(text)
    with pytest.raises(InputError, match=rf"lab\.toml: .*{cause}"):
        load_scheme(tmp_path / "lab.toml")


@pytest.mark.parametrize("key", FORMATS)
def test_own_points_go_into_every_format_and_come_back(tmp_path, key):
    photo, face = blank_photo(tmp_path / "a.png"), scattered_face(LAB.names)
    files = write_landmarks(tmp_path / "out", [Sheet(photo, [face], scheme=LAB)], key)
    (back,) = read_faces(*files.texts, photo, LAB)
    assert not files.lost and back.keys() == face.keys()
    np.testing.assert_allclose(anchor_points(back, face), anchor_points(face), atol=0.5)


def test_curves_are_tps_curves_and_tem_lines(tmp_path):
    sheet = Sheet(blank_photo(tmp_path / "a.png"), [scattered_face(LAB.names)], scheme=LAB)
    (tps,), (tem,) = (write_landmarks(tmp_path, [sheet], key).texts.values() for key in ("tps", "tem"))
    assert [row for row in tps.split() if "=" in row][:4] == ["LM=4", "CURVES=2", "POINTS=3", "POINTS=1"]
    assert tem.splitlines()[9:] == ["3", "0", "3", "2 1 3", "0", "4", "0 5 6 0", "0", "2", "6 7"]
    with pytest.raises(InputError, match=r"8 unnamed points.*landmarks scheme.*--scheme"):
        read_all(tmp_path / "a.tem")


def test_tps_keeps_ids_scales_and_comments(tmp_path):
    blank_photo(tmp_path / "DAVID.png")
    specimen = "LM=2\n1 2\n3 4\nIMAGE=DAVID.png\nID={}\nSCALE=0,125\nCOMMENT=x=1; scar\n"
    (tmp_path / "a.tps").write_text(specimen.format("F 12") + specimen.format("F 12 again"))
    (sheet,) = read_all(tmp_path / "a.tps")
    assert sheet.specimen == Specimen("F 12", ("x=1; scar",), 0.125, "", ("F 12 again",))
    sheet = replace(sheet, specimen=replace(sheet.specimen, unit="mm"))
    (text,) = write_landmarks(tmp_path / "b.tps", [sheet]).texts.values()
    assert read_all(tmp_path / "b.tps")[0].specimen == sheet.specimen
    assert text.index("ID=F") < text.index("IMAGE=DAVID")  # Or geomorph finds no ID.


@pytest.mark.parametrize("key", ["pts", "tps"])
@pytest.mark.parametrize("name", SCHEMES)
def test_a_built_in_scheme_is_known_by_its_shape(tmp_path, model, name, key):
    scheme, photo = SCHEMES[name], blank_photo(tmp_path / "a.png")
    points = [point_of(model, scheme.places.get(each) or Place({each: 1})) for each in scheme.names]
    yaw = np.radians({"menpo-39-right": 80, "menpo-39-left": -80}.get(name, 25))
    pixels = points @ np.array([[np.cos(yaw), 0], [0, -1], [np.sin(yaw), 0]]) + (150, 200)
    files = write_landmarks(tmp_path, [Sheet(photo, [anchors_from_points(scheme.names, pixels)])], key)
    assert tuple(read_faces(*files.texts, photo)[0]) == scheme.names


@pytest.mark.parametrize("count", [7, 19, 29, 39, 70, 98, 106, 179])
def test_a_labs_points_are_not_taken_for_a_set_with_as_many(count):
    faces = (list(scattered_face(range(count), seed).values()) for seed in range(50))
    assert sum(Layouts().names_of(points) is not None for points in faces) <= (count == 7)


@pytest.mark.parametrize("header", ["", "x,y,z\n"])
@pytest.mark.parametrize("suffix", [".txt", ".csv"])
def test_mediapipes_fractions_become_pixels(tmp_path, model, header, suffix):
    scheme, photo = SCHEMES["mediapipe-478"], blank_photo(tmp_path / "a.png")
    points = [point_of(model, scheme.places.get(each) or Place({each: 1})) for each in scheme.names]
    pixels = np.array(points)[:, :2] * (1, -1) + (150, 200)
    (file := tmp_path / f"points{suffix}").write_text(
        header + "".join(f"{x / 300},{y / 400},-0.01\n" for x, y in pixels)
    )
    np.testing.assert_allclose(anchor_points(read_faces(file, photo)[0], scheme.names), pixels)
    with pytest.raises(InputError, match="fractions"):
        read_faces(file)


@pytest.mark.parametrize("key", FORMATS)
@pytest.mark.parametrize("names", [("6", "2", "14", "1"), ("Chin", "n", "N", "Zygion R")])
def test_own_names_come_back_though_they_look_like_numbers_or_ours(tmp_path, key, names):
    scheme = Scheme("Lab", names, places=dict.fromkeys(names, Place({"chin": 1})))
    photo, face = blank_photo(tmp_path / "a.png"), scattered_face(names)
    files = write_landmarks(tmp_path / "out", [Sheet(photo, [face], scheme=scheme)], key)
    (back,) = read_faces(*files.texts, photo, scheme)
    np.testing.assert_allclose(anchor_points(back, names), anchor_points(face), atol=0.5)


@pytest.mark.parametrize(
    "text",
    [
        "Unit,Zygion R Y,Face,Zygion R X,Hidden,Scale,Photo,Scale Unit\nmm,10,2.0,5,zygion_r,0.25,a.png,mm",
        "photo,face,name,x,y,hidden,scale,scale_unit,unit\na.png,2.0,ZYGION_R,5,10,1,0.25,mm,mm",
    ],
)
def test_a_scaled_table_that_was_rearranged_is_still_brought_back_to_pixels(tmp_path, text):
    scheme = Scheme("Lab", ("zygion_r",), places={"zygion_r": Place({"chin": 1})})
    (tmp_path / "a.csv").write_text(text)
    (sheet,) = read_all(tmp_path / "a.csv", Layouts(scheme))
    assert list(sheet.numbered()) == [(2, {"zygion_r": Anchor(20, 40, hidden=True)})]
