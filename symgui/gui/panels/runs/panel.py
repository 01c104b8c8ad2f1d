"""The Runs panel."""

from dataclasses import replace
from functools import partial
from itertools import count

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QHBoxLayout, QWidget

from symgui.analysis.differences import differing_settings
from symgui.errors import InputError
from symgui.evaluation.trials import fit_each
from symgui.fitting.recipe_edits import symmetry_pair
from symgui.fitting.result import FitResult
from symgui.gui.actions import action_button
from symgui.gui.dialogs.evaluation.side_by_side import Run, SideBySide
from symgui.gui.panels.runs.command import command_for
from symgui.gui.panels.runs.sweep_dialog import SweepDialog
from symgui.gui.panels.runs.table import RunTable
from symgui.gui.session.jobs import Job
from symgui.gui.session.kept_runs import with_run
from symgui.gui.session.leftovers import commands_folder
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import in_a_column, in_a_row
from symgui.project.document import Face, FaceRef, KeptRun

_SYMMETRY_NAMES = ("With symmetry", "Without symmetry")


class RunsPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.table = RunTable(session)
        add = partial(session.actions.add, "Fit", group="runs")
        self.keep = add(
            "&Keep Run",
            "Keep the result on show, to compare it with later ones",
            self._keep,
            key="Ctrl+B",
            icon="pin-outline",
        )
        self.compare = add(
            "&Compare Runs…",
            "Compare the two selected runs, or else the selected or newest one with the current result",
            self._compare,
            key="Ctrl+Shift+B",
            icon="compare-horizontal",
        )
        self.symmetry = add(
            "With and Without S&ymmetry…",
            "Fit with the symmetry term and without it, keep both, and compare them",
            self._try_symmetry,
            icon="reflect-horizontal",
        )
        self.sweep = add(
            "S&weep a Weight…",
            "Fit over a range of one weight, and plot the error against it",
            self._sweep,
            icon="chart-bell-curve",
        )
        self.command = add(
            "Copy as Co&mmand",
            "Copy a shell command that reproduces the run on show",
            self._copy_command,
            key="Ctrl+Shift+C",
            icon="console",
        )
        on_selected = partial(session.actions.add, "Fit/Selected Run", group="runs", scope=self.table)
        self.use = on_selected(
            "&Use Run", "Make the selected run the result, with all its settings", self._use, icon="check"
        )
        self.rename = on_selected(
            "Re&name Run",
            "Give the selected run another name",
            self.table.rename,
            key="F2",
            icon="pencil-outline",
        )
        self.remove = on_selected(
            "&Remove Run",
            "Remove the selected runs. Undo brings them back",
            self._remove,
            key="Del",
            icon="delete-outline",
        )
        for action, text in (
            (self.keep, "Keep"),
            (self.compare, "Compare"),
            (self.symmetry, "Symmetry on/off"),
            (self.sweep, "Sweep"),
        ):
            action.setIconText(text)

        top = _bar((self.keep, self.compare), (self.use, self.rename, self.remove))
        bottom = _bar((self.symmetry, self.sweep), (self.command,))
        in_a_column(self, top, self.table, bottom, spacing=2, margins=(0, 2), grow=self.table)

        for signal in (
            self.table.itemSelectionChanged,
            session.fitting.changed,
            session.face_changed,
            session.display.result_changed,
        ):
            signal.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        session, kept = self._session, self._selected_kept()
        ready, shown = bool(session.model and session.photo), session.display.result is not None
        self.keep.setEnabled(shown)
        self.command.setEnabled(shown)
        self.compare.setEnabled(ready and len(self._pair()) == 2)
        for action in (self.symmetry, self.sweep):
            action.setEnabled(ready and bool(session.face.anchors))
        self.use.setEnabled(ready and len(kept) == 1)
        self.rename.setEnabled(len(kept) == 1)
        self.remove.setEnabled(bool(kept))

    def _selected_kept(self) -> list[KeptRun]:
        return [run for run in self.table.selected if run in self._session.face.runs]

    def _pair(self) -> list[KeptRun]:
        selected, runs = self.table.selected, self.table.runs
        if len(selected) >= 2:
            return selected
        first = (self._selected_kept() or self._session.face.runs)[-1:]
        return [*first, *[run for run in runs if run not in first][:1]]

    def _keep(self) -> None:
        session = self._session
        if result := session.display.result:
            name = self._free_name(self._describe(result))
            session.kept_runs.keep(name, None if result is session.face.result else result)
            session.say(f"Kept as {name}. It is in the Runs panel.")

    def _describe(self, result: FitResult) -> str:
        """By what has changed since the last kept run, if that is one thing."""
        runs = self._session.face.runs
        changes = differing_settings(runs[-1].result, result) if runs else []
        return f"{changes[0][0]} {changes[0][2]}" if len(changes) == 1 else result.recipe.name

    def _free_name(self, name: str, face: Face | None = None) -> str:
        taken = {run.name for run in (face or self._session.face).runs}
        return next(
            free for number in count(1) if (free := f"{name} ({number})" if number > 1 else name) not in taken
        )

    def _use(self) -> None:
        for run in self._selected_kept()[:1]:
            self._session.kept_runs.adopt(run.result)

    def _remove(self) -> None:
        gone = self._selected_kept()
        self._session.edit_face(
            "Remove run", lambda face: replace(face, runs=tuple(run for run in face.runs if run not in gone))
        )

    def _compare(self) -> None:
        self._open_comparison([(run.name, run.result) for run in self._pair()])

    def _open_comparison(self, runs: list[tuple[str, FitResult]]) -> None:
        session = self._session
        if session.model and session.photo:
            pair = [Run(name, result, session.model) for name, result in runs]
            SideBySide(session, session.photo, session.truth, pair, session.view.stage, self.window()).show()

    def _try_symmetry(self) -> None:
        session = self._session
        requests, ref = session.fitting.plan.requests_to_vary(), session.face_ref
        if ref is None or (request := requests.get(ref)) is None:
            return
        stamps = {view: session.document.photos[view.photo].stamp for view in requests}
        recipes = symmetry_pair(request.inputs.recipe)
        if not request.inputs.pairs or recipes[0] == recipes[1]:
            raise InputError(
                "Symmetry has nothing to act on: it needs pairs, and a stage that fits the albedo."
            )

        if (
            request.restart
            and recipes[0].stages[(first := request.restart[0]) :] == recipes[1].stages[first:]
        ):
            session.warn(
                f"Both will end alike: symmetry acts only before stage {first + 1}, whose start you edited."
            )

        def work(job: Job) -> list[dict[FaceRef, FitResult]]:
            job.progress(0, 2)
            results = []
            for fitted in fit_each(list(requests.values()), recipes, job.should_stop):
                results.append(dict(zip(requests, fitted, strict=True)))
                job.progress(len(results), 2)
            return results

        def show(results: list[dict[FaceRef, FitResult]]) -> None:
            document, face = session.document, session.document.face(ref)
            if face is None:
                return
            named = list(zip(_SYMMETRY_NAMES, results, strict=True))
            unchanged = [
                at for at in stamps if document.face(at) and document.photos[at.photo].stamp == stamps[at]
            ]
            for name, fitted in named:
                document = with_run(
                    document, self._free_name(name, face), {at: fitted[at] for at in unchanged}
                )
            session.edit("Keep runs", lambda _: document)
            if session.photo is request.photo:
                self._open_comparison([(name, fitted[ref]) for name, fitted in named])

        session.jobs.run(
            "Fitting with and without symmetry", work, show, key="symmetry pair", of_project=True
        )

    def _sweep(self) -> None:
        window = self.window()
        dialog = window.findChild(SweepDialog)
        if dialog is None or not dialog.isVisible():
            dialog = SweepDialog(self._session, window)
            # Over the plots, so that the pictures of the chosen fit stay in sight.
            dialog.move(window.geometry().bottomRight() - dialog.rect().bottomRight() - QPoint(12, 36))
        dialog.show()
        dialog.raise_()

    def _copy_command(self) -> None:
        session = self._session
        result, head, path = session.display.result, session.display.head, session.path
        if not (result and head and path and session.project.home):
            return
        if len(head.fits) < result.view_count:
            raise InputError("This fit was made with photos that are not part of it now. Press Fit first.")
        paths = [ref.photo for ref in session.people.fitted_with(result)]
        source, folder = session.document.model.source, commands_folder(session.project.home)
        stamps = [view.stamp for view in head.fits]
        session.store.worked.emit()  # The command's file lasts as long as the project has the photo.
        session.record(lambda now: replace(now, commands=tuple(dict.fromkeys((*now.commands, *stamps)))))

        def copy(command: str) -> None:
            QGuiApplication.clipboard().setText(command)
            session.say(f"Copied: {command}")

        session.jobs.run(
            "Preparing the command", lambda _: command_for(head, result, paths, source, folder), copy
        )


def _bar(worded: tuple[QAction, ...], plain: tuple[QAction, ...]) -> QHBoxLayout:
    buttons = [action_button(action, with_text=True) for action in worded]
    return in_a_row(*buttons, None, *map(action_button, plain), spacing=1, margins=(4, 0))
