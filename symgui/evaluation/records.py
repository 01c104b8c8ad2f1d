"""Fits one photo under each recipe, and keeps what scoring needs on disk, so that a run can resume."""

import hashlib
import os
import zlib
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from symgui.analysis.assessment import assess
from symgui.api.fitter import find_landmarks
from symgui.arrays import Array
from symgui.errors import InputError
from symgui.evaluation.code_mark import code_mark
from symgui.evaluation.measures import relighting_errors, skin_samples
from symgui.evaluation.shots import Shot
from symgui.fitting.pipeline import fit
from symgui.fitting.recipe import Recipe
from symgui.fitting.request import FitRequest
from symgui.io.atomic import write_atomically
from symgui.io.photo.file import read_photo
from symgui.io.project.records import pack, unpack
from symgui.io.stamp import stamp_of
from symgui.landmarks.anchors import Anchors
from symgui.linking.reading import files_beside, largest_face, read_beside
from symgui.model_store.library import load_model
from symgui.photo.photo import Photo
from symgui.render.parameters import Parameters

RELIT_RANGE = (25, 70)
"""Degrees off centre of the lights that the gallery photo is relit with."""
_CODE = code_mark()
"""Taken as this is loaded, because the files may be edited while the old code still runs."""


@dataclass(frozen=True, eq=False)
class Record:
    parameters: Parameters
    l1: float
    seconds: float
    albedo_asymmetry: float
    doubt: str
    identity: Array
    skin: Array
    """See `skin_samples`."""
    relighting: Array
    """See `relighting_errors`. NaN where it does not apply."""


@dataclass(frozen=True)
class Task:
    shot: Shot
    gallery: Shot | None
    """The person's gallery photo, if this is a probe."""


@dataclass(frozen=True)
class Store:
    """A record is named by the contents of its inputs and of our code, so any change is fitted anew."""

    folder: Path
    model: str | None
    model_version: str
    """Changes with the model, and with the user's corrections to it."""
    recipes: tuple[Recipe, ...]

    def path(self, task: Task, recipe: Recipe) -> Path:
        photos = [shot.path for shot in (task.shot, task.gallery) if shot]
        inputs = (_CODE, self.model_version, recipe, [*map(_stamps, photos)], task.shot.angles)
        return self.folder / f"{hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()[:24]}.record"

    def read(self, task: Task, recipe: Recipe) -> Record | None:
        """None if there is none, or it is damaged."""
        try:
            return unpack(self.path(task, recipe).read_bytes(), Record)
        except (OSError, ValueError, zlib.error, msgspec.DecodeError):
            return None

    def is_complete(self, task: Task) -> bool:
        return all(self.read(task, recipe) for recipe in self.recipes)

    def notes(self, task: Task) -> tuple[str, ...]:
        """Of how the photo's landmarks are read. A fault in them is reported as a failed fit."""
        try:
            return tuple(beside.notes) if (beside := read_beside(task.shot.path)) else ()
        except InputError:
            return ()

    def complete(self, task: Task) -> dict[str, str]:
        """Make the task's missing records. Returns the cause for each recipe whose fit failed."""
        photo = read_photo(task.shot.path)
        anchors = largest_face(find_landmarks(photo, task.shot.path))
        failures = {}
        for recipe in self.recipes:
            if self.read(task, recipe):
                continue
            try:
                record = self._measure(task, photo, anchors, recipe)
            except InputError as error:
                failures[recipe.name] = str(error)
            else:
                write_atomically(self.path(task, recipe), pack(record))
        return failures

    def _measure(self, task: Task, photo: Photo, anchors: Anchors, recipe: Recipe) -> Record:
        model = load_model(self.model)
        result = fit(FitRequest.of(model, photo, anchors, recipe))
        assessment = assess(model, photo, result)
        relighting, direction = np.full(2, np.nan), task.shot.direction
        if task.gallery and direction is not None:
            off_centre = round(float(np.degrees(np.arccos(direction[2]))), 6)
            front = self.read(Task(task.gallery, None), recipe)
            if front and RELIT_RANGE[0] <= off_centre <= RELIT_RANGE[1]:
                relighting = relighting_errors(
                    model, read_photo(task.gallery.path), front.parameters, photo, direction
                )
        return Record(
            parameters=result.parameters,
            l1=assessment.l1,
            seconds=result.seconds,
            albedo_asymmetry=assessment.albedo_asymmetry,
            doubt=" ".join(assessment.doubts),
            identity=assessment.identity.astype(np.float32),
            skin=skin_samples(model, photo, result.parameters),
            relighting=relighting,
        )


def _stamps(photo: Path) -> list[object]:
    """With landmark files the names count too, since they say which rows and faces are the photo's."""
    beside = [(os.fsencode(path.name), stamp_of(path)) for path in files_beside(photo)]
    return [stamp_of(photo), *beside, *([os.fsencode(photo.name)] if beside else [])]
