"""The scheme dialog's files: a scheme that is shared, and a lab's landmarks that one is made from."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from symgui.gui.dialogs.files import ask_open_path, ask_save_path
from symgui.gui.session import lazy
from symgui.gui.session.session import Session
from symgui.io.landmarks.scheme_file import SUFFIX, load_scheme, write_scheme
from symgui.landmarks.catalogue import SCHEMES
from symgui.landmarks.scheme import Scheme
from symgui.landmarks.scheme_checks import check_scheme
from symgui.linking.scheme_source import scheme_from_file

JOB = "scheme file"
_KINDS = f"Schemes (*{SUFFIX})"
Take = Callable[[Scheme], None]
Complain = Callable[[Exception], None]


def open_scheme(session: Session, parent: QWidget, take: Take, complain: Complain) -> None:
    if path := ask_open_path(session, parent, "Open Scheme", _KINDS):
        session.jobs.run("", lambda _: load_scheme(path), take, on_error=complain, key=JOB)


def save_scheme(session: Session, parent: QWidget, scheme: Scheme) -> None:
    """Raises `InputError` for a scheme that could not be opened again."""
    check_scheme(scheme)
    name = "".join(letter if letter.isalnum() else "-" for letter in scheme.title.lower())
    if path := ask_save_path(session, parent, "Save Scheme", f"{name}{SUFFIX}", _KINDS):
        write_scheme(path, scheme)
        session.say(f"Saved {path.name}.")


def from_landmarks(session: Session, parent: QWidget, take: Take, complain: Complain) -> None:
    """The photo is asked for only if none beside the file has its name."""
    kinds = f"Landmark files ({' '.join(f'*{suffix}' for suffix in lazy.LANDMARK_SUFFIXES)})"
    if (model := session.model) is None or not (file := ask_open_path(session, parent, "Landmarks", kinds)):
        return
    beside = (path for path in lazy.list_photos(file.parent) if file.stem in (path.stem, path.name))
    kinds = f"Photos ({' '.join(f'*{suffix}' for suffix in lazy.PHOTO_SUFFIXES)})"
    if not (photo := next(beside, None) or ask_open_path(session, parent, f"A Photo of {file.name}", kinds)):
        return

    def arrived(scheme: Scheme) -> None:
        if scheme in SCHEMES.values():  # As one's own, its curves would be spaced evenly, which they are not.
            scheme = replace(scheme, title=f"Our {scheme.title}", lines=scheme.all_lines, curves=())
        take(scheme)

    session.jobs.run(
        "Making a scheme", lambda _: scheme_from_file(photo, file, model), arrived, on_error=complain, key=JOB
    )
