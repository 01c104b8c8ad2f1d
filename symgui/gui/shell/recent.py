"""Titles for the recent projects, no two alike."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from symgui.gui.session.session import Session


def recent_titles(session: Session) -> dict[Path, str]:
    """Namesakes get their folder, or if untitled their time, and failing that a number."""
    titles = session.project.recent()

    def detail(path: Path) -> str:
        if session.project.is_untitled(path):
            with suppress(OSError):  # Another window may be removing it.
                return time.strftime("%d %b %Y %H:%M", time.localtime(path.stat().st_mtime))
        return f"in {path.parent.name}"

    return _told_apart(_told_apart(titles, detail), lambda path: f"no. {list(titles).index(path) + 1}")


def _told_apart(titles: dict[Path, str], detail: Callable[[Path], str]) -> dict[Path, str]:
    counts = Counter(titles.values())
    return {
        path: f"{title}, {detail(path)}" if counts[title] > 1 else title for path, title in titles.items()
    }
