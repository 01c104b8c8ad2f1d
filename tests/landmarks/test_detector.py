from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from symgui.io.photo.file import read_photo
from symgui.io.samples import sample_photos, sample_portrait
from symgui.landmarks.anchors import anchor_points
from symgui.landmarks.detector.calibration import shipped_calibration
from symgui.landmarks.detector.crops import Cropper, RotatedBox
from symgui.landmarks.detector.faces import detect_faces, detect_largest_face, refind_face
from symgui.landmarks.detector.search import ranked
from symgui.landmarks.detector.verify import Detection
from symgui.landmarks.schemes import ALL_NAMES, IBUG68
from symgui.linking.reading import read_faces
from symgui.photo.photo import Photo
from symgui.training.london import landmark_error, read_people
from tests.rendered import rendered_face


def inner_points(pixels):
    return anchor_points(detect_largest_face(Photo(np.ascontiguousarray(pixels))).anchors())[27:]


def error(found, expected):
    """In outer eye spans."""
    return np.linalg.norm(found - expected, axis=1).mean() / np.linalg.norm(expected[9] - expected[18])


@pytest.fixture(scope="module")
def head():
    return read_photo(sample_portrait()).pixels[:256, 96:352].copy()


@pytest.fixture(scope="module")
def upright(head):
    return inner_points(head)


def test_the_portrait_has_one_face_with_every_named_point():
    photo = read_photo(sample_portrait())
    (face,) = detect_faces(photo)
    anchors = face.anchors(ALL_NAMES)
    assert face.confidence > 0.95
    assert anchor_points(anchors, ["right_pupil", "left_pupil"]) == pytest.approx(
        np.array([[203.7, 101], [247, 104]]), abs=2
    )
    assert {anchor.origin for anchor in anchors.values()} == {"detected"}
    assert detect_largest_face(photo).anchors() == face.anchors()


def test_the_calibration_follows_the_schemes():
    assert shipped_calibration().names == ALL_NAMES


@pytest.mark.parametrize("sample", sample_photos(), ids=lambda sample: sample.title)
def test_every_sample_has_a_face(sample):
    assert detect_largest_face(read_photo(sample.path)).confidence > 0.9


@pytest.mark.parametrize("degrees", [40, 90, 135, 180, 290])
def test_a_rolled_face_gets_the_same_points(head, upright, degrees):
    turn = cv2.getRotationMatrix2D((127.5, 127.5), degrees, 1)
    expected = (upright - 0.5) @ turn[:, :2].T + turn[:, 2] + 0.5
    assert error(inner_points(cv2.warpAffine(head, turn, (256, 256), flags=cv2.INTER_CUBIC)), expected) < 0.02


