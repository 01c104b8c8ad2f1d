"""Fits photos under every variant, on all cores, and keeps each fit on disk so that a run can resume."""

import hashlib
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from symgui.api.code_mark import code_mark
from symgui.api.fitter import find_landmarks
from symgui.arrays import Array
from symgui.errors import Cancelled, InputError
from symgui.evaluation.cases import Case
from symgui.evaluation.measures import Figures
from symgui.evaluation.trials import Trial, try_each
from symgui.evaluation.variants import Variant
from symgui.fitting.request import FitRequest
from symgui.fitting.result import FitResult
from symgui.io.atomic import as_bytes, check_writable, write_atomically
from symgui.io.export.page import without_folders
from symgui.io.photo.file import read_photo
from symgui.io.project.records import pack, unpack
from symgui.io.stamp import has_stamp, stamp_of
from symgui.linking.reading import files_beside, largest_face, read_sheet
from symgui.photo.photo import NO_PIXELS
from symgui.project.staleness import request_for
from symgui.project.triage import OUTDATED
from symgui.runtime.workers import one_line, run_each, usual_jobs
from symgui.terms.catalogue import SHIPPED_TERMS

Report = Callable[[int, int, str], None]
"""Fits done, fits in all, and what is under way."""
FITTING = "Fitting"
_FITS_A_TASK = 4
"""They share one reading of the photo and one detection. More would leave cores idle, and delay a stop."""
_CODE = code_mark()
"""Taken as this is loaded, because the files may be edited while the old code still runs."""
_CHANGED = "its files, its model or symgui itself changed during the run. Run again, in a new symgui"


@dataclass(frozen=True, eq=False)
class Record:
    result: FitResult
    stamp: str
    """The photo's."""
    figures: dict[str, float]
    doubts: tuple[str, ...]
    notes: tuple[str, ...]
    details: dict[str, Array] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Row:
    """How one photo fared under one variant."""

    case: Case
    variant: Variant
    figures: Figures
    doubts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    """Of how the photo's landmarks were read."""
    failure: str = ""
    file: Path | None = None

    def record(self) -> Record:
        if self.file is None or (record := _read(self.file)) is None:
            cause = self.failure or "its kept fit is gone or damaged. Run again"
            raise InputError(f"{self.case.name}, {self.variant.name}: {cause}")
        return record


@dataclass(frozen=True)
class _Task:
    place: int
    """The case's, in its set. A worker process sends back only a copy of the case."""
    case: Case
    files: dict[int, Path]
    """Where each fit goes, by its variant's number."""


