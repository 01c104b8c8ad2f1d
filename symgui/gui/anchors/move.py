"""One drag, or one nudge, of some anchors, with the 3D face and the untouched anchors following."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from symgui.annotation.anchor_checks import review_against
from symgui.annotation.anchor_moves import Following
from symgui.annotation.curves import bent, evened, is_whole
from symgui.arrays import Array
from symgui.errors import InputError
from symgui.gui.anchors.state import Annotation
from symgui.landmarks.anchors import Anchors
from symgui.project.anchor_edits import pin, shift
from symgui.project.second_set import marked_blind


def set_anchors(annotation: Annotation, title: str, anchors: Anchors, merge: object = None) -> None:
    """A curve whose points have moved is spaced evenly again."""
    session, anchors = annotation.session, evened(anchors, annotation.curves, annotation.anchors)
    if annotation.blind and (entry := session.entry):
        session.edit_face(title, lambda face: marked_blind(face, anchors, entry, annotation.names), merge)
    else:
        session.edit_face(title, lambda face: replace(face, anchors=anchors), merge)


class Move:
    def __init__(self, annotation: Annotation, held: Collection[str], merge: object) -> None:
        self._annotation, self._held, self._merge = annotation, held, merge
        self._left = anchors = annotation.anchors
        self._curves = [
            curve for curve in annotation.curves if {*held} & {*curve.points} and is_whole(anchors, curve)
        ]
        shaped = {*held, *(name for curve in self._curves for name in curve.points)}
        # Moving a whole set into place says nothing about any one of its points.
        self._start = anchors if len(held) == len(anchors) > 1 else pin(anchors, shaped)
        self._following: Following | None = None
        review = annotation.review()
        if review and not review.swapped:
            with suppress(InputError):
                self._following = Following(annotation.fitter, self._start, shaped)

    def to(self, offset: Array) -> None:
        """`offset` (2,) is in photo pixels, from where the move began."""
        annotation = self._annotation
        if annotation.anchors != self._left:  # Another photo, an undo or a proposal came in between.
            return
        anchors = shift(self._start, dict.fromkeys(self._held, offset))
        for curve in self._curves if len(self._held) == 1 else ():
            shaped = bent(self._start, curve, next(iter(self._held)), offset)
            anchors = {**anchors, **{name: shaped[name] for name in curve.points}}
        if self._following:
            with suppress(InputError):  # For a moment, the anchors lie on one line.
                scene, shifts = self._following.follow(anchors)
                anchors = shift(anchors, shifts) if annotation.switches["follow"] else anchors
                annotation.show_review(review_against(annotation.fitter, scene, anchors, annotation.names))
        set_anchors(
            annotation, "Move anchor" if len(self._held) == 1 else "Move anchors", anchors, self._merge
        )
        self._left = annotation.anchors
