"""Putting a result aside to compare, and going back to one."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from symgui.errors import InputError
from symgui.gui.session.display import Display
from symgui.gui.session.fitting import Fitting
from symgui.gui.session.models import Models
from symgui.gui.session.selection import Selection
from symgui.gui.session.store import Store
from symgui.project.document import Face, KeptRun
from symgui.project.stored_fit import StoredFit

if TYPE_CHECKING:
    from symgui.fitting.result import FitResult


class KeptRuns:
    def __init__(
        self, store: Store, selection: Selection, models: Models, fitting: Fitting, display: Display
    ) -> None:
        self._store, self._selection, self._models = store, selection, models
        self._fitting, self._display = fitting, display

    def keep(self, name: str, result: FitResult | None = None) -> None:
        """Add `result`, or the face's own, to the face's kept runs."""
        if fit := (self._stored(result) if result else self._selection.face.fit):
            run = KeptRun(name, fit)
            self._selection.edit_face("Keep run", lambda face: replace(face, runs=(*face.runs, run)))

    def adopt(self, result: FitResult) -> None:
        """Make `result` the face's own, with the recipe, pairs, anchors, exclusions and locks behind it."""
        fit = self._stored(result)
        if self._selection.face_ref is None or result.model_digest != self._models.required().digest:
            raise InputError(f"This run was made with another model, {result.model_name}: open that first.")
        if any(
            run.fit.stamp not in ("", fit.stamp) and run.result is result for run in self._selection.face.runs
        ):
            raise InputError("This run was made before the photo was replaced.")

        def adopted(face: Face) -> Face:
            inputs = replace(
                face, anchors=result.anchors, excluded=result.inputs.excluded, locked=result.inputs.locked
            )
            return replace(inputs, fit=fit, verdict=None, failure="")

        document = self._store.document.with_face(self._selection.face_ref, adopted)
        own_points = {**document.own_points, **result.inputs.own_points}  # Schemes made since need theirs.
        document = replace(document, recipe=result.recipe, pairs=result.inputs.pairs, own_points=own_points)
        self._fitting.discard()
        self._store.edit("Use run", lambda _: document)
        self._display.record_verdict()

    def _stored(self, result: FitResult) -> StoredFit:
        entry = self._selection.entry
        return StoredFit.of(result, entry.stamp if entry else "")
