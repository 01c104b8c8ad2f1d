"""MediaPipe's 468 mesh points and 10 iris points. Those that mean the same as one of ours have its name."""

from dataclasses import replace

import msgspec

from symgui.landmarks.scheme import Place, Scheme
from symgui.landmarks.schemes import partly_known
from symgui.resources import resource_path

PLACES_FILE = "mediapipe-places.json"

# fmt: off
_NAMED: dict[str, int | tuple[int, int]] = {
    "eye_outer": (33, 263), "eye_inner": (133, 362), "upper_lid_1": (160, 387), "upper_lid_2": (159, 386),
    "lower_lid_2": (145, 374), "brow_2": (63, 293), "nose_bridge_2": 197, "nose_tip": 1, "nose_base": 2,
    "nose_wing": (64, 294), "mouth_corner": (61, 291), "upper_lip_side": (39, 269), "upper_lip_top": 0,
    "upper_lip_peak": (37, 267), "upper_lip_bottom": 13, "lower_lip_top": 14, "lower_lip_bottom": 17,
    "jaw_3": (93, 323), "jaw_6": (136, 365), "chin": 152,
    "pupil": (468, 473), "iris_inner": (469, 476), "iris_top": (470, 475),
    "iris_outer": (471, 474), "iris_bottom": (472, 477),
}
_RIGHT_HALVES = (
    (10, 109, 67, 103, 54, 21, 162, 127, 234, 93, 132, 58, 172, 136, 150, 149, 176, 148, 152),
    (33, 7, 163, 144, 145, 153, 154, 155, 133, 173, 157, 158, 159, 160, 161, 246, 33),
    (46, 53, 52, 65, 55), (70, 63, 105, 66, 107),
    (0, 37, 39, 40, 185, 61, 146, 91, 181, 84, 17), (13, 82, 81, 80, 191, 78, 95, 88, 178, 87, 14),
    (469, 470, 471, 472, 469),
)
"""Of the contours that MediaPipe draws: the oval, eye, brow, lips and iris."""
# fmt: on


MEDIAPIPE478 = partly_known("mediapipe", 478, _NAMED)


class Learnt(msgspec.Struct):
    """Of the points that have only a number."""

    partners: dict[str, str]
    places: dict[str, Place]


def whole_scheme() -> Scheme:
    learnt = msgspec.json.decode(resource_path(PLACES_FILE).read_bytes(), type=Learnt)
    notes = {name: f"MediaPipe's point {name.rpartition('_')[2]}" for name in learnt.places}
    scheme = Scheme("MediaPipe-478", MEDIAPIPE478, learnt.partners, notes=notes, places=learnt.places)
    right = [tuple(MEDIAPIPE478[index] for index in line) for line in _RIGHT_HALVES]
    return replace(scheme, lines=(*right, *(tuple(map(scheme.partner, line)) for line in right)))
