"""Turning another tool's model into ours once, and finding the result again by its hash."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from symgui.errors import InputError
from symgui.io.atomic import write_atomically
from symgui.io.models.formats import read_raw
from symgui.io.models.native import read_model, write_model
from symgui.io.text_file import error_context
from symgui.model.morphable import MorphableModel
from symgui.model_store import store
from symgui.runtime.one_core import one_core
from symgui.runtime.progress import Report, within

_DERIVATION = "4"
"""Change this with any reader or `derive` step that would give another model, to redo old results."""


def import_model(
    path: Path, files: Sequence[Path], template: MorphableModel, report: Report
) -> MorphableModel:
    """`path` and `files` are what `formats.locate` gives. The kept result is a help, never a need."""
    with error_context(path):
        digest = _digest(_remembered_hash(files), template)
    with suppress(InputError):
        return replace(imported_model(digest), name=model_name(path))
    model = derive_model(path, digest, template, within(report, 0, 0.95))
    report("Keeping it for next time", 0.95)
    with suppress(InputError):
        write_model(store.imported_file(digest), model)
    return model


def imported_model(digest: str) -> MorphableModel:
    """One that was imported earlier. If it lies only in the cache, it is moved to where it will last."""
    with suppress(InputError):
        return read_model(store.imported_file(digest))
    model = read_model(store.cached_file(digest))
    with suppress(InputError, OSError):
        write_model(store.imported_file(digest), model)
        store.cached_file(digest).unlink()
    return model


def convert_model(
    path: Path, files: Sequence[Path], template: MorphableModel, report: Report
) -> MorphableModel:
    """The same model as `import_model`, but not kept."""
    with error_context(path):
        digest = _digest(content_hash(files), template)
    with suppress(InputError):
        return imported_model(digest)
    return derive_model(path, digest, template, report)


def derive_model(path: Path, digest: str, template: MorphableModel, report: Report) -> MorphableModel:
    raw = read_raw(path, within(report, 0, 0.3))
    from symgui.model_import.complete import (
        complete,  # Slow to import, and not needed for a cached or bad file.
    )

    with error_context(path), one_core():
        return complete(raw, template, model_name(path), digest, within(report, 0.3, 1))


def model_name(path: Path) -> str:
    return "ICT-FaceKit" if path.name == "FaceXModel" else path.name if path.is_dir() else path.stem


def content_hash(files: Sequence[Path]) -> str:
    whole = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            whole.update(hashlib.file_digest(stream, "sha256").digest())
    return whole.hexdigest()


def _digest(content: str, template: MorphableModel) -> str:
    """What we work out depends on the template, so a fit is only reproduced with the same one."""
    derivation = hashlib.sha256(f"{_DERIVATION} {template.digest}".encode()).hexdigest()
    return content[: store.SOURCE_DIGITS] + derivation[store.SOURCE_DIGITS :]


def _remembered_hash(files: Sequence[Path]) -> str:
    """Hashing hundreds of megabytes takes about a second, so it is done once for untouched files."""
    note = (
        store.cache_folder() / "hashes" / hashlib.sha256(ascii(store.file_states(files)).encode()).hexdigest()
    )
    with suppress(OSError, ValueError):
        if len(content := note.read_text(encoding="ascii")) == 64:
            return content
    content = content_hash(files)
    with suppress(InputError):
        write_atomically(note, content)
    return content
