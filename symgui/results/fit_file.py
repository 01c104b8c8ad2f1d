"""`fit.json`: a fit's figures, and all that reproduces it. `docs/command-line.md` lists the keys."""

from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from symgui.analysis.assessment import Assessment
from symgui.arrays import Array
from symgui.errors import InputError
from symgui.fitting.inputs import Disc, FitInputs
from symgui.fitting.recipe import Recipe, upgraded_recipe
from symgui.fitting.request import FitRequest
from symgui.fitting.result import FitResult
from symgui.landmarks.anchors import Anchor
from symgui.model.morphable import MorphableModel
from symgui.model.pairs import Pairs
from symgui.model_store.library import find_model
from symgui.model_store.places import remembered_place, shareable_reference
from symgui.photo.photo import Photo
from symgui.render.parameters import BLOCKS, Parameters
from symgui.terms.catalogue import TERMS

FIT_FILE = "fit.json"
FORMAT = 1
_LARGEST_FILE = 20_000_000

_Restart = tuple[int, Parameters] | None


class PhotoRecord(msgspec.Struct, frozen=True):
    """Tells one photo from another without giving away where it is kept."""

    name: str
    content: str


class _ModelRecord(msgspec.Struct):
    name: str
    hash: str
    reference: str
    corrections: str = ""


class _Header(msgspec.Struct):
    format: int
    photo: PhotoRecord | None = None


class _Record(msgspec.Struct):
    model: _ModelRecord
    anchors: dict[str, Anchor]
    recipe: Recipe
    pairs: Pairs
    own_points: dict[str, int]
    excluded: tuple[Disc, ...]
    locked: list[tuple[str, int, float]]
    stages: list[Any]
    restart: tuple[int, dict[str, Any]] | None = None
    parameters: dict[str, Any] | None = None
    photo_size: tuple[int, int] | None = None
    """In place of `parameters`, in a file of settings alone."""

    @property
    def inputs(self) -> FitInputs:
        values = {item.name: getattr(self, item.name) for item in fields(FitInputs)}
        values["locked"] = {(block, index): value for block, index, value in self.locked}
        return FitInputs(**values)


def fit_text(
    result: FitResult,
    assessment: Assessment,
    photo: PhotoRecord | None = None,
    model_reference: str | None = None,
) -> str:
    """`model_reference` is the name or path that loads the model again; by default its name."""
    parameters = result.parameters.to_plain()
    camera = result.parameters.camera
    stage_keys = ("name", "iterations", "cost", "seconds", "stop", "albedo_asymmetry")
    entries = {
        "format": FORMAT,
        "photo": photo,
        "l1": assessment.l1,
        "region_l1": assessment.region_l1,
        "doubts": assessment.doubts,
        "seconds": result.seconds,
        "pose": dict(zip(BLOCKS["rotation"].labels, camera.angles.tolist(), strict=True)),
        "light": {"direction": result.parameters.light.direction.tolist(), **parameters["light"]},
        "camera": camera.matrix.tolist(),
        "albedo_asymmetry": assessment.albedo_asymmetry,
        "stages": [{key: getattr(stage, key) for key in stage_keys} for stage in result.stages],
        "landmarks": _rounded(assessment.landmarks, 4),
        "landmarks_3d": _rounded(assessment.landmarks_3d, 5),
        "coefficients": _rounded(assessment.coefficients, 5),
        "identity": _rounded(assessment.identity / (np.abs(assessment.identity).max() or 1), 4),
        **_settings(result, model_reference),
        "parameters": parameters,
    }
    return _text(entries)


def settings_text(result: FitResult, model_reference: str | None = None) -> str:
    """Only what `read_request` needs, and none of what the fit found."""
    stages = [{"name": stage.name} for stage in result.stages]
    entries = {"format": FORMAT, "photo_size": result.parameters.camera.size, "stages": stages}
    return _text(entries | _settings(result, model_reference))


def _settings(result: FitResult, model_reference: str | None) -> dict[str, Any]:
    reference = shareable_reference(model_reference or result.model_name, result.model_digest)
    return {
        "model": _ModelRecord(result.model_name, result.model_digest, reference, result.model_corrections),
        **vars(result.inputs),
        "locked": [(block, index, value) for (block, index), value in result.inputs.locked.items()],
        "restart": result.restart and (result.restart[0], result.restart[1].to_plain()),
    }


