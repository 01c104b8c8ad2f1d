"""Which reader a path needs, and one kind of error from all of them."""

from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from pathlib import Path

from symgui.errors import Cancelled, InputError
from symgui.io.models import eos, flame, gnm, ict, npz
from symgui.io.models.native import LARGEST_BYTES
from symgui.io.models.raw import BadModel, RawModel, check_agreement
from symgui.io.text_file import error_context
from symgui.runtime.progress import Report, unreported

SUFFIXES = (".symmodel", ".mat", ".h5", ".hdf5", ".bin", ".npz", ".pkl", ".pickle")


def locate(path: Path) -> tuple[Path, list[Path]]:
    """The model that `path` means, and every file that reading it may depend on."""
    if path.is_dir() or path.suffix.lower() == ".obj" or path.name == ict.TABLES:
        if folder := ict.model_folder(path):
            return folder, ict.model_files(folder)
        inside = path.glob("[!.]*") if path.is_dir() else ()
        models = [
            file for file in inside if file.suffix.lower() in SUFFIXES and "blendshapes" not in file.name
        ]
        if len(models) == 1 and models[0].is_file():
            return locate(models[0])
        if models:
            raise InputError(f"{path}: holds several models; name one, such as {min(models).name}")
        raise InputError(
            f"{path}: is no model and has no ICT-FaceKit {ict.NEUTRAL}. "
            "To make a model from your own meshes, use: symgui models build"
        )
    if path.suffix.lower() not in SUFFIXES or not path.is_file():
        raise InputError(f"{path}: is not a model: expected {', '.join(SUFFIXES)} or an ICT-FaceKit folder")
    if path.stat().st_size > LARGEST_BYTES:
        raise InputError(f"{path}: is larger than the limit of {LARGEST_BYTES >> 30} GB for a model")
    return path, [path, *(eos.companions(path) if path.suffix.lower() == ".bin" else ())]


def read_raw(path: Path, report: Report = unreported) -> RawModel:
    """Read and check another tool's model, at a path that `locate` gave."""
    report("Reading the model", 0)
    with error_context(path), as_damage():
        raw = _read(path, report)
        check_agreement(raw)
    return raw


@contextmanager
def as_damage() -> Iterator[None]:
    """h5py, trimesh, zipfile and pickle raise a dozen kinds of error on a damaged file."""
    try:
        yield
    except (BadModel, InputError, Cancelled, PermissionError):
        raise
    except BrokenExecutor as error:
        raise BadModel("it is damaged: it crashed the process that read it") from error
    except Exception as error:
        detail = " ".join(str(error).split())[:160] or type(error).__name__
        raise BadModel(f"it is cut short, damaged, or not what its name says ({detail})") from error


def _read(path: Path, report: Report) -> RawModel:
    if path.is_dir():
        return ict.read_ict(path, report)
    match path.suffix.lower():
        case ".bin":
            return eos.read_eos(path)
        case ".mat":
            from symgui.io.models.basel_mat import read_basel_mat  # h5py is slow to import.

            return read_basel_mat(path)
        case ".h5" | ".hdf5":
            from symgui.io.models.basel_h5 import read_basel_h5

            return read_basel_h5(path)
        case ".npz" if gnm.TEMPLATE in npz.array_names(path):
            return gnm.read_gnm(path)
        case ".npz" if flame.TEMPLATE not in npz.array_names(path):
            raise BadModel(f"it has neither GNM's {gnm.TEMPLATE} nor FLAME's {flame.TEMPLATE}")
    return flame.read_flame(path)
