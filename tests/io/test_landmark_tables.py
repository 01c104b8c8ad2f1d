"""Spreadsheets give each photo its own points, or say why they cannot."""

import numpy as np
import pytest

from symgui.errors import InputError
from symgui.landmarks.anchors import anchor_points
from symgui.landmarks.schemes import FIVE_POINT, IBUG68
from symgui.linking.reading import gather_faces, read_all, read_faces, read_sheet
from tests.faces_on_file import blank_photo

POINTS = np.random.default_rng(0).integers(5, 295, (3, 68, 2))


def wide(headings, leads, pattern="x{0},y{0}", first=0):
    header = ",".join([headings, *(pattern.format(number) for number in range(first, first + 68))])
    return "\n".join(
        [header, *(",".join([lead, *map(str, p.ravel())]) for lead, p in zip(leads, POINTS, strict=False))]
    )


def long(header, row, names):
    rows = [
        row.format(
            photo=name, point=point, one=point + 1, name=IBUG68[point], row=68 * face + point + 1, x=x, y=y
        )
        for face, name in enumerate(names)
        for point, (x, y) in enumerate(POINTS[face])
    ]
    return "\n".join([header, *rows])


def saved(folder, text, stems, name="study.csv"):
    (folder / name).write_text(text)
    return folder / name, [blank_photo(folder / "photos" / f"{stem}.png") for stem in stems]


ABC, FILES = ["a", "b", "c"], ["a.png", "b.png", "c.png"]
TABLES = {
    "unknown heading": (wide("Proband", FILES), ABC),
    "no heading": (wide("", FILES, "X.{0},Y.{0}", 1), ABC),
    "parts": (wide("image_name", FILES, "part_{0}_x,part_{0}_y"), ABC),
    "prefix": (wide("who", ABC, "lm_x{0},lm_y{0}"), ABC),
    "repeated headings": (wide("who", ABC, "x,y"), ABC),
    "renamed by R": (wide("who", ABC, "X.{0},Y.{0}").replace("X.0,Y.0", "X,Y"), ABC),
    "extra columns": (wide("age,sex,who", ["2,f,a", "3,m,b", "1,f,c"]), ABC),
    "two text columns": (wide("name,kennung", ["Anna,a", "Ben,b", "Cleo,c"]), ABC),
    "row names and numeric IDs": (wide('"",subject,age', ["1,3,2", "2,1,3", "3,2,1"]), [3, 1, 2]),
    "a counter headed id": (wide("id,subject", ["1,3", "2,1", "3,2"]), [3, 1, 2]),
    "zeros that a spreadsheet dropped": (wide("Proband", ["7", "12", "9"]), ["007", "012", "009"]),
    "a person's only photo": (wide("face_id", ["001", "002", "005"]), ["001_03", "002_03", "005_03"]),
    "a heading left out": (wide("", FILES)[1:].replace(",", " "), ABC),
    "saved twice by R": (wide("X.1,X,who", ["1,1,a", "2,2,b", "3,3,c"]), ABC),
    "more title than rows": ("A study\nby Anna\nin May\nwith notes\nand more\n" + wide("who", FILES), ABC),
    "units and a total": (long("who,point,x,y\n,,px,px", "{photo},{point},{x},{y}", FILES) + "\n,,9,9", ABC),
    "a database's key": (wide("image_id,subject", ["11,a", "12,b", "13,c"]), ABC),
    "numbered photos of named subjects": (wide("image,subject", ["3,a", "1,a", "2,c"]), [3, 1, 2]),
    "long with LM1": (long("specimen,landmark,x,y", "{photo},LM{one},{x},{y}", ABC), ABC),
    "long": (long("subject,point,x,y", "{photo},{point},{x},{y}", FILES), ABC),
    "long with IDs": (long("X,wer,sex,nr,x,y", "{row},{photo},f,{one},{x},{y}", ABC), ABC),
    "long with numeric IDs": (long("id,age,landmark,x,y", "{photo},1,{one},{x},{y}", [3, 1, 2]), [3, 1, 2]),
    "long by name": (long("name,what,x,y", "{photo},{name},{x},{y}", ABC), ABC),
    "long by order": (long("id,x,y", "{photo},{x},{y}", [3, 1, 2]), [3, 1, 2]),
    "long without a header": (long("", "{photo},{point},{x},{y}", FILES), ABC),
    "ImageJ": (long(" ,Label,Area,Mean,X,Y", "{row},{photo}:0{x}-0{y},0,{y},{x},{y}", FILES), ABC),
    "ImageJ without endings": (long(" ,Label,X,Y", "{row},{photo},{x},{y}", ABC), ABC),
    "tabs": (long("photo\tpoint\tx\ty", "{photo}\t{point}\t{x}\t{y}", FILES), ABC),
}


@pytest.mark.parametrize("name", ["study.csv", "study.txt"])
@pytest.mark.parametrize("kind", TABLES)
def test_each_photo_gets_its_own_row_and_a_stranger_gets_none(tmp_path, kind, name):
    table, photos = saved(tmp_path, *TABLES[kind], name)
    stranger = blank_photo(tmp_path / "photos/4.png")
    found, errors = gather_faces([table], [*photos, stranger], lambda *_: None)
    assert (list(found), errors) == (photos, [])
    for photo, points in zip(photos, POINTS, strict=True):
        (face,) = found[photo].faces
        assert tuple(face) == IBUG68
        np.testing.assert_allclose(anchor_points(face), points, atol=0.5)
    with pytest.raises(InputError, match=r"no points for 4\.png"):
        read_faces(table, stranger)