def _text(entries: dict[str, Any]) -> str:
    encoder = msgspec.json.Encoder(enc_hook=lambda value: value.item())
    lines = (f' "{key}": {encoder.encode(value).decode()}' for key, value in entries.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def is_as_written(path: Path) -> bool:
    """Whether it still has our own layout, which a program that saves JSON does not keep."""
    try:
        text = _read(path)
        return _text(msgspec.json.decode(text, type=dict[str, Any])) == text
    except (OSError, ValueError, msgspec.DecodeError):
        return False


def read_fit(path: Path, model: str | Path | None = None) -> tuple[MorphableModel, Parameters]:
    """What draws the fit. `model` says where its model is now, if it has moved."""
    record, parameters, restart = _read_record(path)
    if parameters is None:
        raise InputError(f"{path}: has settings but no parameters, so there is nothing to draw")
    found = _model_of(path, record, model)
    _check(path, record, found, parameters, restart)
    return found, parameters


def read_request(
    path: Path, photo: Photo, model: MorphableModel | None = None
) -> tuple[FitRequest, str, list[str]]:
    """The request that makes the fit again, the name or path of its model, and notes for the user.

    If `model` is not that one, whatever counts the other's vertices or components is left out.
    """
    record, parameters, restart = _read_record(path)
    if (size := parameters.camera.size if parameters else record.photo_size) is None:
        raise InputError(f"{path}: is not a symgui fit: it has no parameters")
    if size != photo.size:
        raise InputError(
            "{}: is a fit of a photo of another size, {} x {}, and not {} x {}".format(
                path, *size, *photo.size
            )
        )
    if (
        unknown := {
            *record.recipe.losses,
            *(term for stage in record.recipe.stages for term in stage.weights),
        }
        - TERMS.keys()
    ):
        raise InputError(f"{path}: its recipe has the term {min(unknown)}, which this symgui lacks")
    found, notes = model or _model_of(path, record), []
    request = FitRequest.of(found, photo, record.anchors, record.recipe, excluded=record.excluded)
    if found.digest == record.model.hash:
        if found.corrections != record.model.corrections:
            fault = f"the corrections to the model {found.name} are not those that it was made with"
            if model is None:
                raise InputError(
                    f"{path}: {fault}; to fit with the present ones, give the model with --model"
                )
            notes.append(f"{path.name}: {fault}. The present ones were used.")
        _check(path, record, found, parameters, restart)
        request = FitRequest(found, photo, record.inputs, restart=restart, last_stage=len(record.stages) - 1)
    return request, record.model.reference, notes


def _read_record(path: Path) -> tuple[_Record, Parameters | None, _Restart]:
    try:
        text = _read(path)
        if (version := msgspec.json.decode(text, type=_Header).format) != FORMAT:
            raise InputError(f"{path}: has format {version}, and this version of symgui reads only {FORMAT}")
        plain = msgspec.json.decode(text)
        if isinstance(plain.get("recipe"), dict):
            plain["recipe"] = upgraded_recipe(plain["recipe"])
        record = msgspec.convert(plain, _Record)
        restart = record.restart and (record.restart[0], Parameters.from_plain(record.restart[1]))
        return (
            record,
            None if record.parameters is None else Parameters.from_plain(record.parameters),
            restart,
        )
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    except (msgspec.DecodeError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: is not a symgui fit: {error}") from error


def _model_of(path: Path, record: _Record, place: str | Path | None = None) -> MorphableModel:
    if place is None and (remembered := remembered_place(record.model.hash)):
        with suppress(InputError):
            return find_model(remembered, record.model.hash)
    try:
        return find_model(place or record.model.reference, record.model.hash)
    except InputError as error:
        raise InputError(f"{path}: {error}. If its model has moved, give --model") from error


def _check(
    path: Path, record: _Record, model: MorphableModel, parameters: Parameters | None, restart: _Restart
) -> None:
    faults = [parameters and parameters.fault(model), restart and restart[1].fault(model)]
    faults += [f"no block is called {block}" for block, _, _ in record.locked if block not in BLOCKS]
    if fault := next(filter(None, faults), None):
        raise InputError(f"{path}: is damaged: {fault}")


def read_photo_stamp(path: Path) -> str | None:
    """The stamp of a fit file's photo, or None if the file is missing, unreadable or does not say."""
    try:
        photo = msgspec.json.decode(_read(path), type=_Header).photo
    except (OSError, ValueError, msgspec.DecodeError):
        return None
    return photo.content if photo else None


def _read(path: Path) -> str:
    if path.stat().st_size > _LARGEST_FILE:
        raise ValueError(f"it is larger than {_LARGEST_FILE // 10**6} MB")
    return path.read_text(encoding="utf-8-sig")


def _rounded(values: Array, decimals: int) -> list[Any]:
    return np.round(values.astype(float), decimals).tolist()
