"""Detecting, fitting and ranking every photo of the queue in the background."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.gui.state.batch_work import Done, PhotoWork, Task, inputs_of
from symgui.gui.state.held_face import HeldFace
from symgui.photo.photo import Photo
from symgui.project.document import Document, Face, Verdict
from symgui.project.proposals import needs_search, with_found
from symgui.project.staleness import find_staleness, finished_stages, request_for
from symgui.project.stored_fit import StoredFit

if TYPE_CHECKING:
    from symgui.fitting.result import FitResult
    from symgui.gui.session import Session
    from symgui.gui.state.jobs import Job
    from symgui.model.morphable import MorphableModel
    from symgui.workers import Outcome

_FEWEST_FOR_PROCESSES = 4
_MOST_PROCESSES = 8
_NO_PIXELS = Photo(np.empty((0, 0, 3), np.uint8))


class Batch:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._identities: WeakKeyDictionary[StoredFit, Array] = WeakKeyDictionary()

    def detect_all(self) -> None:
        """Photos that have anchors are left alone."""
        self._run("Detecting", fit=False)

    def fit_all(self) -> None:
        """Faces whose fit is up to date are left alone, so a cancelled batch carries on where it stopped."""
        self._run("Fitting", fit=True)

    def rank_by_similarity(self) -> None:
        """Sort the fitted photos by how like the current face their most similar face is."""
        session, model, document = self._session, self._session.model, self._session.document
        path, probe = session.path, session.face.fit
        if not (model and path and probe and session.display.result):
            raise InputError("Fit this photo first, and use Photos > Fit All for those to compare it with.")
        fitted = [
            (other, face.fit) for other, entry in document.photos.items() for face in entry.faces if face.fit
        ]

        def work(job: Job) -> dict[Path, float]:
            from symgui.fitting.identity import similarity

            wanted, scores = self._identity(model, path, probe), dict[Path, float]()
            for done, (other, fit) in enumerate(fitted):
                job.progress(done, len(fitted))
                if wanted is not None and (identity := self._identity(model, other, fit)) is not None:
                    scores[other] = max(float(similarity(wanted, identity)), scores.get(other, -1))
            return scores

        def arrived(scores: dict[Path, float]) -> None:
            session.queue.similarities = scores
            session.queue.arrange(order="similarity")
            rest = len(document.photos) - len(scores)
            session.say(
                f"Ranked by similarity to {path.name}." + (f" {rest} with no fit come last." if rest else "")
            )

        session.jobs.run("Comparing faces", work, arrived, key="rank")

    def _identity(self, model: MorphableModel, path: Path, fit: StoredFit) -> Array | None:
        """None if the photo cannot be read, or the fit is of another model or photo."""
        from symgui.fitting.identity import identity_vector

        if fit not in self._identities:
            try:
                loaded, result = self._session.photos.read(path), fit.result
            except InputError:
                return None
            if not result.suits(model, loaded.photo):
                return None
            self._identities[fit] = identity_vector(model, loaded.photo, result.parameters).astype(np.float32)
        return self._identities[fit]

    def _run(self, title: str, fit: bool) -> None:
        session, model, document = self._session, self._session.model, self._session.document
        paths = [path for path in session.queue.paths if path not in session.photos.unsaved]
        if model is None:
            raise InputError(
                session.models.problem or "The face model is still loading: try again in a moment."
            )

        def work(job: Job) -> tuple[int, int]:
            from symgui.workers import core_count, run_each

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

        def land(outcome: Outcome[Task, Done]) -> None:
            session.record(lambda now: _landed(now, document, outcome))

        session.project.note_work()
        session.jobs.run(title, work, ended, on_item=land, key="batch")


def _tasks(
    document: Document, paths: Sequence[Path], model: MorphableModel, fit: bool, job: Job
) -> Iterator[Task]:
    def is_due(face: Face, stamp: str) -> bool:
        if face.fit is None or stamp not in ("", face.fit.stamp):
            return bool(face.anchors)
        result = face.fit.result
        stale = find_staleness(result, request_for(document, face, model, _NO_PIXELS))
        return bool(stale) or finished_stages(result) < len(document.recipe.stages)

    for done, path in enumerate(paths):
        job.progress(done, len(paths), "seeing what is left to do")
        entry = document.photos[path]
        if needs_search(document, path):
            yield Task(path, None)
        elif fit and (
            due := {i: inputs_of(face) for i, face in enumerate(entry.faces) if is_due(face, entry.stamp)}
        ):
            yield Task(path, due)


def _has_failed(outcome: Outcome[Task, Done]) -> bool:
    done = outcome.value
    return (
        not done
        or any(face.failure for face in done.found)
        or any(isinstance(fit, str) for fit in done.fits.values())
    )


def _landed(document: Document, at_start: Document, outcome: Outcome[Task, Done]) -> Document:
    path, done = outcome.item.path, outcome.value
    if done is None:
        return document.with_face(path, 0, lambda face: replace(face, failure=outcome.error or ""))
    if done.found:
        document = with_found(document, {path: (done.found, done.stamp)})

    def fitted(index: int, fit: tuple[FitResult, Verdict] | str, face: Face) -> Face:
        if face.fit is not (at_start.face(path, index) or Face()).fit:
            return face  # The user has fitted it meanwhile.
        if isinstance(fit, str):
            return replace(face, failure=fit)
        return replace(face, fit=StoredFit.of(fit[0], done.stamp), verdict=fit[1], failure="")

    marked = tuple(face.anchors for face in done.found or at_start.photos[path].faces)
    for index, fit in done.fits.items():
        if (now := HeldFace(path, index, marked).index_in(document)) is not None:
            document = document.with_face(path, now, partial(fitted, index, fit))
    return document
