"""The built-in schemes."""

from collections.abc import Iterable

from symgui.landmarks.scheme import Curve, Scheme
from symgui.landmarks.schemes import FIVE_POINT, IBUG68, SHORT, WEBMORPH189, Names


def _lines(names: Names, *runs: Iterable[int]) -> tuple[Names, ...]:
    return tuple(tuple(names[index] for index in run) for run in runs)


def _curves(names: Names, **runs: Iterable[int]) -> tuple[Curve, ...]:
    return tuple(Curve(name, tuple(names[index] for index in run)) for name, run in runs.items())


def _span(first: int, last: int) -> list[int]:
    return list(range(first, last + 1))


# fmt: off
_IBUG = Scheme(
    "iBUG-68", IBUG68,
    lines=_lines(
        IBUG68, _span(0, 16), _span(17, 21), _span(22, 26), _span(27, 30), _span(31, 35),
        [*_span(36, 41), 36], [*_span(42, 47), 42], [*_span(48, 59), 48], [*_span(60, 67), 60],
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
        WEBMORPH189, [0, 0], [1, 1], [*_span(2, 9), 2], [*_span(10, 17), 10],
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
# fmt: on

SCHEMES: dict[str, Scheme] = {
    "short": Scheme(
        "Short (12 points)", SHORT, lines=_lines(SHORT, [0, 1], [2, 3], [4, 5, 6], [7, 9, 8, 10, 7])
    ),
    "five-point": Scheme("Five-point", FIVE_POINT, lines=_lines(FIVE_POINT, [0, 1], [3, 4])),
    "ibug-68": _IBUG,
    "webmorph-189": _WEBMORPH,
}
"""By the name that `--scheme` takes."""


def scheme_of(names: Iterable[str]) -> Scheme | None:
    """The smallest of `SCHEMES` that has all these names, or None if none does or there are no names."""
    wanted = set(names)
    holding = [scheme for scheme in SCHEMES.values() if wanted and wanted.issubset(scheme.names)]
    return min(holding, key=lambda scheme: len(scheme.names), default=None)
