"""What to compare: the options of `symgui compare`."""

from collections.abc import Callable
from functools import partial
from math import prod
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QLineEdit, QListWidget, QListWidgetItem, QWidget

from symgui.errors import InputError
from symgui.evaluation.cases import find_cases, project_cases
from symgui.evaluation.comparison import compare_cases
from symgui.evaluation.comparison_report import Comparison
from symgui.evaluation.variants import PAIR_SETS, named_recipe, plan_variants, scaled
from symgui.fitting.recipes import RECIPES
from symgui.gui import theme
from symgui.gui.dialogs.evaluation.runner import Work
from symgui.gui.dialogs.files import ask_open_path, last_folder
from symgui.gui.dialogs.models.model_file import ask_for_model
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import (
    bold,
    choice_box,
    described,
    in_a_column,
    in_a_row,
    push_button,
    with_browser,
)
from symgui.gui.widgets.number_entry import NumberEntry
from symgui.gui.wording import counted
from symgui.io.recipe_file import MAX_WEIGHT
from symgui.model_store.library import typed_path
from symgui.model_store.summary import available_models
from symgui.terms.catalogue import TERMS, term_title

_OWN = "The project's"
_OUT = "comparison/out"


class Choices(QListWidget):
    """Things to tick, by their titles."""

    def __init__(self, name: str, tip: str, rows: int) -> None:
        super().__init__()
        described(self, tip, name)
        self.values: dict[str, Any] = {}
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet("QListView::item { padding-top: 0; padding-bottom: 0; }")
        self.setMinimumHeight(rows * (self.fontMetrics().height() + 2))

    @property
    def ticked(self) -> list[Any]:
        items = (self.item(row) for row in range(self.count()))
        return [self.values[item.text()] for item in items if item.checkState() == Qt.CheckState.Checked]

    def offer(self, title: str, value: object) -> QListWidgetItem:
        if title not in self.values:
            item = QListWidgetItem(title)
            item.setCheckState(Qt.CheckState.Unchecked)
            item.setToolTip(theme.as_tooltip(title))
            self.addItem(item)
        self.values[title] = value
        return self.item(list(self.values).index(title))

    def tick(self, title: str, value: object) -> None:
        self.scrollToItem(item := self.offer(title, value))
        item.setCheckState(Qt.CheckState.Checked)

    def tick_file(self, path: Path, value: object) -> None:
        self.tick(f"{path.name}, in {path.parent}", value)


