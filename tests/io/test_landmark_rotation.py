"""dlib and menpo see a photo's pixels as stored, without its EXIF rotation."""

import json
import re

import numpy as np
import pytest
from PIL import Image

from symgui.errors import InputError
from symgui.io.landmarks.formats import FORMATS
from symgui.io.landmarks.layouts import with_sides_swapped
from symgui.io.landmarks.sheet import Sheet
from symgui.io.samples import sample_portrait
from symgui.landmarks.anchors import anchor_points, anchors_from_points
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.landmarks.schemes import FIVE_POINT, IBUG68
from symgui.linking.reading import read_faces
from symgui.linking.writing import write_landmarks
from symgui.photo.photo import Photo
from tests.faces_on_file import SIZE, scattered_face

T = Image.Transpose
TO_STORED = {
    2: T.FLIP_LEFT_RIGHT, 3: T.ROTATE_180, 4: T.FLIP_TOP_BOTTOM, 5: T.TRANSPOSE,
    6: T.ROTATE_90, 7: T.TRANSVERSE, 8: T.ROTATE_270,
}  # fmt: skip
KEYS = ["pts", "ljson", "dlib"]
FACE = anchors_from_points(
    FIVE_POINT, np.array([(70, 90), (170, 90), (120, 150), (80, 210), (160, 210)]) + 0.5
)


def rotated_photo(path, orientation, upright=None):
    exif = Image.Exif()
    exif[0x0112] = orientation
    (upright or Image.new("L", SIZE)).transpose(TO_STORED[orientation]).save(path, exif=exif)
    return path


def stored_face(face, orientation, size=SIZE):
    """Follows each point's pixel through Pillow's own transposition."""
    numbers = np.arange(size[0] * size[1], dtype=np.int32).reshape(size[::-1])
    stored = np.asarray(Image.fromarray(numbers).transpose(TO_STORED[orientation]))
    places = [np.argwhere(stored == numbers[int(y), int(x)])[0][::-1] for x, y in anchor_points(face)]
    return anchors_from_points(face, np.array(places) + 0.5)


def unmarked(photo, face, key, ours=False):
    path = photo.with_suffix(FORMATS[key].suffix)
    text = FORMATS[key].write([Sheet(photo, [face])])
    if not ours:
        text = json.dumps(json.loads(text)) if key == "ljson" else text.replace("Face landmarks", "imglab")
    path.write_text(text)
    return path


def assert_same(faces, face, within=0.01):
    np.testing.assert_allclose(anchor_points(*faces, face), anchor_points(face), atol=within)


@pytest.mark.parametrize("orientation", TO_STORED)
@pytest.mark.parametrize("key", KEYS)
def test_points_are_written_on_the_stored_pixels_and_come_back_without_the_photo(tmp_path, key, orientation):
    photo = rotated_photo(tmp_path / "a.jpg", orientation)
    face = anchors_from_points(IBUG68, np.floor(anchor_points(scattered_face())) + 0.5)
    ((path, text),) = write_landmarks(tmp_path, [Sheet(photo, [face])], key).texts.items()
    if key == "pts":
        indices = np.loadtxt(path, skiprows=3, max_rows=68) - 1
    elif key == "ljson":
        indices = np.array(json.loads(text)["landmarks"]["points"])[:, ::-1]
    else:
        indices = np.array(re.findall(r'x="(\d+)" y="(\d+)"', text), float)
    np.testing.assert_allclose(indices + 0.5, anchor_points(stored_face(face, orientation)))
    assert_same(read_faces(path, photo), face)
    photo.unlink()
    assert_same(read_faces(path), face)


@pytest.mark.parametrize("orientation", TO_STORED)
@pytest.mark.parametrize("key", KEYS)
def test_their_files_and_our_earlier_upright_ones_both_open_right(tmp_path, key, orientation):
    photo = rotated_photo(tmp_path / "a.jpg", orientation)
    assert_same(read_faces(unmarked(photo, stored_face(FACE, orientation), key), photo), FACE)
    assert_same(read_faces(unmarked(photo, FACE, key, ours=True), photo), FACE)


@pytest.fixture(scope="module")
def portrait():
    picture = Image.new("RGB", (420, 420), "grey")
    with Image.open(sample_portrait()) as image:
        image.thumbnail((300, 300))
        picture.paste(image, (10, 30))
    return picture, detect_largest_face(Photo(np.array(picture))).anchors()


def test_someone_lying_down_is_not_stood_up(tmp_path, portrait):
    picture, standing = portrait
    photo = rotated_photo(tmp_path / "a.jpg", 6, picture.transpose(T.ROTATE_270))
    lying = stored_face(standing, 8, picture.size)
    for face in (lying, standing):
        assert_same(read_faces(unmarked(photo, face, "pts"), photo), lying, within=1)


def test_sides_that_were_named_on_a_mirror_image_are_swapped(tmp_path, portrait):
    picture, face = portrait
    photo = rotated_photo(tmp_path / "a.jpg", 2, picture)
    as_seen = with_sides_swapped(stored_face(face, 2, picture.size))
    assert_same(read_faces(unmarked(photo, as_seen, "pts"), photo), face, within=1)


def test_points_that_could_be_either_are_refused(tmp_path):
    photo = rotated_photo(tmp_path / "a.jpg", 3)
    with pytest.raises(InputError, match=r"a\.pts: a\.jpg has an EXIF rotation"):
        read_faces(unmarked(photo, stored_face(FACE, 6), "pts"), photo)
