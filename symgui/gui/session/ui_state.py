"""Choices that several panels share, and that are neither saved nor undone."""

from typing import Any

from PySide6.QtCore import QObject, Signal


class ViewState(QObject):
    """Assign to an attribute, and `changed` gives its name."""

    changed = Signal(str)

    workspace: str = "Fit"
    stage: int | None = None
    """The stage that the plots show, counted from 0. None is all of them."""
    anchor_mode: str = "adjust"
    """What a click on the photo does to the anchors: one of `anchors.state.Mode`."""
    group_on_show: bool = False
    """Annotate shows all the faces of a photo, each too small to be checked."""
    selected_anchors: frozenset[str] = frozenset()
    selected_pairs: frozenset[int] = frozenset()
    """Indices into the session's pairs."""
    pair_tool: str | None = None
    brush_radius: float = 8.0
    """Millimetres on the face."""
    show_pairs: bool = False
    hovered_vertex: int | None = None

    def deselect_anchors(self) -> None:
        self.selected_anchors = frozenset()

    def __setattr__(self, name: str, value: Any) -> None:
        differs = name in ViewState.__annotations__ and getattr(self, name) != value
        super().__setattr__(name, value)
        if differs:
            self.changed.emit(name)
