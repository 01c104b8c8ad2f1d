"""Reads a `fit.json` back: to draw it, or to make the same fit again."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from symgui.errors import InputError
from symgui.fitting.inputs import FitInputs
from symgui.fitting.request import FitRequest
from symgui.io.stamp import stamp_of
from symgui.model.morphable import MorphableModel
from symgui.model_store.library import find_model, shares_mesh
from symgui.model_store.places import remembered_place
from symgui.photo.photo import Photo
from symgui.render.parameters import BLOCKS, Parameters
from symgui.results.fit_file import FitRecord, ViewRecord, read_record
from symgui.terms.catalogue import HOW_TO_LOAD, TERMS


def read_fit(path: Path, model: str | Path | None = None) -> tuple[MorphableModel, Parameters]:
    """What draws the fit. `model` says where its model is now, if it has moved."""
    record = read_record(path)
    if record.parameters is None:
        raise InputError(f"{path}: has settings but no parameters, so there is nothing to draw")
    _check(path, record, found := _model_of(path, record, model))
    return found, record.parameters


class EarlierFit:
    """If `model` is not the fit's own, whatever counts the other's vertices or components is left out."""

    def __init__(self, path: Path, model: MorphableModel | None = None) -> None:
        self.stamp = stamp_of(path)
        self._path, self._record = path, (record := read_record(path))
        if record.parameters is None and record.photo_size is None:
            raise InputError(f"{path}: is not a symgui fit: it has no parameters")
        terms = {*record.recipe.losses, *(term for stage in record.recipe.stages for term in stage.weights)}
        if unknown := terms - TERMS.keys():
            raise InputError(
                f"{path}: its recipe has the term {min(unknown)}, which this symgui lacks. {HOW_TO_LOAD}"
            )
        self._model, self.model_reference = model or _model_of(path, record), record.model.reference
        self._is_own_model = self._model.digest == record.model.hash
        self._views = [view for view in record.views if view.anchors]
        """Empty for the fit of one photo, whose settings are the record's own."""
        self._given: Counter[tuple[str, int | None]] = Counter()
        self.notes = []
        if self._is_own_model and self._model.corrections != record.model.corrections:
            fault = f"the corrections to the model {self._model.name} are not those that it was made with"
            if model is None:
                raise InputError(
                    f"{path}: {fault}; to fit with the present ones, give the model with --model"
                )
            self.notes.append(f"{path.name}: {fault}. The present ones were used.")
        if self._is_own_model:
            _check(path, record, self._model)

    def request(self, photo: Photo, source: tuple[str, int | None] | None) -> FitRequest:
        """`source` is a stamp and a frame, which choose among the views. None takes the settings alone."""
        record, view = self._record, self._view(source)
        if (size := view.photo_size or (record.parameters and record.parameters.camera.size)) != photo.size:
            sizes = "{} x {}, and not {} x {}".format(*size or (0, 0), *photo.size)
            raise InputError(f"{self._path}: is a fit of a photo of another size, {sizes}")
        if not self._is_own_model:
            request = FitRequest.of(
                self._model,
                photo,
                view.anchors,
                record.recipe,
                excluded=view.excluded,
                included=view.included,
            )
            if shares_mesh(self._model, record.model.hash):
                return request.with_inputs(pairs=record.pairs, own_points=record.own_points)
            return request
        locked = {(block, index): value for block, index, value in view.locked}
        inputs = FitInputs(
            view.anchors, record.recipe, record.pairs, record.own_points, view.excluded, locked, view.included
        )
        return FitRequest(self._model, photo, inputs, restart=view.restart, last_stage=len(record.stages) - 1)

    def frames_of(self, stamp: str, video: Path) -> list[int]:
        frames = [view.frame for view in self._views if _stamp(view) == stamp and view.frame is not None]
        if not frames:
            raise InputError(f"{self._path}: is not a fit of {video.name}")
        return frames

    def check_complete(self, stamps: Sequence[str]) -> None:
        """With other views it would be another head."""
        if not self._views and stamps[1:]:
            raise of_one_photo(self._path)
        if self._views and Counter(stamps) != Counter(map(_stamp, self._views)):
            raise self._of_others()

    def _view(self, source: tuple[str, int | None] | None) -> ViewRecord:
        if source is None or not self._views:
            return self._record
        matches = [view for view in self._views if (_stamp(view), view.frame) == source]
        if not matches or not source[0]:
            raise self._of_others()
        # Copies of one picture, or two faces of it, each have their own anchors, so they take turns.
        self._given[source] += 1
        return matches[(self._given[source] - 1) % len(matches)]

    def _of_others(self) -> InputError:
        names = ", ".join(
            dict.fromkeys(view.photo.name if view.photo else "pixels with no file" for view in self._views)
        )
        return InputError(f"{self._path}: is a joint fit of {names}; give just those files, with --together")


def of_one_photo(fit: object) -> InputError:
    return InputError(f"{fit}: has the anchors of one photo, so give just that photo, or a landmark file too")


def _stamp(view: ViewRecord) -> str:
    return view.photo.content if view.photo else ""


def _model_of(path: Path, record: FitRecord, place: str | Path | None = None) -> MorphableModel:
    if place is None and (remembered := remembered_place(record.model.hash)):
        with suppress(InputError):
            return find_model(remembered, record.model.hash)
    try:
        return find_model(place or record.model.reference, record.model.hash)
    except InputError as error:
        raise InputError(f"{path}: {error}. If its model has moved, give --model") from error


def _check(path: Path, record: FitRecord, model: MorphableModel) -> None:
    faults = [record.parameters and record.parameters.fault(model)]
    for view in (record, *record.views):
        faults.append(view.restart and view.restart[1].fault(model))
        faults += [f"no block is called {block}" for block, _, _ in view.locked if block not in BLOCKS]
    if fault := next(filter(None, faults), None):
        raise InputError(f"{path}: is damaged: {fault}")
