"""What the rows of a comparison add up to: each measure for each variant, their differences, and verdicts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import nan

import numpy as np

from symgui.arrays import Array
from symgui.evaluation.bench import Row
from symgui.evaluation.intervals import Estimate, estimate
from symgui.evaluation.measures import Measure

FEWEST_PEOPLE = 8
"""For a verdict. With fewer, resampling them gives intervals that are far too narrow."""
_FEWEST_WHO_DIFFER = 6
"""Five people all go the same way by chance more than one time in twenty (the sign test)."""
TOO_FEW, UNCLEAR, SAME = "too few people to say", "no clear difference", "the same"
VERDICT_HEADINGS = ("Measure", "A", "B", "B minus A", "People", "Verdict")
READING = (
    f"Brackets are 95% intervals from resampling people. With fewer than {FEWEST_PEOPLE} people they are too "
    "narrow, and no verdict is given. A difference is over the photos that both sides fitted."
)


@dataclass(frozen=True)
class Difference(Estimate):
    verdict: str = TOO_FEW
    sides: tuple[float, float] = (nan, nan)
    """The baseline's own value and the variant's, over the photos that count."""
    pairs: tuple[tuple[Row, Row], ...] = field(default=(), repr=False)
    """The baseline's row and the variant's, for each photo that counts."""

    def points(self, measure: Measure) -> Array:
        """(n, 2): for each of `pairs`, the baseline's value and how much higher the variant's is."""
        values = np.array([[measure.of(row.figures) for row in pair] for pair in self.pairs]).reshape(-1, 2)
        return np.column_stack([values[:, 0], values[:, 1] - values[:, 0]])


class Summary:
    """It has only those of `measures` that some row allows. Variants go by their names."""

    def __init__(self, rows: Sequence[Row], measures: Mapping[str, Measure]) -> None:
        self.rows: dict[str, list[Row]] = {}
        """By variant, each with the same photos in the same order."""
        for row in rows:
            self.rows.setdefault(row.variant.name, []).append(row)
        self.measures = {key: measure for key, measure in measures.items() if any(_counts(measure, rows))}
        self.overall = {
            key: {variant: estimate_of(measure, own) for variant, own in self.rows.items()}
            for key, measure in self.measures.items()
        }
        """By measure, then variant."""

    def __repr__(self) -> str:
        return f"Summary(variants={list(self.rows)}, measures={list(self.measures)})"

    def difference(self, key: str, variant: str, baseline: str) -> Difference:
        """`variant` minus `baseline`, over the photos on which both were measured."""
        measure, sides = self.measures[key], (self.rows[baseline], self.rows[variant])
        both = np.flatnonzero(_counts(measure, sides[0]) & _counts(measure, sides[1]))
        before, after = (_values(measure, side)[both] for side in sides)
        people = [sides[0][index].case.person for index in both]
        found = estimate(people, after, before, measure.median)
        differing = {
            person for person, differs in zip(people, (before != after).any(axis=1), strict=True) if differs
        }
        low, high = found.interval
        if found.people < FEWEST_PEOPLE:
            verdict = TOO_FEW
        elif not (low > 0 or high < 0):
            verdict = UNCLEAR if differing else SAME
        else:
            verdict = measure.words[low > 0] if len(differing) >= _FEWEST_WHO_DIFFER else TOO_FEW
        a, b = (estimate(people, side, median=measure.median) for side in (before, after))
        pairs = tuple((sides[0][index], sides[1][index]) for index in both)
        return Difference(found.value, found.interval, found.people, verdict, (a.value, b.value), pairs)

    def table(self, counted: str = "Photos") -> list[list[str]]:
        """A heading row, the counts, then a row for each measure, as text."""
        rows = [
            [measure.title, *(found.text(measure.decimals) for found in self.overall[key].values())]
            for key, measure in self.measures.items()
        ]
        counts = (f"{sum(not row.failure for row in own)} of {len(own)}" for own in self.rows.values())
        return [["", *self.rows], [f"{counted} fitted", *counts], *rows]

    def verdicts(self, variant: str, baseline: str) -> list[list[str]]:
        """A heading row, then a row for each measure, as text. A is the baseline, and B the variant."""
        rows = [list(VERDICT_HEADINGS)]
        for key, measure in self.measures.items():
            found = self.difference(key, variant, baseline)
            values = *map(measure.text, found.sides), found.text(measure.decimals, "+")
            rows.append([measure.title, *values, str(found.people), found.verdict])
        return rows

    def csv_rows(self, compared: Sequence[tuple[str, str]]) -> Iterator[list[object]]:
        """`compared` lists variants, each with its baseline."""
        yield ["metric", "recipe", "minus", "value", "low", "high", "people", "verdict"]
        for key, estimates in self.overall.items():
            for variant, found in estimates.items():
                yield [key, variant, "", *cells_of(found), found.people, ""]
            for variant, baseline in compared:
                found = self.difference(key, variant, baseline)
                yield [key, variant, baseline, *cells_of(found), found.people, found.verdict]


def estimate_of(measure: Measure, rows: Sequence[Row]) -> Estimate:
    known = np.flatnonzero(_counts(measure, rows)).tolist()
    people = [rows[index].case.person for index in known]
    return estimate(people, _values(measure, rows)[known], median=measure.median)


def cells_of(found: Estimate) -> list[object]:
    return ["" if np.isnan(number) else round(number, 4) for number in (found.value, *found.interval)]


def _values(measure: Measure, rows: Sequence[Row]) -> Array:
    values = [
        (measure.of(row.figures), row.figures.get(measure.over, nan) if measure.over else 1) for row in rows
    ]
    return np.array(values, float).reshape(-1, 2)


def _counts(measure: Measure, rows: Sequence[Row]) -> Array:
    return np.isfinite(_values(measure, rows).sum(axis=1))
