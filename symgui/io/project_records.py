"""The values inside a project file, as compressed MessagePack. `docs/projects.md` describes the layout."""

import zlib
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
import numpy as np

from symgui.fitting.recipe import Recipe
from symgui.fitting.result import Disc, FitResult, Lock
from symgui.model.pairs import Pairs
from symgui.photo.anchors import Anchor
from symgui.photo.schemes import SCHEMES
from symgui.project.document import Document, Entry, Face, KeptRun, ModelRecord, Verdict
from symgui.project.stored_fit import StoredFit

_LARGEST_VALUE_BYTES = 500_000_000
_Value = TypeVar("_Value")
_FitName = tuple[str, str]
"""A fit's key, and the stamp of the photo that it was made from."""


class _Settings(msgspec.Struct):
    recipe: Recipe
    pairs: Pairs | None
    scheme: str
    own_schemes: dict[str, tuple[str, ...]]
    own_points: dict[str, int]
    model: ModelRecord


class _Face(msgspec.Struct, omit_defaults=True):
    anchors: dict[str, Anchor] = {}
    checked: bool = False
    confidence: float | None = None
    excluded: tuple[Disc, ...] = ()
    locked: dict[Lock, float] = {}
    runs: tuple[tuple[str, _FitName], ...] = ()
    fit: _FitName | None = None
    verdict: Verdict | None = None
    failure: str = ""


class _Entry(msgspec.Struct):
    faces: tuple[_Face, ...]
    searched: bool


def _encode_numpy(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return {"shape": value.shape, "type": value.dtype.str, "bytes": value.tobytes()}
    if isinstance(value, np.generic):
        return value.item()
    raise NotImplementedError(type(value))


def _decode_array(_: type, value: Any) -> Any:
    if isinstance(value, dict):
        return np.frombuffer(value["bytes"], value["type"]).reshape(value["shape"]).copy()
    return np.array(value, dtype=float)


def _encode(value: Any) -> bytes:
    """zlib's checksum notices damage, which SQLite does not. It also shrinks a fit's history tenfold."""
    return zlib.compress(msgspec.msgpack.encode(value, enc_hook=_encode_numpy), 1)


def _decode(packed: bytes, kind: type[_Value]) -> _Value:
    expander = zlib.decompressobj()
    plain = expander.decompress(packed, _LARGEST_VALUE_BYTES)
    if not expander.eof:
        raise ValueError("a value is cut short or too large")
    return msgspec.msgpack.decode(plain, type=kind, dec_hook=_decode_array)


def pack_settings(document: Document) -> bytes:
    return _encode(_Settings(*(getattr(document, name) for name in _Settings.__struct_fields__)))


def unpack_settings(packed: bytes) -> Document:
    """A document with no photos."""
    settings = _decode(packed, _Settings)
    if settings.scheme not in {**SCHEMES, **settings.own_schemes} or not settings.recipe.stages:
        raise ValueError("its scheme or its recipe is missing")
    return Document(**msgspec.structs.asdict(settings))


def pack_entry(entry: Entry) -> bytes:
    def pack(face: Face) -> _Face:
        runs = tuple((run.name, (run.fit.key, run.fit.stamp)) for run in face.runs)
        fit = (face.fit.key, face.fit.stamp) if face.fit else None
        failure = face.failure.encode(
            errors="replace"
        ).decode()  # It may quote a file name that is not Unicode.
        return _Face(
            dict(face.anchors), face.checked, face.confidence, face.excluded, dict(face.locked), runs, fit,
            face.verdict, failure,
        )  # fmt: skip

    return _encode(_Entry(tuple(map(pack, entry.faces)), entry.searched))


def unpack_entry(packed: bytes, stamp: str, find_fit: Callable[[str, str], StoredFit]) -> Entry:
    def unpack(face: _Face) -> Face:
        runs = tuple(KeptRun(name, find_fit(*fit)) for name, fit in face.runs)
        fit = find_fit(*face.fit) if face.fit else None
        return Face(
            face.anchors, face.checked, face.confidence, face.excluded, face.locked, runs, fit, face.verdict,
            face.failure,
        )  # fmt: skip

    entry = _decode(packed, _Entry)
    return Entry(tuple(map(unpack, entry.faces)) or (Face(),), stamp, entry.searched)


def pack_fit(result: FitResult) -> bytes:
    return _encode(result)


def unpack_fit(packed: bytes) -> FitResult:
    return _decode(packed, FitResult)
