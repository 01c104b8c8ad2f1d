"""A shell command that runs a fit again, without the window."""

import hashlib
import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from symgui.fitting.assessment import assess
from symgui.fitting.result import FitResult
from symgui.io.atomic import write_atomically
from symgui.io.fit_file import fit_text
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo


def command_for(
    result: FitResult, model: MorphableModel, model_source: str, photo: Photo, photo_path: Path, folder: Path
) -> str:
    """Anchors, pairs and weights are too many for a command line: they go to a file in `folder`."""
    text = fit_text(result, assess(model, photo, result), model_reference=model_source)
    name = hashlib.sha256(text.encode()).hexdigest()[:10]
    settings = folder / f"{name}.json"
    write_atomically(settings, text)
    return shell_line([_program(), "fit", str(photo_path), "--like", str(settings), "--out", f"fit-{name}"])


def shell_line(words: Sequence[str], windows: bool = os.name == "nt") -> str:
    """For a POSIX shell, or on Windows for PowerShell: cmd has no quotes that switch off all expansion."""
    if windows:
        return "& " + " ".join("'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'" for word in words)
    return shlex.join(words)


def _program() -> str:
    """This very installation, which need not be on the shell's path."""
    if getattr(sys, "frozen", False):
        return sys.executable
    return shutil.which("symgui", path=Path(sys.executable).parent) or "symgui"