class ComparisonForm(QWidget):
    changed = Signal()
    refused = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.photos = described(QLineEdit(), "Leave it empty for the photos that Images lists", "Photos")
        self.out = described(QLineEdit(), "The same folder again resumes an earlier run", "Report folder")
        self.out.setText(session.preferences.recall(_OUT, str(last_folder(session) / "comparison")))
        self.recipes = Choices("Recipes", "The first that is ticked is the baseline", 5)
        self.models = Choices("Models", "Each is tried with every recipe", 3)
        self.pairs = Choices("Pairs", "Each set of symmetric pairs is tried with every recipe and model", 3)
        # A recipe is a title and a function, so that it follows the project or its file until a run starts.
        self.recipes.tick(_OWN, (_OWN, lambda: named_recipe(session.document.recipe)))
        for name in RECIPES:
            self.recipes.offer(name, (name, partial(named_recipe, name)))
        self.models.tick(_OWN, None)
        self.pairs.tick(_OWN, None)
        for name in PAIR_SETS:
            self.pairs.offer(name, name)
        self.term = choice_box("Term", "The term whose weight is multiplied")
        self.factor = described(NumberEntry(0, MAX_WEIGHT), "0 switches the term off", "Factor")
        self.factor.show_number(0.5)
        self.stage = choice_box("Stage", "Where the weight is multiplied")
        self.add = push_button(
            "&Add", "Add the first ticked recipe, with this weight multiplied", self._add_scaled
        )

        def heading(text: str, buddy: QWidget) -> QLabel:
            label = bold(QLabel(text))
            label.setBuddy(buddy)
            return label

        def headed(text: str, choices: Choices, ask: Callable[[], None]) -> Any:
            tip = f"Add {choices.accessibleName().lower()} from a file"
            return in_a_column(
                None,
                in_a_row(heading(text, choices), None, push_button("File…", tip, ask)),
                choices,
                spacing=2,
            )

        recipes = headed("&Recipes", self.recipes, self._ask_for_recipe)
        others = in_a_row(
            headed("Mo&dels", self.models, self._ask_for_model),
            headed("Pa&irs", self.pairs, self._ask_for_pairs),
        )
        column = in_a_column(
            self, heading("&Photos", self.photos), with_browser(self.photos, "Photos"), recipes,
            heading("&Variant of the first recipe", self.term),
            in_a_row(self.term, QLabel("times"), self.factor, grow=self.term),
            in_a_row(self.stage, self.add, grow=self.stage), others,
            heading("Report &folder", self.out), with_browser(self.out, "Report folder"), spacing=5,
        )  # fmt: skip
        column.setStretchFactor(recipes, 3)
        column.setStretchFactor(others, 2)
        for signal in (self.photos.textChanged, self.out.textChanged, session.queue.changed):
            signal.connect(self._follow)
        for choices in (self.recipes, self.models, self.pairs):
            choices.itemChanged.connect(self._follow)
        self.recipes.itemChanged.connect(self._offer_terms)
        session.document_changed.connect(
            lambda change: self._offer_terms() if "recipe" in change.fields else None
        )
        self._offer_terms()

    def showEvent(self, event: QShowEvent) -> None:
        for model in available_models():
            self.models.offer(model.name, model.name)
        self._follow()

    @property
    def lack(self) -> str:
        """What is needed before a run can start."""
        if not (self.photos.text().strip() or self._session.queue.paths):
            return "Open some photos, or choose a folder of them."
        if self._variant_count < 2:
            return "Add a variant, or tick a second recipe, model or set of pairs."
        return "" if self.out.text().strip() else "Choose a folder for the report."

    @property
    def plan_in_words(self) -> str:
        return f"Each photo is fitted by itself, under {self._variant_count} variants."

    def work(self) -> Work:
        session, folder, out = self._session, self.photos.text().strip(), self.out.text().strip()
        session.preferences.remember(_OUT, out)
        document, paths = session.document, list(session.queue.paths)
        sources, models, pairs = (choices.ticked for choices in (self.recipes, self.models, self.pairs))
        files = [choice for choice in (*models, *pairs) if isinstance(choice, Path)]

        def run(**options: Any) -> Comparison:
            cases = find_cases(typed_path(folder).absolute()) if folder else project_cases(document, paths)
            variants = plan_variants([source() for _, source in sources], models, pairs, document)
            return compare_cases(cases, variants, typed_path(out).absolute(), files, None, **options)

        return run

    @property
    def _variant_count(self) -> int:
        return prod(len(choices.ticked) for choices in (self.recipes, self.models, self.pairs))

    def _follow(self) -> None:
        self.photos.setPlaceholderText(f"The project's {counted(len(self._session.queue.paths), 'photo')}")
        self.changed.emit()

    def _offer_terms(self) -> None:
        """Those that the first recipe weighs."""
        try:
            stages = [stage for _, source in self.recipes.ticked[:1] for stage in source().stages]
        except InputError as error:
            stages = []
            self.refused.emit(str(error))
        terms = {
            name: term_title(name) for name in TERMS if any(name in each.active_weights for each in stages)
        }
        places = {f"@{number}": f"in stage {number}, {stage.name}" for number, stage in enumerate(stages, 1)}
        for box, titles, usual in (
            (self.term, terms, "shape_prior"),
            (self.stage, {"": "in all stages", **places}, ""),
        ):
            chosen = box.currentData() or usual
            with QSignalBlocker(box):
                box.clear()
                for key, title in titles.items():
                    box.addItem(title, key)
                box.setCurrentIndex(max(box.findData(chosen), 0))
        self.add.setEnabled(bool(terms))

    def _add_scaled(self) -> None:
        self.factor.commit()
        (title, source), factor = self.recipes.ticked[0], self.factor.number
        term = self.term.currentData() + self.stage.currentData()
        try:
            title += scaled(source(), term, factor).name.removeprefix(source().name)
        except InputError as error:
            self.refused.emit(str(error))
        else:
            self.recipes.tick(title, (title, lambda: scaled(source(), term, factor)))

    def _ask_for_recipe(self) -> None:
        if path := ask_open_path(self._session, self, "Add a Recipe", "Recipes (*.toml)"):
            self.recipes.tick_file(path, (path.name, partial(named_recipe, path)))

    def _ask_for_model(self) -> None:
        if path := ask_for_model(self, "Add a Model"):
            self.models.tick_file(path, path)

    def _ask_for_pairs(self) -> None:
        if path := ask_open_path(self._session, self, "Add Pairs", "Pairs (*.csv)"):
            self.pairs.tick_file(path, path)
