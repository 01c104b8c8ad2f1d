"""Compares recipes, models and sets of pairs on a set of photos."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from symgui.errors import InputError
from symgui.evaluation.bench import Bench, Report
from symgui.evaluation.cases import Case, find_cases
from symgui.evaluation.comparison_report import NAMES, Comparison, report_files
from symgui.evaluation.variants import Choice, RecipeChoice, Variant, named_recipe, plan_variants, with_scaled
from symgui.io.output import Output
from symgui.linking.reading import files_beside


def compare(
    photos: str | Path | Iterable[str | Path],
    out: str | Path,
    recipes: RecipeChoice | Iterable[RecipeChoice] = "default",
    *,
    scale: Mapping[str, float | Iterable[float]] | None = None,
    models: Choice | Iterable[Choice] = None,
    pairs: Choice | int | Iterable[Choice | int] = None,
    truth: str | Path | None = None,
    landmarks: str | Path | None = None,
    jobs: int | None = None,
    replace: bool = False,
    on_progress: Report = lambda done, total, step: None,
    should_stop: Callable[[], bool] = lambda: False,
) -> Comparison:
    """Fit every photo under every combination of `recipes`, `models` and `pairs`, and report in `out`.

    `scale`, such as `{"shape_prior": 0.5}`, adds each recipe with that weight multiplied. A stop raises
    `Cancelled`. The fits made so far are kept in `out`, and the same call goes on from them.
    """
    recipes, models, pairs = _listed(recipes), _listed(models), _listed(pairs)
    cases = find_cases(photos, truth, landmarks)
    variants = plan_variants(with_scaled(map(named_recipe, recipes), scale or {}), models, pairs)
    given = (*recipes, *models, *pairs, truth, landmarks)
    inputs = [Path(item) for item in given if isinstance(item, str | Path)]
    return compare_cases(cases, variants, Path(out), inputs, jobs, replace, on_progress, should_stop)


def compare_cases(
    cases: Sequence[Case],
    variants: Sequence[Variant],
    out: Path,
    inputs: Collection[Path],
    jobs: int | None,
    replace: bool,
    on_progress: Report,
    should_stop: Callable[[], bool],
) -> Comparison:
    """`inputs` are the other files that were read, which are never replaced."""
    if len(variants) < 2:
        raise InputError("nothing differs: choose a second recipe, model or set of pairs, or scale a weight")
    namesakes = (
        case.path for case in cases if any(name.startswith(case.path.stem.casefold()) for name in NAMES)
    )
    read = [
        *inputs,
        *(case.path for case in cases),
        *(file for photo in namesakes for file in files_beside(photo)),
    ]
    output = Output(tuple(out / name for name in NAMES), "comparison", read, replace)
    output.check()
    comparison = Comparison(
        out, Bench(out / "fits", tuple(variants)).run(cases, jobs, on_progress, should_stop)
    )
    output.write(report_files(comparison))
    return comparison


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
