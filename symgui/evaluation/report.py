"""An evaluation's files: tables, figures, and one page that holds them all."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from symgui.arrays import Array
from symgui.evaluation.comparison_report import failures_table
from symgui.evaluation.intervals import Estimate
from symgui.evaluation.plots import plot_by_light
from symgui.evaluation.scores import METRICS, Score
from symgui.evaluation.summary import READING, Summary, cells_of, estimate_of
from symgui.io.export.page import Html, page, table, tag
from symgui.io.export.picture_file import png_bytes
from symgui.io.output import Output
from symgui.io.spreadsheet import csv_text

PAGE = "report.html"
_EXAMPLES = "figure1-examples.png"
_READING = f"{READING} A failed fit counts as a miss in recognition, and is left out of the other figures."
_BASELINES = {"paper-no-symmetry": None, "paper": "paper-no-symmetry", "default": "paper"}
"""That of a user's own recipe is `default`."""
_ByLight = Mapping[str, Mapping[str, Sequence[Estimate]]]
"""By metric, then recipe, in the order of the lights."""
_PLOTS = {
    "l1": ("figure2-l1.svg", "Figure 2. Reconstruction error for each light"),
    "rank1_coefficients": (
        "figure3-recognition.svg",
        "Figure 3. Recognition for each light, from Eq. 18 and 19",
    ),
    "rank1_identity": ("figure3-recognition-identity.svg", "Figure 3, from our identity vector"),
    "light_error": ("light-error.svg", "The light's direction"),
    "relighting": ("relighting.svg", "Relighting the gallery photo"),
}


@dataclass(frozen=True, eq=False)
class Evaluation:
    folder: Path
    out: Path
    description: str
    scores: tuple[Score, ...]
    """Of gallery photos and probes. Only probes count in the summary."""
    summary: Summary
    without_gallery: tuple[str, ...]
    """People who have no gallery photo, so that all their probes are misses."""
    passed_over: tuple[Path, ...] = ()
    """Photos in the folder that do not follow the naming."""
    notes: tuple[tuple[Path, str], ...] = ()
    """Photos, each with a note of how its landmarks were read."""

    @property
    def page(self) -> Path:
        return self.out / PAGE

    @property
    def comparisons(self) -> list[tuple[str, str]]:
        """Each recipe with its baseline."""
        pairs = [(recipe, _BASELINES.get(recipe, "default")) for recipe in self.summary.rows]
        return [
            (recipe, baseline) for recipe, baseline in pairs if baseline and baseline in self.summary.rows
        ]

    @property
    def failures(self) -> list[Score]:
        return [score for score in self.scores if score.failure]


def report_output(out: Path, inputs: Collection[Path], replace: bool) -> Output:
    names = (
        "photos.csv",
        "lights.csv",
        "summary.csv",
        *(name for name, _ in _PLOTS.values()),
        _EXAMPLES,
        PAGE,
    )
    return Output(tuple(out / name for name in names), "evaluation", inputs, replace)


def write_report(evaluation: Evaluation, examples: Array | None, output: Output) -> None:
    lights, by_light = _by_light(evaluation)
    figures = {
        name: plot_by_light(METRICS[key].title, lights, by_light[key])
        for key, (name, _) in _PLOTS.items()
        if key in by_light
    }
    files: dict[str, bytes | str] = {
        "photos.csv": csv_text(_photo_rows(evaluation)),
        "lights.csv": csv_text(_light_rows(lights, by_light)),
        "summary.csv": csv_text(evaluation.summary.csv_rows(evaluation.comparisons)),
        **figures,
        **({} if examples is None else {_EXAMPLES: png_bytes(examples)}),
        PAGE: _page(evaluation, figures, examples is not None),
    }
    output.write({evaluation.out / name: content for name, content in files.items()})


def _by_light(evaluation: Evaluation) -> tuple[list[str], _ByLight]:
    """Lights run from the image's left to its right, where their angles are known."""
    probes = [score for score in evaluation.scores if not score.shot.in_gallery]
    under: dict[tuple[str, str], list[Score]] = {}
    for score in sorted(probes, key=lambda score: (score.shot.angles or (), score.shot.light.zfill(12))):
        under.setdefault((score.shot.light, score.variant.name), []).append(score)
    lights, summary = list(dict.fromkeys(light for light, _ in under)), evaluation.summary
    return lights, {
        key: {recipe: [estimate_of(measure, under[at, recipe]) for at in lights] for recipe in summary.rows}
        for key, measure in summary.measures.items()
        if not measure.figure.endswith("_hard")
    }


def _photo_rows(evaluation: Evaluation) -> Iterable[Sequence[object]]:
    def cells(score: Score, *keys: str) -> list[object]:
        values = (score.figures.get(key, math.nan) for key in keys)
        return ["" if math.isnan(value) else round(value, 4) for value in values]

    later = ("albedo_drift", "photo_drift", "relit_l1", "unchanged_l1", "seconds")
    yield [
        "photo", "person", "light", "role", "recipe", "failure", "doubt", "l1", "light_error",
        "albedo_asymmetry", "match_by_coefficients", "match_by_identity", *later,
    ]  # fmt: skip
    for score in evaluation.scores:
        shot = score.shot
        yield [
            score.case.name, shot.person, shot.light, "gallery" if shot.in_gallery else "probe",
            score.variant.name, score.failure, " ".join(score.doubts),
            *cells(score, "l1", "light_degrees", "albedo_asymmetry"), *score.matches.values(),
            *cells(score, *later),
        ]  # fmt: skip


def _light_rows(lights: Sequence[str], by_light: _ByLight) -> Iterable[Sequence[object]]:
    yield ["metric", "recipe", "light", "value", "low", "high"]
    for key, series in by_light.items():
        for recipe, estimates in series.items():
            for light, estimate in zip(lights, estimates, strict=True):
                yield [key, recipe, light, *cells_of(estimate)]


def _page(evaluation: Evaluation, figures: dict[str, str], has_examples: bool) -> str:
    summary = evaluation.summary
    headings, *rows = summary.table("Probes")
    parts = [tag("p", evaluation.description), tag("p", _READING, class_="muted"), table(rows, headings)]
    for recipe, baseline in evaluation.comparisons:
        headings, *rows = summary.verdicts(recipe, baseline)
        title = "Did symmetry help?" if recipe == "paper" else f"{recipe} beside {baseline}"
        parts += [tag("h2", title), tag("p", f"A is {baseline}, and B is {recipe}."), table(rows, headings)]
    if has_examples:
        # The page is what gets passed on, so it holds none of the data set's photos.
        apart = f"It shows people of the data set, so it is kept apart, in {_EXAMPLES}."
        row = f"A row has a photo, then the fit and the albedo under {', '.join(summary.rows)}."
        parts += [tag("h2", "Figure 1. Example fits"), tag("p", f"{apart} {row}")]
    for name, heading in _PLOTS.values():
        if name in figures:
            parts += [tag("h2", heading), Html(figures[name])]
    parts += failures_table(evaluation.scores)
    if people := ", ".join(evaluation.without_gallery):
        parts.append(tag("p", f"These people have no gallery photo, so their probes are misses: {people}."))
    if evaluation.passed_over:
        names = ([path.relative_to(evaluation.folder).as_posix()] for path in evaluation.passed_over)
        parts += [tag("h2", "Photos that do not follow the naming, and were not used"), table(names)]
    return page("Evaluation", *parts)
