"""`symgui fit`."""

import gc
import sys
from pathlib import Path
from typing import Annotated

import typer

from symgui.cli.options import JobsOption, ModelOption, ReplaceOption
from symgui.cli.progress import print_notes, progress_bar


def fit(
    photos: Annotated[list[Path], typer.Argument(metavar="PHOTO|FOLDER...", show_default=False)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Each photo's files go to DIR/<stem>/.")],
    landmarks: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Anchors. By default a file beside the photo, or the detector's."),
    ] = None,
    recipe: Annotated[
        str | None,
        typer.Option(metavar="NAME|FILE", help="default, paper, paper-no-symmetry, or a recipe file."),
    ] = None,
    model: ModelOption = None,
    jobs: JobsOption = None,
    like: Annotated[
        Path | None,
        typer.Option(metavar="FIT.json", help="Take the anchors and every setting from an earlier fit."),
    ] = None,
    replace: ReplaceOption = False,
) -> None:
    """Fit photos, and write each one's 3D face, reconstruction and figures."""
    # The libraries' objects live as long as the process, so looking for garbage among them is wasted time.
    gc.disable()
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, TextColumn, TimeRemainingColumn
    from rich.progress import Progress as Bars

    from symgui.api import fit_many
    from symgui.fitting.result import Progress
    from symgui.io.photo.file import find_photos
    from symgui.model_store.library import load_model
    from symgui.runtime.workers import usual_jobs

    gc.freeze()
    gc.enable()
    found = find_photos(photos)
    jobs = jobs or usual_jobs(len(found))
    if model is not None:
        with progress_bar() as report_step:
            load_model(model, report_step)

    console = Console(stderr=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
    )
    failed = False
    with Bars(
        *columns,
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=sys.stdout.isatty(),
    ) as bars:
        photo_bar, stage_bar = (
            bars.add_task("Photos", total=len(found)),
            bars.add_task("Stages", total=5, visible=False),
        )

        def show_stage(progress: Progress) -> None:
            bars.update(stage_bar, completed=progress.stage, visible=True)

        for report in fit_many(
            found,
            out,
            landmarks,
            recipe,
            model,
            jobs=jobs,
            like=like,
            replace=replace,
            on_progress=show_stage,
        ):
            bars.advance(photo_bar)
            print_notes(report.photo, report.notes)
            if report.error:
                failed = True
                print(f"symgui: {report.error}", file=sys.stderr)
            else:
                doubt = f". Doubtful: {report.doubts[0]}" if report.doubts else ""
                print(f"{report.folder}: L1 {report.l1:.1f} in {report.seconds:.2f} s{doubt}")
    if failed:
        raise typer.Exit(1)
