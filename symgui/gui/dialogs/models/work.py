"""The dialog's slow jobs, which run off the GUI thread."""

from itertools import count
from pathlib import Path

from symgui.gui.dialogs.models.checks import Checked
from symgui.io.models.formats import locate
from symgui.model.morphable import MorphableModel
from symgui.model_import.from_meshes import build_from_meshes
from symgui.model_import.mirror_quality import mirror_quality
from symgui.model_store.install import install_model, name_from, shelve
from symgui.model_store.library import import_template, installed_file, is_built_in, load_model
from symgui.model_store.store import read_corrections
from symgui.runtime.progress import Report


def check(source: str, report: Report) -> Checked:
    model = load_model(source, report)
    return Checked(model, read_corrections(model.digest), str(mirror_quality(model)), not is_built_in(source))


def install_file(path: Path, report: Report) -> MorphableModel:
    return install_model(str(path), _unused_name(locate(path)[0]), report=report)


def build(folder: Path, report: Report) -> MorphableModel:
    name = _unused_name(folder)
    return shelve(build_from_meshes(folder, name, import_template(), report=report), name)


def _unused_name(path: Path) -> str:
    stem = name_from(path)
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if not (installed_file(name) or is_built_in(name)))
