"""Detecting, fitting and ranking every photo of the queue in the background."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import chain, repeat
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.gui.session import lazy
from symgui.gui.session.jobs import Job, Jobs
from symgui.gui.session.learning import Learning
from symgui.gui.session.models import Models
from symgui.gui.session.notices import Notices
from symgui.gui.session.photo_cache import PhotoCache
from symgui.gui.session.photo_check import PhotoCheck
from symgui.gui.session.queue import Queue
from symgui.gui.session.selection import Selection
from symgui.gui.session.store import Store
from symgui.gui.wording import listed
from symgui.project.document import Document, Face, FaceRef, Verdict
from symgui.project.people import joint_results, joint_staleness, views_of
from symgui.project.proposals import needs_search, with_found
from symgui.project.relinking import Survey
from symgui.project.stored_fit import StoredFit

if TYPE_CHECKING:
    from symgui.fitting.result import FitResult
    from symgui.gui.session.batch_work import Done, Task
    from symgui.model.morphable import MorphableModel
    from symgui.runtime.workers import Outcome

_FEWEST_FOR_PROCESSES = 4
_MOST_PROCESSES = 8


class Batch:
    def __init__(
        self, store: Store, selection: Selection, queue: Queue, models: Models, photos: PhotoCache,
        check: PhotoCheck, learning: Learning, jobs: Jobs, notices: Notices,
    ) -> None:  # fmt: skip
        self._store, self._selection, self._queue, self._models = store, selection, queue, models
        self._photos, self._check, self._jobs, self._notices = photos, check, jobs, notices
        self._learning = learning
        self._identities: WeakKeyDictionary[StoredFit, tuple[object, Array]] = WeakKeyDictionary()

    def detect_all(self) -> None:
        """Photos that have anchors are left alone."""
        self._models.required()
        self._check.run(lambda: self._run("Detecting", self._queue.paths, fit=False))

    def search(self, paths: Sequence[Path], on_end: Callable[[], object]) -> Job:
        """Find the faces of those of `paths` that have not been looked at."""
        return self._run("Detecting", paths, fit=False, on_end=on_end)

    def fit_all(self) -> None:
        """Faces whose fit is up to date are left alone, so a cancelled batch carries on where it stopped."""
        self._models.required()
        self._check.run(lambda: self._fit_listed(self._queue.paths))

    def _fit_listed(self, paths: Sequence[Path]) -> None:
        """A person's head needs the faces in all their photos, so those are found first."""
        document = self._store.document
        unseen = [
            ref.photo
            for refs in document.people.values()
            for ref in refs
            if needs_search(document, ref.photo)
        ]

        def fit() -> None:
            self._run("Fitting", [path for path in paths if path in self._store.document.photos], fit=True)

        if unseen:
            job: Job = self.search(list(dict.fromkeys(unseen)), lambda: None if job.should_stop() else fit())
        else:
            fit()

    def rank_by_similarity(self) -> None:
        """Sort the fitted photos by how like the current face their most similar face is."""
        model, document = self._models.model, self._store.document
        path, probe = self._selection.path, self._selection.face
        if not (model and path and probe.result and probe.result.model_digest == model.digest):
            raise InputError("Fit this photo first, and use Photos > Fit All for those to compare it with.")
        fitted = [
            (other, face) for other, entry in document.photos.items() for face in entry.faces if face.fit
        ]

        def work(job: Job) -> dict[Path, float]:
            wanted, scores = self._identity(model, path, probe), dict[Path, float]()
            for other, face in job.each(fitted):
                if wanted is not None and (identity := self._identity(model, other, face)) is not None:
                    scores[other] = max(float(lazy.similarity(wanted, identity)), scores.get(other, -1))
            return scores

        def arrived(scores: dict[Path, float]) -> None:
            self._queue.similarities = scores
            self._queue.arrange(order="similarity")
            rest = len(document.photos) - len(scores)
            self._notices.say(
                f"Ranked by similarity to {path.name}." + (f" {rest} with no fit come last." if rest else "")
            )

        self._jobs.run("Comparing faces", work, arrived, key="rank", of_project=True)

    def _identity(self, model: MorphableModel, path: Path, face: Face) -> Array | None:
        """None if the photo cannot be read, or the fit is of another model or photo."""
        if (fit := face.fit) is None:
            return None
        if fit not in self._identities or self._identities[fit][0] != face.brushed:
            try:
                loaded, result = self._photos.read(path), fit.result
            except InputError:
                return None
            if not result.suits(model, loaded.photo) or fit.stamp not in ("", loaded.stamp):
                return None
            inputs = replace(result.inputs, excluded=face.excluded, included=face.included)
            scene = lazy.Scene(model, result.parameters)
            identity = lazy.identity_vector(
                scene, loaded.photo, lazy.fitted_visibility(scene, loaded.photo, inputs)
            )
            self._identities[fit] = face.brushed, identity.astype(np.float32)
        return self._identities[fit][1]

    def _run(
        self, title: str, paths: Sequence[Path], fit: bool, on_end: Callable[[], object] | None = None
    ) -> Job:
        model, document = self._models.required(), self._store.document
        paths = [path for path in paths if path not in self._photos.unsaved]
        convention, notes = self._learning.convention, list[str]()

        def work(job: Job) -> tuple[int, int, int]:
            tasks, people = _tasks(document, paths, model, fit, job)
            people = [each for each in people if not any(task.path in self._photos.unsaved for task in each)]
            total, settings = len(tasks) + sum(map(len, people)), replace(document, photos={})
            processes = (
                min(max(lazy.core_count() - 1, 2), _MOST_PROCESSES)
                if len(tasks) + len(people) >= _FEWEST_FOR_PROCESSES
                else 1
            )
            alone = lazy.run_each(
                lazy.PhotoWork(settings, fit, convention), tasks, processes if tasks else 1, job.should_stop
            )
            jointly = lazy.run_each(
                lazy.PersonWork(settings), people, min(processes, len(people)), job.should_stop
            )
            done = failed = 0
            job.progress(0, total, f"0 of {total}")
            for outcomes in chain(zip(alone), map(_by_photo, jointly)):
                job.send(outcomes)
                done, failed = done + len(outcomes), failed + sum(map(_has_failed, outcomes))
                job.progress(done, total, f"{done} of {total}")
            due = {task.path for task in chain(tasks, *people)}
            fitted = (path for path in paths if any(face.fit for face in document.photos[path].faces))
            return total, failed, sum(path not in due for path in fitted) if fit else 0

        def ended(counts: tuple[int, int, int]) -> None:
            total, failed, skipped = counts
            verb = "Fitted" if fit else "Found faces in"
            advice = f" Show the {failed} that failed with the filter in Images." if failed else ""
            done = f"{verb} {total - failed} of {total} photos." if total else "There was nothing left to do."
            passed = f" Skipped {skipped} whose fit is up to date." if skipped else ""
            self._notices.say(done + passed + advice)
            self._notices.warn(listed(notes, " "))

        def land(outcomes: Sequence[Outcome[Task, Done]]) -> None:
            for outcome in outcomes:
                if done := outcome.value:
                    self._check.take(Survey({outcome.item.path: done.seen}))
                    notes.extend(done.found.notes if done.found else ())
            self._store.record(lambda now: reduce(partial(_landed, document), outcomes, now))

        self._store.worked.emit()
        return self._jobs.run(title, work, ended, on_item=land, on_end=on_end, key="batch", of_project=True)


