import pytest

from symgui.landmarks.anchors import anchors_at
from symgui.landmarks.schemes import IBUG68
from symgui.presentation.group import group_of
from symgui.project.document import Face, Verdict

DOUBTED = Verdict(9.0, ("blurred",))


def face_at(left, side, confidence=1.0, verdict=None):
    points = {name: (left + side * index / 67, 100) for index, name in enumerate(IBUG68)}
    return Face(anchors_at(points, "detected", ()), confidence=confidence, verdict=verdict)


@pytest.mark.parametrize(
    ("other", "stays"),
    [
        (face_at(50, 100), True),
        (face_at(50, 100, 0.85), True),
        (face_at(50, 180, verdict=DOUBTED), True),
        (face_at(50, 60), False),
        (face_at(50, 100, verdict=DOUBTED), False),
        (face_at(50, 180, 0.85, DOUBTED), False),
        (face_at(0, 700, 0.6), False),
        (face_at(-90, 200), False),
    ],
)
def test_a_child_belongs_to_the_group_but_the_background_does_not(other, stays):
    parent = face_at(400, 200)
    assert group_of([parent, other], (800, 600)) == [other] * stays + [parent]
