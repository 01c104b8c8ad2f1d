"""Where the models that were given by path lie. It is kept here, so that a fit need not say it."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from symgui.errors import InputError
from symgui.io.atomic import write_atomically
from symgui.model_store.library import installed_file, is_built_in, typed_path
from symgui.model_store.store import installed_folder


def shareable_reference(reference: str, digest: str) -> str:
    """A model's name, or the last part of its path, whose whole is kept for `remembered_place`."""
    if Path(reference).is_absolute() and remembered_place(digest) != reference and Path(reference).exists():
        with suppress(InputError):
            write_atomically(_note(digest), os.fsencode(reference))
    # Windows' rules split the paths of every system, and the reference may come from another's fit.
    return PureWindowsPath(reference).name


def remembered_place(digest: str) -> str | None:
    try:
        return os.fsdecode(_note(digest).read_bytes())
    except (OSError, ValueError):
        return None


def model_inputs(reference: str | Path | None) -> list[Path]:
    """The file of a model that was given by path."""
    named = reference is None or is_built_in(reference) or installed_file(str(reference))
    return [] if named else [typed_path(reference or "")]


def _note(digest: str) -> Path:
    return installed_folder() / "places" / hashlib.sha256(digest.encode()).hexdigest()
