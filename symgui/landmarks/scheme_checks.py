"""What makes a scheme unusable, whether it comes from a file or from the window."""

from collections import Counter

from symgui.errors import InputError
from symgui.landmarks.scheme import Scheme
from symgui.landmarks.schemes import ALL_NAMES

MOST_POINTS = 2000


def check_scheme(scheme: Scheme) -> None:
    """Raises `InputError`, saying what to mend."""
    _check_points(scheme)
    names = set(scheme.names)
    for name, partner in scheme.partners.items():
        if not names >= {name, partner}:
            raise InputError(f"{name} and {partner} are partners, but the scheme does not have both.")
        if scheme.partner(partner) != name:
            raise InputError(f"{name} has the partner {partner}, whose partner is {scheme.partner(partner)}.")
    runs = {f"Line {number}": line for number, line in enumerate(scheme.lines, 1)}
    for what, run in (runs | {f"The curve {curve.name}": curve.points for curve in scheme.curves}).items():
        if strange := [name for name in run if name not in names]:
            raise InputError(f"{what} goes through {strange[0]}, which is not a point of the scheme.")
        if len(run) < 2:
            raise InputError(f"{what} needs at least two points.")
    for curve in scheme.curves:
        if not curve.name or sum(other.name == curve.name for other in scheme.curves) > 1:
            raise InputError("Every curve needs a name of its own.")
        if len(set(curve.points)) < len(curve.points):
            raise InputError(f"The curve {curve.name} has a point twice. To join its ends, make it closed.")


def _check_points(scheme: Scheme) -> None:
    if not scheme.names:
        raise InputError("Add at least one point.")
    if len(scheme.names) > MOST_POINTS:
        raise InputError(f"The scheme has {len(scheme.names):,} points; the limit is {MOST_POINTS:,}.")
    for name in scheme.names:
        if not name:
            raise InputError("Every point needs a name.")
        if name in ALL_NAMES and name in scheme.places:
            raise InputError(f"{name} is a built-in point, which has its place: choose another name.")
        if name not in ALL_NAMES and name not in scheme.places:
            raise InputError(f"{name} has no place on the 3D face.")
    if repeated := [name for name, times in Counter(scheme.names).items() if times > 1]:
        raise InputError(f"Two points are called {repeated[0]}.")
    for name, place in scheme.places.items():
        if strange := [other for other in place.near if other not in ALL_NAMES]:
            raise InputError(f"{name} is said to be near {strange[0]}, which is not a built-in point.")
