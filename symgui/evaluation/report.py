"""An evaluation's files: tables, figures, and one page that holds them all."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path

from symgui.arrays import Array
from symgui.evaluation.plots import plot_by_light
from symgui.evaluation.scores import Score
from symgui.evaluation.summary import METRICS, Estimate, Summary
from symgui.io.export.page import Html, page, table, tag
from symgui.io.export.picture_file import png_bytes
from symgui.io.output import Output
from symgui.io.spreadsheet import csv_text

PAGE = "report.html"
_EXAMPLES = "figure1-examples.png"
_READING = (
    "Brackets and bars are 95% intervals from resampling people. "
    "A failed fit counts as a miss in recognition, and is left out of the other figures."
)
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

    def name_of(self, photo: Path) -> str:
        return photo.relative_to(self.folder).as_posix()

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
    summary = evaluation.summary
    figures = {
        name: plot_by_light(METRICS[key].title, summary.lights, summary.by_light[key])
        for key, (name, _) in _PLOTS.items()
        if key in summary.by_light
    }
    files: dict[str, bytes | str] = {
        "photos.csv": csv_text(_photo_rows(evaluation)),
        "lights.csv": csv_text(_light_rows(summary)),
        "summary.csv": csv_text(_summary_rows(summary)),
        **figures,
        **({} if examples is None else {_EXAMPLES: png_bytes(examples)}),
        PAGE: _page(evaluation, figures, examples is not None),
    }
    output.write({evaluation.out / name: content for name, content in files.items()})


def _cell(value: object) -> object:
    return ("" if math.isnan(value) else round(value, 4)) if isinstance(value, float) else value


def _cells(estimate: Estimate) -> list[object]:
    return [_cell(number) for number in (estimate.value, *estimate.interval)]


def _photo_rows(evaluation: Evaluation) -> Iterable[Sequence[object]]:
    names = [item.name for item in fields(Score)[1:]]
    yield ["photo", "person", "light", "role", *names]
    for score in evaluation.scores:
        shot = score.shot
        role = "gallery" if shot.in_gallery else "probe"
        yield [
            evaluation.name_of(shot.path),
            shot.person,
            shot.light,
            role,
            *(_cell(getattr(score, name)) for name in names),
        ]


def _light_rows(summary: Summary) -> Iterable[Sequence[object]]:
    yield ["metric", "recipe", "light", "value", "low", "high"]
    for key, series in summary.by_light.items():
        for recipe, estimates in series.items():
            for light, estimate in zip(summary.lights, estimates, strict=True):
                yield [key, recipe, light, *_cells(estimate)]


def _summary_rows(summary: Summary) -> Iterable[Sequence[object]]:
    yield ["metric", "recipe", "minus", "value", "low", "high"]
    for key, estimates in summary.overall.items():
        yield from ([key, recipe, "", *_cells(estimate)] for recipe, estimate in estimates.items())
        for recipe, baseline in summary.comparisons:
            yield [key, recipe, baseline, *_cells(estimates[recipe] - estimates[baseline])]


def _comparison(summary: Summary, recipe: str, baseline: str) -> list[Html]:
    rows = [
        (
            METRICS[key].title,
            (estimates[recipe] - estimates[baseline]).text(METRICS[key].decimals, "+"),
            summary.verdict(key, recipe, baseline),
        )
        for key, estimates in summary.overall.items()
    ]
    return [
        tag("h2", "Did symmetry help?" if recipe == "paper" else f"{recipe} beside {baseline}"),
        table(rows, ("", f"{recipe} minus {baseline}", f"{recipe} is")),
    ]


def _page(evaluation: Evaluation, figures: dict[str, str], has_examples: bool) -> str:
    summary = evaluation.summary
    headings, *rows = summary.table()
    parts = [tag("p", evaluation.description), tag("p", _READING, class_="muted"), table(rows, headings)]
    for recipe, baseline in summary.comparisons:
        parts += _comparison(summary, recipe, baseline)
    if has_examples:
        # The page is what gets passed on, so it holds none of the data set's photos.
        apart = f"It shows people of the data set, so it is kept apart, in {_EXAMPLES}."
        row = f"A row has a photo, then the fit and the albedo under {', '.join(summary.recipes)}."
        parts += [tag("h2", "Figure 1. Example fits"), tag("p", f"{apart} {row}")]
    for name, heading in _PLOTS.values():
        if name in figures:
            parts += [tag("h2", heading), Html(figures[name])]
    failures = [(evaluation.name_of(s.shot.path), s.recipe, s.failure) for s in evaluation.failures]
    parts.append(tag("h2", "Failed fits"))
    parts.append(table(failures, ("Photo", "Recipe", "Cause")) if failures else tag("p", "None."))
    if people := ", ".join(evaluation.without_gallery):
        parts.append(tag("p", f"These people have no gallery photo, so their probes are misses: {people}."))
    if evaluation.passed_over:
        names = ([evaluation.name_of(path)] for path in evaluation.passed_over)
        parts += [tag("h2", "Photos that do not follow the naming, and were not used"), table(names)]
    return page("Evaluation", *parts)
