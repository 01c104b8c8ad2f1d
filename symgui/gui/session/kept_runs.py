"""Putting a result aside to compare, and going back to one."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from symgui.errors import InputError
from symgui.gui.session.display import Display
from symgui.gui.session.fitting import Fitting
from symgui.gui.session.models import Models
from symgui.gui.session.people import People
from symgui.gui.session.selection import Selection
from symgui.gui.session.store import Store
from symgui.project.document import Document, Face, FaceRef, KeptRun
from symgui.project.stored_fit import StoredFit

if TYPE_CHECKING:
    from symgui.fitting.result import FitResult


class KeptRuns:
    def __init__(
        self,
        store: Store,
        selection: Selection,
        people: People,
        models: Models,
        fitting: Fitting,
        display: Display,
    ) -> None:
        self._store, self._selection, self._models = store, selection, models
        self._people, self._fitting, self._display = people, fitting, display

    def keep(self, name: str, result: FitResult | None = None) -> None:
        """Add `result`, or the face's own, to the face's kept runs. Each view of a joint fit gets one."""
        if result := result or self._selection.face.result:
            results = self._people.fitted_with(result)
            self._store.edit("Keep run", lambda document: with_run(document, name, results))

    def adopt(self, result: FitResult) -> None:
        """Make `result` the face's own, with the recipe, pairs, anchors, exclusions and locks behind it."""
        entry = self._selection.entry
        if entry is None or result.model_digest != self._models.required().digest:
            raise InputError(f"This run was made with another model, {result.model_name}: open that first.")
        runs = self._selection.face.runs
        if any(run.fit.stamp not in ("", entry.stamp) and run.result is result for run in runs):
            raise InputError("This run was made before the photo was replaced.")

        def adopted(fit: StoredFit, face: Face) -> Face:
            inputs = fit.result.inputs
            marked = replace(face, anchors=inputs.anchors, excluded=inputs.excluded, included=inputs.included)
            return replace(marked, locked=inputs.locked, fit=fit, verdict=None, failure="")

        document = _with_each(self._store.document, self._people.fitted_with(result), adopted)
        own_points = {**document.own_points, **result.inputs.own_points}  # Schemes made since need theirs.
        document = replace(document, recipe=result.recipe, pairs=result.inputs.pairs, own_points=own_points)
        self._fitting.discard()
        self._store.edit("Use run", lambda _: document)
        self._display.judge_again()


def with_run(document: Document, name: str, results: Mapping[FaceRef, FitResult]) -> Document:
    return _with_each(
        document, results, lambda fit, face: replace(face, runs=(*face.runs, KeptRun(name, fit)))
    )


def _with_each(
    document: Document, results: Mapping[FaceRef, FitResult], change: Callable[[StoredFit, Face], Face]
) -> Document:
    for ref, result in results.items():
        if face := document.face(ref):
            fit = (
                face.fit
                if face.fit and face.result is result
                else StoredFit.of(result, document.photos[ref.photo].stamp)
            )
            document = document.with_face(ref, partial(change, fit))
    return document