@pytest.mark.parametrize(
    ("text", "stems", "cause"),
    [
        (wide("age", ["1", "5", "9"]), [1], "does not say which photo"),
        (wide("", ["1", "2", "3"]), [1, 2, 3], "does not say which photo"),
        (wide("subject,mood", ["a,sad", "a,glad", "b,sad"]), ["a"], "2 sets of points for a"),
        (wide("subject", ["001", "002"]), ["001_03", "001_08"], "no points for 001_03"),
        (wide("subject,id", ["2,3", "3,1", "1,2"]), [1, 2, 3], "two of its columns"),
        (wide("who", ["b.png"]), ["a"], "no points for a"),
        (wide("who", FILES).replace("y67", "z67"), ["a"], "x67 has no partner"),
        (long("who,point,x", "{photo},{point},{x}", FILES), ["a"], "no columns headed x and y"),
        (wide("who", ["b"]), ["a", "b"], "no points for a"),
    ],
    ids=range(9),
)
def test_rows_that_cannot_be_matched_are_not_assigned(tmp_path, text, stems, cause):
    table, photos = saved(tmp_path, text, stems)
    with pytest.raises(InputError, match=cause):
        read_faces(table, photos[0])


def test_a_file_named_after_one_photo_does_not_give_it_anothers_points(tmp_path):
    photo, other = blank_photo(tmp_path / "a.png"), blank_photo(tmp_path / "b.png")
    (table := tmp_path / "a.csv").write_text(wide("photo", ["b.png"]))
    with pytest.raises(InputError, match=r"no points for a\.png"):
        read_sheet(table, photo)
    other.unlink()
    assert "names b.png, which is not there" in read_sheet(table, photo).notes[0]


def test_unnamed_rows_are_the_faces_of_the_photo_that_the_file_is_named_after(tmp_path):
    table, (own, other) = saved(tmp_path, wide("face", ["0", "1"]), ["a", "1"], "a.csv")
    assert len(read_faces(table, own)) == 2
    with pytest.raises(InputError, match="does not say which photo"):
        read_faces(table, other)


def test_photos_of_one_name_in_two_folders_do_not_share_a_row(tmp_path):
    anna, ben = blank_photo(tmp_path / "anna/front.png"), blank_photo(tmp_path / "ben/front.png", (300, 300))
    (table := tmp_path / "all.csv").write_text(wide("photo", ["anna/front.png"]))
    assert list(gather_faces([table], [ben, anna], lambda *_: None)[0]) == [anna]
    with pytest.raises(InputError, match="no points for front"):
        read_faces(table, ben)
    table.write_text(wide("photo", ["front.png"]))
    found, (error,) = gather_faces([table], [ben, anna], lambda *_: None)
    assert not found
    assert "could be for" in str(error)


@pytest.mark.parametrize(("first", "second"), [("left", "right"), ("right", "left")])
def test_the_face_settles_whose_left_a_five_point_table_means(tmp_path, first, second):
    labels = [f"{first}eye", f"{second}eye", "nose", f"{first}mouth", f"{second}mouth"]
    header = ",".join(f"{label}_x,{label}_y" for label in labels)
    table, (photo,) = saved(
        tmp_path, f"image_id,{header}\na.png,100,150,200,150,150,200,110,260,190,260", "a"
    )
    (face,) = read_faces(table, photo)
    assert anchor_points(face, FIVE_POINT)[:, 0].tolist() == [100.5, 200.5, 150.5, 110.5, 190.5]


@pytest.mark.parametrize("gap", [",", "NA,NA", "NaN,nan", "0,0", "#N/A,#N/A"])
def test_gaps_keep_the_other_points_names(tmp_path, gap):
    last = "{},{}".format(*POINTS[0, -1])
    for text in (wide("photo", FILES), long("photo,x,y", "{photo},{x},{y}", FILES)):
        table, photos = saved(tmp_path, text.replace(f",{last}\n", f",{gap}\n", 1), ABC)
        assert [tuple(read_faces(table, photo)[0]) for photo in photos] == [IBUG68[:-1], IBUG68, IBUG68]


def test_rows_that_are_left_out_are_named(tmp_path):
    table, _ = saved(tmp_path, wide("face,confidence", ["0,0.9", "1,0.02"]), [])
    (sheet,) = read_all(table)
    assert sheet.notes == ("study.csv: the face on line 3 is left out, because its confidence is 0.02.",)
    table.write_text(wide("photo", ["a.png", "", "c.png"]))
    assert "name no photo are left out (line 3)" in read_all(table)[0].notes[0]


@pytest.mark.parametrize(
    "name",
    [
        "wide-subject.csv",
        "wide-unheaded-names.csv",
        "imagej.csv",
        "wide-parts.csv",
        "wide-r.csv",
        "long-subject.csv",
        "long-tabs.txt",
        "celeba.csv",
        "wide-gaps.csv",
    ],
)
def test_real_sheets(data, name):
    (photo,) = (data / "cases").rglob("b.jpg")
    (face,) = read_faces(data / "cases/sheets" / name, photo)
    assert len(face) == {"celeba.csv": 5, "wide-gaps.csv": 67}.get(name, 68)
    assert (face["nose_tip"].x, face["nose_tip"].y) == pytest.approx((226.4, 220.9), abs=1)
    assert face["right_mouth_corner"].x < face["left_mouth_corner"].x
