"""Choosing anchors with the keys."""

from symgui.gui.anchors.state import Annotation
from symgui.project.anchor_edits import next_missing, placing_order
from symgui.project.triage import by_doubt


def step(annotation: Annotation, direction: int, wrap: bool = True) -> bool:
    """Go to the next (1) or previous (-1) point. False if there is none."""
    if annotation.mode == "point by point":
        names, wanted = placing_order(annotation.to_be_clicked), annotation.wanted or ""
        wanted = wanted if wanted in names else names[-1]
        beside = names[(names.index(wanted) + direction) % len(names)]
        missing = next_missing(annotation.anchors, names, wanted) if direction > 0 else None
        annotation.set_mode("point by point", missing or beside)
        annotation.stepped.emit()
        return wrap or names[::direction][-1] != wanted
    order = list(annotation.anchors)[::direction] if annotation.mode == "adjust" else []
    selected = annotation.selected[::direction]
    later = order[order.index(selected[-1]) + 1 :] if selected and order else order
    go_to(annotation, *(later or (order if wrap else []))[:1])
    return bool(later)


def go_to_doubtful(annotation: Annotation) -> None:
    """Each time, the anchor that is next likeliest to be wrong."""
    if review := annotation.review():
        order = by_doubt(annotation.session.face, review)
        # A correction changes the order, so going on from the point in hand would pass over others.
        if not annotation.selected or annotation.visited.issuperset(order):
            annotation.visited.clear()
        chosen = [name for name in order if name not in annotation.visited][:1]
        annotation.visited.update(chosen)
        annotation.set_mode("adjust")
        go_to(annotation, *chosen)


def choose(annotation: Annotation, *names: str) -> None:
    """Select those of `names` that are placed. One alone that is not becomes the next to place."""
    if len(names) == 1 and (names[0] not in annotation.anchors or annotation.mode == "point by point"):
        annotation.set_mode("point by point", names[0])
        annotation.stepped.emit()
    else:
        annotation.set_mode("adjust")
        go_to(annotation, *annotation.anchors.keys() & names)


def select_all(annotation: Annotation) -> None:
    annotation.set_mode("adjust")
    annotation.select(*annotation.anchors)


def can_escape(annotation: Annotation) -> bool:
    resting = "adjust" if annotation.anchors else annotation.first_mode
    return bool(annotation.selected or annotation.clicks) or annotation.mode != resting


def escape(annotation: Annotation) -> None:
    annotation.set_mode("three clicks" if annotation.clicks else "adjust")
    annotation.select()


def go_to(annotation: Annotation, *names: str) -> None:
    annotation.hovered = None
    annotation.select(*names)
    annotation.stepped.emit()
