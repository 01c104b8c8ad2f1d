"""Whole sets of pairs: presets, and files."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QInputDialog, QWidget

from symgui.gui.dialogs.files import ask_open_path, ask_save_path
from symgui.gui.pairs.tools import set_pairs
from symgui.gui.session.session import Session
from symgui.io.pairs_file import SUFFIX, read_pairs, write_pairs
from symgui.model.morphable import MorphableModel
from symgui.model.pairs import Pairs, left_face_vertices, spread_pairs
from symgui.project.pair_edits import PRESETS

_FILES = f"Pairs (*{SUFFIX})"


def add_pair_set_actions(session: Session, parent: QWidget) -> list[QAction]:
    def current() -> tuple[MorphableModel, Pairs]:
        return session.models.required(), session.pairs or Pairs()

    def use(title: str, make: Callable[[MorphableModel], Pairs | None]) -> None:
        pairs = make(current()[0])
        session.view.selected_pairs, session.view.show_pairs = frozenset(), True
        set_pairs(session, title, pairs)

    def spread() -> None:
        model, pairs = current()
        most = len(left_face_vertices(model))
        count, accepted = QInputDialog.getInt(
            parent, "Evenly Spread Pairs", f"How many pairs (up to {most:,})?", len(pairs), 1, most, 50
        )
        if accepted:
            use("Spread pairs", lambda model: spread_pairs(model, count))

    def load() -> None:
        if path := ask_open_path(session, parent, "Load Pairs", _FILES):
            use("Load pairs", partial(read_pairs, path))

    def save() -> None:
        model, pairs = current()
        if path := ask_save_path(session, parent, "Save Pairs", f"pairs{SUFFIX}", _FILES):
            write_pairs(path, pairs, model)
            session.say(f"Saved {len(pairs):,} pairs as {path.name}.")

    preset = partial(session.actions.add, "Symmetry", group="presets")
    file = partial(session.actions.add, "Symmetry", group="files")
    return [
        preset(
            "Default Pairs", "Go back to the model's own pairs", partial(use, "Default pairs", lambda _: None)
        ),
        *(
            preset(name.title(), f"Pair every vertex of the {name}", partial(use, f"Pair the {name}", make))
            for name, make in PRESETS.items()
        ),
        preset("Evenly Spread…", "Spread a number of pairs evenly over the face", spread),
        preset(
            "No Pairs",
            "Remove all pairs, to pick your own",
            partial(use, "Remove all pairs", lambda _: Pairs()),
        ),
        file("Load Pairs…", "Use the pairs in a file", load),
        file("Save Pairs…", "Save the pairs and their weights to a file", save),
    ]
