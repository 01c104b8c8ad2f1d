"""`symgui compare`."""

from pathlib import Path
from typing import Annotated

import typer

from symgui.cli.options import JobsOption, LandmarksOption, ReplaceOption, TermsOption, use_terms
from symgui.cli.progress import print_notes, print_table, progress_bar, warn
from symgui.errors import InputError


def compare(
    photos: Annotated[list[Path], typer.Argument(metavar="PHOTO|FOLDER...", show_default=False)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The report goes here. Give it again to resume.")],
    recipe: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME|FILE", help="Repeatable. The first is the baseline. By default: default."),
    ] = None,
    scale: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TERM=FACTOR",
            help="Also try each recipe with a weight multiplied: shape_prior=0.5 in all stages, "
            "shape_prior@4=0.5 in one. Repeatable.",
        ),
    ] = None,
    model: Annotated[
        list[str] | None, typer.Option(metavar="NAME|PATH", help="Repeatable. By default the built-in model.")
    ] = None,
    pairs: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME|N|FILE",
            help="default, none, whole-face, cheeks, forehead, a number of pairs, or a file. Repeatable.",
        ),
    ] = None,
    truth: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A truth table. By default truth.csv beside the photos."),
    ] = None,
    landmarks: LandmarksOption = None,
    terms: TermsOption = None,
    jobs: JobsOption = None,
    replace: ReplaceOption = False,
) -> None:
    """Fit photos under every combination of some recipes, models and pairs, and say which does better."""
    from symgui.evaluation import comparison
    from symgui.evaluation.summary import READING

    use_terms(terms)
    factors = _factors(scale or [])
    with progress_bar() as report:
        found = comparison.compare(
            photos, out, recipe or "default", scale=factors, models=model or None, pairs=pairs or None,
            truth=truth, landmarks=landmarks, jobs=jobs, replace=replace,
            on_progress=lambda done, total, step: report(f"{done} of {total} fits", done / total),
        )  # fmt: skip
    for path, note in found.notes:
        print_notes(path, [note])
    for row in found.failures:
        warn(f"{row.case.path}: {row.variant.name}: {row.failure}")
    baseline, *others = found.variants
    for variant in others:
        print(f"A: {baseline}\nB: {variant}")
        print_table(found.summary.verdicts(variant, baseline))
    print(found.description, READING, found.caution, sep="\n")
    for variant in others:
        print(f"{variant} beside {baseline}. {found.finding(found.lead, variant, baseline)}")
    print(f"The report is {found.page}")
    if found.failures:
        raise typer.Exit(1)


def _factors(options: list[str]) -> dict[str, list[float]]:
    factors: dict[str, list[float]] = {}
    for option in options:
        term, _, factor = option.partition("=")
        try:
            factors.setdefault(term, []).append(float(factor))
        except ValueError:
            raise InputError(
                f"--scale {option}: give a term and one factor, such as shape_prior=0.5"
            ) from None
    return factors
