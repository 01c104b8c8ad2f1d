"""`--together` and `--neutral`, on real photos."""

import json
import shutil

import numpy as np
import pytest
import trimesh
from PIL import Image

import symgui
from symgui.analysis.coverage import missing_angle
from symgui.analysis.head import SOMEBODY_ELSE


@pytest.fixture(scope="module")
def photos(data):
    return [data / "london" / name for name in ("neutral/005_03.jpg", "views/005_02.jpg", "views/005_04.jpg")]


def read(folder):
    return json.loads((folder / "fit.json").read_text())


def test_each_photo_gets_its_folder_and_all_share_one_head(run, photos, tmp_path):
    Image.new("RGB", (64, 64)).save(blank := tmp_path / "blank.png")
    status, errors = run("fit", photos[0], blank, *photos[1:], "--together", "--out", tmp_path)
    assert status == 1 and "blank.png: no face" in errors and not (tmp_path / "blank").exists()
    folders = [tmp_path / photo.stem for photo in photos]
    front, left, right = fits = [read(folder) for folder in folders]
    assert left["pose"]["yaw"] < -25 < front["pose"]["yaw"] < 25 < right["pose"]["yaw"]
    assert all(fit["coefficients"] == front["coefficients"] and not fit["doubts"] for fit in fits)
    assert len({(folder / "texture.png").read_bytes() for folder in folders}) == 1
    assert [(view["photo"]["name"], view["pose"]) for view in left["views"]] == [
        (photo.name, fit["pose"]) for photo, fit in zip(photos, fits, strict=True)
    ]

    like = folders[1] / "fit.json"
    again = symgui.fit_together(photos[::-1], like=like)[2]
    # Another order rounds otherwise, so the stages stop at another spot within their tolerance.
    assert np.linalg.norm(again.assessment.landmarks_3d - front["landmarks_3d"], axis=1).mean() < 0.15
    status, errors = run("export", photos[1], "--like", like, "--out", tmp_path / "alone.obj")
    assert status and "005_03.jpg, 005_02.jpg, 005_04.jpg" in errors and "--together" in errors


def test_a_photo_of_somebody_else_is_doubted_and_so_is_the_head(photos):
    faces = symgui.fit_together([photos[0], photos[1].with_name("045_02.jpg"), photos[2]])
    assert [face.assessment.doubts[0] == SOMEBODY_ELSE for face in faces] == [False, True, False]


def test_an_export_says_which_photo_seems_to_be_of_somebody_else(run, photos, tmp_path):
    mixed = photos[0], photos[1].with_name("045_02.jpg"), photos[2]
    status, errors = run("export", *mixed, "--together", "--out", tmp_path / "a.stl")
    assert status == 0 and f"045_02.jpg: Doubtful: {SOMEBODY_ELSE}" in errors


def test_copies_of_a_photo_each_get_their_own_anchors_back(run, photos, tmp_path):
    copies = [shutil.copy(photos[0], tmp_path / name) for name in ("a.jpg", "b.jpg")]
    assert run("landmarks", "detect", copies[1], "--scheme", "short", "--out", tmp_path / "b.csv")[0] == 0
    first = symgui.fit_together(copies)
    first[0].save(tmp_path / "fit")
    again = symgui.fit_together(copies, like=tmp_path / "fit" / "fit.json")
    names = [list(face.result.inputs.anchors) for face in (*first, *again)]
    assert names[0] != names[1] and names[:2] == names[2:]


def test_a_joint_batch_that_was_stopped_is_not_begun(photos, tmp_path):
    assert not list(symgui.fit_many(photos, tmp_path, together=True, should_stop=lambda: True))


def test_a_neutral_export_has_no_smile_and_the_fit_names_it(run, data, tmp_path):
    photos = [data / "london" / name for name in ("smiling/031_08.jpg", "neutral/031_03.jpg")]
    assert run("export", *photos, "--together", "--neutral", "--out", tmp_path / "a.ply")[0] == 0
    smiling, calm = symgui.fit_together(photos)
    exported = trimesh.load_mesh(tmp_path / "a.ply", process=False).vertices
    assert exported == pytest.approx(calm.neutral_vertices, abs=1e-3)
    assert np.abs(exported - smiling.vertices).max() > 4
    smiling.save(tmp_path)
    expression = read(tmp_path)["expression"]
    assert expression["smile"] + expression["grin"] > 0.3 and not read(tmp_path)["doubts"]


def test_too_many_photos_are_refused_before_any_is_read(run, tmp_path):
    status, errors = run("fit", *(f"{i}.jpg" for i in range(33)), "--together", "--out", tmp_path)
    assert status and errors.count("\n") == 1 and "32" in errors


@pytest.mark.parametrize(
    ("yaws", "wanted"),
    [
        ([40], "front"),
        ([3], "right"),
        ([3, 40], "left"),
        ([3, 40, -35], "profile"),
        ([3, 40, -35, -85], None),
    ],
)
def test_the_advice_names_the_angle_that_is_missing(yaws, wanted):
    assert wanted in missing_angle(yaws) if wanted else missing_angle(yaws) is None


def test_a_front_and_a_profile_of_one_person_raise_no_doubt(photos):
    faces = symgui.fit_together([photos[0], photos[0].parents[1] / "views" / "005_05.jpg"])
    assert faces[1].parameters.camera.angles[0] > 70 and not any(face.assessment.doubts for face in faces)


def test_a_stranger_is_found_beside_a_photo_at_the_same_angle(photos):
    faces = symgui.fit_together([*photos, photos[1].with_name("017_02.jpg")])
    assert faces[0].head.strangers.tolist() == [False, False, False, True]


def test_a_turned_faces_landmarks_lie_on_its_mesh(photos):
    face = symgui.fit_photo(photos[1])
    surface = trimesh.Trimesh(face.vertices, face.model.triangles, process=False).triangles
    for point in face.assessment.landmarks_3d[:17]:
        near = surface[np.linalg.norm(surface.mean(axis=1) - point, axis=1) < 10]
        closest = trimesh.triangles.closest_point(near, np.tile(point, (len(near), 1)))
        assert np.linalg.norm(closest - point, axis=1).min() < 1e-3
