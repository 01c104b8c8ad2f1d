"""Which photos need a person's attention first."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from symgui.landmarks.anchors import FEWEST_ANCHORS
from symgui.project.document import Entry, Face, Status

if TYPE_CHECKING:
    from symgui.annotation.anchor_checks import Review

_BY_NEED: tuple[Status, ...] = ("failed", "new", "proposed", "checked", "fitted")
_HOPELESS_L1 = 40
_DRAG = 50
"""Thousandths of the pupil distance: about the miss that an annotator corrects."""
_PUPILS = 63
"""Millimetres."""
OUTDATED = "the photo has changed since this face was marked. Check its points, or press Detect."


def status_of(entry: Entry) -> Status:
    """That of the face that is least far along."""
    return min((face.status for face in entry.faces), key=_BY_NEED.index)


def can_be_fitted(face: Face) -> bool:
    return not face.outdated and sum(not anchor.hidden for anchor in face.anchors.values()) >= FEWEST_ANCHORS


def is_checked(entry: Entry) -> bool:
    return all(face.checked for face in entry.faces)


FILTERS: dict[str, Callable[[Entry], bool]] = {
    "all": lambda _: True,
    "not checked": lambda entry: not is_checked(entry),
    "new": lambda entry: status_of(entry) == "new",
    "proposed": lambda entry: status_of(entry) == "proposed",
    "checked": is_checked,
    "fitted": lambda entry: status_of(entry) == "fitted",
    "failed": lambda entry: status_of(entry) == "failed",
}


def trust(entry: Entry) -> float:
    """Lowest for failures, then doubtful fits, then by the detector's doubts and the fit's error.

    Photos with nothing to judge yet come after those, and photos that a person has checked come last.
    """
    return min(map(_trust_face, entry.faces))


def _trust_face(face: Face) -> float:
    if face.failure or face.outdated:
        return -2
    if not face.anchors:
        return 2
    score = 1.0 if face.confidence is None else face.confidence
    if face.confidence is not None and (misses := face.expected_misses):
        score /= 1 + sum(misses.values()) / len(misses) / _DRAG
    if face.verdict:
        score = score * max(1 - face.verdict.l1 / _HOPELESS_L1, 0) - bool(face.verdict.doubts)
    return score + 4 * face.checked


def by_doubt(face: Face, review: Review) -> list[str]:
    """The face's visible points, likeliest to be wrong first.

    Strays come first. Then the miss that is expected of a proposed point adds to its distance from the
    3D face.
    """
    proposed = set() if face.confidence is None else face.anchors.keys() - face.own_anchors.keys()
    expected = {name: miss for name, miss in face.expected_misses.items() if name in proposed}
    judged = [name for name, at in face.anchors.items() if not at.hidden]
    judged = [name for name in judged if name in expected or name in review.distances]

    def variance(name: str) -> float:
        off_the_mesh = 1000 * review.distances.get(name, 0) / review.scale / _PUPILS
        return expected.get(name, 0) ** 2 + off_the_mesh**2

    strays = [name for name in review.suspects if name in face.anchors]
    return list(dict.fromkeys((*strays, *sorted(judged, key=variance, reverse=True))))
