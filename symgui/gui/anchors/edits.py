"""What the Anchors menu does to the current face. Every change is one undo step."""

from dataclasses import replace

import numpy as np

from symgui.annotation import anchor_checks
from symgui.annotation.curves import evened, is_whole
from symgui.annotation.snapping import snapped
from symgui.errors import InputError
from symgui.gui.anchors.move import set_anchors
from symgui.gui.anchors.state import Annotation
from symgui.io.photo.file import read_photo_size
from symgui.landmarks.anchors import Anchor, anchor_points
from symgui.landmarks.scheme import Curve
from symgui.project import anchor_edits
from symgui.project.document import Face

_FACE_MM = 150
"""About how far a face's points extend, for when there is no 3D face to tell its size."""


def delete_selected(annotation: Annotation) -> None:
    set_anchors(annotation, "Delete anchors", anchor_edits.remove(annotation.anchors, annotation.selected))


def toggle_hidden(annotation: Annotation) -> None:
    """When going point by point, the wanted point is put where the 3D face has it, hidden."""
    anchors, names = annotation.anchors, annotation.selected
    if annotation.mode == "point by point" and (name := annotation.wanted):
        review = annotation.review()
        if annotation.blind:
            raise InputError("Skip this point with Tab, or place it and then hide it.")
        if review is None or name not in review.expected:
            raise InputError("A hidden point takes its place from the 3D face: place three others first.")
        x, y = review.expected[name].tolist()
        anchors = {**anchors, name: Anchor(x, y, "followed", hidden=True)}
        set_anchors(annotation, "Hide anchor", anchor_edits.in_order(anchors, annotation.names))
        wanted = anchor_edits.next_missing(anchors, annotation.to_be_clicked, name)
        annotation.set_mode("point by point" if wanted else "adjust", wanted)
    else:
        hidden = not all(anchors[name].hidden for name in names)
        set_anchors(
            annotation,
            "Hide anchors" if hidden else "Show anchors",
            anchor_edits.hide(anchors, names, hidden),
        )


def toggle_pinned(annotation: Annotation) -> None:
    anchors, names = annotation.anchors, annotation.selected
    pinned = any(anchors[name].origin != "placed" for name in names)
    set_anchors(
        annotation, "Pin anchors" if pinned else "Release anchors", anchor_edits.pin(anchors, names, pinned)
    )


def snap_to_face(annotation: Annotation) -> None:
    """Put the selected anchors where the others say that they belong."""
    others = anchor_edits.remove(annotation.anchors, annotation.selected)
    moved = annotation.fitter.complete(others, annotation.selected)
    set_anchors(annotation, "Snap to the 3D face", {**annotation.anchors, **moved})


def curves_in_hand(annotation: Annotation) -> list[Curve]:
    """The whole curves with a selected point; with nothing selected, all that have handles."""
    chosen = {*annotation.selected}
    curves = [curve for curve in annotation.scheme.curves if chosen & {*curve.points}]
    return [
        curve for curve in (curves if chosen else annotation.curves) if is_whole(annotation.anchors, curve)
    ]


def snap_to_edge(annotation: Annotation) -> None:
    anchors, photo, review = annotation.anchors, annotation.session.photo, annotation.review()
    scale = review.scale if review else float(np.ptp(anchor_points(anchors), axis=0).max()) / _FACE_MM
    if photo:
        for curve in curves_in_hand(annotation):
            anchors = anchor_edits.pin(snapped(anchors, curve, photo, scale), curve.points)
        set_anchors(annotation, "Snap to the edge", anchors)


def place_the_rest(annotation: Annotation) -> None:
    set_anchors(
        annotation, "Place the rest", annotation.fitter.complete(annotation.anchors, annotation.names)
    )
    annotation.set_mode("adjust")


def swap_sides(annotation: Annotation) -> None:
    """Mend those that are found swapped; if none are, swap the selected ones, or all."""
    anchors, model = annotation.anchors, annotation.session.model
    names = (anchor_checks.find_swapped(model, anchors) if model else ()) or annotation.selected or anchors
    partner = annotation.session.document.scheme_in_use.partner
    both = {*names, *map(partner, names)}
    set_anchors(annotation, "Swap left and right", anchor_checks.swap_sides(anchors, both, partner))


def copy_from_previous(annotation: Annotation) -> None:
    session = annotation.session
    path = session.selection.neighbour(-1)
    faces = session.document.photos[path].faces if path else ()
    earlier = next(iter(faces[session.face_index :] or faces), None)
    if path is None or path == session.path or earlier is None or not earlier.anchors:
        raise InputError("The previous photo of the queue has no anchors to copy.")
    if session.photo:
        anchors = anchor_edits.carry_over(earlier.anchors, read_photo_size(path), session.photo.size)
        anchors = evened(anchors, annotation.curves)
        session.edit_face("Copy anchors", lambda face: replace(face, anchors=anchors, confidence=None))
        annotation.set_mode("adjust")
        annotation.select(*anchors)


def clear_strokes(annotation: Annotation) -> None:
    annotation.session.edit_face("Clear brush strokes", lambda face: replace(face, excluded=(), included=()))


def add_face(annotation: Annotation) -> None:
    session = annotation.session
    if (path := session.path) and session.entry:
        faces = session.entry.faces
        if faces[-1].anchors:
            session.edit("Add face", lambda document: document.with_faces(path, (*faces, Face())))
        session.select(path, len(session.entry.faces) - 1)


def remove_face(annotation: Annotation) -> None:
    session = annotation.session
    if (path := session.path) and session.entry:
        others = [face for index, face in enumerate(session.entry.faces) if index != session.face_index]
        session.edit("Remove face", lambda document: document.with_faces(path, others))


def trim_to_scheme(annotation: Annotation) -> None:
    names, anchors = annotation.session.document.scheme_names, annotation.anchors
    set_anchors(annotation, "Remove other points", {name: anchors[name] for name in names if name in anchors})
