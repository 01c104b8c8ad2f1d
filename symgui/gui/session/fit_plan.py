"""What a fit of the current face would be given, and how much of its result still holds."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from symgui.errors import InputError
from symgui.gui.session import lazy
from symgui.gui.session.models import Models
from symgui.gui.session.people import People
from symgui.gui.session.selection import Selection
from symgui.gui.session.store import Store
from symgui.project.document import Face, FaceRef
from symgui.project.people import joint_results, joint_staleness
from symgui.project.staleness import Staleness, request_for
from symgui.project.triage import OUTDATED

if TYPE_CHECKING:
    from symgui.fitting.request import FitRequest
    from symgui.fitting.result import FitResult
    from symgui.render.parameters import Parameters


class FitPlan:
    def __init__(self, store: Store, selection: Selection, people: People, models: Models) -> None:
        self._store, self._selection, self._people, self._models = store, selection, people, models

    def request(self) -> FitRequest | None:
        """A full fit of the current face as things stand. None until its photo and the model are loaded."""
        if self._models.model is None or self._selection.photo is None:
            return None
        return request_for(
            self._store.document, self._selection.face, self._models.model, self._selection.photo
        )

    def requests(self) -> dict[FaceRef, FitRequest]:
        """A full fit of the current face, with the others of its person. Raises if a photo is missing."""
        document, model, people = self._store.document, self._models.model, self._people
        if model is None or self._selection.photo is None:
            return {}
        requests = {}
        for ref in people.views:
            if (photo := people.photo(ref.photo)) is None:
                problem = people.problems.get(ref.photo)
                raise InputError(
                    f"{problem}. Leave it out, or use File > Locate Moved Photos."
                    if problem
                    else "This person's photos are still being read: try again in a moment."
                )
            requests[ref] = request_for(document, document.face(ref) or Face(), model, photo)
        return requests

    def requests_to_vary(self) -> dict[FaceRef, FitRequest]:
        """`requests`, with the edited start of the present result, unless a stage before it is stale."""
        requests = self.requests()
        results = joint_results(self._store.document, list(requests))
        edited = next((each.restart for each in results if each.has_edited_start), None)
        model = self._models.model
        if not (
            edited and model and results[0].model_digest == model.digest and edited[0] <= self.next_stage
        ):
            return requests
        return {
            ref: replace(requests[ref], restart=each.restart)
            for ref, each in zip(requests, results, strict=True)
        }

    @property
    def stale(self) -> Staleness | None:
        """Why the current face's result no longer matches its inputs."""
        selection, model = self._selection, self._models.model
        if not (selection.face.fit and selection.entry and selection.photo and model):
            return None
        if selection.entry.current_fit(selection.face) is None:
            return Staleness(0, "the photo has changed")
        return joint_staleness(self._store.document, self._people.views, model)

    @property
    def next_stage(self) -> int:
        """The first stage that is stale or has not run to its end; the number of stages if there is none."""
        result, stale = self._selection.face.result, self.stale
        return (
            0 if result is None else min(result.finished_stages, stale.stage if stale else len(result.stages))
        )

    def resuming(
        self, from_stage: int, last_stage: int | None, start: Parameters | None
    ) -> dict[FaceRef, FitRequest]:
        """`requests`, keeping the stages before `from_stage` as far as they are still good."""
        requests, shown = self.requests(), self._selection.face_ref
        if shown and self._selection.face.outdated:
            raise InputError(f"{shown.photo.name}: {OUTDATED}")
        earlier = dict(zip(requests, joint_results(self._store.document, list(requests)), strict=False))
        if start and requests and not earlier:
            raise InputError("The result is of other photos than are fitted now. Press Fit first.")
        for ref, request in requests.items():
            resume = None
            if (result := earlier.get(ref)) and result.model_digest == request.model.digest:
                stage = min(from_stage, result.finished_stages if start else self.next_stage)
                own = start if start is None or ref == shown else _start_like(result, stage, start)
                resume = lazy.Resume(result, stage, own) if stage or start else None
            requests[ref] = replace(request, resume=resume, last_stage=last_stage)
        return requests


def _start_like(result: FitResult, stage: int, edited: Parameters) -> Parameters:
    """Where another view began that stage, but with the shape and albedo that were edited."""
    began = next((step.parameters for step in result.history if step.stage == stage), result.parameters)
    return replace(began, identity=edited.identity)
