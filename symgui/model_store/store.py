"""Where installed models, derived models and corrections are kept."""

import re
from collections.abc import Iterable
from pathlib import Path

import msgspec

from symgui.errors import InputError
from symgui.io import folders
from symgui.io.atomic import write_atomically
from symgui.io.models.native import SUFFIX
from symgui.model.shaded import MARK
from symgui.model_import.corrections import Corrections
from symgui.resources import resource_path

BUILT_IN = "built-in"
SHADED = BUILT_IN + MARK
BUILT_IN_NAMES = (BUILT_IN, SHADED)
SOURCE_DIGITS = 32
"""How much of a derived model's digest comes from its own files alone, and so outlives our updates."""
TEMPLATE = "0bc4c39577bd"
"""The released model onto which all others are registered. It never changes, so neither do their digests."""


def built_in_file() -> Path:
    return resource_path(f"{BUILT_IN}{SUFFIX}")


def released_file(digest: str) -> Path:
    """An earlier built-in model, which the fits and projects of its day need, shaded or not."""
    return resource_path("released", f"{_plain(digest)[: len(TEMPLATE)]}{SUFFIX}")


def installed_folder() -> Path:
    return folders.data_folder() / "models"


def cache_folder() -> Path:
    return folders.cache_folder() / "models"


def installed_files() -> dict[str, Path]:
    """By name."""
    return {file.stem: file for file in sorted(installed_folder().glob(f"[!.]*{SUFFIX}"))}


def file_states(files: Iterable[Path]) -> tuple[tuple[str, int, int, int], ...]:
    """A value that changes whenever one of the files does."""
    states = ((file, file.stat()) for file in files)
    return tuple((str(file), state.st_size, state.st_mtime_ns, state.st_ctime_ns) for file, state in states)


def imported_file(digest: str) -> Path:
    return installed_folder() / "imported" / f"{_plain(digest)}{SUFFIX}"


def cached_file(digest: str) -> Path:
    """Where version 0.1.0 kept an imported model."""
    return cache_folder() / f"{_plain(digest)}{SUFFIX}"


def corrections_file(digest: str) -> Path:
    return installed_folder() / "corrections" / f"{_plain(digest)[:SOURCE_DIGITS]}.json"


def read_corrections(digest: str) -> Corrections:
    path = corrections_file(digest)
    try:
        return msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=Corrections)
    except (FileNotFoundError, NotADirectoryError):
        return Corrections()
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise InputError(f"{path}: the model's corrections cannot be read: {error}") from error


def write_corrections(digest: str, corrections: Corrections) -> None:
    write_atomically(corrections_file(digest), msgspec.json.format(msgspec.json.encode(corrections)))


def _plain(digest: str) -> str:
    """Digests come from files, and must not steer a path."""
    return re.sub(r"[^0-9A-Za-z]", "", digest)[:64]
