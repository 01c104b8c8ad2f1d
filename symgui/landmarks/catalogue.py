"""The built-in schemes."""

from collections.abc import Iterable

from symgui.landmarks import data_sets, mediapipe
from symgui.landmarks.data_sets import AFLW19, COFW29, LAPA106, MENPO39_LEFT, MENPO39_RIGHT, WFLW98
from symgui.landmarks.scheme import Curve, Place, Scheme
from symgui.landmarks.schemes import FIVE_POINT, IBUG68, SHORT, WEBMORPH189, Names, both, left, right


def _lines(names: Names, *runs: Iterable[int]) -> tuple[Names, ...]:
    return tuple(tuple(names[index] for index in run) for run in runs)


def _curves(names: Names, **runs: Iterable[int]) -> tuple[Curve, ...]:
    return tuple(Curve(name, tuple(names[index] for index in run)) for name, run in runs.items())


def _span(first: int, last: int) -> list[int]:
    return list(range(first, last + 1))


def _ring(first: int, last: int) -> list[int]:
    return [*range(first, last + 1), first]


def _data_set(title: str, names: Names, *lines: Iterable[int], **curves: Iterable[int]) -> Scheme:
    notes = {name: data_sets.NOTES[name] for name in names if name in data_sets.NOTES}
    places = {name: data_sets.PLACES[name] for name in names if name in data_sets.PLACES}
    return Scheme(title, names, {}, _lines(names, *lines), notes, places, _curves(names, **curves))


def part_of(scheme: Scheme, title: str, names: Names) -> Scheme:
    """The scheme with only `names`, in that order. Its lines pass over the other points."""
    kept = set(names)
    lines = (tuple(name for name in line if name in kept) for line in scheme.lines)
    return Scheme(
        title,
        names,
        {name: other for name, other in scheme.partners.items() if {name, other} <= kept},
        tuple(line for line in lines if len(line) > 1),
        {name: note for name, note in scheme.notes.items() if name in kept},
        {name: place for name, place in scheme.places.items() if name in kept},
        tuple(curve for curve in scheme.curves if kept.issuperset(curve.points)),
    )


# fmt: off
_IBUG = Scheme(
    "iBUG-68", IBUG68,
    lines=_lines(
        IBUG68, _span(0, 16), _span(17, 21), _span(22, 26), _span(27, 30), _span(31, 35),
        _ring(36, 41), _ring(42, 47), _ring(48, 59), _ring(60, 67),
    ),
    curves=_curves(
        IBUG68, jaw=_span(0, 16), right_brow=_span(17, 21), left_brow=_span(22, 26),
        lower_lip=[*_span(54, 59), 48],
    ),
)
# The lines are those of WebMorph's own template, in its order.
_WEBMORPH = Scheme(
    "WebMorph-189", WEBMORPH189,
    lines=_lines(
        WEBMORPH189, [0, 0], [1, 1], _ring(2, 9), _ring(10, 17),
        _span(18, 22), _span(23, 27), [18, 28, 29, 30, 22], [23, 31, 32, 33, 27],
        _span(34, 38), _span(39, 43), _span(44, 46), _span(47, 49),
        _span(50, 55), [*_span(56, 60), 55], [*_span(61, 65), 179, 180, 55], [*_span(66, 70), 182, 181, 55],
        _span(71, 76), _span(77, 82), [71, 83, 84, 76], [77, 85, 86, 82],
        _span(87, 93), [87, *_span(94, 98), 93], [87, *_span(99, 103), 93], [87, *_span(104, 108), 93],
        [109, 185, 110, 186, 111], [112, 187, 113, 188, 114],
        [109, *_span(115, 119), 111], [112, *_span(120, 124), 114], [109, *_span(134, 144), 112],
        _span(145, 157),
        _span(158, 160), _span(161, 163), _span(164, 166), _span(167, 169), [170, 171], [172, 173],
        [174, 175], _span(176, 178), [126, 145], [132, 157], [145, 183, 184, 157],
        [111, 125, 126], _span(126, 132), [132, 133, 114],
    ),
    curves=_curves(
        WEBMORPH189, jaw=_span(126, 132), hairline=_span(134, 144), lower_lip=[87, *_span(104, 108), 93]
    ),
)
_WFLW_LINES = (_span(0, 32), _ring(33, 41), _ring(42, 50), _span(51, 54))
_MENPO_LINES = (_span(0, 11), _span(12, 15), _span(16, 21), _span(22, 26), _span(27, 33), _span(34, 38))
_DATA_SETS = {
    "wflw-98": _data_set(
        "WFLW-98", WFLW98, *_WFLW_LINES, _span(55, 59), _ring(60, 67), _ring(68, 75), _ring(76, 87),
        _ring(88, 95), jaw=_span(0, 32),
    ),
    "lapa-106": _data_set(
        "LaPa-106", LAPA106, *_WFLW_LINES, _span(55, 65), _ring(66, 73), _ring(75, 82), _ring(84, 95),
        _ring(96, 103), jaw=_span(0, 32),
    ),
    "cofw-29": _data_set(
        "COFW-29", COFW29, [0, 4, 2, 5, 0], [1, 6, 3, 7, 1], [8, 12, 10, 13, 8], [9, 14, 11, 15, 9],
        [18, 21, 19], [22, 24, 23, 27, 22], [22, 25, 23, 26, 22],
    ),
    "aflw-19": _data_set("AFLW-19", AFLW19, *(_span(first, first + 2) for first in range(0, 18, 3))),
    "menpo-39-right": _data_set("Menpo-39, right side", MENPO39_RIGHT, *_MENPO_LINES, jaw=_span(0, 9)),
    "menpo-39-left": _data_set("Menpo-39, left side", MENPO39_LEFT, *_MENPO_LINES, jaw=_span(0, 9)),
}
# fmt: on
_MEDIAPIPE = mediapipe.whole_scheme()
DLIB5: Names = (*left("eye_outer", "eye_inner"), *right("eye_outer", "eye_inner"), "nose_base")

SCHEMES: dict[str, Scheme] = {
    "short": Scheme(
        "Short (12 points)", SHORT, lines=_lines(SHORT, [0, 1], [2, 3], [4, 5, 6], [7, 9, 8, 10, 7])
    ),
    "five-point": Scheme("Five-point", FIVE_POINT, lines=_lines(FIVE_POINT, [0, 1], [3, 4])),
    "ibug-68": _IBUG,
    "webmorph-189": _WEBMORPH,
    "webmorph-179": part_of(_WEBMORPH, "WebMorph-179", WEBMORPH189[:179]),
    "webmorph-70": part_of(_IBUG, "WebMorph-70", (*both("pupil"), *IBUG68)),
    "webmorph-7": Scheme("WebMorph-7", (*both("pupil"), *DLIB5), lines=_lines(DLIB5, [0, 1], [2, 3])),
    **_DATA_SETS,
    "mediapipe-468": part_of(_MEDIAPIPE, "MediaPipe-468", _MEDIAPIPE.names[:468]),
    "mediapipe-478": _MEDIAPIPE,
}
"""By the name that `--scheme` takes."""

PLACES: dict[str, Place] = {name: at for scheme in SCHEMES.values() for name, at in scheme.places.items()}
"""Of the built-in schemes' points that no model has by name."""


def scheme_of(names: Iterable[str]) -> Scheme | None:
    """The smallest of `SCHEMES` that has all these names, or None if none does or there are no names."""
    wanted = set(names)
    holding = [scheme for scheme in SCHEMES.values() if wanted and wanted.issubset(scheme.names)]
    return min(holding, key=lambda scheme: len(scheme.names), default=None)
