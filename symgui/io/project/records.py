"""The values inside a project file, as compressed MessagePack. `docs/projects.md` describes the layout."""

import zlib
from collections.abc import Callable
from dataclasses import replace
from itertools import starmap
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from symgui.analysis.truth import Truth
from symgui.fitting.inputs import Lock
from symgui.fitting.recipe import Recipe, upgraded_recipe
from symgui.fitting.result import FitResult
from symgui.io.atomic import as_bytes
from symgui.landmarks.anchors import Anchor
from symgui.landmarks.catalogue import SCHEMES
from symgui.landmarks.scheme import Scheme
from symgui.landmarks.specimen import Specimen
from symgui.model.pairs import Pairs
from symgui.project.document import Document, Entry, Face, KeptRun, Marking, ModelRecord, Verdict, VertexPicks
from symgui.project.stored_fit import StoredFit
from symgui.visibility.map import Disc

_LARGEST_VALUE_BYTES = 500_000_000
_Value = TypeVar("_Value")
_FitName = tuple[str, str]
"""A fit's key, and the stamp of the photo that it was made from."""


class _Settings(msgspec.Struct):
    recipe: Recipe
    pairs: Pairs | None
    scheme: str
    own_schemes: dict[str, Scheme | tuple[str, ...]]
    """Earlier projects hold only the names."""
    own_points: dict[str, int]
    model: ModelRecord
    set_aside: dict[str, tuple[Pairs | None, dict[str, int]]] = {}
    pictures: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    blind: bool = False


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
    outdated: bool = False
    id: str = ""
    """Format 1 has none. Its faces get their numbers as ids, which are the same at every opening."""
    person: str = ""
    left_out: bool = False
    included: tuple[Disc, ...] = ()
    checker: str = ""
    checked_at: str = ""
    label: str = ""
    note: str = ""
    independent: dict[str, Anchor] | None = None
    settled: tuple[str, ...] = ()
    expected_misses: dict[str, int] = {}


class _Truth(msgspec.Struct, omit_defaults=True):
    person: str = ""
    light: tuple[float, float] | None = None
    pose: tuple[float, float, float] | None = None
    landmarks: dict[str, Anchor] = {}
    scan: bytes = b""


class _Entry(msgspec.Struct):
    faces: tuple[_Face, ...]
    searched: bool
    file_state: tuple[int, ...] = ()
    landmark_files: dict[bytes, str] = {}
    truth: _Truth = msgspec.field(default_factory=_Truth)
    second: tuple[Marking, ...] = ()
    specimen: Specimen = Specimen()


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


def pack(value: Any) -> bytes:
    """zlib's checksum notices damage, which SQLite does not. It also shrinks a fit's history tenfold."""
    return zlib.compress(msgspec.msgpack.encode(value, enc_hook=_encode_numpy), 1)


def unpack(packed: bytes, kind: type[_Value]) -> _Value:
    expander = zlib.decompressobj()
    plain = expander.decompress(packed, _LARGEST_VALUE_BYTES)
    if not expander.eof:
        raise ValueError("a value is cut short or too large")
    return msgspec.msgpack.decode(plain, type=kind, dec_hook=_decode_array)


def pack_settings(document: Document) -> bytes:
    return pack(_Settings(*(getattr(document, name) for name in _Settings.__struct_fields__)))


def unpack_settings(packed: bytes) -> Document:
    """A document with no photos."""
    settings = msgspec.convert(_with_losses(unpack(packed, dict)), _Settings)
    if settings.scheme not in {**SCHEMES, **settings.own_schemes} or not settings.recipe.stages:
        raise ValueError("its scheme or its recipe is missing")
    set_aside = {digest: VertexPicks(*picks) for digest, picks in settings.set_aside.items()}
    own = {
        title: scheme if isinstance(scheme, Scheme) else Scheme(title, scheme)
        for title, scheme in settings.own_schemes.items()
    }
    return replace(Document(**msgspec.structs.asdict(settings)), set_aside=set_aside, own_schemes=own)


