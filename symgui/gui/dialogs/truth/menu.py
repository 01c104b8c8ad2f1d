"""The Photos > Truth menu."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from symgui.analysis.truth import Truth
from symgui.errors import InputError
from symgui.gui.dialogs.files import ask_open_path
from symgui.gui.dialogs.truth.photo_truth import PhotoTruthDialog
from symgui.gui.dialogs.truth.rendering import RenderDialog
from symgui.gui.session import lazy
from symgui.gui.session.session import Session


def install(session: Session, window: QWidget) -> None:
    def edit_one() -> None:
        if session.path is None:
            raise InputError("Open a photo first.")
        PhotoTruthDialog(session, session.path, window).open()

    def choose_table() -> None:
        if not session.document.photos:
            raise InputError("Open the photos first, and then the table of their truth.")
        if table := ask_open_path(session, window, "Load Truth Table", "Tables (*.csv *.tsv *.txt)"):
            load_table(session, table)

    add = partial(session.actions.add, "Photos/Truth")
    add(
        "Truth of This &Photo…",
        "Say who this is, and give its known light, pose, landmarks or scan",
        edit_one,
    )
    add("Load Truth &Table…", "Attach the truth to many photos from a CSV table", choose_table)
    add(
        "&Render Test Photos…", "Make photos of random faces whose shape, pose and light are known",
        lambda: RenderDialog(session, window).open(),
    )  # fmt: skip


def load_table(session: Session, table: Path) -> None:
    photos = list(session.document.photos)

    def attach(truths: dict[Path, Truth]) -> None:
        session.edit("Load truth table", lambda document: document.with_more_truth(truths))
        session.say(f"{table.name} gave the truth of {len(truths)} of the {len(photos)} photos.")

    session.jobs.run("Reading the truth", lambda _: lazy.read_truth(photos, table), attach, of_project=True)
