"""Keeps the loaded face model in step with the one that the project records."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from symgui.errors import InputError
from symgui.fitting.recipe import Recipe
from symgui.gui.session import lazy
from symgui.gui.session.jobs import Job, Jobs
from symgui.gui.session.notices import Notices
from symgui.gui.session.store import Store
from symgui.project.document import Document, ModelRecord
from symgui.project.own_schemes import tied_to

if TYPE_CHECKING:
    from symgui.model.morphable import MorphableModel

_SET_ASIDE = " Your pairs on the earlier model are kept, and come back with it."


def _load(record: ModelRecord, job: Job) -> MorphableModel:
    """The very model that was recorded if we have it anywhere, else whatever is at its place now."""
    model = None
    if record.digest:
        with suppress(InputError):
            model = lazy.find_model(record.source, record.digest, job.report_step)
    model = model or lazy.load_model(record.source, job.report_step)
    lazy.default_pairs(model)
    return model


class Models(QObject):
    changed = Signal()

    def __init__(self, store: Store, jobs: Jobs, notices: Notices) -> None:
        super().__init__()
        self._store, self._jobs, self._notices = store, jobs, notices
        self.model: MorphableModel | None = None
        """None while it loads, and if it is missing."""
        self.problem = ""
        """Why there is no model, and what is needed."""
        self.loading = False
        self._job: Job | None = None
        store.changed.connect(lambda change: self._follow_document() if "model" in change.fields else None)
        store.replaced.connect(self._follow_document)
        self._follow_document()

    def required(self) -> MorphableModel:
        if self.model is None:
            raise InputError(self.problem or "The face model is still loading: try again in a moment.")
        return self.model

    @property
    def superseded(self) -> bool:
        return self.model is not None and lazy.is_superseded(self.model.digest)

    def use(
        self, name_or_path: str | Path, recipe: Recipe | None = None, then: Callable[[], object] | None = None
    ) -> None:
        """Load a model in the background, and switch the project to it as an undoable edit. Anchors stay."""
        source = lazy.reference_to(name_or_path)

        def switch(model: MorphableModel) -> None:
            earlier = self._store.document.model.digest
            self._jobs.cancel("model")
            self.model, self.problem, record = model, "", ModelRecord(source, model.digest)
            move = Document.on_same_mesh if lazy.shares_mesh(model, earlier) else Document.with_model
            self._store.edit(
                f"Use model {model.name}",
                lambda document: replace(
                    tied_to(move(document, record), model), recipe=recipe or document.recipe
                ),
            )
            self.changed.emit()
            aside = _SET_ASIDE if earlier in self._store.document.set_aside else ""
            self._notices.say(f"Now using the model {model.name}.{aside}")
            if then:
                then()

        title = f"Opening the model {Path(source).name}"
        self._jobs.run(
            title, lambda job: _load(ModelRecord(source), job), switch, key="next model", of_project=True
        )

    def reload(self) -> None:
        """Load the model again, after the user has corrected what was worked out for it."""
        self.model = None
        self._follow_document()

    def _follow_document(self) -> None:
        """Load the recorded model unless it is the one in use."""
        record = self._store.document.model
        if self.model and self.model.digest == record.digest:
            return
        self.loading, self._job, self.model, self.problem = True, None, None, ""
        self.changed.emit()

        def ended() -> None:
            if self._job is job:
                self.loading = False
                self.problem = self.problem or (
                    "" if self.model else "No model is loaded: use File > Open Model."
                )
                self.changed.emit()

        self._job = job = self._jobs.run(
            "Loading the face model", lambda job: _load(record, job), self._arrive,
            on_error=self._miss, on_end=ended, key="model",
        )  # fmt: skip

    def _arrive(self, model: MorphableModel) -> None:
        document = self._store.document
        source, differs = document.model.source, document.model.digest not in ("", model.digest)
        if differs and document.has_picks:
            self._miss(InputError(f"{source}: is not the version that its pairs and points were picked on"))
            return
        self.model = model
        self._store.record(lambda now: tied_to(now.with_model(ModelRecord(source, model.digest)), model))
        if differs:
            self._notices.warn(
                f"The model {source} has changed since this project was saved. "
                "The anchors are kept; earlier fits need the earlier model, or to be run again."
            )

    def _miss(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self.problem = (
                f"This project needs its face model. {error}. The anchors are safe: "
                "use File > Open Model to find it, or to choose another."
            )
            error = InputError(self.problem)
        self._notices.report(error)
