"""Finds the projects that hold work on some photos, wherever they were saved."""

from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from symgui.errors import InputError
from symgui.gui.session import lazy

SUFFIX = ".symgui"


@dataclass(frozen=True)
class EarlierWork:
    project: Path
    shared: int
    """How many of the photos it lists, under any name."""
    marked: int
    """How many of those have anchors."""
    size: int
    """How many photos it lists in all."""


def find_earlier_work(photos: Sequence[Path], projects: Iterable[Path]) -> list[EarlierWork]:
    """Those of `projects` that list any of the photos. They are only read, so they may be open elsewhere."""
    wanted, found = set(photos), []
    for project in dict.fromkeys(projects):
        with suppress(InputError), closing(lazy.ProjectFile(project, read_only=True)) as file:
            stamps = file.stamps()
            gone = [path for path in stamps if path not in wanted and not path.exists()]
            moves = lazy.survey(stamps, gone, photos).moves
            if shared := [path for path in stamps if moves.get(path, path) in wanted]:
                found.append(EarlierWork(project, len(shared), file.count_marked(shared), len(stamps)))
    return found


def projects_in(folders: Iterable[Path]) -> list[Path]:
    return newest_first(path for folder in dict.fromkeys(folders) for path in folder.glob(f"[!.]*{SUFFIX}"))


def newest_first(paths: Iterable[Path]) -> list[Path]:
    """Without those that are not there."""
    dated = []
    for path in dict.fromkeys(paths):
        with suppress(OSError):
            dated.append((path.stat().st_mtime, path))
    return [path for _, path in sorted(dated, reverse=True)]
