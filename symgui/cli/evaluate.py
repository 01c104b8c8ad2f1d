"""`symgui evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from symgui.cli.options import JobsOption, ModelOption, ReplaceOption, TermsOption, use_terms
from symgui.cli.progress import print_notes, print_table, progress_bar, warn

_MOST_NAMED = 10


def evaluate(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", show_default=False)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The report goes here. Give it again to resume.")],
    pattern: Annotated[
        str | None,
        typer.Option(help="How photos are named, such as '{person}_{light}', if not as in Yale B or PIE."),
    ] = None,
    gallery: Annotated[
        str | None, typer.Option(metavar="LIGHT", help="The light of the gallery photos.")
    ] = None,
    people: Annotated[
        str | None,
        typer.Option(
            metavar="LIST", help="Score only these, such as 11-20,25. Everyone stays in the gallery."
        ),
    ] = None,
    recipe: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME|FILE", help="Use this in place of the three shipped recipes. Repeatable."),
    ] = None,
    also: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Use this recipe as well as the others. Repeatable."),
    ] = None,
    model: ModelOption = None,
    terms: TermsOption = None,
    jobs: JobsOption = None,
    replace: ReplaceOption = False,
) -> None:
    """Run the paper's experiments on a folder of people under several lights."""
    from symgui.evaluation import experiments

    use_terms(terms)
    with progress_bar() as report:
        evaluation = experiments.evaluate(
            folder,
            out,
            recipes=[*(recipe or experiments.STANDARD_RECIPES), *(also or ())],
            pattern=pattern,
            gallery=gallery,
            people=people,
            model=model,
            jobs=jobs,
            replace=replace,
            on_progress=lambda done, total, step: report(f"{done} of {total} fits", done / total),
        )
    for path in evaluation.passed_over[:_MOST_NAMED]:
        print_notes(path, ["was not used, since its name does not follow the naming"])
    if more := len(evaluation.passed_over[_MOST_NAMED:]):
        print_notes(folder, [f"{more} more photos were not used; the report lists them"])
    for path, note in evaluation.notes:
        print_notes(path, [note])
    for score in evaluation.failures:
        warn(f"{score.shot.path}: {score.variant.name}: {score.failure}")
    print(evaluation.description)
    print_table(evaluation.summary.table("Probes"))
    print(f"The report is {evaluation.page}")
    if evaluation.failures:
        raise typer.Exit(1)
