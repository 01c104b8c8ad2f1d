"""The face's own result and its kept runs, each with its figures."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from symgui.analysis.truth import Truth
from symgui.evaluation.measures import Figures
from symgui.evaluation.trials import measured
from symgui.gui import theme
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.project.document import KeptRun
from symgui.project.stored_fit import StoredFit

CURRENT = "Current result"


class RunTable(QTreeWidget):
    """Selecting one run shows it in every view."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setAccessibleName("Runs")
        self._session = session
        self.runs: list[KeptRun] = []
        """A row each. The face's own result, if it has one, comes first."""
        self._figures: WeakKeyDictionary[StoredFit, Figures | None] = WeakKeyDictionary()
        self.setHeaderLabels(["Run", "L1", "Asymmetry", "Photos"])
        self.headerItem().setToolTip(
            0, "Click a run to see it. Ctrl-click a second to compare them. F2 renames."
        )
        self.headerItem().setToolTip(1, "The mean difference from the photo, 0 to 255")
        self.headerItem().setToolTip(
            2, "The albedo's mean difference over the symmetric pairs, as a share of its mean"
        )
        self.headerItem().setToolTip(3, "How many photos were fitted together")
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.itemSelectionChanged.connect(self._show_selected)
        self.itemDoubleClicked.connect(self.rename)
        self.itemChanged.connect(self._renamed)
        session.face_changed.connect(self._list)
        session.fitting.finished.connect(self._measure)
        session.model_changed.connect(self._forget_figures)
        session.photo_changed.connect(self._measure)
        session.display.result_changed.connect(self._follow_display)
        self.setColumnHidden(3, True)
        self._list()

    @property
    def selected(self) -> list[KeptRun]:
        return [self.runs[row] for row in sorted(map(self.indexOfTopLevelItem, self.selectedItems()))]

    def rename(self) -> None:
        if (item := self.currentItem()) and item.flags() & Qt.ItemFlag.ItemIsEditable:
            self.editItem(item, 0)

    def showEvent(self, event: QShowEvent) -> None:
        self._measure()

    def _list(self) -> None:
        face = self._session.face
        runs = [*([KeptRun(CURRENT, face.fit)] if face.fit else []), *face.runs]
        if runs == self.runs:
            return
        selected, self.runs = self.selected, runs
        with QSignalBlocker(self):
            self.clear()
            for row, run in enumerate(runs):
                item = QTreeWidgetItem(self, [run.name])
                item.setToolTip(0, theme.as_tooltip(run.name))
                item.setSelected(run in selected)
                for column in (1, 2, 3):
                    item.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                if row == 0 and face.fit:
                    item.setIcon(0, theme.icon("circle-medium", "accent"))
                else:
                    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        self._show_figures()
        self._measure()
        if len(self.selected) != len(selected):
            self.itemSelectionChanged.emit()

    def _show_selected(self) -> None:
        if not self._session.fitting.running:
            selected = self.selected
            self._session.display.show_result(selected[0].result if len(selected) == 1 else None)

    def _follow_display(self) -> None:
        """Something else has been put on show, such as a new fit."""
        selected = self.selected
        if len(selected) == 1 and self._session.display.result not in (None, selected[0].result):
            with QSignalBlocker(self):
                self.clearSelection()

    def _renamed(self, item: QTreeWidgetItem) -> None:
        run, name = self.runs[self.indexOfTopLevelItem(item)], item.text(0).strip()
        with QSignalBlocker(self):
            item.setText(0, name or run.name)
        if name and name != run.name:
            renamed = self.runs[self.indexOfTopLevelItem(item)] = replace(run, name=name)
            self._session.edit_face(
                "Rename run",
                lambda face: replace(
                    face, runs=tuple(renamed if kept == run else kept for kept in face.runs)
                ),
            )

    def _forget_figures(self) -> None:
        self._figures.clear()
        self._measure()

    def _measure(self) -> None:
        session = self._session
        model, photo = session.model, session.photo
        missing = [run.fit for run in self.runs if run.fit not in self._figures]
        if not (missing and model and photo and self.isVisible()):
            return

        def work(job: Job) -> None:
            for fit in missing:
                job.check()
                result = fit.result
                drawable = result.suits(model, photo)
                job.send(
                    (
                        fit,
                        {**measured(model, photo, result, Truth()), "views": result.view_count}
                        if drawable
                        else None,
                    )
                )

        def take(item: tuple[StoredFit, Figures | None]) -> None:
            self._figures.update([item])
            self._show_figures()

        session.jobs.run("", work, on_item=take, key=self)

    def _show_figures(self) -> None:
        with QSignalBlocker(self):
            for row, run in enumerate(self.runs):
                if (figures := self._figures.get(run.fit)) and (item := self.topLevelItem(row)):
                    item.setText(1, f"{figures['l1']:.2f}")
                    item.setText(2, f"{figures['albedo_asymmetry']:.1%}")
                    item.setText(3, str(figures["views"]))
                    if figures["doubtful"]:
                        item.setIcon(1, theme.icon("alert-outline", "warning"))
                        item.setToolTip(1, "This fit is doubtful. Click it to see why")
        known = filter(None, (self._figures.get(run.fit) for run in self.runs))
        self.setColumnHidden(3, all(figures["views"] == 1 for figures in known))
