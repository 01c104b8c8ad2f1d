"""What a list of models shows of each, without loading its arrays."""

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import msgspec

from symgui.io.models.npz import array_header, read_arrays
from symgui.io.models.raw import BadModel
from symgui.model import shaded
from symgui.model.morphable import MorphableModel
from symgui.model_store import store


class _Credits(msgspec.Struct):
    digest: str
    source: str
    licence: str


@dataclass(frozen=True)
class ModelSummary:
    name: str
    contents: str = "Damaged: install it again"
    digest: str = ""
    source: str = "unknown"
    licence: str = "unknown"


def available_models() -> list[ModelSummary]:
    """The two built-in models, then the installed ones."""
    ours = summarise(store.built_in_file())
    contents = f"As {ours.name}, with {len(shaded.DEVIATIONS)} more albedo components"
    source = f"{shaded.NOTE}. {ours.source}"
    derived = ModelSummary(store.SHADED, contents, ours.digest + shaded.MARK, source, ours.licence)
    return [ours, derived, *map(summarise, store.installed_files().values())]


def contents_of(model: MorphableModel) -> str:
    return _contents(model.vertex_count, model.shape.count, model.albedo.count, len(model.expressions.names))


def _contents(vertices: int, shapes: int, albedos: int, expressions: int) -> str:
    return f"{vertices:,} vertices, {shapes} shape and {albedos} albedo components, {expressions} expressions"


def summarise(path: Path) -> ModelSummary:
    try:
        credits = msgspec.json.decode(read_arrays(path, ["header"])["header"].tobytes(), type=_Credits)
        with zipfile.ZipFile(path) as archive:
            vertices = array_header(archive, "shape_mean")[0][0]
            counts = [
                array_header(archive, f"{kind}_basis")[0][-1] for kind in ("shape", "albedo", "expression")
            ]
        contents = f"{_contents(vertices, *counts)}, {path.stat().st_size / 1e6:.0f} MB"
        return ModelSummary(path.stem, contents, credits.digest, credits.source, credits.licence)
    except (OSError, ValueError, LookupError, BadModel, zipfile.BadZipFile, zlib.error, msgspec.DecodeError):
        return ModelSummary(path.stem)
