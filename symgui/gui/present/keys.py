"""Present's menu entries and keys."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QSlider

from symgui.gui.session.session import Session

if TYPE_CHECKING:
    from symgui.gui.present.workspace import PresentWorkspace

PAGE_KEYS: dict[int, int] = {Qt.Key.Key_PageDown: 1, Qt.Key.Key_PageUp: -1}
"""A presenter's clicker sends these, so here they turn chapters and not photos."""
_WAYS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}
_LIGHT_KEYS = {"Left": "A", "Right": "D", "Up": "W", "Down": "S"}
_DEGREES = 10


def add_keys(session: Session, workspace: PresentWorkspace) -> None:
    def add(menu: str, text: str, tip: str, key: str, group: str, method: str, *arguments: object) -> None:
        """`method` is that of the page on show."""
        session.actions.add(
            menu,
            text,
            tip,
            lambda: getattr(workspace.page, method)(*arguments),
            key=key,
            group=group,
            scope=workspace,
        )

    chapter = partial(session.actions.add, group="chapters", scope=workspace)
    chapter("Present", "Next Chapter", "Go on", partial(workspace.turn_page, 1), key="Right")
    chapter("Present", "Previous Chapter", "Go back", partial(workspace.turn_page, -1), key="Left")
    for index, page in enumerate(workspace.chapters):
        show = partial(workspace.show_chapter, index)
        chapter("Present/Chapter", page.title, f"Go to the chapter “{page.title}”", show, key=str(index + 1))

    add(
        "Present",
        "Play or Hold",
        "Start or stop the story, or the turning head",
        "Space",
        "play",
        "play_or_pause",
    )
    add(
        "Present", "Step On", "Play the story's next stage, or move the dividing line", ".", "play", "step", 1
    )
    add(
        "Present",
        "Step Back",
        "Go back a stage of the story, or move the dividing line",
        ",",
        "play",
        "step",
        -1,
    )
    add("Present", "Reset Chapter", "Put the chapter back as it began", "R", "play", "reset")
    for way, (across, up) in _WAYS.items():
        add("Present/Move", f"Turn {way}", f"Turn the head {way.lower()}", f"Shift+{way}", "head",
            "turn", _DEGREES * across, -_DEGREES * up)  # fmt: skip
    for way, step in _WAYS.items():
        add("Present/Move", f"Light {way}", f"Move the light {way.lower()}", _LIGHT_KEYS[way], "light",
            "nudge_light", _DEGREES * np.array(step))  # fmt: skip


def keeps_key(session: Session, workspace: PresentWorkspace, event: QKeyEvent) -> bool:
    """Whether a key is kept from the shortcuts. The kiosk keeps all that lead to the rest of the app."""
    focus, key = workspace.focusWidget(), event.key()
    if isinstance(focus, QSlider) and key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
        return True
    if isinstance(focus, QAbstractButton) and key == Qt.Key.Key_Space:
        return True
    if session.private:
        allowed = (*workspace.actions(), session.actions.named("Paste Photo"))
        return not any(QKeySequence(event.keyCombination()) in action.shortcuts() for action in allowed)
    return key in PAGE_KEYS
