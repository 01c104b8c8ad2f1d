"""An evaluation's files: tables, figures, and one page that holds them all."""

import base64
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from html import escape
from pathlib import Path

import cv2

from symgui.arrays import Array
from symgui.evaluation.plots import plot_by_light
from symgui.evaluation.scores import Score
from symgui.evaluation.summary import METRICS, Estimate, Summary
from symgui.io.atomic import write_atomically
from symgui.io.spreadsheet import csv_text

PAGE = "report.html"
_EXAMPLES = "figure1-examples.png"
_PLOTS = {
    "l1": ("figure2-l1.svg", "Figure 2. Reconstruction error for each light"),
    "rank1_coefficients": ("figure3-recognition.svg", "Figure 3. Recognition for each light"),
    "rank1_identity": ("figure3-recognition-identity.svg", ""),
    "light_error": ("light-error.svg", "The light's direction"),
    "relighting": ("relighting.svg", "Relighting the gallery photo"),
}
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1b1b1b; background: white; max-width: 1000px;
       margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: 0.25em 1.2em 0.25em 0; border-bottom: 1px solid #ddd; vertical-align: top }
img, svg { width: 100%; display: block }
.columns { display: flex; text-align: center; font-size: 13px } .columns span { flex: 1 }
"""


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

    @property
    def page(self) -> Path:
        return self.out / PAGE

    @property
    def failures(self) -> list[Score]:
        return [score for score in self.scores if score.failure]


def write_report(evaluation: Evaluation, examples: Array | None) -> None:
    summary = evaluation.summary
    figures: dict[str, bytes | str] = {
        name: plot_by_light(METRICS[key].title, summary.lights, summary.by_light[key])
        for key, (name, _) in _PLOTS.items()
        if key in summary.by_light
    }
    picture = b"" if examples is None else cv2.imencode(".png", examples[..., ::-1])[1].tobytes()
    files = {
        "photos.csv": csv_text(_photo_rows(evaluation)),
        "lights.csv": csv_text(_light_rows(summary)),
        "summary.csv": csv_text(_summary_rows(summary)),
        **figures,
        **({_EXAMPLES: picture} if picture else {}),
        PAGE: _page(evaluation, figures, picture),
    }
    for name, content in files.items():
        write_atomically(evaluation.out / name, content)
    for stale in {_EXAMPLES, *(name for name, _ in _PLOTS.values())} - set(files):
        (evaluation.out / stale).unlink(missing_ok=True)


def _cell(value: object) -> object:
    return ("" if math.isnan(value) else round(value, 4)) if isinstance(value, float) else value


def _cells(estimate: Estimate) -> list[object]:
    return [_cell(number) for number in (estimate.value, *estimate.interval)]


def _photo_name(evaluation: Evaluation, score: Score) -> str:
    return score.shot.path.relative_to(evaluation.folder).as_posix()


def _photo_rows(evaluation: Evaluation) -> Iterable[Sequence[object]]:
    names = [item.name for item in fields(Score)[1:]]
    yield ["photo", "person", "light", "role", *names]
    for score in evaluation.scores:
        shot = score.shot
        described = (
            _photo_name(evaluation, score),
            shot.person,
            shot.light,
            "gallery" if shot.in_gallery else "probe",
        )
        yield [*described, *(_cell(getattr(score, name)) for name in names)]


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


def _table(rows: Sequence[Sequence[str]]) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    return "\n".join(["<table>", row(rows[0], "th"), *(row(cells, "td") for cells in rows[1:]), "</table>"])


def _comparison(summary: Summary, recipe: str, baseline: str) -> str:
    heading = "Did symmetry help?" if recipe == "paper" else f"{recipe} beside {baseline}"
    rows = [
        [
            METRICS[key].title,
            (estimates[recipe] - estimates[baseline]).text(METRICS[key].decimals, "+"),
            summary.verdict(key, recipe, baseline),
        ]
        for key, estimates in summary.overall.items()
    ]
    return f"<h2>{escape(heading)}</h2>" + _table([["", f"{recipe} minus {baseline}", f"{recipe} is"], *rows])


def _page(evaluation: Evaluation, figures: dict[str, bytes | str], examples: bytes) -> str:
    summary = evaluation.summary
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>symgui evaluation</title>',
        f'<meta name="viewport" content="width=device-width"><style>{_STYLE}</style>',
        f"<h1>Evaluation</h1><p>{escape(evaluation.description)}</p>",
        "<p>Brackets and bars are 95% intervals from resampling people. A failed fit counts as a miss in "
        "recognition, and is left out of the other figures.</p>",
        _table(summary.table()),
        *(_comparison(summary, recipe, baseline) for recipe, baseline in summary.comparisons),
    ]
    if examples:
        labels = [
            "photo",
            *(f"{escape(name)}<br>{layer}" for name in summary.recipes for layer in ("fit", "albedo")),
        ]
        parts += [
            '<h2>Figure 1. Example fits</h2><div class="columns">',
            *(f"<span>{label}</span>" for label in labels),
            f'</div><img alt="Example fits" src="data:image/png;base64,{base64.b64encode(examples).decode()}">',
        ]
    for name, heading in _PLOTS.values():
        if name in figures:
            parts += [f"<h2>{escape(heading)}</h2>" * bool(heading), str(figures[name])]
    failures = [
        [_photo_name(evaluation, score), score.recipe, score.failure] for score in evaluation.failures
    ]
    parts += [
        "<h2>Failed fits</h2>",
        _table([["Photo", "Recipe", "Cause"], *failures]) if failures else "<p>None.</p>",
    ]
    if evaluation.without_gallery:
        people = escape(", ".join(evaluation.without_gallery))
        parts.append(f"<p>These people have no gallery photo, so all their probes are misses: {people}.</p>")
    return "\n".join([*parts, "</html>\n"])
