"""A shell command that runs a fit again, without the window."""

import hashlib
import shutil
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from symgui.analysis.head import Head
from symgui.errors import InputError
from symgui.fitting.pipeline import fit_views
from symgui.fitting.request import FitRequest
from symgui.fitting.result import FitResult
from symgui.io.atomic import write_atomically
from symgui.io.shell import shell_line
from symgui.io.stamp import stamp_of
from symgui.results.fit_file import settings_text
from symgui.terms.own_terms import files_of_terms


def command_for(head: Head, result: FitResult, paths: Sequence[Path], model_source: str, folder: Path) -> str:
    """For one of the head's results. Anchors, pairs and weights are too many for a command line.

    They go to a file in that photo's own part of `folder`, which is deleted when the photo is removed.
    """
    for path, fit in zip(paths, head.fits, strict=True):
        if not fit.stamp or stamp_of(path) != fit.stamp:
            raise InputError(f"{path}: cannot be read as it was fitted, so no command could fit it")
    view, head = head.results.index(result), _without_needless_restart(head)
    text = settings_text(head, head.results[view], model_source)
    name = hashlib.sha256(text.encode()).hexdigest()[:10]
    settings = folder / head.fits[view].stamp / f"{name}.json"
    write_atomically(settings, text)
    photos = [*map(str, paths), *["--together"] * (len(paths) > 1)]
    used = {term for stage in result.recipe.stages for term in stage.weights}
    terms = [word for file in files_of_terms(used) for word in ("--terms", str(file))]
    return shell_line([_program(), "fit", *photos, *terms, "--like", str(settings), "--out", f"fit-{name}"])


def _without_needless_restart(head: Head) -> Head:
    """A rerun's starting point describes the face. Unless it was edited, a whole fit ends the same."""
    if not any(result.restart for result in head.results):
        return head
    last = len(head.results[0].stages) - 1
    again = fit_views(
        [FitRequest(head.model, fit.photo, fit.result.inputs, last_stage=last) for fit in head.fits]
    )
    if any(
        a.parameters.to_plain() != b.parameters.to_plain() for a, b in zip(again, head.results, strict=True)
    ):
        return head
    return Head(head.model, [fit._replace(result=replace(fit.result, restart=None)) for fit in head.fits])


def _program() -> str:
    """This very installation, which need not be on the shell's path."""
    if getattr(sys, "frozen", False):
        # The packaged window has no standard output on Windows, so a console program stands beside it.
        program = Path(sys.executable)
        return str(program.with_stem("symgui-cli") if sys.platform == "win32" else program)
    return shutil.which("symgui", path=Path(sys.executable).parent) or "symgui"
