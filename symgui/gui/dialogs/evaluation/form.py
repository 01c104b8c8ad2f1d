"""What to evaluate: the options of `symgui evaluate`."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLabel,
    QLineEdit,
    QWidget,
)

from symgui.evaluation.variants import named_recipe
from symgui.fitting.recipe import Recipe
from symgui.fitting.recipes import RECIPES
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import described, in_a_row, with_browser
from symgui.model_store.library import typed_path

_OWN = "current"
_TEXTS = {
    "pattern": (
        "&Names",
        "As in Yale B, PIE or Multi-PIE",
        "For other names give a pattern, such as {person}_{light} or {person}/az{azimuth}_el{elevation}",
    ),
    "gallery": (
        "&Gallery light",
        "The frontal one",
        "The light of the photos that the others are matched against",
    ),
    "people": ("&People", "Everyone", "Score only these, such as 11-20,25. Everyone stays in the gallery"),
}
"""Label, what an empty box means, and tooltip."""


class EvaluationForm(QWidget):
    """It remembers its last entries, so that an interrupted evaluation is one click from going on."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._layout = QFormLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self.entries: dict[str, QLineEdit] = {}
        self._add_folder("folder", "P&hotos", "A folder of people under several lights")
        self._add_folder("out", "&Report folder", "The same folder again resumes an earlier run")
        for name, (label, placeholder, tip) in _TEXTS.items():
            self._layout.addRow(label, self._entry(name, label, placeholder, tip))
        self.recipes = {
            name: described(QCheckBox(name), f"The shipped recipe {name}") for name in reversed(RECIPES)
        }
        for box in self.recipes.values():
            box.setChecked(True)
        self.recipes[_OWN] = described(
            QCheckBox("the project's"), "The recipe as it now stands in Stage weights"
        )
        for box in self.recipes.values():
            box.toggled.connect(self.changed)
        self._layout.addRow("Recipes", in_a_row(*self.recipes.values()))

    @property
    def complete(self) -> bool:
        return bool(self._text("folder") and self._text("out") and self._chosen_recipes())

    def arguments(self) -> dict[str, Any]:
        """For `evaluate`."""
        for name in self.entries:
            self._session.preferences.remember(f"evaluation/{name}", self._text(name))
        return {
            **{name: self._folder(name) for name in ("folder", "out")},
            **{name: self._text(name) or None for name in _TEXTS},
            "recipes": self._chosen_recipes(),
            "model": self._session.document.model.source,
        }

    def _text(self, name: str) -> str:
        return self.entries[name].text().strip()

    def _folder(self, name: str) -> Path:
        return typed_path(self._text(name)).absolute()

    def _chosen_recipes(self) -> list[Recipe]:
        own = named_recipe(self._session.document.recipe)
        return [RECIPES.get(name, own) for name, box in self.recipes.items() if box.isChecked()]

    def _entry(self, name: str, label: str, placeholder: str, tip: str) -> QLineEdit:
        entry = self.entries[name] = QLineEdit(self._session.preferences.recall(f"evaluation/{name}", ""))
        described(entry, tip, label.replace("&", "")).setPlaceholderText(placeholder)
        entry.textChanged.connect(self.changed)
        return entry

    def _add_folder(self, name: str, label: str, tip: str) -> None:
        caption = QLabel(label)
        caption.setBuddy(entry := self._entry(name, label, tip, tip))
        self._layout.addRow(caption, with_browser(entry, label.replace("&", "")))
