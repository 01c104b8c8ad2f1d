"""`symgui fit`."""

from pathlib import Path
from typing import Annotated

import typer

from symgui.cli.options import (
    JobsOption,
    LandmarksOption,
    ModelOption,
    PhotosArgument,
    RecipeOption,
    ReplaceOption,
    SchemeOption,
    TermsOption,
    TogetherOption,
    use_terms,
)
from symgui.cli.progress import print_notes, progress_bar, warn
from symgui.cli.start_up import start_fitting
from symgui.io.shell import shell_line


def fit(
    context: typer.Context,
    photos: PhotosArgument,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Each photo's files go to DIR/<stem>/.")],
    landmarks: LandmarksOption = None,
    scheme: SchemeOption = None,
    recipe: RecipeOption = None,
    model: ModelOption = None,
    terms: TermsOption = None,
    jobs: JobsOption = None,
    together: TogetherOption = False,
    like: Annotated[
        Path | None,
        typer.Option(metavar="FIT.json", help="Take the anchors and every setting from an earlier fit."),
    ] = None,
    replace: ReplaceOption = False,
) -> None:
    """Fit photos or videos, and write each one's 3D face, reconstruction and figures."""
    found, jobs = start_fitting(context, photos, model, 1 if together else jobs)
    from symgui.api.batch import fit_many
    from symgui.fitting.result import Progress
    from symgui.model_store.library import load_model

    use_terms(terms)
    done, failed = 0, False

    def show(step: Progress | None = None) -> None:
        bar(
            f"{done} of {len(found)} photos" + (f", stage {step.stage + 1}" if step else ""),
            done / len(found),
        )

    with progress_bar() as bar:
        if model is not None:
            load_model(model, bar)
        show()
        reports = fit_many(
            found, out, landmarks, recipe, model, jobs=jobs, together=together, like=like, scheme=scheme,
            replace=replace,
            on_progress=show, on_video=bar,
        )  # fmt: skip
        for report in reports:
            done += 1
            show()
            print_notes(report.photo, report.notes)
            if report.error:
                failed = True
                warn(report.error)
            else:
                doubt = f". Doubtful: {report.doubts[0]}" if report.doubts else ""
                how = ", fitted before and skipped" if report.skipped else f" in {report.seconds:.2f} s"
                print(f"{report.folder}: L1 {report.l1:.1f}{how}{doubt}")
                for further in report.doubts[1:]:
                    print(f"  {further}")
                if report.offered_face:
                    print(_how_to_detect(report.photo, report.folder, report.offered_face))
    if failed:
        raise typer.Exit(1)


def _how_to_detect(photo: Path, folder: Path, face: int) -> str:
    points = str(folder.with_name(f"{folder.name}-detected.csv"))
    which = ["--face", str(face)] if face > 1 else []
    command = shell_line(["symgui", "landmarks", "detect", str(photo), *which, "--out", points])
    return f"  For the detector's points, run this, and give its file as --landmarks:\n    {command}"
