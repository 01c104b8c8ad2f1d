"""What the paper's experiments add to a comparison: each probe is held against the gallery."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import nan

import numpy as np

from symgui.analysis.identity import similarity
from symgui.arrays import Array
from symgui.evaluation.across_lights import drifts, relighting_errors, skin_samples
from symgui.evaluation.bench import Bench, Record, Row
from symgui.evaluation.cases import Case
from symgui.evaluation.measures import LESS_IS_BETTER, MEASURES, Measure
from symgui.evaluation.shots import Shot
from symgui.evaluation.trials import Trial
from symgui.evaluation.variants import Variant
from symgui.fitting.request import FitRequest
from symgui.io.photo.file import read_photo
from symgui.render.lighting import direction_from_angles

RELIT_RANGE = (25, 70)
"""Degrees off centre of the lights that the gallery photo is relit with."""
_MORE_IS_BETTER = ("worse", "better")
_VECTORS = {"coefficients": "Eq. 18", "identity": "identity"}
_ONLY_HARD = {"": "", "_hard": ", hard side light"}

METRICS = {
    "l1": replace(MEASURES["l1"], title="L1 (0 to 255)"),
    "light_error": Measure(
        "Median light error (degrees)", "light_degrees", 1, 1, LESS_IS_BETTER, median=True
    ),
    **{
        (key := f"rank1_{vector}{ending}"): Measure(
            f"Rank-1 from {title}{words} (%)", key, 100, 1, _MORE_IS_BETTER
        )
        for vector, title in _VECTORS.items()
        for ending, words in _ONLY_HARD.items()
    },
    "albedo_asymmetry": replace(MEASURES["albedo_asymmetry"], decimals=1),
    "albedo_drift": Measure(
        "Albedo drift over photo drift, hard side light",
        "albedo_drift_hard",
        1,
        2,
        LESS_IS_BETTER,
        over="photo_drift",
    ),
    "relighting": Measure(
        "Relit photo is closer by (%)", "relit_gain", 100, 1, _MORE_IS_BETTER, over="unchanged_l1"
    ),
    "failed": MEASURES["failed"],
    "seconds": replace(MEASURES["seconds"], title="Median seconds a fit"),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Score(Row):
    shot: Shot
    matches: Mapping[str, str]
    """The most similar person of the gallery, by each vector. A failed fit matches nobody: a miss."""


@dataclass(frozen=True)
class GalleryBench(Bench):
    fronts: Mapping[tuple[str, str], Row] = field(default_factory=dict)
    """The fitted gallery photos, by person and variant. Empty while they are being fitted themselves."""

    def depends_on(self, case: Case, variant: Variant) -> object:
        front = self.fronts.get((case.person, variant.name))
        return ["gallery", front and front.file and front.file.name]

    def kept(self, record: Record, case: Case, variant: Variant, request: FitRequest, trial: Trial) -> Record:
        model, photo, figures = request.model, request.photo, dict(record.figures)
        details = {
            "coefficients": trial.assessment.coefficients,
            "identity": trial.assessment.identity.astype(np.float32),
            "skin": skin_samples(model, photo, record.result),
        }
        if front := self.fronts.get((case.person, variant.name)):
            known = front.record()
            figures["albedo_drift"], figures["photo_drift"] = drifts(details["skin"], known.details["skin"])
            if (direction := _relit_direction(case)) is not None:
                figures["relit_l1"], figures["unchanged_l1"] = relighting_errors(
                    model, read_photo(front.case.path), known.result, photo, direction
                ).tolist()
        # Nothing here shows a fit's steps, which would be most of the folder.
        return replace(record, result=replace(record.result, history=()), figures=figures, details=details)


def score_variant(rows: Sequence[Row], shots: Mapping[Case, Shot]) -> list[Score]:
    """Probes are read one at a time, so memory grows only with the gallery."""
    fronts = (row for row in rows if shots[row.case].in_gallery and not row.failure)
    gallery = {row.case.person: row.record().details for row in fronts}

    def score(row: Row) -> Score:
        shot, figures = shots[row.case], dict(row.figures)
        details = {} if row.failure else row.record().details
        matches = {vector: _best_match(details, gallery, vector) for vector in _VECTORS}
        figures |= {f"rank1_{vector}": float(match == shot.person) for vector, match in matches.items()}
        figures["relit_gain"] = figures.get("unchanged_l1", nan) - figures.get("relit_l1", nan)
        if shot.hard:
            figures |= {f"{key}_hard": value for key, value in figures.items()}
        return Score(**vars(replace(row, figures=figures)), shot=shot, matches=matches)

    return list(map(score, rows))


def _relit_direction(case: Case) -> Array | None:
    if case.truth.light is None:
        return None
    direction = direction_from_angles(np.array(case.truth.light))
    off_centre = round(float(np.degrees(np.arccos(direction[2]))), 6)
    return direction if RELIT_RANGE[0] <= off_centre <= RELIT_RANGE[1] else None


def _best_match(probe: Mapping[str, Array], gallery: Mapping[str, Mapping[str, Array]], vector: str) -> str:
    people = gallery if probe else {}
    return max(people, key=lambda person: similarity(probe[vector], gallery[person][vector]), default="")
