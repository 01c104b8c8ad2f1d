"""The paper's experiments on a folder of people under several lights."""

from collections.abc import Callable, Sequence
from pathlib import Path

from symgui.analysis.truth import Truth
from symgui.errors import InputError
from symgui.evaluation.bench import Report, Row
from symgui.evaluation.cases import Case
from symgui.evaluation.examples import example_fits
from symgui.evaluation.report import Evaluation, report_output, write_report
from symgui.evaluation.scores import METRICS, GalleryBench, score_variant
from symgui.evaluation.shots import choose_people, find_shots, passed_over
from symgui.evaluation.summary import Summary
from symgui.evaluation.variants import plan_variants
from symgui.fitting.recipe import Recipe
from symgui.io.recipe_file import load_recipe

STANDARD_RECIPES = ("paper-no-symmetry", "paper", "default")


def evaluate(
    folder: Path,
    out: Path,
    *,
    recipes: Sequence[str | Path | Recipe] = STANDARD_RECIPES,
    pattern: str | None = None,
    gallery: str | None = None,
    people: str | None = None,
    model: str | None = None,
    jobs: int | None = None,
    replace: bool = False,
    on_progress: Report = lambda done, total, step: None,
    should_stop: Callable[[], bool] = lambda: False,
) -> Evaluation:
    """Fit every photo under each recipe, and write the report into `out`.

    Only the probes of `people` are fitted and scored, but everyone stays in the gallery. A stop raises
    `Cancelled`. The fits made so far are kept in `out`, and the same call goes on from them.
    """
    naming, shots = find_shots(folder, pattern, gallery)
    scored = choose_people(shots, people)
    cases = {
        Case(
            shot.path, shot.path.relative_to(folder).as_posix(), shot.person, Truth(shot.person, shot.angles)
        ): shot
        for shot in shots
    }
    fronts = [case for case, shot in cases.items() if shot.in_gallery]
    probes = [case for case, shot in cases.items() if shot.person in scored and not shot.in_gallery]
    if not probes:
        raise InputError(f"{folder}: has only gallery photos of the people to be scored")
    variants = plan_variants(_distinct_recipes(recipes), [model])
    unused = passed_over(folder, shots)
    files = [Path(recipe) for recipe in recipes if not isinstance(recipe, Recipe)]
    output = report_output(out, [*files, *(shot.path for shot in shots)], replace)
    output.check()

    rows: list[Row] = []

    def report(done: int, _: int, step: str) -> None:
        on_progress(len(rows) + done, (len(fronts) + len(probes)) * len(variants), step)

    # The gallery comes first, since a probe's record needs its gallery photo's fit.
    for part in (fronts, probes):
        enrolled = {(row.case.person, row.variant.name): row for row in rows if not row.failure}
        rows += GalleryBench(out / "fits", variants, enrolled).run(part, jobs, report, should_stop)
    scores = [
        score
        for number in range(len(variants))
        for score in score_variant(rows[number :: len(variants)], cases)
    ]
    evaluation = Evaluation(
        out=out,
        description=f"{naming}: {len(probes)} probes of {len(scored)} people, against a gallery of "
        f"{len(fronts)} under light {cases[fronts[0]].light}. Model: {variants[0].model_name}."
        + (f" Photos with other names, not used: {len(unused)}." if unused else ""),
        folder=folder,
        scores=tuple(scores),
        summary=Summary([score for score in scores if not score.shot.in_gallery], METRICS),
        without_gallery=tuple(sorted(scored - {case.person for case in fronts})),
        passed_over=tuple(unused),
        notes=tuple(dict.fromkeys((row.case.path, note) for row in rows for note in row.notes)),
    )
    write_report(evaluation, example_fits(evaluation.summary), output)
    return evaluation


def _distinct_recipes(recipes: Sequence[str | Path | Recipe]) -> tuple[Recipe, ...]:
    named: dict[str, Recipe] = {}
    for item in recipes:
        recipe = item if isinstance(item, Recipe) else load_recipe(item)
        if named.setdefault(recipe.name, recipe) != recipe:
            source = "a recipe" if isinstance(item, Recipe) else item
            raise InputError(f"{source}: is named {recipe.name!r}, as another of the recipes is; rename it")
    if not named:
        raise InputError("choose at least one recipe")
    return tuple(named.values())
