"""Finding a model by its name or path, and loading it once."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from symgui.io.models.native import read_model
from symgui.model.morphable import MorphableModel
from symgui.resources import resource_path

BUILT_IN = "built-in"


def load_model(
    name_or_path: str | Path | None = None, on_progress: Callable[[str, float], None] | None = None
) -> MorphableModel:
    """The built-in model, or the one at a path. `on_progress` gets what is being done, and 0 to 1."""
    if name_or_path is None or name_or_path == BUILT_IN:
        return _read_once(resource_path("built-in.symmodel"))
    return _read_once(Path(name_or_path).resolve())


@cache
def _read_once(path: Path) -> MorphableModel:
    return read_model(path)
