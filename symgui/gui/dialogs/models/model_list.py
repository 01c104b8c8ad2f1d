"""The list of models: those on this computer, and those to be had."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from symgui.model_store.catalogue import KNOWN_MODELS, KnownModel
from symgui.model_store.summary import ModelSummary


@dataclass(frozen=True)
class Choice:
    source: str
    """The name or path that loads or downloads it."""
    summary: ModelSummary | None = None
    """For the built-in and the installed ones."""
    known: KnownModel | None = None
    """For those that are not on this computer."""


class ModelList(QListWidget):
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Models")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._choices: dict[int, Choice] = {}
        self.currentRowChanged.connect(self.chosen)

    @property
    def choice(self) -> Choice | None:
        return self._choices.get(self.currentRow())

    def fill(self, available: list[ModelSummary], in_use: str, wanted: str) -> None:
        """`in_use` is the project's model, and `wanted` the one to choose."""
        here = [Choice(summary.name, summary) for summary in available]
        names = [choice.source for choice in here]
        others = [Choice(name, known=known) for name, known in KNOWN_MODELS.items() if name not in names]
        groups = {
            "On this computer": here + [Choice(in_use)] * (in_use not in names),
            "Free to download": [choice for choice in others if choice.known and choice.known.download],
            "On application": [choice for choice in others if choice.known and not choice.known.download],
        }
        with QSignalBlocker(self):
            self.clear()
            self._choices = {}
            for heading, choices in groups.items():
                self._add_group(heading, choices, in_use)
            self.choose(wanted)
        self.chosen.emit()

    def choose(self, source: str) -> None:
        rows = (row for row, choice in self._choices.items() if choice.source == source)
        self.setCurrentRow(next(rows, min(self._choices)))

    def _add_group(self, heading: str, choices: list[Choice], in_use: str) -> None:
        if choices:
            item = QListWidgetItem(heading, self)
            item.setFlags(Qt.ItemFlag.NoItemFlags)
            font = item.font()
            font.setBold(True)
            item.setFont(font)
        for choice in choices:
            self._choices[self.count()] = choice
            title = choice.known.title if choice.known else Path(choice.source).name
            self.addItem(f"   {title}{' (in use)' if choice.source == in_use and not choice.known else ''}")