def _tasks(
    document: Document, paths: Sequence[Path], model: MorphableModel, fit: bool, job: Job
) -> tuple[list[Task], list[list[Task]]]:
    """Those of single photos, and those of people: a task for each view."""

    def is_due(views: Sequence[FaceRef]) -> bool:
        results = joint_results(document, views)
        finished = results and results[0].finished_stages >= len(document.recipe.stages)
        return not finished or joint_staleness(document, views, model) is not None

    def task(refs: Sequence[FaceRef]) -> Task:
        faces = [replace(document.face(ref) or Face(), fit=None, runs=()) for ref in refs]
        return lazy.Task(refs[0].photo, document.photos[refs[0].photo].stamp, faces)

    tasks, people = [], dict[tuple[FaceRef, ...], None]()
    for path in job.each(paths, "seeing what is left to do"):
        entry = document.photos[path]
        if needs_search(document, path):
            tasks.append(lazy.Task(path, entry.stamp, None))
        elif fit:
            marked = [FaceRef(path, face.id) for face in entry.faces if face.anchors and not face.outdated]
            groups = [views_of(document, ref) for ref in marked]
            people |= {views: None for views in groups if views[1:]}
            if due := [views[0] for views in groups if not views[1:] and is_due(views)]:
                tasks.append(task(due))
    return tasks, [[task([ref]) for ref in views] for views in people if is_due(views)]


def _by_photo(person: Outcome[list[Task], list[Done]]) -> list[Outcome[Task, Done]]:
    values = person.value or repeat(None)
    return [lazy.Outcome(task, done, person.error) for task, done in zip(person.item, values, strict=False)]


def _has_failed(outcome: Outcome[Task, Done]) -> bool:
    done = outcome.value
    return (
        not done
        or not done.seen.same
        or any(face.failure for face in (done.found.faces if done.found else ()))
        or any(isinstance(fit, str) for fit in done.fits.values())
    )


def _landed(at_start: Document, document: Document, outcome: Outcome[Task, Done]) -> Document:
    path, done = outcome.item.path, outcome.value
    first = FaceRef(path, (outcome.item.faces or at_start.photos[path].faces)[0].id)
    if done is None:
        return document.with_face(first, lambda face: replace(face, failure=outcome.error or ""))
    ids = {face_id: face_id for face_id in done.fits}
    if done.found:
        document = with_found(document, path, done.found)
        if (entry := document.photos.get(path)) and entry.faces[0].anchors == done.found.faces[0].anchors:
            # The first face that is found fills the blank one.
            ids[done.found.faces[0].id] = entry.faces[0].id

    def fitted(fit: tuple[FitResult, Verdict] | str, face: Face) -> Face:
        if face.fit is not (at_start.face(FaceRef(path, face.id)) or Face()).fit:
            return face  # The user has fitted it meanwhile.
        if isinstance(fit, str):
            return replace(face, failure=fit)
        return replace(face, fit=StoredFit.of(fit[0], done.seen.stamp), verdict=fit[1], failure="")

    for face_id, fit in done.fits.items():
        document = document.with_face(FaceRef(path, ids[face_id]), partial(fitted, fit))
    return document
