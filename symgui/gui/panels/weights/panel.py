"""The Stage weights panel."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFrame, QScrollArea, QWidget

from symgui.analysis.curves import cost_shares
from symgui.fitting.recipe import Recipe
from symgui.fitting.recipes import RECIPES
from symgui.gui.actions import action_button
from symgui.gui.dialogs.files import ask_open_path, ask_save_path
from symgui.gui.panels.weights.stage_form import Edit, StageForm
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import choice_box, in_a_column, in_a_row
from symgui.gui.widgets.number_entry import ignore_wheel
from symgui.gui.widgets.stage_tabs import StageTabs
from symgui.io.recipe_file import load_recipe, write_recipe
from symgui.project.change import Change
from symgui.terms.own_terms import load_terms

_FIRST_SHOWN = 3
"""The stage that frees everything, where most tuning is done."""
_FILES = "Recipes (*.toml)"


class WeightsPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._known = dict(RECIPES)
        """What each name meant when it was chosen, opened or saved: Reset goes back to that."""
        self._arranged: object = None
        self.stage = self._chosen = _FIRST_SHOWN
        self.recipes = choice_box("Recipe", "The recipe: what each stage frees and weighs")
        self.recipes.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.recipes.activated.connect(lambda _: self._use(self._known[self.recipes.currentData()]))
        ignore_wheel(self.recipes)
        self.tabs = StageTabs()
        self.tabs.setToolTip("The stage to tune")
        self.tabs.chosen.connect(self._choose_stage)
        self.form = StageForm()
        self.form.edited.connect(self._edit)
        self.form.released.connect(session.end_gesture)

        add = partial(session.actions.add, "Fit/Recipe", group="recipe")
        self.reset_stage = add(
            "Reset This &Stage",
            "Give this stage the recipe's own settings again",
            self._reset_stage,
            icon="undo-variant",
        )
        self.reset_all = add(
            "&Reset the Recipe",
            "Give every stage the recipe's own settings again",
            lambda: self._use(self._original),
            icon="backup-restore",
        )
        files = (
            add("&Open Recipe…", "Use a recipe from a file", self._open, icon="folder-open-outline"),
            add(
                "Save Recipe &As…",
                "Save these settings as a file that symgui fit --recipe takes",
                self._save,
                icon="content-save-outline",
            ),
        )
        add(
            "Load &Terms…",
            "Run a Python file that registers terms of your own. Load only a file that you trust",
            self._choose_terms,
            icon="language-python",
        )
        buttons = map(action_button, (self.reset_stage, self.reset_all, *files))
        bar = in_a_row(self.recipes, *buttons, spacing=1, margins=(4, 2), grow=self.recipes)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setWidget(self.form)
        in_a_column(self, bar, in_a_row(self.tabs, margins=(4, 0)), scroller, grow=scroller)

        session.document_changed.connect(self._document_changed)
        session.view.changed.connect(self._view_changed)
        session.display.changed.connect(self._follow_playback)
        self._show_recipe()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_shares()

    @property
    def _recipe(self) -> Recipe:
        return self._session.document.recipe

    @property
    def _original(self) -> Recipe:
        return self._known.setdefault(self._recipe.name, self._recipe)

    def _edit(self, title: str, edit: Edit, dragged: object) -> None:
        self._chosen = self.stage
        self._session.edit(
            title, lambda document: replace(document, recipe=edit(document.recipe, self.stage)), dragged
        )
        self._show_recipe()

    def _use(self, recipe: Recipe) -> None:
        self._arranged = None
        self._edit(f"Use recipe {recipe.name}", lambda *_: recipe, None)

    def _reset_stage(self) -> None:
        self._arranged = None
        self._edit(
            "Reset stage", lambda recipe, index: recipe.with_stage(index, self._original.stages[index]), None
        )

    def _open(self) -> None:
        if path := ask_open_path(self._session, self, "Open Recipe", _FILES):
            self._adopt(load_recipe(path), path.stem)

    def _choose_terms(self) -> None:
        if path := ask_open_path(self._session, self, "Load Terms, and Run Their Code", "Python (*.py)"):
            self.load_terms(path)

    def load_terms(self, path: Path) -> None:
        names = load_terms(path)
        self._show_recipe()
        for name in names:
            self.form.rows[name].describe()
        self._session.say(f"Loaded {', '.join(names)}. They are in Stage weights. Press Fit to use new code.")

    def _save(self) -> None:
        if path := ask_save_path(self._session, self, "Save Recipe", "my-recipe.toml", _FILES):
            recipe = msgspec.structs.replace(self._recipe, name=path.stem)
            write_recipe(path, recipe)
            self._adopt(recipe, path.stem)
            self._session.say(f"Saved {path.name}.")

    def _adopt(self, recipe: Recipe, file_stem: str) -> None:
        """A file never takes the name of a shipped recipe from which it differs."""
        if RECIPES.get(recipe.name, recipe) != recipe:
            recipe = msgspec.structs.replace(recipe, name=f"{file_stem}.toml")
        self._known[recipe.name] = recipe
        self._use(recipe)

    def _choose_stage(self, stage: int) -> None:
        self.stage = self._chosen = stage
        if self._session.view.stage is not None:
            self._session.view.stage = stage
        self._show_recipe()

    def _view_changed(self, name: str) -> None:
        if name == "stage" and (stage := self._session.view.stage) is not None:
            self.stage = self._chosen = stage
            self._show_recipe()

    def _document_changed(self, change: Change) -> None:
        if "recipe" in change.fields:
            self._show_recipe()

    def _show_recipe(self) -> None:
        recipe, original = self._recipe, self._original
        self.stage = stage = min(self.stage, len(recipe.stages) - 1)
        with QSignalBlocker(self.recipes):
            self.recipes.clear()
            for name in self._known:
                self.recipes.addItem(
                    f"{name} (edited)" if name == recipe.name and recipe != original else name, name
                )
            self.recipes.setCurrentIndex(self.recipes.findData(recipe.name))
        self.tabs.show_stages([stage.name for stage in recipe.stages], stage)
        self.form.show_stage(recipe, stage, rearrange=self._arranged != (recipe.name, stage))
        self._arranged = (recipe.name, stage)
        self.reset_all.setEnabled(recipe != original)
        self.reset_stage.setEnabled(
            stage < len(original.stages) and recipe.stages[stage] != original.stages[stage]
        )
        self._show_shares()

    def _follow_playback(self) -> None:
        """The tabs go through the stages with the fit, but nothing moves from under the mouse."""
        step, playing = self._session.display.step, self._session.playback.state != "off"
        stage = min(step.stage if step and playing else self._chosen, len(self._recipe.stages) - 1)
        if stage != self.stage and not self.underMouse():
            self.stage = stage
            self._show_recipe()
        self._show_shares()

    def _show_shares(self) -> None:
        if self.isVisible():
            display = self._session.display
            self.form.show_shares(cost_shares(display.history, self.stage, display.position))