@dataclass(frozen=True)
class Bench:
    """A record is named by the contents of its inputs and of our code, so any change is fitted anew."""

    folder: Path
    variants: tuple[Variant, ...]

    def run(
        self, cases: Sequence[Case], jobs: int | None, on_progress: Report, should_stop: Callable[[], bool]
    ) -> list[Row]:
        """By photo, then variant. A stop raises `Cancelled`. Failures are tried again next time."""
        rows: dict[tuple[Case, int], Row] = {}

        def report(step: str) -> None:
            if should_stop():
                raise Cancelled
            on_progress(len(rows), len(cases) * len(self.variants), step)

        def take(case: Case, number: int, file: Path) -> bool:
            if record := _read(file):
                figures = {**record.figures, "failed": 0.0}
                rows[case, number] = Row(
                    case, self.variants[number], figures, record.doubts, record.notes, file=file
                )
            return record is not None

        check_writable(self.folder)
        tasks = []
        for place, case in enumerate(cases):
            report("Looking for earlier fits")
            missing = [
                (number, file)
                for number, file in enumerate(self.files(case))
                if _has_own_terms(self.variants[number]) or not take(case, number, file)
            ]
            starts = range(0, len(missing), _FITS_A_TASK)
            tasks += [_Task(place, case, dict(missing[start : start + _FITS_A_TASK])) for start in starts]
        report(FITTING)
        jobs = min(jobs or usual_jobs(sum(len(task.files) for task in tasks)), len(tasks))
        for outcome in run_each(self._complete, tasks, jobs, should_stop):
            case = cases[outcome.item.place]
            for number, file in outcome.item.files.items():
                cause = outcome.error or (outcome.value or {}).get(number)
                if cause or not take(case, number, file):
                    read = filter(None, (case.path, case.landmarks, case.truth.scan, file))
                    cause = without_folders(cause or "its record cannot be read", read)
                    failure = cause.removeprefix(f"{case.path.name}: ")
                    rows[case, number] = Row(case, self.variants[number], {"failed": 1.0}, failure=failure)
            report(case.name)
        report(FITTING)  # A stop may have left some out.
        return [rows[case, number] for case in cases for number in range(len(self.variants))]

    def files(self, case: Case) -> Iterator[Path]:
        """One for each variant."""
        of_case = _case_mark(case)
        for variant in self.variants:
            model = variant.load_model()
            inputs = request_for(variant.settings, case.face, model, NO_PIXELS).inputs
            mark = (_CODE, of_case, model.digest, model.corrections, inputs, self.depends_on(case, variant))
            yield self.folder / f"{hashlib.sha256(pack(mark)).hexdigest()[:24]}.record"

    def depends_on(self, case: Case, variant: Variant) -> object:
        """Whatever else a subclass's `kept` reads."""
        return None

    def kept(self, record: Record, case: Case, variant: Variant, request: FitRequest, trial: Trial) -> Record:
        """A subclass may add details."""
        return record

    def _complete(self, task: _Task) -> dict[int, str]:
        """Makes the task's records. Returns the cause for each fit that failed."""
        case, face, notes = task.case, task.case.face, tuple[str, ...]()
        photo, stamp = read_photo(case.path), stamp_of(case.path)
        if face.outdated or (case.marked_on and not has_stamp(case.path, case.marked_on)):
            raise InputError(OUTDATED)
        if not face.anchors:
            sheet = (
                read_sheet(case.landmarks, case.path) if case.landmarks else find_landmarks(photo, case.path)
            )
            face, notes = (
                replace(face, anchors=largest_face(sheet)),
                tuple(as_bytes(note).decode() for note in sheet.notes),
            )
        failures = {}
        for number, file in task.files.items():
            variant = self.variants[number]
            try:
                # Variants share no stage, nor anything that is cached for a photo, so their seconds compare.
                request = request_for(variant.settings, face, variant.load_model(), replace(photo))
                (trial,) = try_each([request], [request.inputs.recipe], case.truth)
                record = Record(trial.results[0], stamp, dict(trial.figures), trial.assessment.doubts, notes)
                record = self.kept(record, case, variant, request, trial)
                if file not in self.files(case):
                    raise InputError(_CHANGED)
                write_atomically(file, pack(record))
            except Exception as error:
                failures[number] = one_line(error)
        return failures


def _read(file: Path) -> Record | None:
    with suppress(OSError, ValueError, zlib.error, msgspec.DecodeError):
        return unpack(file.read_bytes(), Record)
    return None


def _case_mark(case: Case) -> list[object]:
    """With landmark files the names count too, since they say which rows and faces are the photo's."""
    truth, face = case.truth, case.face
    files = [] if face.anchors else [case.landmarks] if case.landmarks else files_beside(case.path)
    named = [(os.fsencode(path.name), stamp_of(path)) for path in files]
    place = os.fsencode(case.path.absolute() if case.landmarks else case.path.name) if files else None
    known = (replace(truth, person="", scan=None), truth.scan and stamp_of(truth.scan))
    return [stamp_of(case.path), case.marked_on, face.outdated, named, place, known]


def _has_own_terms(variant: Variant) -> bool:
    """No hash could tell that such a term, or anything that it calls, is as it was. So it is never reused."""
    return any(stage.active_weights.keys() - SHIPPED_TERMS for stage in variant.settings.recipe.stages)
