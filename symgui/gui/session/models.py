"""Keeps the loaded face model in step with the one that the project records."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from symgui.errors import InputError
from symgui.project.document import Document, ModelRecord

if TYPE_CHECKING:
    from symgui.gui.session.jobs import Job
    from symgui.gui.session.session import Session
    from symgui.model.morphable import MorphableModel

_SET_ASIDE = " Your pairs and own points on the earlier model are kept, and come back with it."


def _load(record: ModelRecord, job: Job) -> MorphableModel:
    """The very model that was recorded if we have it anywhere, else whatever is at its place now."""
    from symgui.model.pairs import default_pairs
    from symgui.model_store.library import find_model, load_model

    def report(step: str, fraction: float) -> None:
        job.progress(fraction, 1, step)

    model = None
    if record.digest:
        with suppress(InputError):
            model = find_model(record.source, record.digest, report)
    model = model or load_model(record.source, report)
    default_pairs(model)
    return model


class Models(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.model: MorphableModel | None = None
        self.problem = ""
        """Why there is no model, and what is needed."""
        self.loading = False
        self._job: Job | None = None

    def use(self, name_or_path: str | Path) -> None:
        """Load a model in the background, and switch the project to it as an undoable edit. Anchors stay."""
        from symgui.model_store.library import reference_to

        source = reference_to(name_or_path)

        def switch(model: MorphableModel) -> None:
            earlier = self._session.document.model.digest
            self._session.edit(
                f"Use model {model.name}", lambda document: self._moved(document, source, model)
            )
            self._set(model)
            aside = _SET_ASIDE if earlier in self._session.document.set_aside else ""
            self._session.say(f"Now using the model {model.name}.{aside}")

        title = f"Opening the model {Path(source).name}"
        self._session.jobs.run(
            title, lambda job: _load(ModelRecord(source), job), switch, key="next model", of_project=True
        )

    def reload(self) -> None:
        """Load the model again, after the user has corrected what was worked out for it."""
        self.model = None
        self.follow_document()

    def follow_document(self) -> None:
        """Load the recorded model unless it is the one in use."""
        record = self._session.document.model
        if self.model and self.model.digest == record.digest:
            return
        self.loading, self._job = True, None
        self._set(None)

        def ended() -> None:
            if self._job is job:
                self.loading = False
                self.problem = self.problem or (
                    "" if self.model else "No model is loaded: use File > Open Model."
                )
                self._session.model_changed.emit()

        self._job = job = self._session.jobs.run(
            "Loading the face model", lambda job: _load(record, job), self._arrive,
            on_error=self._miss, on_end=ended, key="model",
        )  # fmt: skip

    def _moved(self, document: Document, source: str, model: MorphableModel) -> Document:
        self._session.jobs.cancel("model")
        self._session.fitting.discard()
        self.model = model
        return document.with_model(ModelRecord(source, model.digest))

    def _arrive(self, model: MorphableModel) -> None:
        session, record = self._session, self._session.document.model
        if record.digest in ("", model.digest):
            self.model = model
            session.record(lambda document: document.with_model(ModelRecord(record.source, model.digest)))
        elif session.document.pairs is None and not session.document.own_points:
            session.record(lambda document: self._moved(document, record.source, model))
            session.failed.emit(
                f"The model {record.source} has changed since this project was saved. "
                "The anchors are kept; earlier fits need the earlier model, or to be run again."
            )
        else:
            self._miss(
                InputError(f"{record.source}: is not the version that its pairs and points were picked on")
            )

    def _miss(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self.problem = (
                f"This project needs its face model. {error}. The anchors are safe: "
                "use File > Open Model to find it, or to choose another."
            )
            error = InputError(self.problem)
        self._session.report(error)

    def _set(self, model: MorphableModel | None) -> None:
        if model is None:
            self._session.fitting.discard()
        self.model, self.problem = model, ""
        self._session.model_changed.emit()
