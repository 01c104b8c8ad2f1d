"""A shell command that runs a fit again, without the window."""

import hashlib
import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from symgui.analysis.head import FittedView, Head
from symgui.errors import InputError
from symgui.fitting.pipeline import fit
from symgui.fitting.request import FitRequest
from symgui.fitting.result import FitResult
from symgui.io.atomic import write_atomically
from symgui.io.stamp import stamp_of
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo
from symgui.results.fit_file import settings_text


def command_for(
    result: FitResult, model: MorphableModel, model_source: str, photo: Photo, photo_path: Path, folder: Path
) -> str:
    """Anchors, pairs and weights are too many for a command line.

    They go to a file in the photo's own part of `folder`, which is deleted when the photo is removed.
    """
    if not (stamp := stamp_of(photo_path)):
        raise InputError(f"{photo_path}: cannot be read, so no command could fit it")
    result = _without_needless_restart(result, model, photo)
    text = settings_text(Head(model, [FittedView(photo, result)]), result, model_source)
    name = hashlib.sha256(text.encode()).hexdigest()[:10]
    settings = folder / stamp / f"{name}.json"
    write_atomically(settings, text)
    return shell_line([_program(), "fit", str(photo_path), "--like", str(settings), "--out", f"fit-{name}"])


def _without_needless_restart(result: FitResult, model: MorphableModel, photo: Photo) -> FitResult:
    """A rerun's starting point describes the face. Unless it was edited, a whole fit ends the same."""
    if result.restart is None:
        return result
    request = FitRequest(model, photo, result.inputs, last_stage=len(result.stages) - 1)
    same = fit(request).parameters.to_plain() == result.parameters.to_plain()
    return replace(result, restart=None) if same else result


def shell_line(words: Sequence[str], windows: bool = os.name == "nt") -> str:
    """For a POSIX shell, or on Windows for PowerShell: cmd has no quotes that switch off all expansion."""
    if windows:
        return "& " + " ".join("'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'" for word in words)
    return shlex.join(words)


def _program() -> str:
    """This very installation, which need not be on the shell's path."""
    if getattr(sys, "frozen", False):
        # The packaged window has no standard output on Windows, so a console program stands beside it.
        program = Path(sys.executable)
        return str(program.with_stem("symgui-cli") if sys.platform == "win32" else program)
    return shutil.which("symgui", path=Path(sys.executable).parent) or "symgui"
