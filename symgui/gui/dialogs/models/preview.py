"""One model's 3D face, beside its sliders and its checks."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from symgui.gui.dialogs.models.checks import AnchorCheck, Check, Checked, MirrorCheck
from symgui.gui.dialogs.models.components import Components
from symgui.gui.view3d.head_view import HeadView
from symgui.gui.widgets.controls import in_a_row
from symgui.render.surface import mean_parameters


class Preview(QWidget):
    corrected = Signal(object)
    """With the model's new `Corrections`."""

    def __init__(self) -> None:
        super().__init__()
        self.checked: Checked | None = None
        self.view = HeadView()
        self.components, self.anchors, self.mirror = Components(), AnchorCheck(), MirrorCheck()
        self.tabs = QTabWidget()
        self.tabs.setFixedWidth(self.fontMetrics().averageCharWidth() * 44)
        for title, tab in (
            ("Components", self.components),
            ("Anchors", self.anchors),
            ("Mirror Map", self.mirror),
        ):
            self.tabs.addTab(tab, title)
        self.setLayout(in_a_row(self.view, self.tabs, grow=self.view))

        self.components.changed.connect(self._draw)
        self.tabs.currentChanged.connect(self._mark)
        self.view.vertex_clicked.connect(self._click)
        for check in (self.anchors, self.mirror):
            check.marks_changed.connect(self._mark)
            check.corrected.connect(self.corrected)

    def show_model(self, checked: Checked) -> None:
        same = self.checked is not None and self.checked.model.digest == checked.model.digest
        self.checked = checked
        self.tabs.show()
        self.anchors.show_model(checked)
        self.mirror.show_model(checked)
        self._draw() if same else self.components.set_model(checked.model)

    def show_words(self, words: str) -> None:
        self.checked = self.anchors.checked = self.mirror.checked = None
        self.tabs.hide()
        self.view.placeholder = words
        self.view.set_marks(())
        self.view.clear()

    def _draw(self) -> None:
        if self.checked:
            model = self.checked.model
            self.view.show_face(model, mean_parameters(model).with_blocks(self.components.values))

    def _mark(self) -> None:
        tab = self.tabs.currentWidget()
        self.view.set_marks(tab.marks() if isinstance(tab, Check) else ())

    def _click(self, vertex: int) -> None:
        if isinstance(tab := self.tabs.currentWidget(), Check):
            tab.click(vertex)
