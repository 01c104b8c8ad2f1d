"""Deletes what the app's folder holds of a photo, once no project has that photo any more."""

import shutil
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from symgui.errors import InputError
from symgui.gui.session import lazy
from symgui.io.atomic import write_atomically
from symgui.project.document import Document


def pictures_folder(home: Path) -> Path:
    """For pictures that came with no file, such as pasted ones."""
    return home.resolve() / "pictures"


def commands_folder(home: Path) -> Path:
    """For the settings of copied commands, in a folder for each photo's stamp."""
    return home.resolve() / "commands"


def delete_leftovers(home: Path, closed: Document, projects: Iterable[Path]) -> None:
    """Of the files that were made for `closed`, delete those that none of `projects` needs."""
    _drop_descriptors(commands_folder(home))
    # Only what is listed in the folders is taken, so a project from elsewhere cannot name other files.
    own = [path for path in pictures_folder(home).glob("*") if path.name in closed.pictures]
    own += [path for path in commands_folder(home).glob("*") if path.name in closed.commands]
    with suppress(InputError, OSError):  # While a project cannot be read, it may need any of them.
        needed = _names_and_stamps(projects) if own else set()
        for path in (path for path in own if path.name not in needed):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        # The command of a joint fit lies in one photo's folder, but holds the anchors of all.
        gone = [f'"content":"{stamp}"'.encode() for stamp in closed.commands if stamp not in needed]
        for path in commands_folder(home).glob("*/*.json") if gone and own else ():
            if any(map(path.read_bytes().__contains__, gone)):
                path.unlink()


def _names_and_stamps(projects: Iterable[Path]) -> set[str]:
    found: set[str] = set()
    for project in filter(Path.exists, projects):
        with closing(lazy.ProjectFile(project, read_only=True)) as file:
            found.update(key for path, entry in file.stamps().items() for key in (path.name, entry.stamp))
    return found


def _drop_descriptors(folder: Path) -> None:
    """Version 0.1.0 left whole fits here. Commands that users have kept need them, but not the descriptor."""
    for path in folder.glob("*.json"):
        with suppress(InputError, OSError, msgspec.DecodeError):
            content = msgspec.json.decode(path.read_bytes(), type=dict[str, msgspec.Raw])
            if content.pop("identity", None) is not None:
                write_atomically(path, msgspec.json.encode(content))
