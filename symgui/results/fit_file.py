"""`fit.json`: a fit's figures, and all that reproduces it. `docs/command-line.md` lists the keys."""

from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from symgui.analysis.head import FittedView, Head
from symgui.arrays import Array
from symgui.errors import InputError
from symgui.fitting.recipe import Recipe, upgraded_recipe
from symgui.fitting.result import FitResult
from symgui.landmarks.anchors import Anchor
from symgui.model.pairs import Pairs
from symgui.model_store.places import shareable_reference
from symgui.render.parameters import BLOCKS, Parameters
from symgui.visibility.map import Disc

FIT_FILE = "fit.json"
FORMAT = 1
_LARGEST_FILE = 20_000_000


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


class _Figures(msgspec.Struct):
    l1: float | None
    seconds: float
    doubts: tuple[str, ...]


class ViewRecord(msgspec.Struct, kw_only=True):
    """What belongs to one photo or frame."""

    photo: PhotoRecord | None = None
    frame: int | None = None
    photo_size: tuple[int, int] | None = None
    anchors: dict[str, Anchor] = {}
    excluded: tuple[Disc, ...] = ()
    included: tuple[Disc, ...] = ()
    locked: list[tuple[str, int, float]] = []
    restart: tuple[int, Any] | None = None

    def __post_init__(self) -> None:
        self.restart = self.restart and (self.restart[0], Parameters.from_plain(self.restart[1]))


class FitRecord(ViewRecord, kw_only=True):
    model: _ModelRecord
    anchors: dict[str, Anchor]
    recipe: Recipe
    pairs: Pairs
    own_points: dict[str, int]
    stages: list[Any]
    views: list[ViewRecord] = []
    parameters: Any = None
    """None in a file of settings alone, which has `photo_size`."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.parameters = None if self.parameters is None else Parameters.from_plain(self.parameters)


def fit_text(head: Head, result: FitResult, model_reference: str | None = None) -> str:
    """For one of the head's results. `model_reference` is the name or path that loads the model again."""
    parameters, assessment = result.parameters.to_plain(), head.assessment(result)
    stage_keys = ("name", "iterations", "cost", "seconds", "stop", "albedo_asymmetry")

    def figures(of: FitResult) -> dict[str, Any]:
        camera, found = of.parameters.camera, head.assessment(of)
        pose = dict(zip(BLOCKS["rotation"].labels, camera.angles.tolist(), strict=True))
        errors = {"l1": found.l1, "l1_visible": found.l1_visible, "visible_fraction": found.visible_fraction}
        doubts = {"doubts": found.doubts, "doubt_causes": [doubt.cause for doubt in found.reasons]}
        return (
            errors
            | doubts
            | {"uncertainty": head.uncertainty(of), "pose": pose, "camera": camera.matrix.tolist()}
        )

    entries = {
        "format": FORMAT,
        "photo": _source(head.fits[head.results.index(result)])["photo"],
        **figures(result),
        "region_l1": assessment.region_l1,
        "seconds": result.seconds,
        "expression": dict(zip(head.model.expressions.names, parameters["expression"], strict=True)),
        "light": {"direction": result.parameters.light.direction.tolist(), **parameters["light"]},
        "albedo_asymmetry": assessment.albedo_asymmetry,
        "views": [_view(head, fit) | figures(fit.result) for fit in head.fits],
        "stages": [{key: getattr(stage, key) for key in stage_keys} for stage in result.stages],
        "landmarks": _rounded(assessment.landmarks, 4),
        "landmarks_3d": _rounded(assessment.landmarks_3d, 5),
        "coefficients": _rounded(assessment.coefficients, 5),
        "identity": _rounded(assessment.identity / (np.abs(assessment.identity).max() or 1), 4),
        **_settings(result, model_reference),
        "parameters": parameters,
    }
    return _text(entries)


def settings_text(head: Head, result: FitResult, model_reference: str | None = None) -> str:
    """Only what makes the fit again, and none of what it found."""
    stages = [{"name": stage.name} for stage in result.stages]
    entries = {"format": FORMAT, "photo_size": result.parameters.camera.size, "stages": stages}
    views = {"views": [_view(head, fit) for fit in head.fits]} if head.fits[1:] else {}
    return _text(entries | views | _settings(result, model_reference))


def _settings(result: FitResult, model_reference: str | None) -> dict[str, Any]:
    reference = shareable_reference(model_reference or result.model_name, result.model_digest)
    model = _ModelRecord(result.model_name, result.model_digest, reference, result.model_corrections)
    return {"model": model, **vars(result.inputs), **_own_settings(result)}


def _own_settings(result: FitResult) -> dict[str, Any]:
    return {
        "anchors": result.anchors,
        "excluded": result.inputs.excluded,
        "included": result.inputs.included,
        "locked": [(block, index, value) for (block, index), value in result.inputs.locked.items()],
        "restart": result.restart and (result.restart[0], result.restart[1].to_plain()),
    }


def _source(fit: FittedView) -> dict[str, Any]:
    return {"photo": PhotoRecord(fit.name, fit.stamp) if fit.stamp else None, "frame": fit.frame}


def _view(head: Head, fit: FittedView) -> dict[str, Any]:
    """A lone photo's settings are not repeated here, so that there is one place to edit them."""
    own = _own_settings(fit.result) if head.fits[1:] or fit.frame is not None else {}
    return _source(fit) | {"photo_size": fit.result.parameters.camera.size} | own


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


def read_record(path: Path) -> FitRecord:
    try:
        text = _read(path)
        if (version := msgspec.json.decode(text, type=_Header).format) != FORMAT:
            raise InputError(f"{path}: has format {version}, and this version of symgui reads only {FORMAT}")
        plain = msgspec.json.decode(text)
        if isinstance(plain.get("recipe"), dict):
            plain["recipe"] = upgraded_recipe(plain["recipe"])
        return msgspec.convert(plain, FitRecord)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    except (msgspec.DecodeError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: is not a symgui fit: {error}") from error


def read_photo_stamp(path: Path) -> str | None:
    """The stamp of a fit file's photo, or None if the file is missing, unreadable or does not say."""
    try:
        photo = msgspec.json.decode(_read(path), type=_Header).photo
    except (OSError, ValueError, msgspec.DecodeError):
        return None
    return photo.content if photo else None


def read_figures(path: Path) -> tuple[float | None, float, tuple[str, ...]]:
    """The L1, the seconds and the doubts of a fit file that is known to be whole."""
    return msgspec.structs.astuple(msgspec.json.decode(_read(path), type=_Figures))


def _read(path: Path) -> str:
    if path.stat().st_size > _LARGEST_FILE:
        raise ValueError(f"it is larger than {_LARGEST_FILE // 10**6} MB")
    return path.read_text(encoding="utf-8-sig")


def _rounded(values: Array, decimals: int) -> list[Any]:
    return np.round(values.astype(float), decimals).tolist()
