"""The Models dialog."""

from collections.abc import Callable
from html import escape
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QLabel,
    QProgressBar,
    QWidget,
)

from symgui.errors import InputError
from symgui.gui.dialogs.models import work
from symgui.gui.dialogs.models.checks import Checked
from symgui.gui.dialogs.models.model_file import ask_for_model
from symgui.gui.dialogs.models.model_list import ModelList
from symgui.gui.dialogs.models.preview import Preview
from symgui.gui.dialogs.questions import ask
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.gui.timers import ticker
from symgui.gui.widgets.controls import described, in_a_column, in_a_row, plain_label, push_button
from symgui.model.morphable import MorphableModel
from symgui.model_import.corrections import Corrections
from symgui.model_store.install import install_model, remove_model
from symgui.model_store.library import is_built_in
from symgui.model_store.store import write_corrections
from symgui.model_store.summary import available_models, contents_of
from symgui.runtime.progress import Report


class ModelsDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Models")
        self.resize(1060, 640)
        self._session = session
        self._job: Job | None = None
        """The installation or build that is running."""
        self._watch = ticker(self, self._show_progress, 100)
        self.model_list, self.preview, self.message = ModelList(), Preview(), plain_label()
        self.details = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText, openExternalLinks=True)
        self.progress = described(QProgressBar(maximum=100), name="Progress")
        self.install = push_button(
            "Install from File…", "Keep a model that you have, under a name", self._install_file
        )
        self.build = push_button(
            "Build from Meshes…", "Learn a model from a folder of registered OBJ or PLY meshes", self._build
        )
        self.remove = push_button("Remove…", "Delete this installed model", self._remove)
        self.download = push_button(
            "Download", "Fetch this model from its maker, and install it", self._download
        )
        self.use = push_button(
            "Use This Model", "Fit with this model from now on. Anchors are kept", self._use
        )
        self.stop = push_button("Cancel", "Stop installing or building", self._cancel)
        close = push_button("Close", "Close this dialog", self.close)

        self.model_list.setFixedWidth(self.fontMetrics().averageCharWidth() * 32)
        left = in_a_column(None, self.model_list, self.install, self.build, self.remove, spacing=6)
        right = in_a_column(None, self.details, self.preview, spacing=6, grow=self.preview)
        middle = in_a_row(left, right, grow=right)
        bottom = in_a_row(
            self.message, self.progress, self.stop, self.download, self.use, close, grow=self.message
        )
        in_a_column(self, middle, bottom, spacing=6, margins=(10, 10), grow=middle)

        self.model_list.chosen.connect(self._show_choice)
        self.preview.corrected.connect(self._correct)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._list(self._in_use)

    def hideEvent(self, event: QHideEvent) -> None:
        """Lets go of the previewed model, which can be large. An installation goes on in the status bar."""
        if not event.spontaneous():
            self._session.jobs.cancel(self.preview)
            self.preview.show_words("")

    @property
    def _in_use(self) -> str:
        return self._session.document.model.source

    def _list(self, wanted: str) -> None:
        self.model_list.fill(available_models(), self._in_use, wanted)

    def _show_choice(self) -> None:
        self._session.jobs.cancel(self.preview)
        if (choice := self.model_list.choice) is None or not self.isVisible():
            return
        if known := choice.known:
            self._describe(known.title, known.contents, known.source, known.licence, known.page)
            self.preview.show_words(
                f"Download fetches about {known.download.size / 1e6:.0f} MB from its maker."
                if known.download
                else f"This model may not be handed on. Apply for it on its maker's page,\n"
                f"then choose Install from File and pick {known.file}."
            )
        else:
            about = choice.summary
            self._describe(
                choice.source, *((about.contents, about.source, about.licence) if about else ("", "", ""))
            )
            self.preview.show_words("Loading…")
            self._load(choice.source)
        self._enable()

    def _load(self, source: str) -> None:
        def show(checked: Checked) -> None:
            self.preview.show_model(checked)
            if (choice := self.model_list.choice) and choice.summary is None:
                self._describe(
                    source, contents_of(checked.model), checked.model.source, checked.model.licence
                )
            self._enable()

        def fail(error: Exception) -> None:
            if isinstance(error, InputError):
                self.preview.show_words(str(error))
            else:
                self._session.report(error)

        self._session.jobs.run(
            "", lambda job: work.check(source, job.report_step), show, on_error=fail, key=self.preview
        )

    def _describe(self, title: str, contents: str, source: str, licence: str, page: str = "") -> None:
        link = f' (<a href="{page}">{page}</a>)' if page else ""
        self.details.setText(
            f"<b>{escape(title)}</b><br>{escape(contents)}<br>"
            f"Source: {escape(source)}{link}<br>Licence: {escape(licence)}"
        )

    def _enable(self) -> None:
        choice, idle = self.model_list.choice, self._job is None
        installed = bool(choice and choice.summary and not is_built_in(choice.source))
        self.remove.setEnabled(idle and installed and choice is not None and choice.source != self._in_use)
        self.download.setVisible(bool(choice and choice.known and choice.known.download))
        self.use.setEnabled(self.preview.checked is not None)
        self.stop.setVisible(not idle)
        self.progress.setVisible(not idle)
        for starter in (self.install, self.build, self.download):
            starter.setEnabled(idle)

    def _use(self) -> None:
        if choice := self.model_list.choice:
            self._session.models.use(choice.source)
            self.close()

    def _correct(self, corrections: Corrections) -> None:
        checked, choice, session = self.preview.checked, self.model_list.choice, self._session
        if checked is None or choice is None:
            return
        try:
            write_corrections(checked.model.digest, corrections)
        except InputError as error:
            self._fail(error)
            return
        self.message.setText(
            "Saved. New fits with this model use your corrections, and earlier ones are stale."
        )
        self._load(choice.source)
        if session.model and session.model.digest == checked.model.digest:
            session.models.reload()

    def _install_file(self) -> None:
        if path := ask_for_model(self, "Install a Model"):
            self._add(f"Installing {path.name}", lambda report: work.install_file(path, report))

    def _download(self) -> None:
        if choice := self.model_list.choice:
            self._add(
                f"Downloading {choice.source}", lambda report: install_model(choice.source, report=report)
            )

    def _build(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Folder of Registered Meshes"):
            self._add(
                f"Building a model from {Path(folder).name}", lambda report: work.build(Path(folder), report)
            )

    def _remove(self) -> None:
        if (choice := self.model_list.choice) is None:
            return
        question = f"Delete the installed model {choice.source}? Projects that use it will ask for it."
        if ask("Remove Model?", question, ["Delete"]):
            try:
                remove_model(choice.source)
            except InputError as error:
                self._fail(error)
            self._list(self._in_use)

    def _add(self, title: str, make: Callable[[Report], MorphableModel]) -> None:
        def added(model: MorphableModel) -> None:
            self._say(f"Installed {model.name}.")
            self._list(model.name)

        def ended() -> None:
            if self._job and self._job.should_stop():
                self._say("Cancelled.")
            self._job = None
            self._watch.stop()
            self._enable()

        self._job = self._session.jobs.run(
            title, lambda job: make(job.report_step), added, on_error=self._fail, on_end=ended, writes=True
        )
        self._watch.start()
        self._show_progress()
        self._enable()

    def _cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def _show_progress(self) -> None:
        if self._job:
            self.message.setText(self._job.detail or self._job.title)
            self.progress.setValue(round(100 * self._job.done))

    def _say(self, words: str) -> None:
        self.message.setText(words)
        self._session.say(words)

    def _fail(self, error: Exception) -> None:
        self.message.setText(str(error))
        if not (self.isVisible() and isinstance(error, InputError)):
            self._session.report(error)
