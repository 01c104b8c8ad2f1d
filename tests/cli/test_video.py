"""One head from a video: real clips, and clips put together from real photos."""

import json
import struct

import cv2
import numpy as np
import pytest

import symgui
from symgui.io import video_file
from symgui.io.samples import sample_portrait
from tests.clips import write_clip


def london(data, *names, size=360):
    paths = (next((data / "london").glob(f"*/{name}.jpg")) for name in names)
    return [cv2.resize(cv2.imread(str(path)), (size, size), interpolation=cv2.INTER_AREA) for path in paths]


def frames_of(face):
    return [fit.frame for fit in face.head.fits]


def test_a_face_that_leaves_gives_the_usual_folder_and_can_be_repeated(run, data, tmp_path):
    clip = data / "video" / "face-leaves.mov"
    assert run("fit", clip, "--out", tmp_path) == (0, "")
    fit = json.loads((written := tmp_path / "face-leaves" / "fit.json").read_text())
    assert not fit["doubts"] and fit["photo"]["name"] == clip.name and fit["views"][0]["pose"] == fit["pose"]
    assert len(fit["views"]) >= 2 and all(view["frame"] < 85 for view in fit["views"])
    again = symgui.fit_photo(clip, like=written)
    assert again.parameters.identity.shape == pytest.approx(fit["parameters"]["identity"]["shape"], abs=0.05)


def test_sharp_frames_at_each_angle_are_chosen_and_a_second_person_is_left_out(data, tmp_path):
    left, front, right, stranger = london(data, "005_02", "005_03", "005_04", "045_04")
    blurred = cv2.blur(front, (7, 1))
    for last, used in ((right, [0, 2, 3]), (stranger, [0, 2])):
        write_clip(clip := tmp_path / "a.mp4", [left] * 3 + [blurred] * 3 + [front] * 3 + [last] * 2)
        face = symgui.fit_photo(clip)
        assert frames_of(face)[0] // 3 == 2 and sorted({frame // 3 for frame in frames_of(face)}) == used
        assert not face.assessment.doubts and ("somebody else" in "".join(face.notes)) == (last is stranger)


def test_a_face_that_shows_for_seconds_of_a_long_clip_is_found(data, tmp_path):
    face, wall = london(data, "005_03", size=160), [np.full((160, 160, 3), 90, np.uint8)]
    write_clip(clip := tmp_path / "a.mp4", wall * 31 + face * 3 + wall * 26, rate=1)
    assert set(frames_of(symgui.fit_photo(clip))) <= {31, 32, 33}


def test_a_phones_rotation_flag_is_honoured(tmp_path):
    upright = cv2.imread(str(sample_portrait()))[:304, :400]
    write_clip(clip := tmp_path / "PHONE.MOV", [np.rot90(upright)] * 2)
    content = clip.read_bytes()
    plain, quarter_turn = (struct.pack(">5i", a, b, 0, -b, a) for a, b in ((1 << 16, 0), (0, 1 << 16)))
    at = content.index(plain, content.index(b"tkhd"))
    clip.write_bytes(content[:at] + quarter_turn + content[at + len(plain) :])
    face = symgui.fit_photo(clip)
    assert face.photo.size == (400, 304) and abs(face.parameters.camera.angles[2]) < 15


def test_what_plays_of_a_cut_off_webm_is_used(data, tmp_path):
    noise = np.random.default_rng(0).integers(0, 6, (20, 360, 360, 3), np.uint8)
    write_clip(
        clip := tmp_path / "a.webm", [cv2.add(london(data, "005_03")[0], each) for each in noise], "VP80"
    )
    clip.write_bytes(clip.read_bytes()[: clip.stat().st_size * 6 // 10])
    assert "cut off after" in symgui.fit_photo(clip).notes[0]


@pytest.mark.parametrize(("name", "codec"), [("a.webm", "VP80"), ("a.mp4", "mp4v")])
def test_a_whole_file_that_plays_less_than_it_states_is_not_called_cut_off(tmp_path, name, codec):
    """As when the sound goes on after the picture, or a trim has only hidden some frames."""
    write_clip(clip := tmp_path / name, [np.full((64, 64, 3), 90, np.uint8)] * 5, codec)
    for lost, cut_off in ((0, False), (1, True)):
        clip.write_bytes(clip.read_bytes()[: clip.stat().st_size - lost])
        with video_file.open_video(clip) as video:
            video.seconds *= 3
            assert list(video.frames(lambda *_: True)) and video.ended_early == cut_off


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: content, "no face"),
        (lambda content: content[:200], "cut off"),
        (lambda content: b"", "not an MP4"),
        (lambda content: b"#EXTM3U\n#EXTINF:1,\nother.ts\n", "not an MP4"),
    ],
)
def test_a_clip_that_gives_no_head_is_refused_with_the_cause(run, tmp_path, spoil, cause):
    write_clip(clip := tmp_path / "a 100%d.mp4", [np.full((64, 64, 3), 90, np.uint8)] * 5)
    clip.write_bytes(spoil(clip.read_bytes()))
    status, errors = run("fit", clip, "--out", tmp_path / "out")
    assert status == 1 and clip.name in errors and cause in errors and not any(tmp_path.glob("out/*"))


def test_a_long_clip_is_refused_before_it_is_played(tmp_path, monkeypatch):
    write_clip(clip := tmp_path / "a.mp4", [np.zeros((16, 16, 3), np.uint8)] * 310, rate=1)
    monkeypatch.setattr(video_file.VideoFile, "frames", None)
    with pytest.raises(symgui.InputError, match="limit of 5 minutes"):
        symgui.fit_photo(clip)


def test_the_search_can_be_cancelled(data):
    with pytest.raises(symgui.Cancelled):
        symgui.fit_photo(data / "video" / "short.mp4", should_stop=lambda: True)
