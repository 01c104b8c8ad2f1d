"""Detecting, fitting and ranking every photo of the queue in the background."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.gui.session.batch_work import Done, PhotoWork, Task, inputs_of
from symgui.gui.wording import listed
from symgui.photo.photo import Photo
from symgui.project.document import Document, Entry, Face, FaceRef, Verdict
from symgui.project.proposals import needs_search, with_found
from symgui.project.relinking import Survey
from symgui.project.staleness import find_staleness, request_for
from symgui.project.stored_fit import StoredFit

if TYPE_CHECKING:
    from symgui.fitting.inputs import Disc
    from symgui.fitting.result import FitResult
    from symgui.gui.session.jobs import Job
    from symgui.gui.session.session import Session
    from symgui.model.morphable import MorphableModel
    from symgui.runtime.workers import Outcome

_FEWEST_FOR_PROCESSES = 4
_MOST_PROCESSES = 8
_NO_PIXELS = Photo(np.empty((0, 0, 3), np.uint8))


class Batch:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._identities: WeakKeyDictionary[StoredFit, tuple[tuple[Disc, ...], Array]] = WeakKeyDictionary()

    def detect_all(self) -> None:
        """Photos that have anchors are left alone."""
        self._model()
        self._session.photo_check.run(lambda: self._run("Detecting", self._session.queue.paths, fit=False))

    def search(self, paths: Sequence[Path], on_end: Callable[[], object]) -> Job:
        """Find the faces of those of `paths` that have not been looked at."""
        return self._run("Detecting", paths, fit=False, on_end=on_end)

    def fit_all(self) -> None:
        """Faces whose fit is up to date are left alone, so a cancelled batch carries on where it stopped."""
        self._model()
        self._session.photo_check.run(lambda: self._run("Fitting", self._session.queue.paths, fit=True))

    def rank_by_similarity(self) -> None:
        """Sort the fitted photos by how like the current face their most similar face is."""
        session, model, document = self._session, self._session.model, self._session.document
        path, probe = session.path, session.face
        if not (model and path and session.display.result):
            raise InputError("Fit this photo first, and use Photos > Fit All for those to compare it with.")
        fitted = [
            (other, face) for other, entry in document.photos.items() for face in entry.faces if face.fit
        ]

        def work(job: Job) -> dict[Path, float]:
            from symgui.analysis.identity import similarity

            wanted, scores = self._identity(model, path, probe), dict[Path, float]()
            for done, (other, face) in enumerate(fitted):
                job.progress(done, len(fitted))
                if wanted is not None and (identity := self._identity(model, other, face)) is not None:
                    scores[other] = max(float(similarity(wanted, identity)), scores.get(other, -1))
            return scores

        def arrived(scores: dict[Path, float]) -> None:
            session.queue.similarities = scores
            session.queue.arrange(order="similarity")
            rest = len(document.photos) - len(scores)
            session.say(
                f"Ranked by similarity to {path.name}." + (f" {rest} with no fit come last." if rest else "")
            )

        session.jobs.run("Comparing faces", work, arrived, key="rank", of_project=True)

    def _model(self) -> MorphableModel:
        models = self._session.models
        if models.model is None:
            raise InputError(models.problem or "The face model is still loading: try again in a moment.")
        return models.model

    def _identity(self, model: MorphableModel, path: Path, face: Face) -> Array | None:
        """None if the photo cannot be read, or the fit is of another model or photo."""
        from symgui.analysis.identity import identity_vector

        if (fit := face.fit) is None:
            return None
        if fit not in self._identities or self._identities[fit][0] != face.excluded:
            try:
                loaded, result = self._session.photos.read(path), fit.result
            except InputError:
                return None
            if not result.suits(model, loaded.photo) or fit.stamp not in ("", loaded.stamp):
                return None
            identity = identity_vector(model, loaded.photo, result.parameters, face.excluded)
            self._identities[fit] = face.excluded, identity.astype(np.float32)
        return self._identities[fit][1]

    def _run(
        self, title: str, paths: Sequence[Path], fit: bool, on_end: Callable[[], object] | None = None
    ) -> Job:
        session, model, document = self._session, self._model(), self._session.document
        paths = [path for path in paths if path not in session.photos.unsaved]
        notes: list[str] = []

        def work(job: Job) -> tuple[int, int]:
            from symgui.runtime.workers import core_count, run_each

            tasks = list(_tasks(document, paths, model, fit, job))
            processes = (
                min(max(core_count() - 1, 2), _MOST_PROCESSES) if len(tasks) >= _FEWEST_FOR_PROCESSES else 1
            )
            outcomes = run_each(
                PhotoWork(replace(document, photos={}), fit), tasks, processes, job.should_stop
            )
            failed = 0
            job.progress(0, len(tasks), f"0 of {len(tasks)}")
            for done, outcome in enumerate(outcomes, 1):
                job.send(outcome)
                failed += _has_failed(outcome)
                job.progress(done, len(tasks), f"{done} of {len(tasks)}")
            return len(tasks), failed

        def ended(counts: tuple[int, int]) -> None:
            total, failed = counts
            verb = "Fitted" if fit else "Found faces in"
            advice = f" Show the {failed} that failed with the filter in Images." if failed else ""
            session.say(
                f"{verb} {total - failed} of {total} photos.{advice}"
                if total
                else "There was nothing left to do."
            )
            if notes:
                session.failed.emit(listed(notes, " "))

        def land(outcome: Outcome[Task, Done]) -> None:
            if done := outcome.value:
                session.photo_check.take(Survey({outcome.item.path: done.seen}))
                notes.extend(done.found.notes if done.found else ())
            session.record(lambda now: _landed(now, document, outcome))

        session.project.note_work()
        return session.jobs.run(title, work, ended, on_item=land, on_end=on_end, key="batch", of_project=True)


def _tasks(
    document: Document, paths: Sequence[Path], model: MorphableModel, fit: bool, job: Job
) -> Iterator[Task]:
    def is_due(entry: Entry, face: Face) -> bool:
        if face.outdated or (stored := entry.current_fit(face)) is None:
            return bool(face.anchors) and not face.outdated
        result = stored.result
        stale = find_staleness(result, request_for(document, face, model, _NO_PIXELS))
        return bool(stale) or result.finished_stages < len(document.recipe.stages)

    for done, path in enumerate(paths):
        job.progress(done, len(paths), "seeing what is left to do")
        entry = document.photos[path]
        if needs_search(document, path):
            yield Task(path, entry.stamp, None)
        elif fit and (due := [inputs_of(face) for face in entry.faces if is_due(entry, face)]):
            yield Task(path, entry.stamp, due)


def _has_failed(outcome: Outcome[Task, Done]) -> bool:
    done = outcome.value
    return (
        not done
        or not done.seen.same
        or any(face.failure for face in (done.found.faces if done.found else ()))
        or any(isinstance(fit, str) for fit in done.fits.values())
    )


def _landed(document: Document, at_start: Document, outcome: Outcome[Task, Done]) -> Document:
    path, done = outcome.item.path, outcome.value
    first = FaceRef(path, at_start.photos[path].faces[0].id)
    if done is None:
        return document.with_face(first, lambda face: replace(face, failure=outcome.error or ""))
    ids = {face_id: face_id for face_id in done.fits}
    if done.found:
        document = with_found(document, path, done.found)
        if (entry := document.photos.get(path)) and entry.faces[0].anchors == done.found.faces[0].anchors:
            ids[done.found.faces[0].id] = entry.faces[
                0
            ].id  # The first face that is found fills the blank one.

    def fitted(fit: tuple[FitResult, Verdict] | str, face: Face) -> Face:
        if face.fit is not (at_start.face(FaceRef(path, face.id)) or Face()).fit:
            return face  # The user has fitted it meanwhile.
        if isinstance(fit, str):
            return replace(face, failure=fit)
        return replace(face, fit=StoredFit.of(fit[0], done.seen.stamp), verdict=fit[1], failure="")

    for face_id, fit in done.fits.items():
        document = document.with_face(FaceRef(path, ids[face_id]), partial(fitted, fit))
    return document
