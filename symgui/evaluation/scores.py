"""From records to one row of scores for each probe and recipe."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import nan
from pathlib import Path

import numpy as np

from symgui.analysis.identity import similarity
from symgui.arrays import Array
from symgui.evaluation.measures import drifts
from symgui.evaluation.records import Record, Store, Task
from symgui.evaluation.shots import Shot
from symgui.fitting.recipe import Recipe

Failures = Mapping[tuple[Path, str], str]
"""The cause, by photo and recipe name."""


@dataclass(frozen=True)
class Score:
    """NaN stands for what could not be measured. A failed fit matches nobody, and so counts as a miss."""

    shot: Shot
    recipe: str
    failure: str = ""
    doubt: str = ""
    l1: float = nan
    light_error: float = nan
    albedo_asymmetry: float = nan
    match_by_coefficients: str = ""
    match_by_identity: str = ""
    albedo_drift: float = nan
    photo_drift: float = nan
    relit_l1: float = nan
    unchanged_l1: float = nan
    seconds: float = nan


def score_recipe(store: Store, tasks: Sequence[Task], recipe: Recipe, failures: Failures) -> list[Score]:
    """Probes are read one at a time, so memory grows only with the gallery."""
    enrolled = {task.shot.person: store.read(task, recipe) for task in tasks if task.shot.in_gallery}
    gallery = {person: record for person, record in enrolled.items() if record}
    coefficients = {person: record.parameters.identity.coefficients() for person, record in gallery.items()}
    identities = {person: record.identity for person, record in gallery.items()}

    def score(shot: Shot, record: Record | None) -> Score:
        if record is None:
            return Score(
                shot, recipe.name, failures.get((shot.path, recipe.name), "its record cannot be read")
            )
        front, truth = None if shot.in_gallery else gallery.get(shot.person), shot.direction
        albedo_drift, photo_drift = drifts(record.skin, front.skin) if front else (nan, nan)
        return Score(
            shot,
            recipe.name,
            doubt=record.doubt,
            l1=record.l1,
            light_error=nan if truth is None else _degrees_between(truth, record.parameters.light.direction),
            albedo_asymmetry=record.albedo_asymmetry,
            match_by_coefficients=_best_match(record.parameters.identity.coefficients(), coefficients),
            match_by_identity=_best_match(record.identity, identities),
            albedo_drift=albedo_drift,
            photo_drift=photo_drift,
            relit_l1=float(record.relighting[0]),
            unchanged_l1=float(record.relighting[1]),
            seconds=record.seconds,
        )

    return [score(task.shot, store.read(task, recipe)) for task in tasks]


def _best_match(probe: Array, gallery: Mapping[str, Array]) -> str:
    return max(gallery, key=lambda person: similarity(probe, gallery[person]), default="")


def _degrees_between(first: Array, second: Array) -> float:
    return float(np.degrees(np.arccos(np.clip(first @ second, -1, 1))))
