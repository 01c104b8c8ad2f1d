"""What the annotating views share: the mode, the point in hand, and the 3D face's verdict."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QObject, Signal

from symgui.annotation.anchor_checks import Review, review_anchors
from symgui.annotation.anchor_moves import AnchorFitter
from symgui.annotation.curves import to_be_clicked
from symgui.arrays import Array
from symgui.errors import InputError
from symgui.fitting.setup import first_visibility
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.landmarks.anchors import Anchors
from symgui.landmarks.catalogue import scheme_of
from symgui.landmarks.scheme import Curve, Scheme
from symgui.project.anchor_edits import names_for, next_missing
from symgui.project.document import FaceRef, Marking
from symgui.project.second_set import Compared, compared, markings_by_face, seen_blind
from symgui.visibility.map import VisibilityMap

Mode = Literal["adjust", "three clicks", "point by point", "exclude", "include", "ruler"]
BRUSHES: tuple[Mode, ...] = ("exclude", "include")
SWITCHES = {
    **dict.fromkeys(("follow", "mesh", "lines", "loupe"), True),
    **dict.fromkeys(("labels", "in_fit", "curves"), False),
}
"""Remembered between starts, with their defaults."""
_SMALLEST_BRUSH, _LARGEST_BRUSH = 4, 200


class Annotation(QObject):
    """One for each session: get it with `annotation_of`. After assigning to an attribute, emit `changed`."""

    changed = Signal()
    stepped = Signal()
    """Another point is in hand, which may be out of sight."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.switches = {
            name: session.preferences.recall(f"anchors/{name}", on) for name, on in SWITCHES.items()
        }
        self.wanted: str | None = None
        """The anchor that the next click places, when going point by point."""
        self.clicks: list[Array] = []
        """Those of the three clicks, or of the ruler's two, that have been made."""
        self.visited: set[str] = set()
        """The doubtful points that have been gone to in this round."""
        self.disputed: tuple[FaceRef, str] | None = None
        """The disagreement that was last gone to."""
        self.hovered: str | None = None
        self.aim: Array | None = None
        """The photo position of the mouse, or of the crosshair that the arrow keys move."""
        self.aiming_by_keys = False
        self.brush_size = 22.0
        """The radius in screen pixels."""
        self.dragging = False
        self._mode: Mode = "adjust"
        self._with_second: set[Path] = set()
        self._note_second_set(session.document.photos)
        session.document_changed.connect(lambda change: self._note_second_set(change.photos))
        self._place: object = None
        self._present = set(self.anchors)
        self._review: Review | None = None
        self._reviewed: object = None
        self._visibility: VisibilityMap | None = None
        self._segmented: object = None
        for signal in (session.face_changed, session.model_changed, session.detection.changed):
            signal.connect(self._catch_up)
        session.document_changed.connect(self._catch_up)
        session.view.changed.connect(self._view_changed)
        self.changed.connect(self._share_mode)
        self.changed.connect(self._stay_blind)
        self._catch_up()

    @property
    def anchors(self) -> Anchors:
        """Those on show: when working blind, only the user's own."""
        face, entry = self.session.face, self.session.entry
        return seen_blind(face, entry) if self.blind and entry else face.anchors

    @property
    def blind(self) -> bool:
        return self.session.document.blind

    @property
    def has_second_set(self) -> bool:
        return bool(self._with_second)

    @property
    def other(self) -> Marking | None:
        """This face as the second annotator marked it, if that may be shown."""
        entry = self.session.entry
        shown = entry and entry.second and not self.blind
        return markings_by_face(entry).get(self.session.face.id) if entry and shown else None

    @property
    def compared(self) -> Compared | None:
        """Likewise, against the user's own independent points."""
        entry, face = self.session.entry, self.session.face
        faces = compared(entry) if entry and not self.blind else ()
        return next((each for each in faces if each.face is face), None)

    @property
    def names(self) -> tuple[str, ...]:
        """Of the scheme that this face is marked in, placed or not."""
        return names_for(self.anchors, self.session.document.scheme_names)

    @property
    def scheme(self) -> Scheme:
        """The project's, unless this face is marked in a built-in one."""
        names, in_use = self.names, self.session.document.scheme_in_use
        return in_use if names == in_use.names else scheme_of(names) or in_use

    @property
    def curves(self) -> tuple[Curve, ...]:
        """Those that are kept evenly spaced, and are shaped by their handles."""
        return self.scheme.curves if self.switches["curves"] else self.session.document.even_curves

    @property
    def to_be_clicked(self) -> list[str]:
        return to_be_clicked(self.anchors, self.curves, self.names)

    @property
    def selected(self) -> list[str]:
        return [name for name in self.anchors if name in self.session.view.selected_anchors]

    @property
    def mode(self) -> Mode:
        """With nothing to adjust and no proposal on its way, three clicks are the quickest start."""
        blank = not self.anchors and not self.session.detection.searching
        return self.first_mode if self._mode == "adjust" and blank else self._mode

    @property
    def is_to_be_placed(self) -> bool:
        """One who works blind goes point by point until the face is whole."""
        return self.blind and len(self.anchors) < len(self.names)

    @property
    def first_mode(self) -> Mode:
        return "point by point" if self.blind else "three clicks"

    @property
    def in_hand(self) -> str | None:
        """The one anchor that the guide and the loupe are about."""
        if self.mode == "point by point":
            return self.wanted
        if self.mode != "adjust":
            return None
        selected = self.selected
        return self.hovered if self.hovered in self.anchors else selected[0] if len(selected) == 1 else None

    @property
    def fitter(self) -> AnchorFitter:
        session = self.session
        if self.blind:
            raise InputError("The 3D face places no points while you work blind.")
        if session.model is None or session.photo is None:
            raise InputError(session.models.problem or "The photo and the face model must be loaded first.")
        return AnchorFitter(
            session.model, session.photo.size, session.document.own_points, session.document.places
        )

    def set_mode(self, mode: Mode, wanted: str | None = None) -> None:
        self.wanted = (
            wanted or next_missing(self.anchors, self.to_be_clicked, None) or next(iter(self.selected), None)
        )
        self.wanted = self.wanted or self.names[0]
        self._mode, self.clicks, self.aiming_by_keys = mode, [], False
        if mode != "adjust":
            self.session.view.selected_anchors = frozenset()
        self.changed.emit()

    def flip(self, name: str) -> None:
        """Turn one of the `switches` on or off."""
        self.switches[name] = not self.switches[name]
        self.session.preferences.remember(f"anchors/{name}", self.switches[name])
        self.changed.emit()

    def come_into_view(self) -> None:
        """See to it that a photo on which anchors can be edited is on show."""
        view = self.session.view
        if view.workspace != "Fit":
            view.workspace = "Annotate"
            return
        view.pair_tool = None
        if not self.switches["in_fit"]:
            self.flip("in_fit")

    def resize_brush(self, factor: float) -> None:
        self.brush_size = min(max(self.brush_size * factor, _SMALLEST_BRUSH), _LARGEST_BRUSH)
        self.changed.emit()

    def select(self, *names: str) -> None:
        self.session.end_gesture()
        self.session.view.selected_anchors = frozenset(names)

    def review(self) -> Review | None:
        """The latest for this face. Only asking renews it, so hidden views cost nothing."""
        session, anchors, names = self.session, self.anchors, self.names
        model, photo, own_points = session.model, session.photo, session.document.own_points
        places = session.document.places
        subject = (anchors, names, model, photo, own_points, self.blind)
        if self.dragging or subject == self._reviewed:
            return self._review
        self._reviewed = subject
        if model is None or photo is None or not anchors or self.blind:
            session.jobs.cancel("review")
            self._review = None
            return None

        def work(_: Job) -> Review | None:
            try:
                return review_anchors(AnchorFitter(model, photo.size, own_points, places), anchors, names)
            except InputError:  # Too few anchors so far.
                return None

        session.jobs.run("", work, self._take_review, key="review")
        return self._review

    def visibility(self) -> VisibilityMap | None:
        """What a fit of this face would start from, or None until that is known."""
        session, face = self.session, self.session.face
        if (subject := (face.anchors, session.model, session.photo)) != self._segmented:
            self._segmented, self._visibility = subject, None
            request = session.fitting.plan.request()

            def work(_: Job) -> VisibilityMap | None:
                try:
                    return first_visibility(request.model, request.photo, request.inputs) if request else None
                except InputError:  # Too few anchors so far.
                    return None

            session.jobs.run("", work, self._take_visibility, key="visibility")
        return self._visibility and replace(self._visibility, excluded=(), included=face.included)

    def _take_visibility(self, visibility: VisibilityMap | None) -> None:
        self._visibility = visibility
        self.changed.emit()

    def show_review(self, review: Review) -> None:
        """For a drag, which has fitted the face already."""
        self.session.jobs.cancel("review")
        self._review, self._reviewed = review, None

    def _take_review(self, review: Review | None) -> None:
        self._review = review
        self.changed.emit()

    def _catch_up(self) -> None:
        place = (self.session.face_ref, self.blind)
        gone, self._present = self._present - self.anchors.keys(), set(self.anchors)
        if place != self._place:
            self._place = place
            self.session.jobs.cancel("review")
            self._review = self._reviewed = self.hovered = None
            self.dragging = False
            self.visited.clear()
            keep = self._mode in BRUSHES or (
                self._mode == "point by point" and not self.session.detection.automatic
            )
            if self.blind:
                self.set_mode("point by point" if self.is_to_be_placed else "adjust")
            else:
                self.set_mode(self._mode if keep else "adjust")
        elif self._mode == "point by point" and len(gone) == 1 and gone <= set(self.names):
            self.set_mode(self._mode, *gone)  # An undo: that point is wanted again.
        elif self.wanted not in self.names:
            self.set_mode(self._mode)
        else:
            self.changed.emit()

    def _note_second_set(self, changed: Collection[Path]) -> None:
        photos = self.session.document.photos
        self._with_second.difference_update(changed)
        self._with_second.update(path for path in changed if path in photos and photos[path].second)

    def _share_mode(self) -> None:
        self.session.view.anchor_mode = self.mode

    def _view_changed(self, name: str) -> None:
        if name in ("selected_anchors", "pair_tool"):
            self.changed.emit()
        elif name == "workspace":
            self._stay_blind()

    def _stay_blind(self) -> None:
        """The other workspaces draw the face that was fitted to the proposals."""
        if self.blind and self.session.view.workspace != "Annotate":
            self.session.view.workspace = "Annotate"
            self.session.say("Only Annotate is open while you work blind.")


def annotation_of(session: Session) -> Annotation:
    return session.findChild(Annotation) or Annotation(session)
