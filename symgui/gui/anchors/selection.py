"""Choosing anchors with the keys."""

from symgui.gui.anchors.state import Annotation
from symgui.project.anchor_edits import next_missing, placing_order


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


def go_to_furthest(annotation: Annotation) -> None:
    """Each time, the anchor that is next furthest from the 3D face."""
    if review := annotation.review():
        furthest = sorted(review.distances, key=lambda name: -review.distances[name])
        order = [name for name in dict.fromkeys((*review.suspects, *furthest)) if name in annotation.anchors]
        selected = [name for name in annotation.selected if name in order]
        later = order[order.index(selected[0]) + 1 :] if len(selected) == 1 else []
        annotation.set_mode("adjust")
        go_to(annotation, *(later or order)[:1])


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
