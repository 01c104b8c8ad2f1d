"""Every setting of one stage, generated from the terms, the blocks and the recipe's options."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import pairwise
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QSizePolicy, QWidget

from symgui.fitting import recipe_edits
from symgui.fitting.recipe import OPTION_DESCRIPTIONS, Recipe
from symgui.gui import theme
from symgui.gui.panels.weights.term_row import TermRow
from symgui.gui.widgets.controls import bold, described, grid, in_a_column
from symgui.gui.widgets.number_entry import NumberEntry
from symgui.io.recipe_file import RANGES
from symgui.render.parameters import BLOCKS
from symgui.terms.catalogue import TERMS, term_title

_NUMBERS = {
    "shape_fraction": (
        "Shape fraction",
        "The share of the shape components that is free, largest first: 0 to 1.",
    ),
    "albedo_fraction": (
        "Albedo fraction",
        "The share of the albedo components that is free, largest first: 0 to 1.",
    ),
    "iterations": ("Iterations", "The most steps that the stage, or each of its regions, may try."),
    "tolerance": ("Tolerance", "Stop when a step lowers the cost by less than this share of it."),
}
"""Title and description."""
Edit = Callable[[Recipe, int], Recipe]


class StageForm(QWidget):
    edited = Signal(str, object, object)
    """A title for the undo list; an `Edit` of the recipe and the stage's index; what is being dragged."""
    released = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._terms = grid(4, 1)
        self._terms.setColumnStretch(1, 1)
        self._terms.setColumnMinimumWidth(1, 40)
        self._others = _heading("Other terms")
        self.rows = {term: self._term_row(term) for term in TERMS}
        self.blocks = {
            name: self._switch(
                block.title.partition(" (")[0],
                f"Let this stage change: {block.title}. {', '.join(block.labels).capitalize()}",
                lambda recipe, index, on, name=name: recipe_edits.with_block_free(recipe, index, name, on),
            )
            for name, block in BLOCKS.items()
        }
        self.numbers = {name: self._number(name) for name in _NUMBERS}
        self.regions = self._switch(
            "Region by region",
            "Fit the eyes, the nose, the mouth and the rest each by itself.",
            lambda recipe, index, on: recipe_edits.with_settings(recipe, index, regions=on),
        )
        self.options = {
            name: self._switch(
                name.replace("_", " ").capitalize(),
                description,
                lambda recipe, _, on, name=name: replace(
                    recipe, options=replace(recipe.options, **{name: on})
                ),
            )
            for name, description in OPTION_DESCRIPTIONS.items()
        }
        self.losses = {
            name: self._switch(
                f"Robust {term.title.lower()}",
                "Use Cauchy's loss, so that what the model cannot explain, such as hair, stops pulling.",
                lambda recipe, _, on, name=name: recipe_edits.with_loss(recipe, name, on),
            )
            for name, term in TERMS.items()
            if term.takes_loss
        }

        solver = grid(6, 2)
        for index, (name, entry) in enumerate(self.numbers.items()):
            label = described(QLabel(_NUMBERS[name][0]), entry.toolTip())
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            solver.addWidget(label, index % 2, index // 2 * 2)
            solver.addWidget(entry, index % 2, index // 2 * 2 + 1)
        solver.setColumnStretch(0, 4)
        solver.setColumnStretch(2, 3)
        solver.addWidget(self.regions, 2, 0, 1, 4)
        column = in_a_column(self, self._terms, spacing=2, margins=(6, 4))
        for title, layout in (
            ("Solver", solver),
            ("Free parameters", _two_columns(self.blocks.values())),
            ("Options of the whole recipe", _two_columns(self.options.values())),
            ("Losses of the whole recipe", _two_columns(self.losses.values())),
        ):
            column.addWidget(_heading(title))
            column.addLayout(layout)
        column.addStretch()

    def show_stage(self, recipe: Recipe, index: int, rearrange: bool) -> None:
        """`rearrange` puts the stage's own terms first. Otherwise rows stay under the mouse."""
        stage = recipe.stages[index]
        new = {term: self._term_row(term) for term in {**TERMS, **stage.weights} if term not in self.rows}
        self.rows |= new
        if rearrange or new:
            self._arrange([term for term in self.rows if term in stage.weights])
        for term, row in self.rows.items():
            row.show_weight(recipe_edits.usual_weight(stage, term), term in stage.active_weights)
        for name, switch in self.blocks.items():
            switch.setChecked(name in stage.free)
        for name, entry in self.numbers.items():
            entry.show_number(getattr(stage, name))
        self.regions.setChecked(stage.regions)
        for name, switch in self.options.items():
            switch.setChecked(getattr(recipe.options, name))
        for name, switch in self.losses.items():
            switch.setChecked(recipe.losses.get(name) == "cauchy")

    def show_shares(self, shares: Mapping[str, float]) -> None:
        for term, row in self.rows.items():
            row.bar.show_share(shares.get(term))

    def _arrange(self, own: list[str]) -> None:
        while self._terms.count():
            self._terms.takeAt(0)
        self._terms.addWidget(self._others, len(own), 0, 1, 4)
        self._others.setVisible(len(own) < len(self.rows))
        tab_order: list[QWidget] = []
        for line, term in enumerate([*own, *(term for term in self.rows if term not in own)]):
            for place, widget in enumerate(self.rows[term].widgets):
                self._terms.addWidget(widget, line + (line >= len(own)), place)
            tab_order += self.rows[term].widgets[:3]
        tab_order += [*self.numbers.values(), self.regions, *self.blocks.values(), *self.options.values()]
        tab_order += self.losses.values()
        for first, second in pairwise(tab_order):
            self.setTabOrder(first, second)

    def _term_row(self, term: str) -> TermRow:
        row, title = TermRow(term, self), term_title(term).lower()
        row.switched.connect(
            lambda on: self.edited.emit(
                f"Switch {title}", partial(recipe_edits.with_term_on, term=term, on=on), None
            )
        )
        row.weighed.connect(
            lambda weight: self.edited.emit(
                f"Weigh {title}",
                partial(recipe_edits.with_weight, term=term, weight=weight),
                row.slider if row.slider.isSliderDown() else None,
            )
        )
        row.slider.sliderReleased.connect(self.released)
        return row

    def _switch(self, title: str, tip: str, change: Callable[..., Recipe]) -> QCheckBox:
        switch = described(QCheckBox(title), theme.as_tooltip(tip))
        switch.clicked.connect(
            lambda on: self.edited.emit(f"Switch {title.lower()}", partial(change, on=on), None)
        )
        return switch

    def _number(self, name: str) -> NumberEntry:
        title, description = _NUMBERS[name]
        entry = NumberEntry(*RANGES[name])
        described(entry, theme.as_tooltip(description), title)

        def set_to(number: float) -> None:
            setting: dict[str, Any] = {name: round(number) if name == "iterations" else number}
            self.edited.emit(f"Set {title.lower()}", partial(recipe_edits.with_settings, **setting), None)

        entry.entered.connect(set_to)
        return entry


def _heading(text: str) -> QLabel:
    label = bold(QLabel(text))
    label.setContentsMargins(0, 8, 0, 2)
    return label


def _two_columns(widgets: Iterable[QWidget]) -> QGridLayout:
    columns, listed = grid(4, 2), list(widgets)
    rows = (len(listed) + 1) // 2
    for index, widget in enumerate(listed):
        columns.addWidget(widget, index % rows, index // rows)
    return columns
