"""The paper's experiments on a folder of people under several lights."""

from collections.abc import Callable, Sequence
from pathlib import Path

from symgui.errors import Cancelled, InputError
from symgui.evaluation.examples import example_fits
from symgui.evaluation.records import Store, Task
from symgui.evaluation.report import Evaluation, report_output, write_report
from symgui.evaluation.scores import Failures, score_recipe
from symgui.evaluation.shots import choose_people, find_shots, passed_over
from symgui.evaluation.summary import summarise
from symgui.fitting.recipe import Recipe
from symgui.io.atomic import check_writable
from symgui.io.export.page import without_folders
from symgui.io.recipe_file import load_recipe
from symgui.model_store.library import load_model
from symgui.runtime.workers import core_count, run_each

STANDARD_RECIPES = ("paper-no-symmetry", "paper", "default")

Report = Callable[[int, int, str], None]
"""Photos done, photos in all, and what is under way."""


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
    fronts = {shot.person: shot for shot in shots if shot.in_gallery}
    enrolments = [Task(shot, None) for shot in fronts.values()]
    probes = [
        Task(shot, fronts.get(shot.person)) for shot in shots if shot.person in scored and not shot.in_gallery
    ]
    if not probes:
        raise InputError(f"{folder}: has only gallery photos of the people to be scored")
    chosen, loaded = _distinct_recipes(recipes), load_model(model)
    store = Store(out / "fits", model, loaded.digest + loaded.corrections, chosen)
    unused = passed_over(folder, shots)
    files = [Path(recipe) for recipe in recipes if not isinstance(recipe, Recipe)]
    output = report_output(out, [*files, *(shot.path for shot in shots)], replace)
    output.check()
    check_writable(store.folder)

    tasks = enrolments + probes

    def report(done: int, step: str) -> None:
        if should_stop():
            raise Cancelled
        on_progress(done, len(tasks), step)

    # The gallery comes first, since a probe's record needs its gallery photo's fit.
    failures = _complete(store, [enrolments, probes], jobs or core_count(), report, should_stop)
    report(len(tasks), "Writing the report")
    scores = [score for recipe in chosen for score in score_recipe(store, tasks, recipe, failures)]
    evaluation = Evaluation(
        folder=folder,
        out=out,
        description=f"{naming}: {len(probes)} probes of {len(scored)} people, "
        f"against a gallery of {len(fronts)} under light {enrolments[0].shot.light}. Model: {loaded.name}."
        + (f" Photos with other names, not used: {len(unused)}." if unused else ""),
        scores=tuple(scores),
        summary=summarise([score for score in scores if not score.shot.in_gallery]),
        without_gallery=tuple(sorted(scored - set(fronts))),
        passed_over=tuple(unused),
        notes=tuple((task.shot.path, note) for task in tasks for note in store.notes(task)),
    )
    write_report(evaluation, example_fits(loaded, store, probes), output)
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


def _complete(
    store: Store,
    rounds: list[list[Task]],
    jobs: int,
    report: Callable[[int, str], None],
    should_stop: Callable[[], bool],
) -> Failures:
    """Failures are not kept on disk, so a resumed run tries them again."""
    failures: dict[tuple[Path, str], str] = {}
    done = 0
    for tasks in rounds:
        pending = []
        for task in tasks:
            report(done, "Looking for earlier fits")
            if store.is_complete(task):
                done += 1
            else:
                pending.append(task)
        report(done, "Fitting")
        for outcome in run_each(store.complete, pending, min(jobs, len(pending)), should_stop):
            path, done = outcome.item.shot.path, done + 1
            causes = outcome.value or {
                recipe.name: outcome.error for recipe in store.recipes if outcome.error
            }
            photos = [shot.path for shot in (outcome.item.shot, outcome.item.gallery) if shot]
            for name, cause in causes.items():
                failures[path, name] = without_folders(cause, photos).removeprefix(f"{path.name}: ")
            report(done, path.name)
    return failures
