"""The start of a command that fits. Loading the libraries takes longer than the fit does."""

import os
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path

import typer

from symgui.cli.progress import warn
from symgui.runtime.garbage import keep_freed_memory, lasting_objects


def start_fitting(
    context: typer.Context, paths: Sequence[Path], model: str | None, jobs: int | None
) -> tuple[list[Path], int]:
    """Load the fitting code, beside the workers or the model. Returns the photos and the number of jobs."""
    # Each of three copies of OpenBLAS would start threads, which spin for a while and are never used.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A thread that leaves numpy would wait 5 ms for the interpreter's lock, longer than most calls take.
    sys.setswitchinterval(0.0005)
    keep_freed_memory()
    with lasting_objects():
        from symgui.io.photo.file import find_photos
        from symgui.io.video_file import videos_passed_over
        from symgui.runtime.workers import started_workers, usual_jobs

        warn(*videos_passed_over(paths))
        photos = find_photos(paths)
        jobs = min(jobs or usual_jobs(len(photos)), len(photos))
    if jobs > 1:
        context.with_resource(started_workers(jobs, partial(_load_for_workers, model is None)))
    _load(with_model=jobs == 1 and model is None)
    return photos, jobs


def _load(with_model: bool) -> None:
    with lasting_objects():
        if with_model:
            from symgui.model.normals import mean_normals
            from symgui.model_store.library import load_model
            from symgui.runtime.threads import ahead

            ahead(lambda: mean_normals(load_model()))
        import_module("symgui.api.batch")


def _load_for_workers(with_model: bool) -> None:
    _load(with_model)
    if with_model:
        from symgui.api.batch import prepare_ahead
        from symgui.api.code_mark import code_mark
        from symgui.runtime.threads import ahead

        ahead(code_mark)
        prepare_ahead(None, threads=2)
