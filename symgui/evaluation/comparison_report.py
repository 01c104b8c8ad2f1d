"""A finished comparison, what it found in words, and its files: two tables, and a page without photos."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from symgui.analysis.truth import TRUE_ERRORS
from symgui.evaluation.bench import Row
from symgui.evaluation.measures import L1_WARNING, MEASURES
from symgui.evaluation.plots import paired_plot
from symgui.evaluation.summary import READING, Difference, Summary
from symgui.io.export.page import Html, page, table, tag
from symgui.io.spreadsheet import csv_text

NAMES = ("compare.csv", "summary.csv", "report.html")
_MOST_PLOTTED = 50_000
"""Points on one page. Past this, each variant gets the plot of the first measure only."""


class Comparison:
    def __init__(self, out: Path, rows: Sequence[Row]) -> None:
        self.rows, self.page = rows, out / NAMES[-1]
        self.summary = Summary(rows, MEASURES)
        self.variants = list(self.summary.rows)
        """Their names. The first is the baseline."""
        self.failures = [row for row in rows if row.failure]
        self.notes = list(dict.fromkeys((row.case.path, note) for row in rows for note in row.notes))
        self.lead = next(iter(self.summary.measures))
        """The first true error if there is one, or else L1."""

    def __repr__(self) -> str:
        return f"Comparison({self.description!r})"

    def difference(self, measure: str, variant: str | None = None, baseline: str | None = None) -> Difference:
        """By default the second variant minus the first."""
        return self.summary.difference(measure, variant or self.variants[1], baseline or self.variants[0])

    @property
    def description(self) -> str:
        cases = [row.case for row in self.summary.rows[self.variants[0]]]
        unnamed = " A photo of nobody named counts as a person of its own."
        models = dict.fromkeys(row.variant.model_name for row in self.rows)
        pairs = dict.fromkeys(row.variant.pairs_name for row in self.rows)
        return (
            f"Model: {', '.join(models)}. Pairs: {', '.join(pairs)}. "
            f"Failed fits: {len(self.failures)} of {len(self.rows)}. "
            f"Photos: {len(cases)}. People: {len({case.person for case in cases})}."
        ) + unnamed * any(case.person == case.name for case in cases)

    @property
    def caution(self) -> str:
        if self.lead in TRUE_ERRORS:
            return f"Judge by the true errors. {L1_WARNING}"
        return f"No truth is attached, so this cannot say which fit is right. {L1_WARNING}"

    def finding(self, measure: str, variant: str, baseline: str) -> str:
        found, shown = self.difference(measure, variant, baseline), self.summary.measures[measure]
        return f"{shown.title}: {found.verdict}, {found.text(shown.decimals, '+')}."


def report_files(comparison: Comparison) -> dict[Path, str]:
    baseline, *others = comparison.variants
    summary = comparison.summary.csv_rows([(variant, baseline) for variant in others])
    contents = csv_text(_photo_rows(comparison)), csv_text(summary), _page(comparison)
    return {comparison.page.with_name(name): text for name, text in zip(NAMES, contents, strict=True)}


def _photo_rows(comparison: Comparison) -> Iterator[list[object]]:
    """Figures are unrounded, and in the units of `fit.json`."""
    keys = [key for key in MEASURES if key in comparison.summary.measures or key == "l1"]
    yield ["photo", "recipe", "model", "pairs", "variant", "person", *keys, "doubts", "failure"]
    for row in comparison.rows:
        case, variant = row.case, row.variant
        names = variant.recipe_name, variant.model_name, variant.pairs_name, variant.name, case.person
        yield [
            case.name,
            *names,
            *(row.figures.get(key, "") for key in keys),
            " ".join(row.doubts),
            row.failure,
        ]


def failures_table(rows: Sequence[Row]) -> list[Html]:
    failures = [(row.case.name, row.variant.name, row.failure) for row in rows if row.failure]
    listed = table(failures, ("Photo", "Recipe", "Cause")) if failures else tag("p", "None.")
    return [tag("h2", "Failed fits"), listed]


def _page(comparison: Comparison) -> str:
    summary, lead, (baseline, *others) = comparison.summary, comparison.lead, comparison.variants
    parts = [
        tag("p", comparison.description),
        *(
            tag("p", f"{variant} beside {baseline}. ", tag("b", comparison.finding(lead, variant, baseline)))
            for variant in others
        ),
        tag("p", comparison.caution, class_="warning"),
        tag("p", READING, class_="muted"),
    ]
    plotted = summary.measures if len(comparison.rows) * len(summary.measures) <= _MOST_PLOTTED else [lead]
    for variant in others:
        headings, *rows = summary.verdicts(variant, baseline)
        plots = [paired_plot(MEASURES[key], comparison.difference(key, variant)) for key in plotted]
        parts += [
            tag("h2", variant),
            tag("p", f"This is B, and A is {baseline}."),
            table(rows, headings),
            tag(
                "p",
                "A point is a photo: hover for its name. The band is the difference's interval.",
                class_="muted",
            ),
            tag("div", *plots, class_="pictures", style="--width: 22rem"),
        ]
    headings, *rows = summary.table()
    parts += [tag("h2", "Each variant by itself"), table(rows, headings)]
    parts += [*failures_table(comparison.rows), *_by_photo(comparison)]
    return page("Comparison", *parts)


def _by_photo(comparison: Comparison) -> list[Html]:
    measure = MEASURES[comparison.lead]

    def rise(rows: Sequence[Row]) -> float:
        first, *others = (measure.of(row.figures) for row in rows)
        return max([-float("inf"), *(other - first for other in others)])

    photos = sorted(zip(*comparison.summary.rows.values(), strict=True), key=rise, reverse=True)
    lines = [
        [
            rows[0].case.name,
            *("failed" if row.failure else measure.text(measure.of(row.figures)) for row in rows),
        ]
        for rows in photos
    ]
    return [
        tag("h2", f"{measure.title} by photo, greatest rise first"),
        table(lines, ["Photo", *comparison.variants]),
    ]
