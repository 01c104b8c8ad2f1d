"""The Inspector panel."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QWidget

from symgui.analysis.doubts.doubt import Doubt
from symgui.analysis.doubts.values import implausible_values
from symgui.fitting.inputs import Lock
from symgui.gui import theme
from symgui.gui.actions import action_button
from symgui.gui.panels.inspector.tree import ParameterTree
from symgui.gui.session.session import Session
from symgui.gui.timers import Later
from symgui.gui.widgets.controls import choice_box, in_a_column, in_a_row, push_button
from symgui.gui.widgets.remark import Remark
from symgui.project.document import Face
from symgui.render.parameters import Parameters


class InspectorPanel(QWidget):
    """An edited value shows in every view, and a rerun can start from it. Every fit holds a locked one."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._draft: Parameters | None = None
        self._edited: set[Lock] = set()
        self._doubts: list[Doubt] = []
        self.tree = ParameterTree()
        self.tree.edited.connect(self._edit)
        self.tree.locked.connect(self._lock)
        self._empty = QLabel("The pose, light and coefficients appear here after a fit.", wordWrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty.setEnabled(False)
        self.warning = QLabel(wordWrap=True, margin=4, textFormat=Qt.TextFormat.RichText)
        self.warning.setAccessibleName("Implausible values")
        self.warning.linkActivated.connect(self._reveal_doubt)

        self.rerun = push_button("Rerun from", "Fit again, starting from the edited values", self._rerun)
        self.stages = choice_box("Stage to rerun from", "The stage that starts from the edited values")
        self.discard = push_button(
            "Discard", "Go back to the fitted values", lambda: session.display.preview(None)
        )
        self._edit_bar = _bar(self.rerun, self.stages, self.discard)
        self.unlock = session.actions.add(
            "Fit",
            "&Unlock All Values",
            "Let the fit change every value that was locked in the Inspector",
            lambda: self._lock(list(session.face.locked), False),
            icon="lock-open-variant-outline",
            group="locks",
        )
        self._lock_count = Remark()
        self._lock_bar = _bar(self._lock_count, action_button(self.unlock, with_text=True))
        parts = self.warning, self._empty, self.tree, self._edit_bar, self._lock_bar
        in_a_column(self, *parts, grow=self.tree).setStretchFactor(self._empty, 1)

        soon = Later(self, self._show)
        session.display.changed.connect(soon.throttle)
        session.face_changed.connect(soon.throttle)
        self._show()

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _show(self) -> None:
        session = self._session
        model, parameters, locks = session.model, session.display.parameters, session.face.locked
        self.unlock.setEnabled(bool(locks))
        if parameters is not self._draft:
            self._draft, self._edited = None, set()
        if not self.isVisible():
            return
        self._doubts = implausible_values(parameters) if model and parameters else []
        if model and parameters:
            self.tree.show_values(model, parameters, locks, self._doubts, self._edited)
        self.tree.setVisible(parameters is not None)
        self._empty.setVisible(parameters is None)
        self._edit_bar.setVisible(self._draft is not None)
        self._lock_bar.setVisible(bool(locks))
        self._lock_count.say(f"{len(locks)} locked")
        self.warning.setVisible(bool(self._doubts))
        if self._doubts:
            more = f" And {len(self._doubts) - 1} more, marked below." if self._doubts[1:] else ""
            ink = theme.colour("warning").name()
            self.warning.setText(
                f"<span style='color:{ink}'>{self._doubts[0].text}{more}</span> <a href='#'>Show</a>"
            )

    def _reveal_doubt(self) -> None:
        if self._doubts and (doubt := self._doubts[0]).block:
            self.tree.reveal((doubt.block, doubt.index or 0))

    def _edit(self, lock: Lock, value: float) -> None:
        session, (block, index) = self._session, lock
        if (parameters := session.display.parameters) is None:
            return
        if self._draft is None:
            self._offer_stages(block)
        values = parameters.block(block).astype(float)
        values[index] = value
        self._draft = parameters.with_blocks({block: values})
        self._edited.add(lock)
        session.display.preview(self._draft)
        if lock in session.face.locked:
            self._lock([lock], True)
        self._show()

    def _offer_stages(self, block: str) -> None:
        """The stage on show if the timeline is in use, or else the first that could change the block."""
        display, stages = self._session.display, self._session.document.recipe.stages
        first = next((index for index, stage in enumerate(stages) if block in stage.free), 0)
        with QSignalBlocker(self.stages):
            self.stages.clear()
            self.stages.addItems([f"{number} {stage.name}" for number, stage in enumerate(stages, 1)])
            shown = display.step.stage if display.step and display.position is not None else first
            self.stages.setCurrentIndex(min(shown, len(stages) - 1))

    def _rerun(self) -> None:
        self._session.fitting.start(self.stages.currentIndex(), start=self._draft)

    def _lock(self, locks: list[Lock], hold: bool) -> None:
        parameters = self._session.display.parameters

        def changed(face: Face) -> Face:
            kept = {lock: value for lock, value in face.locked.items() if lock not in locks}
            held = (
                {(block, i): float(parameters.block(block)[i]) for block, i in locks}
                if hold and parameters
                else {}
            )
            return replace(face, locked={**kept, **held})

        self._session.edit_face("Lock" if hold else "Unlock", changed)
        self._show()


def _bar(*widgets: QWidget) -> QWidget:
    bar = QWidget()
    bar.setLayout(in_a_row(*widgets, spacing=4, margins=(4, 2)))
    return bar