def pack_entry(entry: Entry) -> bytes:
    def packed(face: Face) -> _Face:
        runs = tuple((run.name, (run.fit.key, run.fit.stamp)) for run in face.runs)
        fit = (face.fit.key, face.fit.stamp) if face.fit else None
        failure = as_bytes(face.failure).decode()
        return _Face(
            dict(face.anchors), face.checked, face.confidence, face.excluded, dict(face.locked), runs, fit,
            face.verdict, failure, face.outdated, face.id, face.person, face.left_out, face.included,
            face.checker, face.checked_at, face.label, face.note,
            None if face.independent is None else dict(face.independent), face.settled,
            dict(face.expected_misses),
        )  # fmt: skip

    files = {path.encode(errors="surrogateescape"): stamp for path, stamp in entry.landmark_files.items()}
    faces = tuple(map(packed, entry.faces))
    return pack(
        _Entry(
            faces,
            entry.searched,
            entry.file_state,
            files,
            _packed_truth(entry.truth),
            entry.second,
            entry.specimen,
        )
    )


def _packed_truth(truth: Truth) -> _Truth:
    scan = truth.scan.as_posix().encode(errors="surrogateescape") if truth.scan else b""
    return _Truth(truth.person, truth.light, truth.pose, dict(truth.landmarks), scan)


def _unpacked_truth(truth: _Truth) -> Truth:
    scan = Path(str(truth.scan, errors="surrogateescape")) if truth.scan else None
    return Truth(truth.person, truth.light, truth.pose, truth.landmarks, scan)


def pack_stamp(entry: Entry) -> str:
    """With the file's size, so that a photo can be looked for without reading its faces."""
    return f"{entry.file_state[0]}-{entry.stamp}" if entry.stamp and entry.file_state else entry.stamp


def unpack_stamp(packed: str) -> Entry:
    """An entry that has only the stamp and the size."""
    size, _, stamp = packed.rpartition("-")
    return Entry(stamp=stamp, file_state=(int(size),) if size else ())


def unpack_entry(packed: bytes, stamp: str, find_fit: Callable[[str, str], StoredFit]) -> Entry:
    def stored(name: _FitName) -> StoredFit:
        return find_fit(name[0], unpack_stamp(name[1]).stamp)

    def unpacked(number: int, face: _Face) -> Face:
        runs = tuple(KeptRun(name, stored(fit)) for name, fit in face.runs)
        return Face(
            face.anchors, face.checked, face.confidence, face.excluded, face.locked, runs,
            stored(face.fit) if face.fit else None, face.verdict, face.failure, face.outdated,
            face.id or str(number), face.person, face.left_out, face.included,
            face.checker, face.checked_at, face.label, face.note, face.independent, face.settled,
            face.expected_misses,
        )  # fmt: skip

    entry, known = unpack(packed, _Entry), unpack_stamp(stamp)
    return Entry(
        tuple(starmap(unpacked, enumerate(entry.faces, 1))) or known.faces,
        known.stamp,
        entry.searched,
        entry.file_state or known.file_state,
        {str(path, errors="surrogateescape"): stamp for path, stamp in entry.landmark_files.items()},
        _unpacked_truth(entry.truth),
        second=entry.second,
        specimen=entry.specimen,
    )


def is_marked(packed_entry: bytes) -> bool:
    return any(face.anchors for face in unpack(packed_entry, _Entry).faces)


def unpack_fit(packed: bytes) -> FitResult:
    plain = unpack(packed, dict)
    # Format 1 has the inputs' fields among the result's own.
    inputs = _with_losses(msgspec.convert(plain.get("inputs", plain), dict[str, Any]))
    return msgspec.convert({**plain, "inputs": inputs}, FitResult, dec_hook=_decode_array)


def _with_losses(plain: dict[str, Any]) -> dict[str, Any]:
    return {**plain, "recipe": upgraded_recipe(msgspec.convert(plain.get("recipe"), dict[str, Any]))}
