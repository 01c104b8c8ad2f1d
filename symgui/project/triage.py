"""Which photos need a person's attention first."""

from collections.abc import Callable

from symgui.landmarks.anchors import FEWEST_ANCHORS
from symgui.project.document import Entry, Face, Status

_BY_NEED: tuple[Status, ...] = ("failed", "new", "proposed", "checked", "fitted")
_HOPELESS_L1 = 40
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
    """Lowest for failures, then doubtful fits, then by the detector's confidence and the fit's error.

    Photos with nothing to judge yet come after those, and photos that a person has checked come last.
    """
    return min(map(_trust_face, entry.faces))


def _trust_face(face: Face) -> float:
    if face.failure or face.outdated:
        return -2
    if not face.anchors:
        return 2
    score = 1.0 if face.confidence is None else face.confidence
    if face.verdict:
        score = score * max(1 - face.verdict.l1 / _HOPELESS_L1, 0) - bool(face.verdict.doubts)
    return score + 4 * face.checked
