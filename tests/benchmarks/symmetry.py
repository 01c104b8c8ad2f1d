"""What Eq. 8 is worth on Yale B, with stages that converge: python -m tests.benchmarks.symmetry

It takes about a quarter of an hour on one core, and resumes if it is stopped.
"""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path

import symgui
from symgui.cli.progress import print_table
from symgui.evaluation.experiments import evaluate
from symgui.evaluation.measures import LESS_IS_BETTER, Measure
from symgui.evaluation.scores import METRICS
from symgui.evaluation.summary import Summary
from symgui.io.folders import cache_folder
from symgui.solver.levenberg_marquardt import Stop
from tests.benchmarks.accuracy import DATA

WITHOUT, WITH = "paper-no-symmetry", "paper"
LIGHT_STAGE = 2
MEASURES = {
    **{
        key: METRICS[key] for key in ("l1", "light_error", "rank1_coefficients", "albedo_asymmetry", "failed")
    },
    "early_light": Measure(
        "Median light error after stage 3", "early_light", 1, 1, LESS_IS_BETTER, median=True
    ),
    "early_asymmetry": Measure("Asymmetry after stage 3 (%)", "early_asymmetry", 100, 1),
}


def converging(name):
    """The limits are lifted. Stage 5 gets a looser tolerance, since its rebinds keep it moving."""
    return symgui.edit_recipe(symgui.edit_recipe(name, iterations=200), "Regions", tolerance=0.01)


def with_stage_three(score, model, limited):
    """Also counts in `limited`, by stage, the fits that reached the iteration limit after all."""
    if score.failure:
        return score
    stages = score.record().result.stages
    limited.update(stage.name for stage in stages if Stop.ITERATIONS in stage.stop)
    early = stages[LIGHT_STAGE]
    light = symgui.true_errors(model, early.parameters, score.case.truth)["light_degrees"]
    return replace(
        score, figures={**score.figures, "early_light": light, "early_asymmetry": early.albedo_asymmetry}
    )


def shipped_asymmetries(photos):
    for recipe in (WITHOUT, WITH):
        faces = (
            symgui.fit_photo(*photo, recipe, "built-in-shaded", last_stage=LIGHT_STAGE) for photo in photos
        )
        found = sorted(face.result.stages[-1].albedo_asymmetry for face in faces)
        print(
            f"{recipe} as shipped, {len(found)} hard photos: {found[0]:.1%} to {found[-1]:.1%} after stage 3"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", default="11-20")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--out", type=Path, default=cache_folder() / "symmetry")
    options = parser.parse_args()
    for name in ("built-in", "built-in-shaded"):
        found = evaluate(
            DATA / "yale-b", options.out / name, recipes=[converging(WITHOUT), converging(WITH)],
            people=options.people, model=name, jobs=options.jobs, replace=True,
        )  # fmt: skip
        model, limited = symgui.load_model(name), Counter()
        probes = [
            with_stage_three(score, model, limited) for score in found.scores if not score.shot.in_gallery
        ]
        hard = [score for score in probes if score.shot.hard]
        print(f"{name} ({model.digest[:12]}). Of {len(probes)} fits, at the iteration limit: {dict(limited)}")
        for title, scores in (("All lights", probes), ("Hard side light", hard)):
            print(f"{title}, {len(scores) // 2} probes. A is without Eq. 8, and B with it.")
            print_table(Summary(scores, MEASURES).verdicts(WITH, WITHOUT))
    once = (score for score in hard if score.variant.name == WITH and not score.failure)
    shipped_asymmetries([(score.case.path, score.record().result.anchors) for score in once])


if __name__ == "__main__":
    main()
