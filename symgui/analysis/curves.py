"""A fit's history, arranged for plots and tables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from symgui.arrays import Array
from symgui.fitting.result import Progress


@dataclass(frozen=True)
class Span:
    """The rows of a history that belong to one solve: a stage, or one region of it."""

    stage: int
    region: str | None
    rows: range


def find_spans(history: Sequence[Progress]) -> list[Span]:
    spans, start = [], 0
    for (stage, region), steps in groupby(history, lambda step: (step.stage, step.region)):
        stop = start + len(list(steps))
        spans.append(Span(stage, region, range(start, stop)))
        start = stop
    return spans


def stage_rows(history: Sequence[Progress], stage: int | None) -> range:
    """The rows of one stage, or of all."""
    rows = [row for row, step in enumerate(history) if stage in (None, step.stage)]
    return range(rows[0], rows[-1] + 1) if rows else range(0)


def terms_in(history: Sequence[Progress]) -> list[str]:
    """In the order in which they first appear."""
    return list({term: None for step in history for term in step.costs})


def by_view(step: Progress) -> Progress:
    """With its cost split into "View 1", "View 2" and so on, in place of the terms."""
    return replace(step, costs={f"View {number}": cost for number, cost in enumerate(step.view_costs, 1)})


def cost_curve(history: Sequence[Progress], term: str | None = None) -> tuple[Array, Array, Array]:
    """The accepted rows where a term, or the total, is above 0; its costs; whether each joins the next."""
    rows = [
        (row, cost, row - step.iteration)
        for row, step in enumerate(history)
        if step.accepted and (cost := step.costs.get(term, 0) if term else step.total) > 0
    ]
    at, costs, solves = np.array(rows, dtype=float).reshape(-1, 3).T
    return at, costs, solves == np.append(solves[1:], -1)


def cost_shares(history: Sequence[Progress], stage: int, until: int | None = None) -> dict[str, float]:
    """Each term's share of a stage's cost: at row `until` if that is in the stage, or else at its end."""
    spans = [span.rows for span in find_spans(history) if span.stage == stage]
    if until is not None:
        spans = [range(rows.start, until + 1) for rows in spans if until in rows] or spans
    ends = [next(history[row] for row in reversed(rows) if history[row].accepted) for rows in spans]
    total = sum(step.total for step in ends)
    return {term: sum(step.costs[term] for step in ends) / total for term in terms_in(ends)} if total else {}
