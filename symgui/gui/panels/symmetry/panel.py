"""The Symmetry panel: the tools, the presets and the table."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QLabel,
    QMenu,
    QSlider,
    QWidget,
)

from symgui.gui import theme
from symgui.gui.actions import action_button
from symgui.gui.pairs.tools import selected_pairs, set_pairs
from symgui.gui.panels.symmetry.pair_sets import add_pair_set_actions
from symgui.gui.panels.symmetry.table import PairTable
from symgui.gui.session.session import Session
from symgui.gui.timers import Later
from symgui.gui.widgets.controls import (
    described,
    in_a_column,
    in_a_row,
    menu_button,
)
from symgui.gui.wording import counted
from symgui.project import pair_edits
from symgui.project.change import Change

_TOOLS = {
    "pick": (
        "Pick Pairs",
        "cursor-default-click-outline",
        "Click the face to add a pair, or a dot to select it",
    ),
    "brush": ("Brush Pairs", "brush", "Drag over the face to add pairs"),
    "lasso": ("Lasso Pairs", "lasso", "Draw a loop to add the pairs inside it, or with Ctrl to erase them"),
    "erase": ("Erase Pairs", "eraser", "Drag over a mole, a scar or any other place to take its pairs out"),
    "partner": ("Move a Partner", "vector-line", "Click where one end of the selected pair belongs"),
}
_BRUSH_RADII = (2, 30)
_HEAVIEST = 1000
_REFRESH_MS = 120


class SymmetryPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        add = partial(session.actions.add, "Symmetry")
        self._shown = add(
            "Show Pairs", "Show the pairs on the 3D face and on the photo", self._show_pairs,
            icon="eye-outline", checked=False, group="tools",
        )  # fmt: skip
        self._tools: dict[str, QAction] = {
            name: add(
                title, tip, partial(self._use, name), key=f"Alt+{n}", icon=icon, checked=False, group="tools"
            )
            for n, (name, (title, icon, tip)) in enumerate(_TOOLS.items(), 1)
        }
        self._remove = add(
            "Remove Selected Pairs", "Remove the selected pairs", self._remove_selected,
            key="Del", icon="delete-outline", group="tools", scope=self,
        )  # fmt: skip

        self.table = PairTable()
        self.table.chosen.connect(self._choose)
        self.summary = QLabel()
        self.summary.setMinimumWidth(40)
        self.weight = QDoubleSpinBox(maximum=_HEAVIEST, singleStep=0.25, prefix="Weight ")
        self.weight.setKeyboardTracking(False)
        described(self.weight, "How much each of the selected pairs counts", "Weight of the selected pairs")
        self.weight.valueChanged.connect(self._set_weight)
        self.brush = QSlider(Qt.Orientation.Horizontal)
        self.brush.setRange(*_BRUSH_RADII)
        self.brush.setValue(round(session.view.brush_radius))
        described(self.brush, "The size of the brush and the eraser", "Brush size")
        self.brush.valueChanged.connect(self._set_brush)
        self._lay_out()

        self._later = Later(self, self._refresh, _REFRESH_MS)
        session.display.changed.connect(self._later.throttle)
        session.model_changed.connect(self._refresh)
        session.document_changed.connect(self._document_changed)
        session.view.changed.connect(self._view_changed)
        self._view_changed("pair_tool")

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._show_pairs(False)

    def _lay_out(self) -> None:
        menu = QMenu(self)
        menu.addActions(add_pair_set_actions(self._session, self))
        sets = menu_button(
            "Sets", "Start from a preset, or save and load pairs", theme.icon("dots-grid"), menu
        )
        tools = map(action_button, (self._shown, *self._tools.values()))
        top = in_a_row(*tools, self.brush, spacing=1, grow=self.brush)
        middle = in_a_row(self.summary, sets, grow=self.summary)
        bottom = in_a_row(self.weight, action_button(self._remove), grow=self.weight)
        in_a_column(self, top, self.table, middle, bottom, spacing=2, margins=(4, 3))

    def _use(self, tool: str, chosen: bool) -> None:
        view = self._session.view
        view.pair_tool, view.show_pairs = tool if chosen else None, True
        if chosen:
            self._session.say(f"{_TOOLS[tool][2]}, in 3D or on the photo. The right button moves the view.")

    def _show_pairs(self, shown: bool) -> None:
        view = self._session.view
        view.show_pairs, view.pair_tool = shown, view.pair_tool if shown else None

    def _choose(self, pairs: frozenset[int]) -> None:
        self._session.view.selected_pairs, self._session.view.show_pairs = pairs, True

    def _set_brush(self, millimetres: int) -> None:
        self._session.view.brush_radius = float(millimetres)

    def _set_weight(self, weight: float) -> None:
        if (pairs := self._session.pairs) and (selected := selected_pairs(self._session)):
            weighted = pair_edits.with_weight(pairs, selected, weight)
            set_pairs(self._session, "Weigh pairs", weighted, merge=("pair weight", tuple(selected)))

    def _remove_selected(self) -> None:
        if pairs := self._session.pairs:
            set_pairs(
                self._session, "Remove pairs", pair_edits.without_pairs(pairs, selected_pairs(self._session))
            )

    def _document_changed(self, change: Change) -> None:
        if "pairs" in change.fields:
            brushing = self._session.view.pair_tool in ("brush", "erase")
            self._later.throttle() if brushing else self._refresh()

    def _view_changed(self, name: str) -> None:
        view = self._session.view
        if name in ("pair_tool", "show_pairs"):
            view.hovered_vertex = None
            self._shown.setChecked(view.show_pairs)
            self.brush.setEnabled(view.pair_tool in ("brush", "erase"))
            for tool, action in self._tools.items():
                action.setChecked(tool == view.pair_tool)
        if name != "hovered_vertex":
            self._show_selection()

    def _refresh(self) -> None:
        pairs = self._session.pairs
        self.setEnabled(pairs is not None)
        if pairs is None or not self.isVisible():
            return
        albedo = scene.albedo if (scene := self._session.display.scene) else None
        self.table.rows.show(pairs, None if albedo is None else pair_edits.pair_differences(albedo, pairs))
        self._show_selection()

    def _show_selection(self) -> None:
        pairs, selected = self._session.pairs, selected_pairs(self._session)
        count = len(pairs or ())
        self.table.select(selected)
        self.summary.setText(f"{len(selected):,} of {count:,}" if selected else counted(count, "pair"))
        self._remove.setEnabled(bool(selected))
        self.weight.setEnabled(bool(selected))
        with QSignalBlocker(self.weight):
            self.weight.setValue(pairs.weights[selected[0]] if pairs and selected else 1.0)