def test_a_dark_face_gets_the_same_points(head, upright):
    assert error(inner_points(head // 10), upright) < 0.02


def test_a_tight_crop_gets_the_same_points(head, upright):
    assert error(inner_points(head[80:165, 90:170]) + np.array([90, 80]), upright) < 0.03


def test_a_small_face_in_a_large_photo_is_found(head, upright):
    pixels = np.full((1500, 2000, 3), 140, np.uint8)
    pixels[900:1156, 1300:1556] = head
    assert error(inner_points(pixels) - (1300, 900), upright) < 0.02


def test_several_faces_come_largest_first(head):
    pixels = np.full((400, 800, 3), 140, np.uint8)
    for left, side in ((0, 160), (170, 384), (560, 240)):
        pixels[:side, left : left + side] = cv2.resize(head, (side, side), interpolation=cv2.INTER_AREA)
    middles = [face.landmarks["nose_tip"][0] for face in detect_faces(Photo(pixels))]
    assert middles == pytest.approx([362, 680, 80], abs=15)


@pytest.mark.parametrize("box", [np.s_[300:, 100:400], np.s_[:, :140], np.s_[:1, :1], np.s_[:3]])
def test_pictures_without_a_face_give_none(box):
    assert detect_faces(Photo(read_photo(sample_portrait()).pixels[box].copy())) == []


def test_threads_get_the_same_points(head, upright):
    with ThreadPoolExecutor(3) as pool:
        assert all(np.array_equal(points, upright) for points in pool.map(inner_points, [head] * 3))


@pytest.mark.parametrize("side", [40, 500])
def test_a_crop_shows_a_spot_where_its_window_says(side):
    pixels = np.full((900, 40_000 if side == 40 else 901, 3), 230, np.uint8)
    pixels[444:456, 394:406] = 255
    window = RotatedBox(np.array([403.0, 445.0]), side, 0.7, mirrored=True)
    spot = Cropper(pixels).cut(window, 64)[..., 0]
    spot -= spot.min()
    y, x = (np.mgrid[:64, :64] + 0.5) / 64
    middle = np.array([(spot * x).sum(), (spot * y).sum()]) / spot.sum()
    assert window.to_photo(middle) == pytest.approx([400, 450], abs=side / 500)


def test_held_out_london_people_are_within_two_percent(data):
    people = [person for person in read_people(data / "london") if person.held_out]
    errors = [
        landmark_error(anchor_points(detect_largest_face(read_photo(p.photo)).anchors()), p.template)
        for p in people
    ]
    assert len(errors) == 12
    assert np.mean(errors) <= 0.02


@pytest.mark.parametrize("light", ["A+085E+20", "A-060E-20"])
def test_hard_side_light_keeps_the_points(data, light):
    front, side = (
        read_photo(data / f"yale-b/yaleB01/yaleB01_P00{name}.pgm") for name in ("A+000E+00", light)
    )
    assert error(inner_points(side.pixels), inner_points(front.pixels)) < 0.05
    assert abs(detect_largest_face(side).angles[0]) < 30


@pytest.mark.parametrize(("name", "count"), [("2007_007763.jpg", 7), ("2008_002079.jpg", 6)])
def test_a_group_photo_gives_each_annotated_face_once_and_not_its_neighbour(data, name, count):
    path = data / "landmarks/dlib" / name
    marked = [
        anchor_points(face) for face in read_faces(path.with_name("training_with_face_landmarks.xml"), path)
    ]
    found = [anchor_points(face.anchors()) for face in detect_faces(read_photo(path))]
    assert len(found) == len(marked) == count
    assert all(min(error(points[27:], truth[27:]) for points in found) < 0.1 for truth in marked)


def test_shut_eyes_get_shut_lids(data):
    def opening(path):
        points = anchor_points(detect_largest_face(read_photo(path)).anchors())
        return (points[[41, 40, 47, 46], 1] - points[[37, 38, 43, 44], 1]).mean() / np.ptp(points[36:48, 0])

    assert opening(min((data / "scan").glob("*.png"))) < 0.02
    assert opening(sample_portrait()) > 0.06


def test_a_large_doubtful_face_comes_after_a_sure_one_and_an_upside_down_one_is_dropped(head):
    def face(side, evidence, angle=0.0):
        return Detection(RotatedBox(np.full(2, 128.0), side, angle), evidence, None, None)

    faces = [face(200, 1.1, np.pi), face(180, 1.1), face(60, 4), face(90, 7), face(120, 7, np.pi)]
    assert [each.window.side for each in ranked(faces, Cropper(head))] == [120, 90, 60, 180]


@pytest.mark.parametrize("yaw", [-90, -70, -50, 0, 25, 60, 80])
def test_a_head_is_found_at_every_yaw(model, yaw):
    face = rendered_face(model, 2, angles=(yaw, 0, 10), light=(yaw / 3, 15))
    found = detect_largest_face(face.photo)
    assert found.angles[[0, 2]] == pytest.approx([yaw, 10], abs=13)
    seen = [name for name in IBUG68[17:] if name not in found.hidden]
    misses = anchor_points(found.anchors(seen)) - anchor_points(face.anchors, seen)
    assert np.linalg.norm(misses, axis=1).mean() < 4.5 * face.truth.camera.scale
    assert all(name.startswith("left_" if yaw > 0 else "right_") for name in found.hidden)
    assert bool(found.hidden) == (abs(yaw) >= 60) or abs(yaw) == 50


@pytest.mark.parametrize("rough", [True, False])
def test_a_face_is_found_again_when_it_has_moved_but_not_when_it_has_gone(head, rough):
    earlier = detect_largest_face(Photo(head))
    moved = refind_face(Photo(np.roll(head, (8, -15), (0, 1))), earlier, rough)
    assert np.subtract(moved.box, earlier.box) == pytest.approx([-15, 8, -15, 8], abs=8)
    assert (
        refind_face(Photo(read_photo(sample_portrait()).pixels[256:, 96:352].copy()), earlier, rough) is None
    )
