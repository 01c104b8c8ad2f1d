"""Finding a model by its name or path, and loading it once."""

import os
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

from symgui.errors import InputError
from symgui.io.models.formats import locate
from symgui.io.models.native import SUFFIX, read_model
from symgui.io.text_file import error_context
from symgui.landmarks.schemes import ALL_NAMES
from symgui.model.morphable import MorphableModel
from symgui.model.shaded import MARK, shaded
from symgui.model_import.corrections import Corrections, corrected
from symgui.model_store import store
from symgui.model_store.catalogue import how_to_get, known_name
from symgui.model_store.importing import import_model, imported_model
from symgui.model_store.store import BUILT_IN, built_in_file
from symgui.model_store.summary import available_models
from symgui.runtime.progress import Report, unreported

_REMEMBERED = 2
"""How many other models stay in memory. One of Basel's size takes 260 MB."""

_lock = threading.Lock()
_recent: dict[object, MorphableModel] = {}


def load_model(name_or_path: str | Path | None = None, on_progress: Report | None = None) -> MorphableModel:
    """The built-in model, an installed one by name, or any that we read by path, with the user's corrections.

    The first load of another tool's model takes some seconds. Raise `Cancelled` in `on_progress` to stop it.
    """
    model = load_uncorrected(name_or_path, on_progress)
    return model if is_built_in(name_or_path) else _with_corrections(model)


def load_uncorrected(name_or_path: str | Path | None, on_progress: Report | None = None) -> MorphableModel:
    if name_or_path is None or is_built_in(name_or_path):
        with _lock:
            return _of_kind(_shipped(built_in_file()), str(name_or_path).casefold())
    with error_context(Path(name_or_path)):
        path, files = locate(_existing_path(name_or_path))
        key = store.file_states(files)
    model = _recent.get(key)
    if model is None and path.suffix.lower() == SUFFIX:
        model = read_model(path)
        if missing := [name for name in ALL_NAMES if name not in model.anchor_names]:
            raise InputError(f"{path}: lacks {len(missing)} of the named anchors, such as {missing[0]}")
    elif model is None:
        model = import_model(path, files, import_template(), on_progress or unreported)
    with _lock:
        _recent[key] = _recent.pop(key, model)
        for old in list(_recent)[:-_REMEMBERED]:
            del _recent[old]
        return _recent[key]


def find_model(
    name_or_path: str | Path | None, digest: str, on_progress: Report | None = None
) -> MorphableModel:
    """The model whose digest a project or fit recorded: where it was, or else wherever we have it."""
    try:
        model = load_model(name_or_path, on_progress)
        if model.digest == digest:
            return model
        cause = (
            f"{name_or_path or BUILT_IN}: is no longer the model that was used (its hash was {digest[:12]})"
        )
    except InputError as error:
        cause = str(error)
    with suppress(InputError), _lock:
        if (model := _of_kind(_shipped(store.released_file(digest)), digest)).digest == digest:
            return model
    for name in (summary.name for summary in available_models() if summary.digest == digest):
        with suppress(InputError):
            return load_model(name)
    with suppress(InputError):
        return _with_corrections(imported_model(digest))
    raise InputError(cause)


def is_superseded(digest: str) -> bool:
    """Whether it is that of an earlier built-in model."""
    return store.released_file(digest).exists()


def shares_mesh(model: MorphableModel, digest: str) -> bool:
    """Whether `model` and `digest` are two of the built-in models, of any age, which all have one mesh."""

    def is_ours(digest: str) -> bool:
        return is_superseded(digest) or digest.removesuffix(MARK) == load_model().digest

    return model.digest != digest and is_ours(digest) and is_ours(model.digest)


def import_template() -> MorphableModel:
    with _lock:
        return _shipped(store.released_file(store.TEMPLATE))


def reference_to(name_or_path: str | Path) -> str:
    """What loads the same model from any folder. A model's name wins over a file or folder of that name."""
    path = typed_path(name_or_path)
    named = is_built_in(name_or_path) or installed_file(str(name_or_path))
    return str(name_or_path if named or not path.exists() else path.resolve())


def is_built_in(name_or_path: str | Path | None) -> bool:
    return name_or_path is None or str(name_or_path).casefold() in store.BUILT_IN_NAMES


def typed_path(text: str | Path) -> Path:
    """With ~ expanded. Unlike `Path.expanduser`, this leaves alone a ~name that is no user's."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def installed_file(name: str) -> Path | None:
    files = {other.casefold(): file for other, file in store.installed_files().items()}
    return files.get(name.casefold())


def _of_kind(built_in: MorphableModel, name_or_digest: str) -> MorphableModel:
    return shaded(built_in) if name_or_digest.endswith(MARK) else built_in


@cache
def _shipped(path: Path) -> MorphableModel:
    return read_model(path)


def _existing_path(name_or_path: str | Path) -> Path:
    path = installed_file(str(name_or_path)) or typed_path(name_or_path)
    if path.exists():
        return path.resolve()
    if known := known_name(str(name_or_path)):
        if file := installed_file(known):
            return file
        raise InputError(f"{name_or_path}: is not installed; {how_to_get(known)}")
    raise InputError(
        f"{name_or_path}: no such file, and no installed model has this name (see: symgui models list)"
    )


def _with_corrections(model: MorphableModel) -> MorphableModel:
    """The same object for as long as the corrections stay the same, so that work done once for it is kept."""
    corrections = store.read_corrections(model.digest)
    if not corrections:
        return model
    if model.derived.get(Corrections, (None,))[0] != corrections:
        try:
            model.derived[Corrections] = corrections, corrected(model, corrections)
        except ValueError as error:
            raise InputError(f"{store.corrections_file(model.digest)}: {error}") from error
    return model.derived[Corrections][1]
