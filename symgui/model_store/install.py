"""Adding models to the user's own shelf, where they are found by name."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

from symgui.errors import InputError
from symgui.io.models.formats import locate
from symgui.io.models.native import SUFFIX, write_model
from symgui.model.morphable import MorphableModel
from symgui.model_store import store
from symgui.model_store.catalogue import KNOWN_MODELS, Download, how_to_get, known_name
from symgui.model_store.importing import convert_model, model_name
from symgui.model_store.library import (
    import_template,
    installed_file,
    load_model,
    load_uncorrected,
    typed_path,
)
from symgui.model_store.summary import summarise
from symgui.runtime.progress import Report, unreported, within


def install_model(
    name_or_path: str, name: str | None = None, replacing: bool = False, mirror: str | None = None,
    report: Report = unreported,
) -> MorphableModel:  # fmt: skip
    """Convert the model at a path, or download a known one, from `mirror` if that address is given.

    An installed model is complete in itself, and no longer needs the files that it came from.
    """
    path = typed_path(name_or_path)
    if path.exists() or (known := known_name(name_or_path)) is None:
        if not path.exists():
            raise InputError(f"{name_or_path}: no such file, and not one of: {', '.join(KNOWN_MODELS)}")
        path, files = locate(path.resolve())
        name = checked_name(name or name_from(path))
        return shelve(_converted(path, files, report), name, replacing)
    download = KNOWN_MODELS[known].download
    if download is None:
        raise InputError(f"{KNOWN_MODELS[known].title}: {how_to_get(known)}")
    name = checked_name(name or known)
    if not replacing and installed_file(name):
        raise InputError(f"{name}: is installed already. To download it again, use --replace")
    return _downloaded(replace(download, address=mirror or download.address), known, name, report)


def name_from(path: Path) -> str:
    return re.sub(r"[^\w.-]+", "-", model_name(path)).strip(".-").lower()[:80]


def checked_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,79}", name) or name.casefold() in store.BUILT_IN_NAMES:
        raise InputError(
            f"{name!r} cannot name a model: use letters, digits, '-', '_' and '.', and no built-in name"
        )
    return name


def shelve(model: MorphableModel, name: str, replacing: bool = False) -> MorphableModel:
    earlier = installed_file(checked_name(name))
    if earlier and not replacing and _holds_another(earlier, model):
        raise InputError(f"{name}: another model has this name. Choose another --name, or use --replace")
    path = earlier or store.installed_folder() / f"{name}{SUFFIX}"
    write_model(path, replace(model, name=path.stem))
    return load_model(path)


def _holds_another(path: Path, model: MorphableModel) -> bool:
    """A damaged file holds nothing worth keeping."""
    return summarise(path).digest not in ("", model.digest)


def remove_model(name: str) -> None:
    """Corrections are kept, for the day that the same model is installed again."""
    path = installed_file(name)
    if path is None:
        raise InputError(f"{name}: no installed model has this name")
    try:
        path.unlink()
    except OSError as error:
        raise InputError(f"{path}: cannot be removed: {error.strerror}") from error


def _converted(path: Path, files: list[Path], report: Report) -> MorphableModel:
    if path.suffix.lower() == SUFFIX:
        return load_uncorrected(path)
    return convert_model(path, files, import_template(), report)


def _downloaded(download: Download, known: str, name: str, report: Report) -> MorphableModel:
    from symgui.model_store.download import fetch

    folder = store.installed_folder() / "downloads" / known
    fetch(download, folder, within(report, 0, 0.7))
    try:
        model = _converted(*locate(folder), within(report, 0.7, 1))
    except InputError:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    model = shelve(model, name, replacing=True)
    shutil.rmtree(folder, ignore_errors=True)
    return model
