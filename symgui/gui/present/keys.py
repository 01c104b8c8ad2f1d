"""Present's menu entries and keys."""

from functools import partial

import numpy as np

from symgui.gui.present.pages import Pages
from symgui.gui.session.session import Session

_WAYS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}
_LIGHT_KEYS = {"Left": "A", "Right": "D", "Up": "W", "Down": "S"}
_DEGREES = 10


def add_keys(session: Session, pages: Pages) -> None:
    add = partial(session.actions.add, "Present", scope=pages, group="modes")
    add(
        "Show the Numbers",
        "Show the figures behind the pictures",
        pages.figures.setVisible,
        key="I",
        checked=False,
    )
    add("Leave", "Leave the webcam, the mirror, or full screen", pages.leave, key="Esc")
    add("Live Mirror", "Let the webcam or a video move the head", pages.use_mirror, key="M")
    add("Next Person", "Choose the next head of a group", pages.face.group.choose_next, key="N")
    add("Forget Me", "Delete this person's photos and head, and the undo history", pages.forget_me)

    add = partial(add, group="chapters")
    add("Next Chapter", "Go on", partial(pages.turn_page, 1), key="Right")
    add("Previous Chapter", "Go back", partial(pages.turn_page, -1), key="Left")
    for index, page in enumerate(pages.chapters):
        session.actions.add(
            "Present/Chapter", page.title, f"Go to the chapter “{page.title}”",
            partial(pages.show_chapter, index), key=str(index + 1), scope=pages,
        )  # fmt: skip

    add = partial(add, group="play")
    add(
        "Play or Hold",
        "Start or stop the story, or the turning head",
        lambda: pages.page.play_or_pause(),
        key="Space",
    )
    add(
        "Step On",
        "Play the story's next stage, or move the dividing line",
        lambda: pages.page.step(1),
        key=".",
    )
    add(
        "Step Back",
        "Go back a stage of the story, or move the dividing line",
        lambda: pages.page.step(-1),
        key=",",
    )
    add("Reset Chapter", "Put the chapter back as it began", lambda: pages.page.reset(), key="R")

    add = partial(session.actions.add, "Present/Move", scope=pages)
    for way, step in _WAYS.items():
        angles = _DEGREES * np.array(step)
        turn = partial(lambda angles: pages.page.turn(angles[0], -angles[1]), angles)
        light = partial(lambda angles: pages.page.nudge_light(angles), angles)
        add(f"Turn {way}", f"Turn the head {way.lower()}", turn, key=f"Shift+{way}", group="head")
        add(f"Light {way}", f"Move the light {way.lower()}", light, key=_LIGHT_KEYS[way], group="light")
