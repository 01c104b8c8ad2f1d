"""Offers the present built-in model to a project that was made with an earlier one."""

from PySide6.QtWidgets import QCheckBox, QToolBar, QWidget

from symgui.fitting.recipes import RECIPES
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import described, in_a_row, push_button
from symgui.gui.widgets.remark import Remark


class NewerModelBar(QToolBar):
    def __init__(self, session: Session) -> None:
        super().__init__("Newer model", movable=False)
        self.setObjectName("offer")
        self._session, self._declined = session, False
        words = Remark("text")
        words.say("This project uses an earlier built-in model. The new one gives truer heads.")
        self.new_recipe = described(
            QCheckBox("Take the new default recipe too"),
            "It replaces this project's weights. Undo restores them",
        )
        self.accept = push_button(
            "Refit All",
            "Anchors, pairs and own points are kept. Kept runs need the earlier model",
            self._refit,
        )
        self.decline = push_button("Not Now", "Carry on with the earlier model", lambda: self._show(True))
        row = QWidget()
        row.setLayout(in_a_row(words, self.new_recipe, self.accept, self.decline, None, spacing=8))
        self.addWidget(row)
        session.model_changed.connect(lambda: self._show(self._declined))
        session.store.replaced.connect(lambda: self._show(False))

    def _show(self, declined: bool) -> None:
        self._declined = declined
        self.new_recipe.setChecked(self._session.document.recipe.name == "default")
        self.setVisible(self._session.models.superseded and not declined)

    def _refit(self) -> None:
        recipe = RECIPES["default"] if self.new_recipe.isChecked() else None
        model = self._session.models.required().name
        self._session.models.use(model, recipe, then=self._session.batch.fit_all)
